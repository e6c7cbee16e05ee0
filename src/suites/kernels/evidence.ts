import { mean } from "simple-statistics";
import type { Step } from "../../datasets/graph/graph.js";
import type { Description } from "../../evidence/build.js";
import { ranked } from "../../evidence/mapping.js";
import type { LedgerRecord } from "../../evidence/record.js";
import { STEP } from "../../evidence/records/graph.js";
import type { KernelPlan, StartVertex } from "../../operations/kernel-plan.js";
import type { Kernel, TriangleDefinition } from "../../reference/task.js";
import type { KernelOffer } from "../../systems/system.js";
import type { Gail, Observation } from "./measure.js";

/** What a measurement of a kernel says besides its times, in its record and in `--json`. */
export interface KernelFacts extends Partial<Pick<KernelOffer, "algorithm" | "implementation">> {
  readonly kernel: Kernel;
  readonly startVertices?: readonly StartVertex[];
  readonly control?: boolean;
  readonly damping?: number;
  readonly tolerance?: number;
  readonly fixedRounds?: number;
  readonly updateMode?: "synchronous" | "asynchronous" | "unknown";
  readonly triangleDefinition?: TriangleDefinition;
  readonly firstAnswer?: string;
  /** Means over the timed samples, where the system reports them. */
  readonly edgesTraversed?: number;
  readonly rounds?: number;
  /** The mean round trip, until the result was written out. */
  readonly makespanSeconds?: number;
  /** Graphalytics' edges and vertices a second, over the mean of the times. */
  readonly evps?: number;
  readonly gail?: Gail;
  readonly gailUnavailable?: string;
}

function definitionOf({ tasks: [task] }: KernelPlan, synchronous: boolean | undefined): Partial<KernelFacts> {
  if (task.kernel === "tc") return { triangleDefinition: task.definition };
  if (task.kernel === "cdlp") return { fixedRounds: task.rounds };
  if (task.kernel !== "pr") return {};
  const { damping, tolerance, rounds } = task;
  if (tolerance === undefined) return { damping, fixedRounds: rounds, updateMode: "synchronous" };
  const stated = synchronous ? "synchronous" : "asynchronous";
  return { damping, tolerance, updateMode: synchronous === undefined ? "unknown" : stated };
}

/**
 * @param observation its `timed` is empty if the operation has no time
 * @param size the graph's vertices and edges together
 */
export function kernelFacts(
  plan: KernelPlan,
  offer: KernelOffer | undefined,
  { timed, firstAnswer, gail }: Observation,
  size: number,
): KernelFacts {
  const meanOf = (figure: keyof Observation["timed"][number]): number | undefined => {
    const values = timed.flatMap((execution) => execution[figure] ?? []);
    return values.length > 0 && values.length === timed.length ? mean(values) : undefined;
  };
  const seconds = meanOf("ownSeconds");
  return {
    kernel: plan.kernel,
    algorithm: offer?.algorithm,
    implementation: offer?.implementation,
    startVertices: plan.starts.length > 0 ? plan.starts : undefined,
    control: plan.control,
    ...definitionOf(plan, offer?.synchronous),
    firstAnswer,
    edgesTraversed: meanOf("edgesTraversed"),
    rounds: meanOf("rounds"),
    makespanSeconds: meanOf("roundTripSeconds"),
    evps: seconds && size / seconds,
    ...(seconds && (typeof gail === "string" ? { gailUnavailable: gail } : { gail })),
  };
}

export function kernelStatements(operation: string, facts: KernelFacts): Description {
  return {
    "assay:kernel": facts.kernel,
    "assay:algorithm": facts.algorithm,
    "assay:implementation": facts.implementation,
    "assay:startVertex": ranked(
      `start/${operation}`,
      facts.startVertices ?? [],
      ({ id, index, outDegree, verticesReached }) => ({
        "dcterms:identifier": id,
        "assay:vertexIndex": index,
        "assay:outDegree": outDegree,
        "assay:verticesReached": verticesReached,
      }),
    ),
    "assay:control": facts.control,
    "assay:damping": facts.damping,
    "assay:tolerance": facts.tolerance,
    "assay:fixedRounds": facts.fixedRounds,
    "assay:updateMode": facts.updateMode,
    "assay:triangleDefinition": facts.triangleDefinition,
    "assay:exactCount": facts.triangleDefinition && true,
    "assay:firstAnswer": facts.firstAnswer,
    "assay:edgesTraversed": facts.edgesTraversed,
    "assay:meanRounds": facts.rounds,
    "assay:makespanSeconds": facts.makespanSeconds,
    "assay:evps": facts.evps,
    "assay:countedEdges": facts.gail?.edges,
    "assay:memoryRequests": facts.gail?.memoryRequests,
    "assay:countedSeconds": facts.gail?.seconds,
    "assay:gailUnavailable": facts.gailUnavailable,
  };
}

/** How a run's graph was laid out for it. */
export interface Layout {
  readonly ordering: string;
  readonly orderingSeed?: string;
  /** Whether the graph has no isolated vertex. */
  readonly packed: boolean;
}

/**
 * @param source the graph of which the run's is one layout
 * @param steps what was done for this run alone
 */
export function layoutStatements(layout: Layout, source: LedgerRecord, steps: readonly Step[]): Description {
  return {
    "assay:sourceDataset": source,
    "assay:ordering": layout.ordering,
    "assay:orderingSeed": layout.orderingSeed,
    "assay:packed": layout.packed,
    "assay:preprocessingStep": ranked("preprocessing", steps, STEP.describe),
  };
}
