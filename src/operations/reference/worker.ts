import { serialize } from "node:v8";
import { parentPort } from "node:worker_threads";
import { loadDataset } from "../../reference/sparql/load.js";
import { prepareParser } from "../../reference/sparql/parser/parse.js";
import { Evaluator } from "./evaluator.js";
import type { Errand } from "./question.js";

let evaluator: Evaluator | undefined;

prepareParser();
parentPort?.on("message", ({ files, states, state, question }: Errand) => {
  evaluator ??= new Evaluator(loadDataset(...files));
  for (const one of states) evaluator.learn(one);
  parentPort?.postMessage(serialize(evaluator.rule(question, state)));
});
