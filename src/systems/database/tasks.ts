import { readFileSync, writeFileSync } from "node:fs";
import { roundsToConverge } from "../../operations/kernel-check.js";
import { SystemFailure } from "../../operations/reply.js";
import type { GraphShape } from "../../operations/session.js";
import { KERNELS, type Kernel, type Task, type TaskOf, type TaskResult } from "../../reference/task.js";
import type { TaskAnswer } from "../line/engine.js";
import type { KernelOffer, Rewrite } from "../system.js";

/** One execution of a task. A kernel adds to it the time of the system's own work, and each rule that it applies. */
export interface Execution {
  readonly graph: GraphShape;
  seconds: number;
  /** Of a database that works in the adapter's own process. */
  cpuSeconds?: number;
  readonly conversions: Rewrite[];
}

export interface DatabaseKernel<Database, K extends Kernel> extends Omit<KernelOffer, "kernel"> {
  run(database: Database, task: TaskOf<K>, execution: Execution): TaskResult | Promise<TaskResult>;
}

export type DatabaseKernels<Database> = { readonly [K in Kernel]?: DatabaseKernel<Database, K> };

/** A database keeps the loops and duplicates of raw tuples, which change the answer of every other kernel. */
const INDIFFERENT_TO_DUPLICATES: readonly Kernel[] = ["bfs", "sssp", "wcc"];

export function unsupported(reason: string): never {
  throw new SystemFailure("unsupported", reason);
}

/** Whether a PageRank task asks for the limit of the iteration, rather than for the ranks after some round. */
export function convergesSurely({ damping, rounds, tolerance }: TaskOf<"pr">): boolean {
  return tolerance !== undefined && rounds >= roundsToConverge(damping, tolerance);
}

/** Refuses what a PageRank without options cannot answer. */
export function fixedPageRank(
  task: TaskOf<"pr">,
  own: { readonly system: string; readonly damping: number; readonly tolerance: number },
  execution: Execution,
): void {
  const fixed = `${own.system}'s PageRank has a fixed damping of ${own.damping} and tolerance of ${own.tolerance}`;
  if (!convergesSurely(task)) unsupported(`${own.system}'s PageRank cannot stop after a number of rounds`);
  if (task.damping !== own.damping || (task.tolerance ?? 0) < own.tolerance) unsupported(fixed);
  execution.conversions.push({ name: "own-tolerance", reason: `${fixed}, which is no looser than the task's` });
}

/** Ranks that lose the dangling vertices' share have the same limit but for its scale, which is at least 1 − damping. */
export function withoutSharing(task: TaskOf<"pr">, system: string, execution: Execution): TaskOf<"pr"> {
  const drops = `${system} drops the rank of dangling vertices`;
  if (!convergesSurely(task)) unsupported(`${drops}, which no scale makes up for after a number of rounds`);
  execution.conversions.push({
    name: "scaled-to-one",
    reason: `${drops}: it runs to (1 − damping) / 2 of the tolerance, and is scaled to 1`,
  });
  const tolerance = ((task.tolerance ?? 0) * (1 - task.damping)) / 2;
  return { ...task, tolerance, rounds: roundsToConverge(task.damping, tolerance) };
}

/** The tasks of a database. What kind of graph it holds is noted beside its folder, if any, and so outlasts a restart. */
export class DatabaseTasks<Database> {
  readonly offers: readonly KernelOffer[];
  readonly #note: string | undefined;
  #graph: GraphShape | undefined;

  constructor(
    private readonly kernels: DatabaseKernels<Database>,
    private readonly database: Database,
    dataFolder?: string,
  ) {
    this.#note = dataFolder && `${dataFolder}.graph.json`;
    this.offers = KERNELS.flatMap((kernel) => {
      const offer = kernels[kernel];
      if (!offer) return [];
      const { run: _, ...stated } = offer;
      return { kernel, ...stated };
    });
  }

  loaded(graph: GraphShape): void {
    this.#graph = graph;
    if (this.#note) writeFileSync(this.#note, JSON.stringify(graph));
  }

  async run(task: Task): Promise<TaskAnswer> {
    const graph: GraphShape | undefined = this.#note ? JSON.parse(readFileSync(this.#note, "utf8")) : this.#graph;
    if (!graph) throw new Error("no graph has been loaded");
    if (graph.raw && !INDIFFERENT_TO_DUPLICATES.includes(task.kernel)) {
      unsupported(`the database keeps the loops and duplicates of raw tuples, and ${task.kernel} is defined without`);
    }
    if (task.kernel === "sssp" && !graph.weighted) throw new Error("sssp needs weights, and the graph has none");
    if ("source" in task && !(task.source >= 0 && task.source < graph.vertices)) {
      throw new Error(`cannot start at vertex ${task.source}: the graph has ${graph.vertices}, numbered from 0`);
    }
    const execution: Execution = { graph, seconds: 0, conversions: [] };
    const result = await this.#dispatch(task.kernel, task, execution);
    return {
      ...result,
      seconds: execution.seconds,
      cpuSeconds: execution.cpuSeconds,
      conversions: execution.conversions,
    };
  }

  #dispatch<K extends Kernel>(kernel: K, task: TaskOf<K>, execution: Execution): TaskResult | Promise<TaskResult> {
    const offer: DatabaseKernels<Database>[K] = this.kernels[kernel];
    return offer ? offer.run(this.database, task, execution) : unsupported(`it has no ${kernel}`);
  }
}
