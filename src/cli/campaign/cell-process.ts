import { fork } from "node:child_process";
import { once } from "node:events";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import type { Cell } from "../../experiments/campaign/plan.js";
import { packageFile } from "../../package.js";
import type { GlobalOptions } from "../options.js";

/** What a cell's process is told. Its paths to the ledger and the configuration are absolute. */
export interface Order extends GlobalOptions {
  readonly cell: Cell;
}

/** Does a cell in a process of its own, so that no cell inherits the heap, or the crash, of another. */
export async function runCell(
  order: Order,
  folder: string,
  signal: AbortSignal,
): Promise<{ exitCode: number | null; output: string }> {
  signal.throwIfAborted();
  const child = fork(packageFile("dist/src/cli/campaign/child.js"), {
    cwd: folder,
    stdio: ["ignore", "pipe", "inherit", "ipc"],
  });
  const stop = (): void => void child.kill("SIGTERM");
  signal.addEventListener("abort", stop);
  child.send(order);
  const [output, [exitCode]] = await Promise.all([text(child.stdout as Readable), once(child, "exit")]);
  signal.removeEventListener("abort", stop);
  return { exitCode, output };
}
