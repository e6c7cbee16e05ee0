import { serialize } from "node:v8";
import { parentPort } from "node:worker_threads";
import { indexed } from "../../reference/sparql/indexed.js";
import { loadDataset } from "../../reference/sparql/load.js";
import { prepareParser } from "../../reference/sparql/parser/parse.js";
import { plain } from "../../reference/sparql/plain.js";
import { Evaluator } from "./evaluator.js";
import type { Errand } from "./question.js";

let evaluator: Evaluator | undefined;

prepareParser();
parentPort?.on("message", ({ files, gear, states, state, question }: Errand) => {
  evaluator ??= new Evaluator(loadDataset(...files), { plain, indexed }[gear]);
  for (const one of states) evaluator.learn(one);
  parentPort?.postMessage(serialize(evaluator.rule(question, state)));
});
