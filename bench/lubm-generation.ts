import { execFile } from "node:child_process";
import { mkdir, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { UB } from "../src/datasets/lubm/ontology.js";
import { packageFile } from "../src/package.js";
import { type Benchmark, type Figure, ms, timed } from "./benchmark.js";
import { pinning } from "./generation.js";

const UNIVERSITIES = Number(process.env.ASSAY_BENCH_UNIVERSITIES ?? 100);
const TARGET_RATIO = 4;
const MAX_MEGABYTES = 300;

/**
 * Whole commands on one core. Ours also hashes, syncs and records its N-Triples. Lehigh's does none of that, and writes
 * RDF/XML of less than half the size.
 */
export const lubmGeneration: Benchmark = async (scratch) => {
  const pin = await pinning();
  const run = async (...words: string[]): Promise<{ time: number; stdout: string; stderr: string }> => {
    const [[command = "", ...rest], cwd] = [[...pin, ...words], join(scratch, "out")];
    await mkdir(cwd);
    let printed = { stdout: "", stderr: "" };
    const time = await timed(async () => {
      printed = await promisify(execFile)(command, rest, { cwd, maxBuffer: 2 ** 28 });
    });
    await rm(cwd, { recursive: true });
    return { time, ...printed };
  };
  const ours = async (universities: number, format: string): Promise<Figure & { time: number }> => {
    const assay = ["--import", packageFile("dist/bench/report-peak.js"), packageFile("dist/src/cli/main.js")];
    const options = ["--universities", String(universities), "--format", format, "--ledger", "ledger", "--json"];
    const { time, stdout, stderr } = await run(process.execPath, ...assay, "generate", "lubm", ...options);
    const [megabytes, { triples }] = [Number(stderr.trim().split("\n").at(-1)), JSON.parse(stdout).dataset];
    return {
      time,
      name: `${universities} universities as ${format}, ${pin.length > 0 ? "on one core" : "not pinned to a core"}`,
      measured: `${ms(time)}, ${(triples / time / 1e3).toFixed(2)} million triples/s, ${megabytes.toFixed(0)} MB`,
      target: { text: `under ${MAX_MEGABYTES} MB`, met: megabytes < MAX_MEGABYTES },
    };
  };

  const written = await ours(UNIVERSITIES, "ntriples");
  const figures = [written, await ours(Math.ceil(UNIVERSITIES / 20), "parquet")];
  const classes = process.env.ASSAY_LUBM_CLASSES;
  if (!classes)
    return [...figures, { name: "Lehigh's generator", measured: "not run; ASSAY_LUBM_CLASSES names its class path" }];
  const java = ["java", "-cp", resolve(classes), "edu.lehigh.swat.bench.uba.Generator"];
  const { time } = await run(...java, "-univ", String(UNIVERSITIES), "-seed", "0", "-onto", UB.slice(0, -1));
  return [
    ...figures,
    {
      name: "against Lehigh's generator",
      measured: `${(time / written.time).toFixed(2)} times as fast (${ms(time)})`,
      target: { text: `at least ${TARGET_RATIO} times`, met: time / written.time >= TARGET_RATIO },
    },
  ];
};
