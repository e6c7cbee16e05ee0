import { execFile } from "node:child_process";
import { rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { digestOf } from "../src/datasets/checksum.js";
import { packageFile } from "../src/package.js";
import { type Benchmark, type Figure, ms, timed } from "./benchmark.js";
import { pinning } from "./generation.js";

const run = promisify(execFile);

const PRODUCTS = Number(process.env.ASSAY_BENCH_PRODUCTS ?? 10_000);
const TARGET_RATIO = 5;
const MAX_MEGABYTES = 300;

/** Whole processes on one core. Ours also hashes and syncs its file, and the official generator does neither. */
export const bsbmGeneration: Benchmark = async (scratch) => {
  const tools = process.env.ASSAY_BSBM_TOOLS && resolve(process.env.ASSAY_BSBM_TOOLS);
  const pin = await pinning();
  const pinned = async (words: string[], cwd?: string): Promise<{ time: number; stdout: string }> => {
    const [command = "", ...rest] = [...pin, ...words];
    let stdout = "";
    const time = await timed(async () => ({ stdout } = await run(command, rest, { cwd })));
    return { time, stdout };
  };
  const ours = async (products: number, transactions: number, ...formats: string[]) => {
    const parameters = JSON.stringify({ products, forwardChaining: true, transactions, tools: tools || undefined });
    const [child, out] = [packageFile("dist/bench/bsbm-generation-child.js"), join(scratch, "ours")];
    const { time, stdout } = await pinned([process.execPath, child, parameters, out, ...formats]);
    await rm(out, { recursive: true, force: true });
    return { time, ...(JSON.parse(stdout) as { triples: number; contentHash: string; megabytes: number }) };
  };
  const memory = (what: string, { megabytes, time }: { megabytes: number; time: number }): Figure => ({
    name: `peak memory, ${what}`,
    measured: `${megabytes.toFixed(0)} MB, in ${ms(time)}`,
    target: { text: `under ${MAX_MEGABYTES} MB`, met: megabytes < MAX_MEGABYTES },
  });

  const written = await ours(PRODUCTS, 0, "ntriples");
  const figures: Figure[] = [
    {
      name: `${PRODUCTS} products, hashed and written, ${pin.length > 0 ? "on one core" : "not pinned to a core"}`,
      measured: `${ms(written.time)}, ${(written.triples / written.time / 1e3).toFixed(2)} million triples/s`,
    },
  ];
  if (tools) {
    const java = ["java", "-Xmx256M", "-Duser.timezone=UTC", "-cp", "lib/*", "benchmark.generator.Generator"];
    const options = ["-fc", "-pc", String(PRODUCTS), "-s", "nt", "-fn", join(scratch, "official"), "-dir", scratch];
    const { time } = await pinned([...java, ...options], tools);
    const { sha256 } = await digestOf(join(scratch, "official.nt"));
    await rm(join(scratch, "official.nt"));
    if (`rdf1:${sha256}` !== written.contentHash) throw new Error("the official generator wrote other bytes");
    figures.push({
      name: "against the official generator, which wrote the same bytes",
      measured: `${(time / written.time).toFixed(2)} times as fast (${ms(time)})`,
      target: { text: `at least ${TARGET_RATIO} times`, met: time / written.time >= TARGET_RATIO },
    });
  } else figures.push({ name: "the official generator", measured: "not run; ASSAY_BSBM_TOOLS names its folder" });

  const [more, fewer] = [4 * PRODUCTS, Math.ceil(PRODUCTS / 4)];
  return [
    ...figures,
    memory(`${PRODUCTS} products`, written),
    memory(`${more} products, hashed and discarded`, await ours(more, 0)),
    memory(`${fewer} products, up to 1000 held back`, await ours(fewer, Math.min(fewer, 1000), "ntriples")),
    memory(`${fewer} products as Parquet`, await ours(fewer, 0, "parquet")),
  ];
};
