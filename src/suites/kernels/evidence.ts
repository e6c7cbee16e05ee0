import { mean } from "simple-statistics";
import type { Step } from "../../datasets/graph/graph.js";
import { type LedgerRecord, linkTo } from "../../evidence/record.js";
import { boolean, type Description, double, optional } from "../../evidence/vocabulary.js";
import type { KernelPlan, StartVertex } from "../../operations/kernel-plan.js";
import type { Kernel, TriangleDefinition } from "../../reference/task.js";
import { integer, text } from "../../terms.js";
import type { Gail, Observation } from "./measure.js";

/** How a system does a kernel, in its own words. */
export interface Implementation {
  readonly algorithm: string;
  readonly implementation: string;
  readonly synchronous?: boolean;
}

/** What a measurement of a kernel says besides its times, in its record and in `--json`. */
export interface KernelFacts extends Partial<Omit<Implementation, "synchronous">> {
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
  offer: Implementation | undefined,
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
    "assay:kernel": text(facts.kernel),
    "assay:algorithm": optional(text, facts.algorithm),
    "assay:implementation": optional(text, facts.implementation),
    "assay:startVertex": facts.startVertices?.map(({ id, index, outDegree }, place) => ({
      part: `start/${operation}/${place + 1}`,
      is: {
        "dcterms:identifier": text(id),
        "assay:rank": integer(place + 1),
        "assay:vertexIndex": integer(index),
        "assay:outDegree": integer(outDegree),
      },
    })),
    "assay:control": optional(boolean, facts.control),
    "assay:damping": optional(double, facts.damping),
    "assay:tolerance": optional(double, facts.tolerance),
    "assay:fixedRounds": optional(integer, facts.fixedRounds),
    "assay:updateMode": optional(text, facts.updateMode),
    "assay:triangleDefinition": optional(text, facts.triangleDefinition),
    "assay:exactCount": facts.triangleDefinition && boolean(true),
    "assay:firstAnswer": optional(text, facts.firstAnswer),
    "assay:edgesTraversed": optional(double, facts.edgesTraversed),
    "assay:meanRounds": optional(double, facts.rounds),
    "assay:makespanSeconds": optional(double, facts.makespanSeconds),
    "assay:evps": optional(double, facts.evps),
    "assay:countedEdges": optional(double, facts.gail?.edges),
    "assay:memoryRequests": optional(double, facts.gail?.memoryRequests),
    "assay:countedSeconds": optional(double, facts.gail?.seconds),
    "assay:gailUnavailable": optional(text, facts.gailUnavailable),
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
    "assay:sourceDataset": linkTo(source),
    "assay:ordering": text(layout.ordering),
    "assay:orderingSeed": optional(text, layout.orderingSeed),
    "assay:packed": boolean(layout.packed),
    "assay:preprocessingStep": steps.map(({ name, seconds, count }, place) => ({
      part: `preprocessing/${place + 1}`,
      is: {
        "dcterms:identifier": text(name),
        "assay:rank": integer(place + 1),
        "assay:stepSeconds": double(seconds),
        "assay:itemCount": optional(integer, count),
      },
    })),
  };
}
