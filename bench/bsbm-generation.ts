import { rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { bsbmGenerator } from "../src/datasets/bsbm/generate.js";
import { digestOf } from "../src/datasets/checksum.js";
import { writeGenerated } from "../src/datasets/write-generated.js";
import type { Benchmark } from "./benchmark.js";
import { generateFigure, ratioFigure, runPinned } from "./generate-command.js";

const PRODUCTS = Number(process.env.ASSAY_BENCH_PRODUCTS ?? 15_000);
const TARGET_RATIO = 5;

/** Whole commands on one core. Ours also hashes, syncs and records its file, and the official generator does not. */
export const bsbmGeneration: Benchmark = async (scratch) => {
  const tools = process.env.ASSAY_BSBM_TOOLS ? resolve(process.env.ASSAY_BSBM_TOOLS) : undefined;
  const ours = (products: number, what: string, ...options: string[]): ReturnType<typeof generateFigure> => {
    const words = ["bsbm", "--products", String(products), ...options, ...(tools ? ["--tools", tools] : [])];
    return generateFigure(scratch, `${products} products ${what}`, words);
  };
  const written = await ours(PRODUCTS, "as N-Triples");
  const fewer = Math.ceil(PRODUCTS / 5);
  const held = String(Math.min(fewer, 1000));
  const figures = [
    written,
    await ours(fewer, `with ${held} transactions`, "--transactions", held),
    await ours(fewer, "as Parquet", "--format", "parquet"),
  ];
  if (!tools)
    return [...figures, { name: "the official generator", measured: "not run; ASSAY_BSBM_TOOLS names its folder" }];

  // It reads its word lists from the working directory.
  const inTools = ["sh", "-c", 'cd "$0" && exec "$@"', tools];
  const java = ["java", "-Xmx256M", "-Duser.timezone=UTC", "-cp", "lib/*", "benchmark.generator.Generator"];
  const options = ["-fc", "-pc", String(PRODUCTS), "-s", "nt", "-fn", join(scratch, "official"), "-dir", scratch];
  const theirs = await runPinned(scratch, [...inTools, ...java, ...options]);
  const { sha256 } = await digestOf(join(scratch, "official.nt"));
  await rm(join(scratch, "official.nt"));
  const generator = await bsbmGenerator({ products: PRODUCTS, forwardChaining: true, transactions: 0, tools });
  const { contentHash } = await writeGenerated(generator, { out: scratch, formats: [], gzip: false });
  if (contentHash !== `rdf1:${sha256}`) throw new Error("the official generator wrote other bytes");
  return [...figures, ratioFigure("the official generator, which wrote the same bytes", theirs, written, TARGET_RATIO)];
};
