import { REFERENCE_SEED } from "../../datasets/kronecker/graph500.js";
import type { RunJson } from "../../evidence/json.js";
import type { Ledger } from "../../evidence/ledger.js";
import type { WorkloadChoice } from "../../evidence/records/things.js";
import { stepStatements } from "../../evidence/scale/mapping.js";
import type { Step, StepDetails } from "../../evidence/scale/step.js";
import { unmeasuredEvidence } from "../../evidence/scale/unmeasured.js";
import { saving } from "../../evidence/unsaved.js";
import { type RecordedRun, recordRun } from "../../experiments/record.js";
import type { OperationLabel } from "../../operations/workload.js";
import { byAdapterClock } from "../../runner/graph/run.js";
import { describeMachine } from "../../runner/machine.js";
import { SEARCH_PLANS } from "../graph500/suite.js";
import { attemptedStep, type Planned, skippedStep } from "./evidence.js";
import { HOP_QUERIES } from "./queries.js";
import type { Attempt, Demand } from "./trial.js";

/** Of both suites. It changes whenever the same graph would get other requests. */
export const SUITE_VERSION = "1";

/** A step as `--json` prints it. */
export interface StepJson extends RunJson, Pick<StepDetails, "phases" | "harnessSeconds" | "systemSeconds"> {
  readonly evidence: Step["evidence"];
  readonly failure?: StepDetails["failure"];
  readonly graph500?: StepDetails["graph500"];
}

export interface RecordedStep extends RecordedRun {
  readonly json: StepJson;
  /** What the harness threw, if that ended the step. */
  readonly thrown?: unknown;
}

/** Where steps go. */
export interface Ladder {
  readonly ledger: Ledger;
  readonly batch: string;
}

function choiceOf({ suite, queries, samples, searches, roots }: Demand): WorkloadChoice<OperationLabel> {
  const all = suite === "scale" ? [...HOP_QUERIES, ...SEARCH_PLANS] : SEARCH_PLANS;
  return {
    workload: { suite, suiteVersion: SUITE_VERSION, operations: all },
    operations: [...queries, ...searches],
    seed: REFERENCE_SEED,
    sampling: {
      warmUp: { small: 1, large: 1 },
      timed: { small: queries.length > 0 ? samples : 0, large: searches.length > 0 ? roots : 0 },
    },
    quick: false,
  };
}

function stepJson(json: RunJson, { evidence, details = {} }: Step): StepJson {
  const { phases, harnessSeconds, systemSeconds, failure, graph500 } = details;
  return { ...json, pass: evidence.pass, evidence, phases, harnessSeconds, systemSeconds, failure, graph500 };
}

/** With no outcomes, so that no report can hold the step against the system. */
async function recordUnmeasured(
  ladder: Ladder,
  planned: Planned,
  step: Step,
  attempt?: Attempt,
): Promise<RecordedStep> {
  const { system, demand, build } = planned;
  const context = {
    batch: ladder.batch,
    build,
    suite: demand.suite,
    suiteVersion: SUITE_VERSION,
    systemName: system.name,
    disclosure: (attempt?.result ?? system).disclosure,
    managed: system.managed,
    machine: describeMachine(),
    started: attempt?.started ?? new Date(),
    ended: new Date(),
    data: attempt?.data?.evidence,
  };
  const evidence = unmeasuredEvidence(step, context, attempt?.data?.json);
  const json = stepJson(evidence.json, step);
  await saving(json, ladder.ledger.append(evidence));
  const { setback } = attempt ?? {};
  return {
    node: evidence.run.node,
    json,
    newFailures: setback ? [setback.phase] : [],
    thrown: setback?.thrown,
  };
}

export function recordSkip(ladder: Ladder, planned: Planned, rationale: string): Promise<RecordedStep> {
  return recordUnmeasured(ladder, planned, skippedStep(planned, rationale));
}

export async function recordAttempt(ladder: Ladder, planned: Planned, attempt: Attempt): Promise<RecordedStep> {
  const { system, cell, demand, build } = planned;
  const { data, result, setback } = attempt;
  const step = attemptedStep(planned, attempt);
  if (!data || !result || setback?.errorClass === "harness_error") {
    return recordUnmeasured(ladder, planned, step, attempt);
  }
  const choice = choiceOf(demand);
  const trial = { data: data.evidence, dataset: data.json, scale: cell.scale, preloaded: false, choice };
  // A run has one clock. On a ladder it is the queries', and the kernels' own times are in Graph500's fields.
  const clocked = demand.suite === "graph500" ? byAdapterClock(result) : result;
  const run = await recordRun(trial, system, clocked, { ...ladder, build, also: stepStatements(step) });
  return { ...run, json: stepJson(run.json, step) };
}
