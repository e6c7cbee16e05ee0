// The thread of ticker.ts. It writes to the descriptor, since a worker's own streams go through the main thread.
import { writeSync } from "node:fs";
import { parentPort, workerData } from "node:worker_threads";
import { LINE_SECONDS, PATIENCE_SECONDS } from "../time-left.js";
import { CLEAR_LINE, SHOWN, type TickerData, TURN, type Turn, WRITING } from "./ticker.js";

const { cells, terminal } = workerData as TickerData;
let due = 0;

function write(line: string): void {
  try {
    // Without wrapping, as a bar is drawn, so that one line is all there is to clear.
    writeSync(2, terminal ? `${CLEAR_LINE}\u001b[?7l${line}\u001b[?7h` : `${line}\n`);
    if (terminal) Atomics.store(cells, SHOWN, 1);
  } catch {
    // A pipe that is full or closed does without the line.
  }
}

parentPort?.on("message", ({ turn, text, since }: Turn) => {
  due = Math.max(due, since + PATIENCE_SECONDS * 1e3);
  while (Atomics.wait(cells, TURN, turn, due - Date.now()) !== "not-equal") {
    if (Date.now() < due || Atomics.compareExchange(cells, TURN, turn, WRITING) !== turn) continue;
    const elapsed = Date.now() - since;
    write(`  ${text}, after ${Math.round(elapsed / 1e3)} s`);
    due = Date.now() + (terminal ? 1e3 : Math.min(elapsed, LINE_SECONDS * 1e3));
    Atomics.store(cells, TURN, turn);
    Atomics.notify(cells, TURN);
  }
});
