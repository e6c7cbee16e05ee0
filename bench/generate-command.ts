/* Whole commands on one core: `assay generate`, and a benchmark's official generator. */

import { execFile } from "node:child_process";
import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { packageFile } from "../src/package.js";
import { type Figure, ms, timed } from "./benchmark.js";
import { pinning } from "./generation.js";
import { usageIn } from "./peak-memory.js";

const MAX_MEGABYTES = 300;

/** In milliseconds. */
interface Timed {
  readonly time: number;
}

/** Runs a command in a folder of its own, which is then removed. */
export async function runPinned(scratch: string, words: string[]): Promise<Timed & { stdout: string; stderr: string }> {
  const [[command = "", ...rest], cwd] = [[...(await pinning()), ...words], join(scratch, "out")];
  await mkdir(cwd);
  let printed = { stdout: "", stderr: "" };
  const time = await timed(async () => {
    printed = await promisify(execFile)(command, rest, { cwd, maxBuffer: 2 ** 28 });
  });
  await rm(cwd, { recursive: true });
  return { time, ...printed };
}

/** @param words what follows `assay generate` */
export async function generateFigure(scratch: string, name: string, words: string[]): Promise<Figure & Timed> {
  const assay = ["--import", packageFile("dist/bench/report-usage.js"), packageFile("dist/linked/assay.js")];
  const command = [process.execPath, ...assay, "generate", ...words, "--ledger", "ledger", "--json"];
  const { time, stdout, stderr } = await runPinned(scratch, command);
  const [megabytes, { triples }] = [usageIn(stderr).peak, JSON.parse(stdout).dataset];
  return {
    time,
    name: `${name}, ${(await pinning()).length > 0 ? "on one core" : "not pinned to a core"}`,
    measured: `${ms(time)}, ${(triples / time / 1e3).toFixed(2)} million triples/s, ${megabytes.toFixed(0)} MB`,
    target: { text: `under ${MAX_MEGABYTES} MB`, met: megabytes < MAX_MEGABYTES },
  };
}

export function ratioFigure(peer: string, theirs: Timed, ours: Timed, target: number): Figure {
  return {
    name: `against ${peer}`,
    measured: `${(theirs.time / ours.time).toFixed(2)} times as fast (${ms(theirs.time)})`,
    target: { text: `at least ${target} times`, met: theirs.time / ours.time >= target },
  };
}
