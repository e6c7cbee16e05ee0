import { type KernelCheck, type KernelOracle, kernelCheck } from "../../operations/kernel-check.js";
import type { Verdict } from "../../operations/reply.js";
import { checkSummary } from "../../operations/summary-check.js";
import { type Task, VARIANTS, type Values } from "../../reference/task.js";
import type { TaskSummary } from "../../reference/task-summary.js";
import { plainResult } from "../../reference/verify/plain-result.js";
import type { SmallGraph } from "./graphs.js";

export interface KnownTask {
  readonly name: string;
  readonly task: Task;
  readonly check: KernelCheck;
  checkSummary(summary: TaskSummary): Verdict;
}

type Named = readonly [name: string, task: Task];

const PAGE_RANK = { kernel: "pr", damping: 0.85 } as const;

function searches({ edges, sources }: SmallGraph): Named[] {
  return (edges.weights ? (["bfs", "sssp"] as const) : (["bfs"] as const)).flatMap((kernel) =>
    sources.flatMap((source): Named[] => [
      [`${kernel} from ${source}`, { kernel, source }],
      [`${kernel} tree from ${source}`, { kernel, source, tree: true }],
    ]),
  );
}

function variants({ sources: [source = 0] }: SmallGraph): Named[] {
  return [
    ...VARIANTS.bfs.map((variant): Named => [`bfs ${variant}`, { kernel: "bfs", source, variant }]),
    ...VARIANTS.pr.map((variant): Named => [`pr ${variant}`, { ...PAGE_RANK, rounds: 1000, tolerance: 1e-7, variant }]),
  ];
}

/** These are defined on a graph without loops or duplicates. */
function measures({ edges, sources }: SmallGraph): Named[] {
  const definitions = edges.directed ? (["undirected", "trust", "cycle"] as const) : (["undirected"] as const);
  return [
    ["pr for 3 rounds", { ...PAGE_RANK, rounds: 3 }],
    ["pr to 1e-4", { ...PAGE_RANK, rounds: 1000, tolerance: 1e-4 }],
    ["pr to 1e-7", { ...PAGE_RANK, rounds: 1000, tolerance: 1e-7 }],
    ["pr damped by 0.5", { ...PAGE_RANK, damping: 0.5, rounds: 1000, tolerance: 1e-4 }],
    ["cdlp for 3 rounds", { kernel: "cdlp", rounds: 3 }],
    ["lcc", { kernel: "lcc" }],
    ["bc from some", { kernel: "bc", sources: [0, ...sources] }],
    ["bc from all", { kernel: "bc", sources: Array.from({ length: edges.vertices }, (_, vertex) => vertex) }],
    ...definitions.map((definition): Named => [`tc ${definition}`, { kernel: "tc", definition }]),
  ];
}

/** Every form of every kernel. The answers come from the plain verifiers, so the reference kernels can be tried too. */
export function knownTasks(graph: SmallGraph): KnownTask[] {
  const { edges, raw } = graph;
  const named: Named[] = [
    ...searches(graph),
    ["wcc", { kernel: "wcc" }],
    ...(raw ? [] : [...measures(graph), ...variants(graph)]),
  ];
  const oracle: KernelOracle = (task) => plainResult(edges, task);
  return named.map(([name, task]) => ({
    name,
    task,
    check: kernelCheck(task, oracle, { edges }),
    checkSummary: (summary) => checkSummary(task, summary, oracle(task).values as Values),
  }));
}
