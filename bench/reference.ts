import { execFile } from "node:child_process";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { geometricMean, median } from "simple-statistics";
import { remarkGenerator } from "../src/datasets/remark/generate.js";
import { loadModel } from "../src/datasets/remark/model.js";
import { remarkData } from "../src/datasets/remark/remark-data.js";
import { writeGenerated } from "../src/datasets/write-generated.js";
import type { Operation } from "../src/operations/operation.js";
import type { RequestPlan } from "../src/operations/workload.js";
import { packageFile } from "../src/package.js";
import { remarkWorkload } from "../src/suites/remark/workload.js";
import { type Benchmark, type Figure, timed } from "./benchmark.js";
import type { Contender, Measurement } from "./reference-child.js";

const node = async (...args: string[]): Promise<string> =>
  (await promisify(execFile)(process.execPath, args, { maxBuffer: 2 ** 26 })).stdout;

/** As many requests of each query as `run queries` draws. */
const REQUESTS = 37;
const REPEATS = 3;

interface Reads {
  readonly data: string;
  readonly triples: number;
  readonly reads: readonly (readonly [RequestPlan, Operation[]])[];
}

async function remarkReads(scale: number, out: string): Promise<Reads> {
  const model = await loadModel();
  const data = remarkData(model, { scale, seed: "1" });
  const { files, triples } = await writeGenerated(remarkGenerator(data, model), {
    out,
    formats: ["ntriples"],
    gzip: false,
  });
  const reads = remarkWorkload(data)
    .operations.filter(({ kind, needs }) => kind === "read" && !needs.includes("rdfs-entailment"))
    .map(
      (plan) =>
        [plan, Array.from({ length: Math.min(REQUESTS, plan.choices) }, (_, index) => plan.draw(index))] as const,
    );
  return { data: files[0]?.path ?? "", triples, reads };
}

async function besideOxigraph({ data, triples, reads }: Reads, scratch: string): Promise<Figure[]> {
  const requests = join(scratch, "requests.json");
  await writeFile(
    requests,
    JSON.stringify(Object.fromEntries(reads.map(([{ name }, all]) => [name, all.map(({ request }) => request.text)]))),
  );
  const measure = async (contender: Contender): Promise<Measurement> =>
    JSON.parse(await node(packageFile("dist/bench/reference-child.js"), contender, data, requests));
  const [ours, theirs] = [await measure("reference"), await measure("oxigraph")];
  const ratios = (withLoad: number): number[] =>
    reads.map(([{ name }]) => {
      const [own, other] = [ours.reads[name], theirs.reads[name]];
      if (!own || own.rows !== other?.rows) throw new Error(`the two differ on ${name}`);
      return (other.seconds + withLoad * theirs.loadSeconds) / (own.seconds + withLoad * ours.loadSeconds);
    });
  const total = ({ reads: all }: Measurement): string =>
    Object.values(all)
      .reduce((sum, { seconds }) => sum + seconds, 0)
      .toFixed(2);
  const [whole, alone] = [geometricMean(ratios(1)), ratios(0)];
  return [
    {
      name: `indexing ${triples.toLocaleString("en")} triples`,
      measured: `${ours.loadSeconds.toFixed(2)} s and ${ours.peakMegabytes.toFixed(0)} MB (Oxigraph ${theirs.loadSeconds.toFixed(2)} s)`,
      target: { text: "5 s and 400 MB", met: ours.loadSeconds <= 5 && ours.peakMegabytes <= 400 },
    },
    {
      name: `loading and answering each of ${reads.length} reads, against Oxigraph`,
      measured: `${whole.toFixed(2)} times as fast, by geometric mean`,
      target: { text: "2 times", met: whole >= 2 },
    },
    {
      name: "answering alone",
      measured: `${geometricMean(alone).toFixed(2)} times, from ${Math.min(...alone).toFixed(2)} to ${Math.max(...alone).toFixed(0)}; all reads take ${total(ours)} s against ${total(theirs)} s`,
    },
  ];
}

/** ReMark's reads as a user's own queries, through the command line. */
async function wholeRun({ data, triples, reads }: Reads, scratch: string): Promise<Figure> {
  const [folder, ledger] = [join(scratch, `queries-${triples}`), join(scratch, "ledger")];
  await mkdir(folder);
  for (const [{ name, template }, all] of reads) {
    const names = Object.keys(all[0]?.parameters ?? {});
    const lines = [names.map((one) => `?${one}`), ...all.map(({ parameters }) => names.map((one) => parameters[one]))];
    await writeFile(join(folder, `${name}.rq`), template);
    await writeFile(join(folder, `${name}.tsv`), lines.map((line) => line.join("\t")).join("\n"));
  }
  const run = (outcome: string, ...before: string[]): Promise<number> =>
    timed(async () => {
      const command = [
        // Not the linked command, whose budget no-reference.js cannot reach.
        packageFile("dist/src/cli/main.js"),
        "run",
        "queries",
        folder,
        "--data",
        data,
        "--system",
        "oxigraph",
      ];
      const { operations } = JSON.parse(await node(...before, ...command, "--ledger", ledger, "--json")).runs[0];
      if (operations.some((one: { outcome: string }) => one.outcome !== outcome))
        throw new Error(`not all were ${outcome}`);
    });
  const [bare, first, second]: [number[], number[], number[]] = [[], [], []];
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    await rm(ledger, { recursive: true, force: true });
    bare.push(await run("unchecked", "--import", packageFile("dist/bench/no-reference.js")));
    await rm(ledger, { recursive: true });
    first.push(await run("correct"));
    second.push(await run("correct"));
  }
  const [unchecked, checked, cached] = [bare, first, second].map((times) => median(times) / 1e3) as [
    number,
    number,
    number,
  ];
  return {
    name: `\`run queries\` on ${triples.toLocaleString("en")} triples, checked against unchecked`,
    measured: `${(checked / unchecked).toFixed(2)} (${checked.toFixed(1)} s against ${unchecked.toFixed(1)} s); from the cache ${(cached / unchecked).toFixed(2)}`,
    target: { text: "1.33", met: checked / unchecked <= 4 / 3 },
  };
}

export const reference: Benchmark = async (scratch) => {
  const [small, large] = [await remarkReads(0.1, scratch), await remarkReads(5, scratch)];
  return [...(await besideOxigraph(large, scratch)), await wholeRun(small, scratch), await wholeRun(large, scratch)];
};
