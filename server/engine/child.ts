// The process that parses and answers queries, one at a time. The service replaces it when a query goes wrong.
import "../../src/late-tiering.js";
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { InputError, messageOf } from "../../src/errors.js";
import { UNCOUNTED } from "../../src/evidence/stepping.js";
import { packageFile } from "../../src/package.js";
import { prepareParser } from "../../src/reference/sparql/parser/parse.js";
import { MEGABYTE } from "../limits.js";
import { statusOf } from "../refusal.js";
import { answerJob } from "./answer.js";
import { Indexes } from "./indexes.js";
import type { EngineMessage, Job, Setup } from "./messages.js";

function send(message: EngineMessage): Promise<unknown> {
  return new Promise((resolve) => process.send?.(message, resolve));
}

function refusalOf(error: unknown): EngineMessage {
  if (error instanceof InputError) {
    return { kind: "refusal", status: statusOf(error), message: error.message, fix: error.fix, spent: false };
  }
  // A trap or an overflow of the stack leaves WebAssembly's memory in an unknown state.
  const spent = error instanceof Error && ["RangeError", "RuntimeError"].includes(error.name);
  const cause = spent ? `it exhausted the engine's stack or memory (${messageOf(error)})` : messageOf(error);
  const message = `the query cannot be answered: ${cause}`;
  return { kind: "refusal", status: spent ? 422 : 400, message, fix: "correct or simplify the query", spent };
}

const STEP_MILLISECONDS = 200;
/** Of the piece of work under way: when it began or was last told of, and whether it has been. */
let piece: { time: number; told: boolean } | undefined;

/** Short work sends nothing. Nor does a query, which is held to its limits. */
function tell(doing: string, done: number, total: number): void {
  if (total === UNCOUNTED) return;
  const time = performance.now();
  piece ??= { time, told: false };
  if (done >= total ? piece.told : time - piece.time >= STEP_MILLISECONDS) {
    void send({ kind: "progress", step: [doing, done, total] });
    piece = { time, told: true };
  }
  if (done >= total) piece = undefined;
}

const residentMegabytes = (): number => Math.ceil(process.memoryUsage.rss() / MEGABYTE);

// Ctrl-C reaches the whole process group. The service decides when its engines end.
process.on("SIGINT", () => {});

const [setup] = (await once(process, "message")) as [Setup];
const ceiling = new Int32Array(new SharedArrayBuffer(4));
new Worker(packageFile("dist/server/engine/watchdog.js"), { workerData: { ceiling, parent: process.ppid } }).unref();
const indexes = new Indexes(setup, (file) => send({ kind: "damaged", files: [file] }), tell);
/** Megabytes by which queries have grown this process. WebAssembly gives no memory back. */
let grown = 0;

async function work(job: Job): Promise<EngineMessage> {
  const index = await indexes.answererFor(job);
  let before = 0;
  const start = async (): Promise<void> => {
    await send({ kind: "started", residentBytes: process.memoryUsage.rss() });
    before = residentMegabytes();
    Atomics.store(ceiling, 0, before + setup.limits.memoryMegabytes);
  };
  const stop = (): void => {
    if (Atomics.exchange(ceiling, 0, 0) > 0) grown = Math.max(0, grown + residentMegabytes() - before);
  };
  const prepare = async (text: string, baseIri?: string): Promise<void> => {
    stop();
    await send({ kind: "paused" });
    await index.prepare?.(text, baseIri);
    await start();
  };
  await start();
  const answer = await answerJob(job, { query: index.query, prepare: index.prepare && prepare }, setup.limits).finally(
    stop,
  );
  return { kind: "answer", answer, spent: grown > setup.limits.memoryMegabytes };
}

process.on("message", async (job: Job) => send(await work(job).catch(refusalOf)));
// A ledger that cannot be read is reported to each query that needs it.
await indexes.open().catch(() => {});
await send({ kind: "ready", residentBytes: process.memoryUsage.rss() });
if (setup.parserAfterMilliseconds !== undefined) setTimeout(prepareParser, setup.parserAfterMilliseconds);
