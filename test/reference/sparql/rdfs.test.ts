import { Store } from "oxigraph";
import { expect, it } from "vitest";
import { nQuads } from "../../../src/operations/quads.js";
import { indexed } from "../../../src/reference/sparql/indexed.js";
import { parseUpdate } from "../../../src/reference/sparql/parser/parse.js";
import { owlClosure, rdfsClosure, rdfsClosureAfter } from "../../../src/reference/sparql/rdfs.js";
import { applyUpdates } from "../../../src/reference/sparql/update.js";
import { drawData, requestsOf } from "../../../src/suites/hunt/generate.js";
import { datasetOf } from "./datasets.js";

const REACH = { graphs: false, updates: true };
const SCHEMA = `@prefix : <http://example.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
  :p rdfs:subPropertyOf :q ; rdfs:range :a . :q rdfs:domain :C . :r rdfs:range :C . :C rdfs:subClassOf :D .`;

it("the closure after an update is that of the updated graph", () => {
  const lines = (graph): string[] => graph.triples().map(String).sort();
  for (let seed = 0; seed < 100; seed++) {
    const before = datasetOf(nQuads(drawData("1", seed, REACH)) + SCHEMA);
    const { dataset, touched } = applyUpdates(
      parseUpdate(requestsOf("1", REACH)(seed, "update")),
      { dataset: before, touched: new Set() },
      indexed,
    );
    const [whole, patched] = [
      rdfsClosure(dataset.default),
      rdfsClosureAfter(rdfsClosure(before.default), dataset.default, touched),
    ];
    expect(lines(patched)).toEqual(lines(whole));
    expect(lines(patched.optional)).toEqual(expect.arrayContaining(lines(whole.optional)));
  }
});

const PREFIXES = `PREFIX : <http://example.org/> PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
  PREFIX owl: <http://www.w3.org/2002/07/owl#>`;
const AXIOMS = [
  ":p a owl:TransitiveProperty .",
  ":q a owl:SymmetricProperty .",
  ":r owl:inverseOf :p .",
  ":q rdfs:subPropertyOf :p .",
  ":a owl:sameAs :b . :e owl:sameAs :b .",
  ":p owl:sameAs :s .",
];
const RULES = `INSERT { ?s ?p ?o } WHERE {
  { ?p a owl:TransitiveProperty . ?s ?p [ ?p ?o ] } UNION { ?p a owl:SymmetricProperty . ?o ?p ?s }
  UNION { ?p owl:inverseOf|^owl:inverseOf ?q . ?o ?q ?s } UNION { ?q rdfs:subPropertyOf ?p . ?s ?q ?o }
  UNION { ?o owl:sameAs ?s BIND(owl:sameAs AS ?p) } UNION { ?x owl:sameAs ?s . ?x ?p ?o }
  UNION { ?x owl:sameAs ?p . ?s ?x ?o } UNION { ?x owl:sameAs ?o . ?s ?p ?x }
  FILTER(?p != owl:sameAs || ?s != ?o) }`;

it("the closure with OWL is what its rules give on another engine", () => {
  for (let seed = 0; seed < 2 ** AXIOMS.length; seed++) {
    const links = drawData("1", seed, REACH).filter((quad) => quad.slice(0, 3).every((term) => term?.startsWith("<")));
    const turtle = `${PREFIXES}\n${nQuads(links)}${AXIOMS.filter((_, at) => (seed >> at) & 1).join("\n")}`;
    const store = new Store();
    store.load(turtle, { format: "ttl" });
    for (let size = -1; size < store.size; store.update(`${PREFIXES} ${RULES}`)) size = store.size;
    const due = store.match().map(({ subject, predicate, object }) => `${subject},${predicate},${object}`);
    expect(owlClosure(datasetOf(turtle).default).triples().map(String).sort()).toEqual(due.sort());
  }
});
