import { createHash } from "node:crypto";
import { Store } from "oxigraph";
import { expect, it } from "vitest";
import { type LubmData, lubmGenerator } from "../../../src/datasets/lubm/generate.js";
import { UB } from "../../../src/datasets/lubm/ontology.js";

function linesOf(data: LubmData, chunks = Number.POSITIVE_INFINITY): string[] {
  const parts: string[][] = [];
  for (const { bytes, triples } of lubmGenerator(data).chunks()) {
    parts.push(Buffer.from(bytes).toString().split("\n").slice(0, -1));
    expect(parts.at(-1)).toHaveLength(triples);
    if (parts.length === chunks) break;
  }
  return parts.flat();
}

const hashOf = (lines: string[]) =>
  createHash("sha256")
    .update(`${lines.join("\n")}\n`)
    .digest("hex");

// Of the distinct triples that Lehigh's generator writes, less its files' headers, as sorted N-Triples.
it.each([
  [1, 0, 100_543, "d28d8017c82ff50164650690e2e1a600bd7cf07e223bf43b91f666e8545ae0bd"],
  [2, 0, 230_061, "1e97a214a05a3fb37c8bc4240eddf312b8a501da9684dc32fb09cad87ac44255"],
  [2, 7, 299_344, "7b59b33f30c65b167db2d3d17aa556ba8ad911f4d04f98d42a43f770d763e666"],
])("LUBM(%i,%i) has the %i triples of Lehigh's generator", (universities, seed, triples, sha256) => {
  const lines = linesOf({ universities, seed });
  expect([lines.length, hashOf(lines.sort())]).toEqual([triples, sha256]);
});

/** What OWL entails of named individuals, for the constructs that the ontology has. */
const RULES = [
  "{ ?x a ?d } WHERE { ?c rdfs:subClassOf ?d . ?x a ?c }",
  "{ ?x ?q ?y } WHERE { ?p rdfs:subPropertyOf ?q . ?x ?p ?y }",
  "{ ?x a ?c } WHERE { { ?p rdfs:domain ?c . ?x ?p [] } UNION { ?p rdfs:range ?c . [] ?p ?x } }",
  "{ ?y ?q ?x } WHERE { ?p owl:inverseOf|^owl:inverseOf ?q . ?x ?p ?y }",
  "{ ?x ?p ?z } WHERE { ?p a owl:TransitiveProperty . ?x ?p ?y . ?y ?p ?z }",
  "{ ?x a ?r } WHERE { ?r owl:onProperty ?p ; owl:someValuesFrom ?c . ?x ?p ?y FILTER EXISTS { ?y a ?c } }",
  "{ ?r rdfs:subClassOf ?s } WHERE { ?r owl:onProperty ?p ; owl:someValuesFrom/rdfs:subClassOf+ ?c . ?s owl:onProperty ?p ; owl:someValuesFrom ?c }",
  "{ ?c rdfs:subClassOf ?d } WHERE { ?c owl:intersectionOf/rdf:rest*/rdf:first ?d }",
  "{ ?x a ?c } WHERE { ?c owl:intersectionOf [ rdf:first ?d ; rdf:rest/rdf:first ?e ] . ?x a ?e FILTER EXISTS { ?x a ?d } }",
];

it("the closure is what the ontology entails of the plain data", () => {
  const store = new Store();
  const size = { universities: 1, seed: 0 };
  store.load(linesOf({ ...size, with: "ontology" }, 2).join("\n"), { format: "nt" });
  const prefixes = `PREFIX rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#>
    PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#> PREFIX owl: <http://www.w3.org/2002/07/owl#>`;
  for (let before = 0; before < store.size; ) {
    before = store.size;
    for (const rule of RULES) store.update(`${prefixes} INSERT ${rule}`);
  }
  const entailed = store
    .dump({ format: "application/n-quads" })
    .split("\n")
    .filter((line) => line.startsWith("<http://www.") && line.includes(UB) && !line.includes(" _:"));
  expect(linesOf({ ...size, with: "closure" }, 1).sort()).toEqual(entailed.sort());
});

it("the closure has each triple once, and its bytes are those of the generator's version", () => {
  const lines = linesOf({ universities: 1, seed: 7, with: "closure" });
  expect(new Set(lines).size).toBe(lines.length);
  expect(hashOf(lines)).toMatchInlineSnapshot(`"d870cc07060caab4812b3a94fc654d6ae8f7d40b438dbfcada051ec31fa6d12f"`);
});
