import { type Graph, WEIGHT } from "../../datasets/graph/graph.js";
import { InputError } from "../../errors.js";
import { roundsToConverge } from "../../operations/kernel-check.js";
import { type KernelPlan, kernelPlan, type StartVertex } from "../../operations/kernel-plan.js";
import type { Workload } from "../../operations/workload.js";
import { KERNELS, type Kernel, type Task, type TriangleDefinition, VARIANTS } from "../../reference/task.js";
import { type AnalyticsOptions, manifest } from "./manifest.js";

const SUITE = { suite: "analytics", suiteVersion: manifest.version };

/** The control: a search that starts where none should. */
export const ISOLATED_START = "bfs-isolated-start";

export const WEIGHTS_FIX = "add --weights to draw seeded ones, or leave sssp out of --kernels";

const DAMPING = 0.85;
const DEFAULT_TOLERANCE = 1e-6;
const CDLP_ROUNDS = 10;
const TRIANGLES: readonly TriangleDefinition[] = ["trust", "cycle", "undirected"];

/** As in the GAP benchmark. */
export const BC_SOURCES = 4;

/** What a user may choose about the kernels. */
export type KernelOptions = Pick<AnalyticsOptions, "kernels" | "triangles" | "tolerance" | "prRounds" | "variants">;

/** The kernels that were asked for, or all that the graph allows. */
export function kernelsFor({ edgeFields }: Graph, { kernels }: KernelOptions): Kernel[] {
  const weighted = edgeFields.some(({ name }) => name === WEIGHT);
  if (kernels?.includes("sssp") && !weighted) {
    throw new InputError("sssp needs weights, and the graph's edges have none", WEIGHTS_FIX);
  }
  return KERNELS.filter((kernel) => kernels?.includes(kernel) ?? (weighted || kernel !== "sssp"));
}

/** A directed graph gets trust triangles by default, as the SoK paper recommends. */
export function triangleDefinition(directed: boolean, { triangles }: KernelOptions): TriangleDefinition {
  if (directed && triangles === "undirected") {
    throw new InputError(
      "undirected triangles are not defined on a directed graph, where systems disagree about them",
      "add --symmetrise, or give --triangles trust or --triangles cycle",
    );
  }
  if (!directed && triangles && triangles !== "undirected") {
    throw new InputError(`${triangles} triangles need a directed graph, and this one is not`, "leave --triangles out");
  }
  return triangles ?? (directed ? "trust" : "undirected");
}

/** The limit on rounds is never reached, and is there only for systems that need one. */
function pageRank({ tolerance = DEFAULT_TOLERANCE, prRounds }: KernelOptions): Task {
  if (prRounds !== undefined) return { kernel: "pr", damping: DAMPING, rounds: prRounds };
  return { kernel: "pr", damping: DAMPING, tolerance, rounds: 2 * roundsToConverge(DAMPING, tolerance) };
}

/** The same kernel in each of its named ways, or by each other definition that the graph allows. */
function variantsOf({ tasks, starts, description }: KernelPlan, directed: boolean): KernelPlan[] {
  const named = (name: string, change: Partial<Task>): KernelPlan => {
    const plan = kernelPlan(tasks.map((task) => ({ ...task, ...change })) as [Task, ...Task[]], starts);
    return { ...plan, name: `${plan.kernel}-${name}`, group: "variants", description: `${description}: ${name}` };
  };
  const [task] = tasks;
  if (task.kernel === "bfs" || task.kernel === "pr") {
    return VARIANTS[task.kernel].map((variant) => named(variant, { variant } as Partial<Task>));
  }
  if (task.kernel !== "tc" || !directed) return [];
  return TRIANGLES.filter((other) => other !== task.definition).map((definition) => named(definition, { definition }));
}

/**
 * Every kernel on one layout of a graph.
 * @param starts at least one
 * @param isolated a vertex without edges, if the layout has one
 */
export function analyticsWorkload(
  directed: boolean,
  options: KernelOptions,
  starts: readonly StartVertex[],
  isolated?: StartVertex,
): Workload<KernelPlan> {
  const search = (kernel: "bfs" | "sssp", from: readonly StartVertex[]): KernelPlan =>
    kernelPlan(from.map(({ index }) => ({ kernel, source: index })) as [Task, ...Task[]], from);
  const few = starts.slice(0, BC_SOURCES);
  const control = {
    name: ISOLATED_START,
    group: "controls",
    description: "hops from an isolated vertex",
    control: true,
  };
  const usual = [
    search("bfs", starts),
    search("sssp", starts),
    kernelPlan([pageRank(options)]),
    kernelPlan([{ kernel: "wcc" }]),
    kernelPlan([{ kernel: "cdlp", rounds: CDLP_ROUNDS }]),
    kernelPlan([{ kernel: "lcc" }]),
    kernelPlan([{ kernel: "bc", sources: few.map(({ index }) => index) }], few),
    kernelPlan([{ kernel: "tc", definition: triangleDefinition(directed, options) }]),
  ];
  const operations = [
    ...usual.flatMap((plan) => (options.variants ? [plan, ...variantsOf(plan, directed)] : plan)),
    ...(isolated ? [{ ...search("bfs", [isolated]), ...control }] : []),
  ];
  return { ...SUITE, operations };
}
