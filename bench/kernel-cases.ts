import type { Task, Values } from "../src/reference/task.js";

/** What all contenders are given. A case's time is the median of its trials, which end at either limit. */
export const SETTINGS = {
  damping: 0.85,
  tolerance: 1e-4,
  fineTolerance: 1e-10,
  cdlpRounds: 10,
  maxTrials: 7,
  enoughSeconds: 1,
  gapTrials: 3,
} as const;

/** The most that our time may be, as a multiple of GAP's. */
export const OF_GAP = 1.2;

export interface Timing {
  readonly seconds: number;
  /** A figure that sums up the answer, if the answer should be ours. */
  readonly summary?: number;
}

export interface Case {
  readonly title: string;
  readonly tasks: (roots: readonly number[]) => Task[];
  /** Added up over the tasks. */
  readonly sumUp: (values: Values) => number;
  /** How far, relatively, a library's summary may be from ours. */
  readonly slack: number;
  /** The most that our time may be, as a multiple of a library's. */
  readonly ofLibraries: number;
  /** GAP's program with its options. */
  readonly gap?: readonly string[];
}

const sum = (values: Values): number =>
  Float64Array.from(values).reduce((a, b) => (b > 0 && b < Infinity ? a + b : a), 0);
const max = (values: Values): number => Float64Array.from(values).reduce((a, b) => Math.max(a, b));
const pagerank = (tolerance: number): Task[] => [{ kernel: "pr", damping: SETTINGS.damping, rounds: 1000, tolerance }];

export const CASES: Readonly<Record<string, Case>> = {
  bfs: {
    title: "bfs from each root",
    tasks: (roots) => roots.map((source) => ({ kernel: "bfs", source })),
    sumUp: sum,
    slack: 0,
    ofLibraries: 0.5,
    gap: ["bfs"],
  },
  sssp: {
    title: "sssp from each root",
    tasks: (roots) => roots.map((source) => ({ kernel: "sssp", source })),
    sumUp: sum,
    slack: 0,
    ofLibraries: 1,
    gap: ["sssp"],
  },
  pr: {
    title: `pr to ${SETTINGS.tolerance.toExponential()}`,
    tasks: () => pagerank(SETTINGS.tolerance),
    sumUp: max,
    slack: 1e-2,
    ofLibraries: 1,
    // Gauss-Seidel in single precision, with the rank of dangling vertices lost.
    gap: ["pr", "-i", "1000", "-t", String(SETTINGS.tolerance)],
  },
  "pr-like": {
    title: `pr to ${SETTINGS.tolerance.toExponential()}, beside GAP's synchronous pr_spmv`,
    tasks: () => pagerank(SETTINGS.tolerance),
    sumUp: max,
    slack: 1e-2,
    ofLibraries: 1,
    gap: ["pr_spmv", "-i", "1000", "-t", String(SETTINGS.tolerance)],
  },
  "pr-fine": {
    title: `pr to ${SETTINGS.fineTolerance.toExponential()}`,
    tasks: () => pagerank(SETTINGS.fineTolerance),
    sumUp: max,
    slack: 1e-6,
    ofLibraries: 1,
  },
  wcc: {
    title: "wcc",
    tasks: () => [{ kernel: "wcc" }],
    sumUp: (labels) => new Set(labels).size,
    slack: 0,
    ofLibraries: 0.5,
    gap: ["cc"],
  },
  cdlp: {
    title: `cdlp in ${SETTINGS.cdlpRounds} rounds (NetworKit's is asynchronous, and stops when it settles)`,
    tasks: () => [{ kernel: "cdlp", rounds: SETTINGS.cdlpRounds }],
    sumUp: (labels) => new Set(labels).size,
    slack: 0,
    ofLibraries: 1,
  },
  lcc: { title: "lcc", tasks: () => [{ kernel: "lcc" }], sumUp: sum, slack: 1e-9, ofLibraries: 1 },
  bc: {
    title: "bc from the roots (NetworKit draws its own)",
    tasks: (sources) => [{ kernel: "bc", sources }],
    sumUp: sum,
    slack: 1e-9,
    ofLibraries: 1,
    gap: ["bc"],
  },
  tc: {
    title: "tc (the libraries' clustering calls)",
    tasks: () => [{ kernel: "tc", definition: "undirected" }],
    sumUp: sum,
    slack: 0,
    ofLibraries: 0.5,
    gap: ["tc"],
  },
};
