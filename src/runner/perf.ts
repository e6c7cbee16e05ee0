import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";

/** Does some work, and gives the memory requests that the system made meanwhile, or why they cannot be counted. */
export type MemoryMeter = (work: () => Promise<void>) => Promise<number | string>;

/** The kernel's name for misses of the last-level cache, each of which is a request to memory. */
const MEMORY_REQUESTS = "cache-misses";

const PATIENCE_MILLISECONDS = 10_000;

/** The count in the output of `perf stat -x,`, or why there is none. One that perf scaled up is an estimate. */
export function countIn(output: string, event: string): number | string {
  const lines = output
    .split("\n")
    .map((line) => line.split(","))
    .filter(([, , name]) => name?.includes(event));
  if (lines.length === 0) return "perf was not allowed to count, or could not start";
  if (lines.some(([count]) => count === "<not supported>")) return `perf cannot count ${event} on this machine`;
  // A processor with two kinds of core has a line for each, and no count for a kind that was not used.
  const counted = lines.filter(([count = ""]) => /^\d+$/.test(count));
  if (counted.some(([, , , , share]) => Number(share) !== 100)) return "perf counted only part of the time";
  return counted.reduce((sum, [count]) => sum + Number(count), 0) || `perf counted no ${event}`;
}

/** Counts with Linux's `perf stat`, attached to running processes and all their threads. */
export function perfMeter(processIds: () => readonly number[] | undefined, event = MEMORY_REQUESTS): MemoryMeter {
  return async (work) => {
    const pids = processIds() ?? [];
    if (pids.length === 0) return work().then(() => "the system's processes cannot be seen");
    // perf counts for as long as `cat` runs, whose echo says that it has begun.
    const perf = spawn("perf", ["stat", "-x,", "-e", event, "-p", pids.join(","), "--", "cat"], {
      env: { ...process.env, LC_ALL: "C" },
    });
    const closed = once(perf, "close").then(
      () => true,
      () => false,
    );
    const output = text(perf.stderr).catch(() => "");
    const patiently = async <Result>(wait: Promise<Result>): Promise<Result> => {
      const timer = setTimeout(() => perf.kill("SIGKILL") && perf.stdin.destroy(), PATIENCE_MILLISECONDS);
      return wait.finally(() => clearTimeout(timer));
    };
    perf.stdin.on("error", () => {}).write("\n");
    try {
      await patiently(Promise.race([once(perf.stdout, "data"), closed]));
      await work();
    } finally {
      perf.stdin.end();
      perf.stdout.resume();
    }
    return (await patiently(closed)) ? countIn(await output, event) : "perf is not installed";
  };
}
