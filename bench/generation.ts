import { execFile } from "node:child_process";
import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { packageFile } from "../src/package.js";
import type { Benchmark } from "./benchmark.js";
import type { Contender, Measurement } from "./generation-child.js";

const run = promisify(execFile);

const TARGET_RATIO = 3.5;
const MAX_MEGABYTES = 300;
/** Peak memory differs by a few percent between identical runs, with the timing of garbage collection. */
const MEMORY_NOISE = 1.1;

/** The command prefix that keeps all of a process's threads on one core, where the system has one. */
export async function pinning(): Promise<string[]> {
  const affinity = await run("taskset", ["-cp", String(process.pid)]).catch(() => undefined);
  const core = affinity && /(\d+)\s*$/.exec(affinity.stdout)?.[1];
  return core ? ["taskset", "-c", core] : [];
}

/** ReMark generation, with hashing and writing, beside n3's Writer; and its memory as the scale grows. */
export const generation: Benchmark = async (scratch) => {
  const pin = await pinning();
  const measure = async (contender: Contender, scale: number): Promise<Measurement> => {
    const out = join(scratch, "generated");
    await mkdir(out);
    const child = [process.execPath, packageFile("dist/bench/generation-child.js"), contender, String(scale), out];
    const [command, ...parameters] = [...pin, ...child];
    const { stdout } = await run(command as string, parameters).finally(() => rm(out, { recursive: true }));
    return JSON.parse(stdout);
  };

  const [ours, peer, bytes] = [await measure("file", 25), await measure("n3", 25), await measure("bytes", 25)];
  if (ours.sha256 !== peer.sha256) {
    throw new Error("n3's Writer and the generator did not write the same bytes");
  }
  const [written, small, large] = [await measure("file", 50), await measure("sink", 50), await measure("sink", 500)];
  return [
    {
      name: `Generation at scale 25, hashed and written, ${pin.length > 0 ? "on one core" : "not pinned to a core"}`,
      measured: speed(ours, peer, "seconds"),
      target: { text: `at least ${TARGET_RATIO} times`, met: peer.seconds / ours.seconds >= TARGET_RATIO },
    },
    { name: "Generation by CPU time", measured: speed(ours, peer, "cpuSeconds") },
    // Without SHA instructions, or with a slow disk, this alone can be short of the target.
    { name: "Generation's ceiling: only hashing and writing, by CPU time", measured: speed(bytes, peer, "cpuSeconds") },
    {
      name: "Generation: peak memory at scale 50, written to a file",
      measured: `${written.peakMegabytes.toFixed(0)} MB`,
      target: { text: `under ${MAX_MEGABYTES} MB`, met: written.peakMegabytes < MAX_MEGABYTES },
    },
    {
      name: "Generation: peak memory at scale 500, hashed and discarded",
      measured: `${large.peakMegabytes.toFixed(0)} MB (${small.peakMegabytes.toFixed(0)} MB at scale 50, likewise)`,
      target: {
        text: "no more than at scale 50, within 10% for noise",
        met: large.peakMegabytes <= Math.min(MAX_MEGABYTES, small.peakMegabytes * MEMORY_NOISE),
      },
    },
  ];
};

function speed(ours: Measurement, peer: Measurement, clock: "seconds" | "cpuSeconds"): string {
  const rate = (one: Measurement): string => (one.triples / one[clock] / 1e6).toFixed(2);
  return `${(peer[clock] / ours[clock]).toFixed(2)} times n3's Writer (${rate(ours)} and ${rate(peer)} million triples/s)`;
}
