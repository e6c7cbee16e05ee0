/* Zhu, Chen, Zheng and Ma, "Gemini: A Computation-Centric Distributed Graph Processing System", OSDI 2016. */
import { cpus } from "node:os";
import { EACH_SOURCE, requireDamping, sourceOf } from "./definitions.js";
import { type Engine, type Reading, type Setting, unsupported } from "./engine.js";
import { binaryArcs } from "./formats.js";
import { numbersIn, repeatedIn, rowsIn, unreadable } from "./output.js";

const REPETITIONS = 6;
/** bc prints the dependencies of this many vertices, even of a graph with fewer. */
const PRINTED_VERTICES = 20;
/** Of a number printed with six decimals. */
const ROUNDING = 5e-7;

const BROKEN_BUILD =
  "Gemini's commit 170e7d3 fails in this way when g++ 12 optimises it: supply programs from a build without that defect";

function argumentsFor({ file, graph }: Setting, ...rest: string[]): string[] {
  return [file, String(graph.vertices), ...rest];
}

function secondsIn(output: string): number {
  return numbersIn(output, /^exec_time=(\S+)\(s\)$/, "exec_time", REPETITIONS)[1] as number;
}

/** The timed repetition's line of the form `name[vertex]=value`. */
function extremeIn(output: string, line: RegExp, what: string): number[] {
  numbersIn(output, line, what, REPETITIONS);
  return rowsIn(output, line)[1] as number[];
}

export function readSearch(output: string): Reading {
  const reached = repeatedIn(output, /^found_vertices = (\S+)$/, "the vertices found", REPETITIONS);
  return { seconds: secondsIn(output), summary: { reached } };
}

export function readDistances(output: string): Reading {
  const [, greatestDistance] = extremeIn(output, /^distance\[(\d+)\]=(\S+)$/, "the farthest vertex");
  return { seconds: secondsIn(output), summary: { greatestDistance, rounding: ROUNDING } };
}

export function readComponents(output: string): Reading {
  const components = repeatedIn(output, /^components = (\S+)$/, "the number of components", REPETITIONS);
  return { seconds: secondsIn(output), summary: { components } };
}

export function readRanks(output: string, vertices: number): Reading {
  const [vertex = 0, rank = 0] = extremeIn(output, /^pr\[(\d+)\]=(\S+)$/, "the highest rank");
  return { seconds: secondsIn(output), summary: { topRanks: [{ vertex, rank: rank / vertices }] } };
}

/** It prints nan for an unreached vertex, and gives the source a dependency, which the task does not. */
export function readDependencies(outputs: readonly string[], sources: readonly number[], vertices: number): Reading {
  const firstValues = new Array<number>(Math.min(vertices, PRINTED_VERTICES)).fill(0);
  let seconds = 0;
  outputs.forEach((output, run) => {
    seconds += secondsIn(output);
    const rows = rowsIn(output, /^(-?(?:[\d.]+|nan|inf)) -?(?:[\d.]+|nan|inf)$/);
    if (rows.length !== REPETITIONS * PRINTED_VERTICES) throw unreadable("lacks some of the dependencies", output);
    firstValues.forEach((sum, vertex) => {
      if (vertex !== sources[run]) firstValues[vertex] = sum + (rows[PRINTED_VERTICES + vertex]?.[0] || 0);
    });
  });
  return { seconds, summary: { firstValues, rounding: ROUNDING * outputs.length } };
}

export const GEMINI: Engine = {
  name: "gemini",
  title: "Gemini",
  home: "its toolkits folder",
  storage: "partitioned adjacency arrays in the memory of one MPI process",
  clock: "exec_time of the second of the six repetitions in a process",
  clockStepSeconds: 1e-6,
  threads: cpus().length,
  encode: binaryArcs,
  // One process needs no network, so Open MPI is told to use none but loopback.
  environment: () => ({ OMPI_MCA_btl: "self,vader", OMPI_MCA_oob_tcp_if_include: "lo" }),
  // The broken cc never ends.
  objection: (line) => (line.startsWith("exec_time=-") ? `it printed ${line}; ${BROKEN_BUILD}` : undefined),
  causeOf: (ending) => (/SIGSEGV|Segmentation fault/.test(ending) ? BROKEN_BUILD : undefined),
  programs: {
    bfs: {
      path: "bfs",
      algorithm: "breadth-first search, pushing or pulling",
      arcs: "outgoing",
      plan: (task, setting) => ({ runs: [argumentsFor(setting, sourceOf(task))], read: readSearch }),
    },
    sssp: {
      path: "sssp",
      algorithm: "Bellman-Ford over a frontier, in single precision",
      arcs: "weighted",
      plan: (task, setting) => ({ runs: [argumentsFor(setting, sourceOf(task))], read: readDistances }),
    },
    pr: {
      path: "pagerank",
      algorithm: "synchronous power iteration",
      synchronous: true,
      arcs: "outgoing",
      plan(task, setting) {
        const { vertices, isolated, sinks } = setting.graph;
        requireDamping(task);
        if (task.tolerance !== undefined) throw unsupported("the program runs fixed rounds, and takes no tolerance");
        if (isolated + sinks > 0) {
          throw unsupported(`the program loses the rank of dangling vertices, and this graph has ${isolated + sinks}`);
        }
        return {
          runs: [argumentsFor(setting, String(task.rounds))],
          conversions: [
            { name: "ranks-scaled", reason: "its ranks sum to the number of vertices, and are divided by it" },
          ],
          read: (output) => readRanks(output, vertices),
        };
      },
    },
    wcc: {
      path: "cc",
      algorithm: "label propagation",
      arcs: "once",
      plan: (_, setting) => ({ runs: [argumentsFor(setting)], read: readComponents }),
    },
    bc: {
      path: "bc",
      algorithm: "Brandes's algorithm over hops",
      arcs: "outgoing",
      plan: ({ sources }, setting) => ({
        runs: sources.map((source) => argumentsFor(setting, String(source))),
        conversions: [EACH_SOURCE],
        read: (...outputs) => readDependencies(outputs, sources, setting.graph.vertices),
      }),
    },
  },
};
