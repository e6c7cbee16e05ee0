import { once } from "node:events";
import { totalmem } from "node:os";
import { Worker } from "node:worker_threads";
import { codeOf, InputError, messageOf } from "../../../errors.js";
import type { RdfFile } from "../../../operations/session.js";
import { packageFile } from "../../../package.js";
import type { Survey } from "./survey.js";

/** In a thread of its own, which an interrupt can end, and which gives its memory back before a store starts. */
export async function surveyFile({ path, named }: RdfFile, signal: AbortSignal): Promise<Survey> {
  const worker = new Worker(packageFile("dist/src/suites/features/survey/worker.js"), {
    execArgv: [],
    workerData: { triples: path, quads: named?.path },
    resourceLimits: { maxOldGenerationSizeMb: totalmem() / 2 ** 21 },
  });
  try {
    return (await once(worker, "message", { signal }))[0];
  } catch (error) {
    signal.throwIfAborted();
    if (!(error instanceof RangeError) && codeOf(error) !== "ERR_WORKER_OUT_OF_MEMORY") throw error;
    throw new InputError(`the data is too large to be surveyed in memory: ${messageOf(error)}`, "give a part of it");
  } finally {
    await worker.terminate();
  }
}
