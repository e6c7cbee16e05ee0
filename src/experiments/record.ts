import { InputError } from "../errors.js";
import { RecordedFacts } from "../evidence/findings.js";
import { type DatasetJson, type RunJson, runJson } from "../evidence/json.js";
import type { Ledger } from "../evidence/ledger.js";
import type { DatasetEvidence } from "../evidence/records/dataset.js";
import { runEvidence } from "../evidence/records/run.js";
import type { Build, WorkloadChoice } from "../evidence/records/things.js";
import type { RunResult } from "../evidence/run.js";
import type { ErrorClass } from "../evidence/scale/schema.js";
import { saving } from "../evidence/unsaved.js";
import type { Description } from "../evidence/vocabulary.js";
import { isFailure } from "../operations/operation.js";
import type { RdfFile } from "../operations/session.js";
import type { OperationLabel, OperationPlan, Workload } from "../operations/workload.js";
import { coldThenWarm } from "../runner/cold-then-warm.js";
import { type RunOptions, runSuite } from "../runner/run.js";
import type { System } from "../systems/system.js";
import { type FiledFinding, writeFindings } from "./findings/folders.js";
import type { Invocation } from "./findings/replay.js";

/** Data and a workload, ready to be put to any system. Its dataset is in the ledger. */
export interface Trial {
  /** What to load or, if `preloaded`, to count. Absent for data that is in an endpoint and was never seen. */
  readonly file?: RdfFile;
  /** The file has each instance's triples together, and the whole state is compared with it after updates. */
  readonly byInstance?: boolean;
  /** The chosen operations as one system gets them, where that differs: no system is its own oracle. */
  operationsFor?(system: System): readonly OperationPlan[];
  readonly data: DatasetEvidence;
  readonly dataset: DatasetJson;
  readonly scale?: number;
  readonly choice: WorkloadChoice;
  readonly preloaded: boolean;
}

export interface RecordOptions {
  readonly ledger: Ledger;
  /** A `urn:uuid:` shared by the runs of one command. */
  readonly batch: string;
  readonly build: Build;
  readonly also?: Description;
  /** For the commands that replay its wrong answers. */
  readonly invocation?: Invocation;
  /** Of a run that is a step of the scale contract. */
  readonly errorClass?: ErrorClass | null;
}

export interface TrialOptions
  extends RecordOptions,
    Pick<RunOptions, "timeoutSeconds" | "signal" | "observer" | "onKept"> {}

/** A run that is in the ledger. */
export interface RecordedRun {
  readonly node: string;
  readonly json: RunJson;
  /** The checks and operations that failed, less the system's known failures. */
  readonly newFailures: readonly string[];
}

/** The operations that `--only` names, in the suite's order. A group's name stands for its operations. */
export function chooseOperations<Plan extends OperationLabel>(
  workload: Workload<Plan>,
  only: readonly string[] = [],
): readonly Plan[] {
  const matches = (plan: Plan, name: string): boolean =>
    [plan.name, plan.group, plan.group.replaceAll(" ", "-")].some((own) => own.toLowerCase() === name.toLowerCase());
  const unknown = only.find((name) => !workload.operations.some((plan) => matches(plan, name)));
  if (unknown !== undefined) {
    const names = workload.operations.map(({ name }) => name).join(", ");
    throw new InputError(`--only: there is no operation "${unknown}"`, `choose among ${names}`);
  }
  return workload.operations.filter((plan) => only.length === 0 || only.some((name) => matches(plan, name)));
}

export function checkPreloadable(systems: readonly System[]): void {
  const managed = systems.find((system) => system.managed);
  if (managed) {
    throw new InputError(
      `--preloaded: ${managed.name} is started empty for each run, so it cannot hold data that you loaded`,
      "give the URL of your endpoint as --system, or leave out --preloaded",
    );
  }
}

/** A run without the operations that were cut short, when that was not the system's doing. Its checks still say what happened. */
function blameless(result: RunResult, choice: WorkloadChoice<OperationLabel>): [RunResult, typeof choice] {
  const operations = result.operations.filter(({ outcome }) => outcome !== "error" && outcome !== "timeout");
  const kept = new Set(operations.map(({ name }) => name));
  return [
    { ...result, operations, samples: result.samples.filter(({ operation }) => kept.has(operation)) },
    { ...choice, operations: choice.operations.filter(({ name }) => kept.has(name)) },
  ];
}

function withFindings(json: RunJson, filed: readonly FiledFinding[]): RunJson {
  const attach = <Step extends { readonly name: string }>(steps: readonly Step[], kind: FiledFinding["step"]): Step[] =>
    steps.map((step) => {
      const own = filed.find((finding) => finding.step === kind && finding.name === step.name);
      return own ? { ...step, finding: { folder: own.folder, replay: own.replay } } : step;
    });
  return { ...json, checks: attach(json.checks, "check"), operations: attach(json.operations, "operation") };
}

/** Records a run, and writes a folder for each of its wrong answers into the ledger's cache. @throws Unsaved */
export async function recordRun(
  trial: Pick<Trial, "file" | "data" | "dataset" | "scale" | "preloaded"> & {
    readonly choice: WorkloadChoice<OperationLabel>;
  },
  system: System,
  seen: RunResult,
  { ledger, batch, build, also, invocation, errorClass }: RecordOptions,
): Promise<RecordedRun> {
  const [result, choice] = errorClass === "harness_error" ? blameless(seen, trial.choice) : [seen, trial.choice];
  const evidence = await runEvidence(result, { ...trial, choice, batch, build, also });
  const { node } = evidence.run;
  const json = runJson(node, result, {
    suite: trial.choice.workload.suite,
    scale: trial.scale,
    dataset: trial.dataset,
  });
  await saving(json, ledger.append(evidence));
  const wrong = [...result.checks, ...result.operations].some(({ outcome }) => outcome === "wrong");
  const place = { ...invocation, out: ledger.path("cache", "findings"), file: trial.file };
  const facts = wrong && new RecordedFacts(node, [...trial.data.records, ...evidence.records]);
  const failedNames = (steps: RunResult["checks"]): string[] =>
    steps.filter(({ outcome }) => isFailure(outcome)).map(({ name }) => name);
  return {
    node,
    json: facts ? withFindings(json, await saving(json, writeFindings(ledger, facts, place))) : json,
    newFailures: [
      ...failedNames(result.checks),
      ...failedNames(result.operations).filter((name) => !system.knownFailures.includes(name)),
    ],
  };
}

/** Runs a trial on one system, and records the run as soon as it has ended. */
export async function runTrial(trial: Trial, system: System, options: TrialOptions): Promise<RecordedRun> {
  const operations = trial.operationsFor?.(system) ?? trial.choice.operations;
  const suite = coldThenWarm({
    operations,
    sampling: trial.choice.sampling,
    data: trial.file,
    byInstance: trial.byInstance,
    preloaded: trial.preloaded,
  });
  const result = await runSuite(system, suite, {
    ...options,
    operations,
    leftovers: options.ledger.leftovers,
    preloaded: trial.preloaded,
  });
  return recordRun(trial, system, result, options);
}
