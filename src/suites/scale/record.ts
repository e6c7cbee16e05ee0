import { InputError } from "../../errors.js";
import type { RunJson } from "../../evidence/json.js";
import type { Ledger } from "../../evidence/ledger.js";
import type { Step, StepDetails } from "../../evidence/scale/step.js";
import { unmeasuredEvidence } from "../../evidence/scale/unmeasured.js";
import { saving } from "../../evidence/unsaved.js";
import { shortId } from "../../reporting/table.js";
import { describeMachine } from "../../runner/machine.js";
import type { RecordedRun } from "../../runner/trial.js";
import { cellName } from "./cells.js";
import type { Planned } from "./evidence.js";
import { manifest } from "./manifest.js";
import type { Attempt } from "./trial.js";

/** A step as `--json` prints it. */
export interface StepJson extends RunJson, Pick<StepDetails, "phases" | "harnessSeconds" | "systemSeconds"> {
  readonly evidence: Step["evidence"];
  readonly failure?: StepDetails["failure"];
  readonly graph500?: StepDetails["graph500"];
}

export interface RecordedStep extends RecordedRun {
  readonly json: StepJson;
  readonly step: Step;
  /** What the harness threw, if that ended the step. */
  readonly thrown?: unknown;
}

function stepJson(json: RunJson, { evidence, details = {} }: Step): StepJson {
  const { phases, harnessSeconds, systemSeconds, failure, graph500 } = details;
  return { ...json, pass: evidence.pass, evidence, phases, harnessSeconds, systemSeconds, failure, graph500 };
}

/** With the lines that tell of it. */
export function told({ system, cell, demand }: Planned, run: RecordedRun, step: Step, thrown?: unknown): RecordedStep {
  const json = stepJson(run.json, step);
  const { evidence, failure, systemSeconds, harnessSeconds } = json;
  const times =
    systemSeconds === undefined
      ? ""
      : `system ${systemSeconds.toFixed(1)} s, harness ${harnessSeconds?.toFixed(1)} s, `;
  const remarks = [
    ...(failure
      ? [`${failure.phase}: ${failure.message}`]
      : json.graph500 && evidence.teps === null
        ? [`${evidence.notes}`]
        : []),
    ...(thrown instanceof Error && !(thrown instanceof InputError) ? [`${thrown.stack}`] : []),
  ];
  const summary = `${evidence.error_class ?? "passed"} (${times}run ${shortId(run.node)})`;
  const subject = `${system.name} at ${cellName(cell)}${demand.suite === "graph500" ? ", searches" : ""}`;
  return { ...run, json, step, thrown, subject, summary, remarks };
}

/** With no outcomes, so that no report can hold the step against the system. */
export async function recordUnmeasured(
  ledger: Ledger,
  batch: string,
  planned: Planned,
  step: Step,
  { started = new Date(), generated, result, setback }: Partial<Attempt> = {},
): Promise<RecordedStep> {
  const { system, demand } = planned;
  const context = {
    batch,
    build: system.build,
    suite: demand.suite,
    suiteVersion: manifest.version,
    systemName: system.name,
    disclosure: (result ?? system).disclosure,
    managed: system.managed,
    machine: describeMachine(),
    started,
    ended: new Date(),
    data: generated?.data.evidence,
  };
  const { run, json, ...evidence } = unmeasuredEvidence(step, context, generated?.data.json);
  await saving(stepJson(json, step), ledger.append(evidence));
  return told(planned, { node: run.node, json, newFailures: setback ? [setback.phase] : [] }, step, setback?.thrown);
}
