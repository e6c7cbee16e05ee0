import type { Kernel, Task } from "../reference/task.js";
import type { OperationLabel } from "./workload.js";

export interface StartVertex {
  /** In the graph as the user gave it. */
  readonly id: string;
  /** In the graph as the system gets it. */
  readonly index: number;
  readonly outDegree: number;
  /** By a search from it, itself included. Absent where the benchmark fixes the start. */
  readonly verticesReached?: number;
}

/** A kernel as an operation. */
export interface KernelPlan extends OperationLabel {
  readonly kernel: Kernel;
  /** Samples take them in turn, and the warm-up takes the last. They differ only in where they start. */
  readonly tasks: readonly [Task, ...Task[]];
  readonly starts: readonly StartVertex[];
  /** It does the wrong thing on purpose, to measure what that does to the time. */
  readonly control?: boolean;
}

const DESCRIPTIONS: Readonly<Record<Kernel, string>> = {
  bfs: "hops from a start vertex",
  sssp: "least sums of weights from a start vertex",
  pr: "PageRank",
  wcc: "weakly connected components",
  cdlp: "communities by label propagation",
  lcc: "local clustering coefficients",
  bc: "betweenness centrality from a few start vertices",
  tc: "the number of triangles",
};

/** The template names vertices by the user's ids, so an operation is one and the same under every layout. */
export function kernelPlan(tasks: KernelPlan["tasks"], starts: readonly StartVertex[] = []): KernelPlan {
  const [{ kernel }] = tasks;
  const ids = starts.length > 0 ? starts.map(({ id }) => id) : undefined;
  const template = JSON.stringify({ ...tasks[0], source: undefined, sources: ids });
  return { name: kernel, group: "kernels", description: DESCRIPTIONS[kernel], template, kernel, tasks, starts };
}
