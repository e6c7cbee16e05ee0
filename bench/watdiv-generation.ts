import { existsSync } from "node:fs";
import { join } from "node:path";
import { modelIn, toolsFolder } from "../src/datasets/watdiv/tools.js";
import type { Benchmark } from "./benchmark.js";
import { generateFigure, ratioFigure, runPinned } from "./generate-command.js";

/** That of the smallest dataset that WatDiv's authors publish. */
const SCALE = Number(process.env.ASSAY_BENCH_WATDIV_SCALE ?? 100);
const TARGET_RATIO = 4;

/** It reads its names from ../../files, and writes a file where it runs, so it gets a folder of ours. */
const OFFICIAL = 'ln -s "$1/files" . && mkdir -p a/b && cd a/b && exec "$2" -d "$3" "$4" > data.nt';

/** Whole commands on one core, each writing N-Triples. Ours also drops repeats, and hashes, syncs and records its file. */
export const watdivGeneration: Benchmark = async (scratch) => {
  const given = process.env.ASSAY_WATDIV_TOOLS;
  if (!given)
    return [{ name: "WatDiv", measured: "not run; ASSAY_WATDIV_TOOLS names its folder, which has the model" }];
  const [model, tools] = [modelIn(given), toolsFolder(given)];
  const ours = (scale: number, format: string): ReturnType<typeof generateFigure> =>
    generateFigure(scratch, `scale ${scale} as ${format}`, [
      "watdiv",
      "--model",
      model,
      `--scale=${scale}`,
      "--format",
      format,
    ]);
  const written = await ours(SCALE, "ntriples");
  const figures = [written, await ours(Math.ceil(SCALE / 10), "parquet")];
  const program = join(tools, "bin", "Release", "watdiv");
  if (!existsSync(program))
    return [...figures, { name: "the official generator", measured: `not run; build ${program}` }];
  const theirs = await runPinned(scratch, ["sh", "-c", OFFICIAL, "sh", tools, program, model, String(SCALE)]);
  return [...figures, ratioFigure("the official generator", theirs, written, TARGET_RATIO)];
};
