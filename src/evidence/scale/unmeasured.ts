import { activityRecord, contentRecord } from "../build.js";
import type { DatasetJson, RunJson } from "../json.js";
import { named } from "../rdf.js";
import { idOf, type LedgerRecord } from "../record.js";
import type { RunContext, RunEvidence } from "../records/run.js";
import { runHeading } from "../records/run.js";
import type { RunResult } from "../run.js";
import { stepStatements } from "./mapping.js";
import type { Step } from "./step.js";

/** What is known of a step in which the system was asked nothing. */
export interface Unmeasured
  extends Pick<RunResult, "systemName" | "disclosure" | "managed" | "machine" | "started" | "ended">,
    Pick<RunContext, "batch" | "build">,
    Partial<Pick<RunContext, "data">> {
  readonly suite: string;
  readonly suiteVersion: string;
}

const NO_DATASET: DatasetJson = { id: "", contentHash: null };

/** A workload without operations, so that its run needs no measurements. */
export function emptyWorkload(suite: string, suiteVersion: string): LedgerRecord {
  return contentRecord("workload", {
    "rdf:type": named("assay:Workload"),
    "assay:suite": suite,
    "assay:suiteVersion": suiteVersion,
  });
}

/** The records of a notch that was skipped, or of a step that failed before the system was asked anything. */
export function unmeasuredEvidence(
  step: Step,
  context: Unmeasured,
  dataset: DatasetJson = NO_DATASET,
): RunEvidence & { readonly json: RunJson } {
  const { suite, systemName, disclosure } = context;
  const { system, machine, heading } = runHeading(context, context);
  const workload = emptyWorkload(suite, context.suiteVersion);
  const run = activityRecord({ ...heading, "assay:suite": suite, "assay:workload": workload, ...stepStatements(step) });
  const { evidence } = step;
  const json: RunJson = {
    id: idOf(run.node),
    system: systemName,
    version: disclosure.version,
    pass: evidence.pass,
    suite,
    scale: evidence.scale ?? undefined,
    dataset,
    evidence,
    figures: {},
    checks: [],
    operations: [],
  };
  return { run, records: [system, machine, workload, run], json };
}
