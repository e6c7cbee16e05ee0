import { expect, it } from "vitest";
import { nQuads } from "../../../src/operations/quads.js";
import { indexed } from "../../../src/reference/sparql/indexed.js";
import { parseUpdate } from "../../../src/reference/sparql/parser/parse.js";
import { rdfsClosure, rdfsClosureAfter } from "../../../src/reference/sparql/rdfs.js";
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
