import { spawnSync } from "node:child_process";
import { availableParallelism } from "node:os";
import type { Pinning } from "../../evidence/run.js";
import { findProgram } from "./program.js";
import { readProc } from "./tree.js";

/** With fewer, a core for the harness alone would take too much from a store that uses several. */
const LEAST_CORES = 4;

/** Affinity belongs to the whole process, and so does this. */
let held: { readonly pinning: Pinning; readonly taskset: string; readonly cores: number } | undefined;

/** The cores that this process may use, from a list such as `0-2,5`. */
function allowedCores(): number[] {
  const list = /^Cpus_allowed_list:\s*(\S+)/m.exec(readProc(process.pid, "status") ?? "")?.[1];
  return (list?.split(",") ?? []).flatMap((range) => {
    const [first = 0, last = first] = range.split("-").map(Number);
    return Array.from({ length: last - first + 1 }, (_, index) => first + index);
  });
}

function moveHarness(taskset: string, cores: readonly number[]): boolean {
  return spawnSync(taskset, ["-a", "-c", "-p", cores.join(), String(process.pid)], { stdio: "ignore" }).status === 0;
}

/**
 * Does some work with the harness on one core, and every system that it starts meanwhile on all the others. Without Linux,
 * `taskset` or enough cores, nothing is pinned.
 * @param threads the most that a system was asked to use; it must have a core for each
 */
export async function withPinnedCores<Result>(
  work: () => Promise<Result>,
  { threads = 1, leastCores = LEAST_CORES }: { readonly threads?: number; readonly leastCores?: number } = {},
): Promise<Result> {
  const [all, cores, taskset] = [allowedCores(), availableParallelism(), findProgram("taskset", ".")];
  // Under a container's quota there are fewer cores to use than to choose from, and the others are not ours.
  if (held || !taskset || cores < Math.max(leastCores, threads + 1, all.length)) return work();
  const pinning = { systems: all.slice(0, -1), harness: all.slice(-1) };
  try {
    if (moveHarness(taskset, pinning.harness)) held = { pinning, taskset, cores };
    else moveHarness(taskset, all);
    return await work();
  } finally {
    held = undefined;
    moveHarness(taskset, all);
  }
}

export function currentPinning(): Pinning | undefined {
  return held?.pinning;
}

/** The cores of the machine that we may use, however they are shared out. */
export function machineCores(): number {
  return held?.cores ?? availableParallelism();
}

/** The cores that a system gets if it is started now. */
export function systemCores(): number {
  return held?.pinning.systems.length ?? availableParallelism();
}

/** A command as it has to be run to get the systems' cores. One that cannot be found is left to fail by its own name. */
export function onSystemCores(command: readonly string[], folder = ".", path?: string): readonly string[] {
  if (!held || !findProgram(command[0] ?? "", folder, path)) return command;
  return [held.taskset, "-c", held.pinning.systems.join(), ...command];
}
