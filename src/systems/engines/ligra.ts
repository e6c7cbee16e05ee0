/* Shun and Blelloch, "Ligra: A Lightweight Graph Processing Framework for Shared Memory", PPoPP 2013. */
import {
  EACH_SOURCE,
  requireDamping,
  requireUndirectedTriangles,
  requireWholeWeights,
  sourceOf,
} from "./definitions.js";
import { type Engine, type Reading, type Setting, unsupported } from "./engine.js";
import { adjacencyText } from "./formats.js";
import { numberIn, repeatedIn } from "./output.js";

const TOLERANCE = 1e-7;
/** Its mark for an unreached vertex is half of the greatest 32-bit integer. */
const GREATEST_DISTANCE = 2 ** 30 - 2;

/** The file must come last. */
function argumentsFor({ file, graph }: Setting, options: readonly string[], symmetric = !graph.directed): string[] {
  return [...(symmetric ? ["-s"] : []), ...options, "-rounds", "1", file];
}

export function readTimes(...outputs: string[]): Reading {
  const times = outputs.map((output) => numberIn(output, /^Running time : (\S+)$/, "its running time"));
  return { seconds: times.reduce((sum, time) => sum + time, 0), summary: {} };
}

export function readTriangles(output: string): Reading {
  const triangles = repeatedIn(output, /^triangle count = (\S+)$/, "the number of triangles", 2);
  return { ...readTimes(output), summary: { triangles } };
}

export const LIGRA: Engine = {
  name: "ligra",
  title: "Ligra",
  home: "its apps folder",
  storage: "adjacency arrays in memory",
  clock: "Running time of one round, after one untimed round in the same process; 3 significant digits",
  clockStepSeconds: 1e-6,
  encode: adjacencyText,
  environment: (_, threads) => ({ OMP_NUM_THREADS: String(threads), CILK_NWORKERS: String(threads) }),
  programs: {
    bfs: {
      path: "BFS",
      algorithm: "direction-optimising breadth-first search",
      arcs: "outgoing",
      plan: (task, setting) => ({ runs: [argumentsFor(setting, ["-r", sourceOf(task)])], read: readTimes }),
    },
    sssp: {
      path: "BellmanFord",
      algorithm: "Bellman-Ford over a frontier",
      arcs: "weighted",
      plan(task, setting) {
        requireWholeWeights(setting.graph, GREATEST_DISTANCE);
        return { runs: [argumentsFor(setting, ["-r", sourceOf(task)])], read: readTimes };
      },
    },
    pr: {
      path: "PageRank",
      algorithm: "synchronous power iteration",
      synchronous: true,
      arcs: "outgoing",
      plan(task, setting) {
        requireDamping(task);
        if (task.tolerance === undefined || task.tolerance < TOLERANCE) {
          throw unsupported(`the program always stops at a tolerance of ${TOLERANCE}`);
        }
        const conversions = [];
        if (task.tolerance > TOLERANCE) {
          const reason = `its tolerance is fixed at ${TOLERANCE}, so it runs more rounds than ${task.tolerance} needs`;
          conversions.push({ name: "finer-tolerance", reason });
        }
        if (setting.graph.isolated + setting.graph.sinks > 0) {
          const reason = "it loses the rank of dangling vertices, which scales the converged ranks by one factor";
          conversions.push({ name: "dangling-rank-lost", reason });
        }
        return { runs: [argumentsFor(setting, ["-maxiters", String(task.rounds)])], conversions, read: readTimes };
      },
    },
    wcc: {
      path: "Components",
      algorithm: "label propagation",
      arcs: "symmetric",
      plan: (_, setting) => ({ runs: [argumentsFor(setting, [], true)], read: readTimes }),
    },
    bc: {
      path: "BC",
      algorithm: "Brandes's algorithm over hops",
      arcs: "outgoing",
      plan: ({ sources }, setting) => ({
        runs: sources.map((source) => argumentsFor(setting, ["-r", String(source)])),
        conversions: [EACH_SOURCE],
        read: readTimes,
      }),
    },
    tc: {
      path: "Triangle",
      algorithm: "merging of sorted neighbour lists, in the order of the ids",
      arcs: "symmetric",
      plan(task, setting) {
        requireUndirectedTriangles(task);
        return { runs: [argumentsFor(setting, [], true)], read: readTriangles };
      },
    },
  },
};
