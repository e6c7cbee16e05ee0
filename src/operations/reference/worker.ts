import { serialize } from "node:v8";
import { parentPort } from "node:worker_threads";
import { loadDataset } from "../../reference/sparql/load.js";
import { prepareParser } from "../../reference/sparql/parser/parse.js";
import { Evaluator } from "./evaluator.js";
import type { Errand } from "./question.js";

let evaluator: Evaluator | undefined;

prepareParser();
parentPort?.on("message", ({ files, updates, question }: Errand) => {
  evaluator ??= new Evaluator(loadDataset(...files));
  for (const update of updates) evaluator.history.push(update);
  parentPort?.postMessage(serialize(evaluator.rule(question)));
});
