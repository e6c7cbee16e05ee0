import { basename } from "node:path";
import { median } from "simple-statistics";
import { clean } from "../src/datasets/graph/clean.js";
import { derive } from "../src/datasets/graph/derive.js";
import { collect } from "../src/datasets/graph/memory.js";
import { readGraph } from "../src/datasets/graph/read/read.js";
import { toCsr } from "../src/datasets/graph/to-csr.js";
import { graph500, graph500Roots } from "../src/datasets/kronecker/graph500.js";
import { buildCsr } from "../src/reference/build-csr.js";
import { degreeOf } from "../src/reference/csr.js";
import { runTask } from "../src/reference/run-task.js";
import type { TaskResult, Values } from "../src/reference/task.js";
import type { Benchmark, Figure } from "./benchmark.js";
import { CASES, type Case, OF_GAP, SETTINGS, type Timing } from "./kernel-cases.js";
import { type Contest, requireLibraries, timeGap, timeLibrary } from "./kernel-peers.js";

/** `seconds` are CPU seconds of the whole process, like the libraries'. GAP has only a wall clock, and meets ours. */
type Ours = Required<Timing> & { readonly wallSeconds: number };

const ROOTS = 4;
/** GAP takes whole weights, and draws its own from 1 to this. */
const MAX_WEIGHT = 255;

/**
 * The reference kernels on one thread, beside igraph and NetworKit on the same graphs, and beside GAP if ASSAY_GAP
 * names a folder of its programs. ASSAY_BENCH_SCALES and ASSAY_BENCH_KERNELS narrow the run, as in "18" and "bfs,tc".
 * ASSAY_BENCH_GRAPH names a graph's file to take after those, or alone if no scale is named.
 */
export const kernels: Benchmark = async (scratch) => {
  requireLibraries();
  const { ASSAY_GAP, ASSAY_BENCH_SCALES, ASSAY_BENCH_KERNELS, ASSAY_BENCH_GRAPH: file } = process.env;
  const cases = ASSAY_BENCH_KERNELS?.split(",") ?? Object.keys(CASES);
  const unknown = cases.find((name) => !CASES[name]);
  if (unknown !== undefined) throw new Error(`"${unknown}" is not among ${Object.keys(CASES).join(", ")}`);

  const scales = ASSAY_BENCH_SCALES?.split(",").map(Number) ?? (file ? [] : [18, 20]);
  const graphs = new Map(scales.map((scale) => [`SCALE ${scale}`, () => graphAt(scale)]));
  if (file) graphs.set(basename(file), () => graphIn(file, scratch));

  const figures: Figure[] = [];
  for (const [title, graph] of graphs) {
    const contest = { ...(await graph()), cases, scratch };
    const peers = {
      igraph: await timeLibrary("igraph", contest),
      NetworKit: await timeLibrary("networkit", contest),
      GAP: ASSAY_GAP ? await timeGap(ASSAY_GAP, contest) : {},
    };
    for (const name of cases) {
      const kernel = CASES[name] as Case;
      const ours = timeOurs(kernel, contest);
      for (const [peer, { [name]: theirs }] of Object.entries(peers)) {
        if (theirs) figures.push(compare(`${title}, ${kernel.title}`, kernel, peer, ours, theirs));
      }
    }
  }
  return figures;
};

async function graphAt(scale: number): Promise<Pick<Contest, "csr" | "roots">> {
  const generator = graph500({ scale, weights: true });
  const { sources, targets, columns } = await collect(generator.graph());
  const drawn = columns[0]?.values as Float64Array;
  const weights = drawn.map((weight) => Math.max(1, Math.ceil(weight * MAX_WEIGHT)));
  const csr = buildCsr({ directed: false, vertices: generator.vertexCount, sources, targets, weights });
  return { csr, roots: graph500Roots(generator, (vertex) => degreeOf(csr.outgoing, vertex) > 0, ROOTS) };
}

/** Without its directions, with seeded weights in place of its own, and with roots spread evenly over the vertices. */
async function graphIn(file: string, scratch: string): Promise<Pick<Contest, "csr" | "roots">> {
  const read = await readGraph(file, { directed: false }, { scratch });
  const { graph } = await clean(read.graph, { scratch });
  const weighted = await derive(graph, { kind: "weights", seed: "1", distribution: "integer" }, { scratch });
  const csr = await toCsr(weighted.graph, { weights: true });
  const { targets } = csr.outgoing;
  const rootOf = (place: number): number => targets[Math.floor(((place + 0.5) * targets.length) / ROOTS)] as number;
  return { csr, roots: Array.from({ length: ROOTS }, (_, place) => rootOf(place)) };
}

/** The first trial, in which the code is still being compiled, counts like any other. */
function timeOurs({ tasks, sumUp }: Case, { csr, roots }: Contest): Ours {
  const times: number[] = [];
  const walls: number[] = [];
  let results: TaskResult[] = [];
  while (times.length < SETTINGS.maxTrials && times.reduce((a, b) => a + b, 0) < SETTINGS.enoughSeconds) {
    const [cpu, start] = [process.cpuUsage(), performance.now()];
    results = tasks(roots).map((task) => runTask(csr, task));
    walls.push((performance.now() - start) / 1000);
    const { user, system } = process.cpuUsage(cpu);
    times.push((user + system) / 1e6);
  }
  const summary = results.reduce((sum, { values }) => sum + sumUp(values as Values), 0);
  return { seconds: median(times), wallSeconds: median(walls), summary };
}

function compare(name: string, kernel: Case, peer: string, ours: Ours, theirs: Timing): Figure {
  if (theirs.summary !== undefined && !(Math.abs(theirs.summary - ours.summary) <= kernel.slack * ours.summary)) {
    throw new Error(`${name}: our answer sums up to ${ours.summary}, and ${peer}'s to ${theirs.summary}`);
  }
  const seconds = peer === "GAP" ? ours.wallSeconds : ours.seconds;
  const ratio = seconds / theirs.seconds;
  const limit = peer === "GAP" ? OF_GAP : kernel.ofLibraries;
  const milliseconds = (time: number): string => (time * 1000).toFixed(1);
  return {
    name,
    measured: `${ratio.toFixed(2)} of ${peer}'s time (${milliseconds(seconds)} and ${milliseconds(theirs.seconds)} ms)`,
    ...(limit !== undefined && { target: { text: `at most ${limit}`, met: ratio <= limit } }),
  };
}
