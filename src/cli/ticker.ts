/* Says that work is still going on while it holds the main thread, as a query does. A thread of its own keeps the time. */
import { Worker } from "node:worker_threads";
import { packageFile } from "../package.js";

/** The cells that the two threads share: the number of the turn under way, and whether a line of it is on the terminal. */
export const [TURN, SHOWN] = [0, 1];
/** In place of a turn's number. The main thread waits for a line to be written, so that none follows the results. */
export const [NO_TURN, WRITING] = [0, -1];
export const CLEAR_LINE = "\r\u001b[K";

export interface TickerData {
  readonly cells: Int32Array;
  readonly terminal: boolean;
}

export interface Turn {
  readonly turn: number;
  readonly text: string;
  /** When the user began to wait, by `Date.now()`. Turns that follow each other share it. */
  readonly since: number;
}

let running: { readonly cells: Int32Array; readonly worker: Worker } | undefined;
let turns = 0;

/** Starts the thread, which a short command does better without. Until then no turn is timed. */
export function startTicker(): void {
  if (running) return;
  const workerData: TickerData = { cells: new Int32Array(new SharedArrayBuffer(8)), terminal: process.stderr.isTTY };
  const worker = new Worker(packageFile("dist/src/cli/ticker-thread.js"), { workerData, execArgv: [] });
  // The work matters more than the word of it.
  worker.on("error", () => {}).unref();
  running = { cells: workerData.cells, worker };
}

export function beginTicking(text: string, since: number): void {
  if (!running) return;
  Atomics.store(running.cells, TURN, ++turns);
  running.worker.postMessage({ turn: turns, text, since } satisfies Turn);
}

export function endTicking(): void {
  if (!running) return;
  const { cells } = running;
  while (Atomics.compareExchange(cells, TURN, turns, NO_TURN) === WRITING) Atomics.wait(cells, TURN, WRITING);
  Atomics.notify(cells, TURN);
  if (Atomics.exchange(cells, SHOWN, 0)) process.stderr.write(CLEAR_LINE);
}
