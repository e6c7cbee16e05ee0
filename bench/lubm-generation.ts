import { resolve } from "node:path";
import { UB } from "../src/datasets/lubm/ontology.js";
import type { Benchmark } from "./benchmark.js";
import { generateFigure, ratioFigure, runPinned } from "./generate-command.js";

const UNIVERSITIES = Number(process.env.ASSAY_BENCH_UNIVERSITIES ?? 100);
const TARGET_RATIO = 4;

/**
 * Whole commands on one core. Ours also hashes, syncs and records its N-Triples. Lehigh's does none of that, and writes
 * RDF/XML of less than half the size.
 */
export const lubmGeneration: Benchmark = async (scratch) => {
  const ours = (count: number, format: string): ReturnType<typeof generateFigure> =>
    generateFigure(scratch, `${count} universities as ${format}`, [
      "lubm",
      `--universities=${count}`,
      "--format",
      format,
    ]);
  const written = await ours(UNIVERSITIES, "ntriples");
  const figures = [written, await ours(Math.ceil(UNIVERSITIES / 20), "parquet")];
  const classes = process.env.ASSAY_LUBM_CLASSES;
  if (!classes)
    return [...figures, { name: "Lehigh's generator", measured: "not run; ASSAY_LUBM_CLASSES names its class path" }];
  const java = ["java", "-cp", resolve(classes), "edu.lehigh.swat.bench.uba.Generator"];
  const theirs = await runPinned(scratch, [
    ...java,
    "-univ",
    String(UNIVERSITIES),
    "-seed",
    "0",
    "-onto",
    UB.slice(0, -1),
  ]);
  return [...figures, ratioFigure("Lehigh's generator", theirs, written, TARGET_RATIO)];
};
