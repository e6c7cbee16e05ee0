// The far side of a GeneratorThread: answers each range with its block.
import { pathToFileURL } from "node:url";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { InputError } from "../errors.js";
import { packageFile } from "../package.js";
import type { BlockDrawer, Range } from "./block-job.js";
import type { ThreadMessage, ThreadSetup } from "./generator-thread.js";

function buffersIn(value: unknown): ArrayBuffer[] {
  if (ArrayBuffer.isView(value)) return value.buffer instanceof ArrayBuffer ? [value.buffer] : [];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(buffersIn) : [];
}

const port = parentPort as MessagePort;
const send = (message: ThreadMessage<unknown>): void => port.postMessage(message, [...new Set(buffersIn(message))]);

const { module, drawer, spec } = workerData as ThreadSetup;
const prepare: BlockDrawer<unknown, unknown> = (await import(pathToFileURL(packageFile(module)).href))[drawer];
const draw = prepare(spec);

port.on("message", (range: Range) => {
  try {
    send({ kind: "block", block: draw(range) });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    send({ kind: "refusal", message: error.message, fix: error.fix });
  }
});
send({ kind: "ready" });
