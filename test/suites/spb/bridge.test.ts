import { expect, it } from "vitest";
import { BridgedStore } from "../../../src/suites/spb/bridge/store.js";
import { changesIn } from "../../../src/suites/spb/bridge/update.js";
import { XSD } from "../../../src/terms.js";

const PROLOGUE = "BASE <http://e/a/b> PREFIX e: <urn:e:> # ; }\n";
const TRIPLES = String.raw`<../p> e:f\(x +5, 1.0E3 ; e:q "} ;"`;

it("hands a store that needs no help each request as it stands", async () => {
  const sent: string[] = [];
  const reply = { mediaType: "application/sparql-results+json", body: Buffer.from('{"head":{},"boolean":true}') };
  const prepare = ({ text }) => ({ send: async () => (sent.push(text) ? reply : undefined) });
  const store = new BridgedStore({ prepare, capabilities: [], disclosure: {} }, 1);
  const texts = [`${PROLOGUE}ASK { ${TRIPLES} FILTER (10 - 2 - 3) }`, `${PROLOGUE}INSERT DATA { ${TRIPLES} }`];
  await store.query("ask", texts[0]);
  await store.update(texts[1]);
  expect(sent).toEqual(texts);
});

it("keeps each term's spelling in an update that it carries out itself", () => {
  const triples = [
    ["<http://e/p>", "<urn:e:f(x>", `"+5"^^<${XSD}integer>`],
    ["<http://e/p>", "<urn:e:f(x>", `"1.0E3"^^<${XSD}double>`],
    ["<http://e/p>", "<urn:e:q>", '"} ;"'],
  ];
  const within = (graph?: string) => triples.map((triple) => ({ triple, graph }));
  const update = `${PROLOGUE}drop silent graph e:g ;
    PREFIX f: <urn:f:> INSERT DATA { ${TRIPLES} GRAPH f:g { ${TRIPLES} . } . ${TRIPLES} . } ; CLEAR GRAPH <g> ;`;
  expect(changesIn(update)).toEqual([
    { clear: "<urn:e:g>" },
    { insert: [...within(), ...within("<urn:f:g>"), ...within()] },
    { clear: "<http://e/a/g>" },
  ]);
  expect(() => changesIn("CLEAR ALL")).toThrow("can only insert data and clear a graph for this store: CLEAR ALL");
});
