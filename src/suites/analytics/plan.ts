import { derivedGraph, type GraphData } from "../../curation/graph-data.js";
import type { Watch } from "../../curation/watch.js";
import { toCsr } from "../../datasets/graph/to-csr.js";
import { InputError } from "../../errors.js";
import type { Ledger } from "../../evidence/ledger.js";
import type { WorkloadChoice } from "../../evidence/records/things.js";
import type { KernelPlan, StartVertex } from "../../operations/kernel-plan.js";
import { chooseOperations } from "../../operations/workload.js";
import { type GraphLayout, layoutsOf } from "./layouts.js";
import type { AnalyticsOptions } from "./manifest.js";
import { chosenStarts, seededStarts } from "./starts.js";
import { analyticsWorkload, BC_SOURCES, kernelsFor, triangleDefinition, WEIGHTS_FIX } from "./workload.js";

export type Choices = AnalyticsOptions & Watch;

/** The same layouts, kernels and start vertices for every system. */
export interface Analytics {
  /** The user's graph, after any symmetrising and drawing of weights. */
  readonly source: GraphData;
  /** The first is the one on which threads are varied. */
  readonly layouts: readonly (GraphLayout & { readonly choice: WorkloadChoice<KernelPlan> })[];
  readonly starts: readonly StartVertex[];
  readonly weighted: boolean;
  readonly notices: readonly string[];
}

const SAMPLES = 10;

/** The first shows whether the system reports its edges, and the second can then be counted by perf. */
const WARM_UPS = 2;

/** Also finds any weight that is missing or negative, while the vertices still have the user's ids. */
async function startsOf(
  { graph }: GraphData,
  weighted: boolean,
  { start, seed, samples = SAMPLES, signal }: Choices,
): Promise<StartVertex[]> {
  const csr = await toCsr(graph, { weights: weighted, signal }).catch((error: unknown) => {
    throw error instanceof InputError && /weight/.test(error.message)
      ? new InputError(error.message, WEIGHTS_FIX)
      : error;
  });
  if (start?.length) return chosenStarts(graph.vertices, csr, start);
  // One more than the samples, for the warm-up.
  return seededStarts(graph.vertices, csr, seed, Math.max(samples + 1, BC_SOURCES));
}

/** Settles what is to be run, and derives the layouts. Whatever is wrong with the request is found before that. */
export async function planAnalytics(ledger: Ledger, given: GraphData, options: Choices): Promise<Analytics> {
  const { weights, seed, samples = SAMPLES, signal, onProgress } = options;
  if (given.graph.edgeCount === 0) throw new InputError("the graph has no edges", "give another graph as --data");
  const symmetrise = options.symmetrise && given.graph.directed;
  const directed = given.graph.directed && !symmetrise;
  triangleDefinition(directed, options);
  const changes = { symmetrise, weights, seed };
  const source = symmetrise || weights ? await derivedGraph(ledger, given, changes, { signal, onProgress }) : given;

  const allowed = kernelsFor(source.graph, options);
  const anywhere: StartVertex = { id: "", index: 0, outDegree: 0 };
  const all = analyticsWorkload(directed, options, [anywhere], anywhere);
  if (options.only?.includes("sssp")) kernelsFor(source.graph, { kernels: ["sssp"] });
  const chosen = chooseOperations(all, options.only).filter(({ kernel }) => allowed.includes(kernel));
  if (chosen.every(({ control }) => control)) throw new InputError("--only leaves no kernel to run", "use --kernels");
  const weighted = chosen.some(({ kernel }) => kernel === "sssp");
  const starts = await startsOf(source, weighted, options);

  const layouts = (await layoutsOf(ledger, source, options)).map((layout) => {
    const moved = starts.map((start) => ({ ...start, index: layout.newIndexOf[start.index] as number }));
    const workload = analyticsWorkload(directed, options, moved, layout.isolated);
    const operations = workload.operations.filter(({ name }) => chosen.some((plan) => plan.name === name));
    const sampling = { warmUp: { small: WARM_UPS, large: WARM_UPS }, timed: { small: samples, large: samples } };
    // It has the dataset of the default ordering, so only the workload can keep their times apart.
    const parameters = layout.edgeOrder && { "edge-order": layout.edgeOrder };
    return { ...layout, choice: { workload, operations, seed, sampling, quick: false, parameters } };
  });
  const unweighted = !options.kernels && !options.only && !weighted;
  const notices = unweighted ? ["sssp is left out, since the edges have no weights; --weights draws seeded ones"] : [];
  return { source, layouts, starts, weighted, notices };
}
