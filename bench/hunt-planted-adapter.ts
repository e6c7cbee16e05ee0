/* The reference's plain gear as a store, with the planted fault whose number is the argument, or with none. */
import { register } from "node:module";
import { PLANTED } from "./hunt-faults.js";

const fault = PLANTED[Number(process.argv[2])];
if (fault) register("./hunt-planting.js", import.meta.url, { data: fault });

const { exampleAnswer } = await import("../src/operations/expected.js");
const { answerText } = await import("../src/operations/write-answer.js");
const { emptyDataset } = await import("../src/reference/sparql/dataset.js");
const { loadDataset } = await import("../src/reference/sparql/load.js");
const { parseQuery, parseUpdate, prepareParser } = await import("../src/reference/sparql/parser/parse.js");
const { plain } = await import("../src/reference/sparql/plain.js");
const { answerQuery } = await import("../src/reference/sparql/query.js");
const { applyUpdates } = await import("../src/reference/sparql/update.js");
const { serveSparql } = await import("../src/systems/line/serve-sparql.js");

prepareParser();
let dataset = emptyDataset();
const about = { name: "planted", title: fault?.[0] ?? "The reference", version: "1", configuration: {} };
await serveSparql(
  { ...about, transport: "line-protocol", storage: "in memory", indexes: "none" },
  {
    load([triples = "", quads]) {
      dataset = loadDataset(triples, quads);
    },
    // The reference's own blank nodes have labels that N-Triples cannot spell.
    query: ({ text }) =>
      [...answerText(exampleAnswer(answerQuery(parseQuery(text), dataset, plain)))]
        .join("")
        .replace(/new\.(\d+)\./g, "new$1"),
    update(text) {
      ({ dataset } = applyUpdates(parseUpdate(text), { dataset }, plain));
    },
  },
);
