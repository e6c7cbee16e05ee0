import type { DatasetFile } from "../../datasets/dataset.js";
import type { GraphSize } from "../../datasets/graph/gsi.js";
import { type OperationResult, type RunResult, workingSeconds } from "../../evidence/run.js";
import { ldbcStep } from "../../evidence/scale/ldbc.js";
import { OUR_GENERATOR } from "../../evidence/scale/schema.js";
import type { Step } from "../../evidence/scale/step.js";
import type { Kernel } from "../../reference/task.js";
import type { Setback } from "../../runner/envelope/contract.js";
import { SPECIFICATION } from "./workload.js";

/** What the contract's object says besides what the runner saw. */
export interface Circumstances {
  readonly name: string;
  readonly size: GraphSize;
  readonly tables: readonly DatasetFile[];
  /** The algorithms of a complete run. */
  readonly whole: readonly Kernel[];
  readonly commit?: string;
  readonly failure?: Setback;
}

const WORKLOAD = {
  suite: "graphalytics",
  benchmark: "graphalytics",
  workload: "graphalytics",
  specVersion: SPECIFICATION,
};
const DRIVER = { ...OUR_GENERATOR, note: "it follows the Graphalytics specification, and is not LDBC's driver" };

/** Why an algorithm does not count towards the whole workload. One that failed does, and fails the run. */
function gapOf(operation: OperationResult | undefined): string | undefined {
  if (!operation) return "was not run";
  if (operation.outcome === "unsupported") return "is unsupported";
  const partly = operation.checking?.some((note) => note.startsWith("partly checked"));
  return operation.outcome === "unchecked" || partly ? "could not be validated in full" : undefined;
}

/** A run as a step on the scale contract's `ldbc` track. */
export function graphalyticsStep(result: RunResult, about: Circumstances): Step {
  const { operations, figures } = result;
  const gaps = about.whole.flatMap((kernel) => {
    const gap = gapOf(operations.find(({ name }) => name === kernel));
    return gap ? `${kernel} ${gap}` : [];
  });
  const asked = operations.filter(
    ({ name, outcome }) => outcome !== "unsupported" && result.samples.some(({ operation }) => operation === name),
  );
  const [nodes, edges] = about.tables;
  const { evidence, details } = ldbcStep(result, {
    workload: { ...WORKLOAD, operations: about.whole.map((name) => ({ name })) },
    size: about.size,
    sizeName: about.name,
    gaps,
    notes: ["The timeout holds for each job."],
    scores: {},
    commit: about.commit,
    generator: null,
    driver: DRIVER,
    artifact_checksums: nodes && edges ? { edges: `sha256:${edges.sha256}`, nodes: `sha256:${nodes.sha256}` } : {},
    machine_envelope: { disk_bytes: null, rss_bytes: null, timeout_s: null },
    peaks: { peakMemoryBytes: figures.peakMemoryBytes, peakDiskBytes: figures.diskBytes },
    failure: about.failure,
  });
  return {
    evidence: {
      ...evidence,
      workloads_run: [
        ...(result.checks.some(({ name }) => name === "load") ? ["ingest"] : []),
        ...asked.map(({ name }) => `graphalytics_${name}`),
      ],
      wall_time_s: workingSeconds(result),
    },
    details,
  };
}
