import { parentPort, workerData } from "node:worker_threads";
import { loadDataset } from "../../../reference/sparql/load.js";
import { surveyOf } from "./survey.js";

parentPort?.postMessage(surveyOf(loadDataset(workerData.triples, workerData.quads)));
