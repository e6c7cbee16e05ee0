import { type Graph, WEIGHT } from "../datasets/graph/graph.js";
import { collect } from "../datasets/graph/memory.js";
import { toCsr } from "../datasets/graph/to-csr.js";
import { valueIn } from "../grouped.js";
import type { EdgeArrays } from "../reference/csr.js";
import { runTask } from "../reference/run-task.js";
import type { TaskResult } from "../reference/task.js";
import { plainResult } from "../reference/verify/plain-result.js";
import type { KernelOracle } from "./kernel-check.js";

/** Whose answers count as right. The reference kernels cannot vouch for themselves, and are given the verifiers. */
export type Checker = "kernels" | "verifiers";

/** What answers are checked against. */
export interface Standard {
  /** Absent if there is nothing to check them against. */
  readonly oracle?: KernelOracle;
  /** For the record: what the oracle is, or why there is none. */
  readonly note: string;
}

export type Standards = (checker: Checker) => Promise<Standard>;

/** The verifiers keep lists on the heap, of which Node allows 2 to 4 GB. */
const MOST_VERIFIED_EDGES = 20_000_000;

function remembering(oracle: KernelOracle): KernelOracle {
  const known = new Map<string, TaskResult>();
  return (task) => valueIn(known, JSON.stringify({ ...task, variant: undefined }), () => oracle(task));
}

async function edgeArrays(graph: Graph, weighted: boolean): Promise<EdgeArrays> {
  const { sources, targets, columns } = await collect(graph);
  const column = weighted ? columns.find(({ name }) => name === WEIGHT) : undefined;
  const weights = column && Float64Array.from<unknown>(column.values, Number);
  return { directed: graph.directed, vertices: graph.vertices.count, sources, targets, weights };
}

/** The oracles of a graph. Each reads it when first asked for, and works out no answer twice. */
export function standardsOf(graph: Graph, weighted: boolean, signal?: AbortSignal): Standards {
  async function build(checker: Checker): Promise<Standard> {
    if (checker === "kernels") {
      const csr = await toCsr(graph, { weights: weighted, signal });
      return { oracle: remembering((task) => runTask(csr, task)), note: "checked against the reference kernels" };
    }
    if (graph.edgeCount > MOST_VERIFIED_EDGES) {
      return { note: `the plain verifiers take at most ${MOST_VERIFIED_EDGES.toLocaleString("en")} edges` };
    }
    const edges = await edgeArrays(graph, weighted);
    return { oracle: remembering((task) => plainResult(edges, task)), note: "checked against the plain verifiers" };
  }
  const built: Partial<Record<Checker, Promise<Standard>>> = {};
  return (checker) => (built[checker] ??= build(checker));
}
