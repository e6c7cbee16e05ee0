/** One measurement of a Graph500 graph, in a process of its own: `graph-scale-child.js TASK SCALE FOLDER`. */
import { join } from "node:path";
import { clean } from "../src/datasets/graph/clean.js";
import type { Step } from "../src/datasets/graph/graph.js";
import { contentHash } from "../src/datasets/graph/hash.js";
import { collect, graphOfBatch } from "../src/datasets/graph/memory.js";
import { Stopwatch } from "../src/datasets/graph/stopwatch.js";
import { writeGraph } from "../src/datasets/graph/write.js";
import { graph500 } from "../src/datasets/kronecker/graph500.js";
import { peakMegabytes } from "./peak-memory.js";

/** Generating through to Parquet, hashing that Parquet again, or cleaning beside the built-in sort. */
export type Task = "make" | "reread" | "race";

interface Outcome {
  readonly edges: number;
  readonly steps: readonly Step[];
  readonly hash?: string;
  readonly fileBytes?: number;
}

export interface Measurement extends Outcome {
  /** Since the process started. */
  readonly seconds: number;
  readonly peakMegabytes: number;
}

const [task, scale, folder] = process.argv.slice(2) as [Task, string, string];
const work = { scratch: join(folder, "scratch") };
const raw = graph500({ scale: Number(scale) }).graph();

async function make(): Promise<Outcome> {
  const { graph, steps } = await clean(raw, work);
  const watch = new Stopwatch("hash");
  const hash = await contentHash(graph, work);
  const hashed = watch.step("hash", graph.edgeCount);
  const written = await writeGraph(graph, { out: folder, name: "graph", format: "parquet" }, work);
  const fileBytes = written.files.reduce((sum, { bytes }) => sum + bytes, 0);
  return { edges: graph.edgeCount, steps: [...steps, hashed, ...written.steps], hash, fileBytes };
}

async function reread(): Promise<Outcome> {
  const { openParquet } = await import("../src/datasets/graph/read-parquet.js");
  const paths = { nodes: join(folder, "graph.nodes.parquet"), edges: join(folder, "graph.edges.parquet") };
  const graph = await openParquet(paths, work);
  return { edges: graph.edgeCount, steps: [], hash: await contentHash(graph, work) };
}

async function race(): Promise<Outcome> {
  const all = await collect(raw);
  const watch = new Stopwatch("clean");
  const { edgeCount } = (await clean(graphOfBatch(false, raw.vertices, all), work)).graph;
  watch.turnTo("built-in");
  if (countUnique(all.sources, all.targets) !== edgeCount) throw new Error("the two sorts left different edges");
  return { edges: edgeCount, steps: [watch.step("clean", edgeCount), watch.step("built-in", edgeCount)] };
}

function countUnique(sources: Uint32Array, targets: Uint32Array): number {
  const words = new Uint32Array(2 * sources.length);
  for (let row = 0; row < sources.length; row++) {
    words[2 * row] = Math.max(sources[row] as number, targets[row] as number);
    words[2 * row + 1] = Math.min(sources[row] as number, targets[row] as number);
  }
  new BigUint64Array(words.buffer).sort();
  let unique = 0;
  for (let at = 0; at < words.length; at += 2) {
    const repeats = at > 0 && words[at] === words[at - 2] && words[at + 1] === words[at - 1];
    if (!repeats && words[at] !== words[at + 1]) unique++;
  }
  return unique;
}

const outcome = await { make, reread, race }[task]();
console.log(
  JSON.stringify({ ...outcome, seconds: process.uptime(), peakMegabytes: peakMegabytes() } satisfies Measurement),
);
