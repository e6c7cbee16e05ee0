import { join } from "node:path";
import { expect, it } from "vitest";
import { Ledger } from "../../../src/evidence/ledger.js";
import { SNB_BI } from "../../../src/suites/snb-bi/workload.js";
import { scratch } from "../../support/cli.js";
import { folderOf, incorrect, ranLdbc } from "../../support/ldbc.js";
import { folderWith, networkFiles } from "./network.js";

const data = folderWith(networkFiles());

it("gives the worked answers in SQL and in SPARQL, before and after the batches", async () => {
  const expected = [join(data, "before.csv"), join(data, "after.csv")];
  const ledger = new Ledger(scratch());
  const json = await ranLdbc(SNB_BI, "oxigraph", { data, expected, samples: 1, oracle: "duckdb", ledger });
  expect(incorrect(json)).toEqual([]);
  expect(json.operations).toHaveLength(30);
  // So the reference and the oracle give the worked answers too.
  expect(json.operations.flatMap(({ checking = [] }) => checking).join()).not.toMatch(/differs|wrong/);
  const looping = json.operations.filter((operation) => JSON.stringify(operation).includes("client-side-loop"));
  expect(looping.map(({ name }) => name)).toEqual(["BI15a", "BI15b", "BI19a", "BI19b", "BI20a", "BI20b"]);
  expect(json.evidence?.ldbc).toMatchObject({
    sf_or_dataset: 0.5,
    complete: false,
    missing: ["the data has 2 of the 33 daily batches"],
  });
});

it("leaves no triple of what it deleted, and does not guess beyond four hops in SPARQL", async () => {
  const own = folderOf({
    "bi-11.rq": `PREFIX : <https://w3id.org/graph-assay/snb#>
      SELECT (COUNT(*) AS ?count) WHERE {
        { ?node ?p ?o } UNION { ?s ?p ?node FILTER (isIRI(?node) && !CONTAINS(STR(?node), "#")) }
        FILTER NOT EXISTS { ?node :id ?id }
        FILTER NOT EXISTS { ?source ?link ?node ; ?edge ?target . ?node :target ?target
          FILTER (STR(?link) = CONCAT(STR(?edge), "Edge")) }
      }`,
    "after.csv": '11|11|["", "2012-01-01", "2012-01-01"]|[[0]]\n10|10a|[3, "Bria", "Music", 3, 5]|[]\n',
  });
  const choices = { data, queries: own, expectedAfter: [join(own, "after.csv")], only: ["BI10a", "BI11"] };
  const { operations } = await ranLdbc(SNB_BI, "oxigraph", choices);
  expect(operations.map(({ name, outcome }) => `${name} ${outcome}`)).toEqual(["BI10a unsupported", "BI11 correct"]);
});
