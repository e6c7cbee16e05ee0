import { withScratch } from "../../datasets/staging.js";
import { sizeOfGraph } from "../../datasets/tables/schema.js";
import { InputError } from "../../errors.js";
import type { Ledger } from "../../evidence/ledger.js";
import type { RunResult } from "../../evidence/run.js";
import { type Circumstances, ldbcStatements, ldbcStep, operationGaps } from "../../evidence/scale/ldbc.js";
import { type RecordedRun, recordRun, type TrialOptions } from "../../experiments/record.js";
import { errorClassOf } from "../../runner/envelope/error-class.js";
import { type Envelope, EnvelopeGuard } from "../../runner/envelope/guard.js";
import { PhaseClock } from "../../runner/envelope/phases.js";
import type { Ended } from "../../runner/run.js";
import type { SessionOptions } from "../../runner/session.js";
import { runTableSuite } from "../../runner/tables/run.js";
import type { System } from "../../systems/system.js";
import { casesReplaceScript, covered } from "./agenda.js";
import { type LdbcChoices, type LdbcPlan, planLdbc } from "./plan.js";
import { type Findings, runLdbcSuite, type SuiteOptions } from "./suite.js";
import type { Transcript } from "./transcript.js";
import type { LdbcWorkload } from "./workload.js";

/** The share of calls that the specification wants started on time. */
const ON_TIME = 0.95;

/** Plans a workload and lends the plan to `work`. The converted files last as long as that does. */
export async function withLdbcPlan<Result>(
  ledger: Ledger,
  workload: LdbcWorkload,
  choices: LdbcChoices,
  work: (plan: LdbcPlan) => Promise<Result>,
): Promise<Result> {
  await ledger.create();
  return withScratch(ledger.path("cache", "tables"), async (scratch) =>
    work(await planLdbc(ledger, workload, choices, scratch)),
  );
}

function suiteOptions(plan: LdbcPlan, signal: AbortSignal): SuiteOptions {
  return { ...plan, counts: plan.data.counts, files: plan.data.files, signal };
}

/** Takes a second system through the same calls, unrecorded, and keeps its answers. */
export async function consultOracle(
  plan: LdbcPlan,
  system: System,
  options: SessionOptions & { readonly ledger: Ledger },
): Promise<Transcript> {
  const transcript: Transcript = { system: system.name, answers: new Map() };
  const asked = { ...suiteOptions(plan, options.signal), transcript, timeCompression: undefined, preloaded: false };
  const { failure } = await runTableSuite(system, (session) => runLdbcSuite(session, asked, {}), {
    ...options,
    operations: plan.choice.operations,
    leftovers: options.ledger.leftovers,
    preloaded: false,
  });
  if (failure || transcript.answers.size + Object.keys(transcript.counts ?? {}).length === 0) {
    const cause = failure
      ? `failed at ${failure.name}: ${failure.explanation.message}`
      : "supports none of the operations";
    throw new InputError(
      `--oracle: ${system.name} ${cause}`,
      "choose another oracle, raise --timeout, or leave the operation out with --only",
    );
  }
  return transcript;
}

function notesOf(
  { agenda, preloaded, notes }: LdbcPlan,
  { replay, writes = false }: Findings,
  system: System,
): string[] {
  const cased = casesReplaceScript(agenda) || covered(agenda, writes).size > 0;
  const onTime = replay?.scheduled ? 1 - replay.late / replay.scheduled : undefined;
  return [
    ...notes,
    ...(cased
      ? ["Reads that have expected cases ran with those, in place of the workload's own parameters and mix."]
      : []),
    ...(onTime !== undefined && onTime < ON_TIME
      ? ["Fewer than 95% of the calls started within a second of their schedule."]
      : []),
    ...(preloaded ? ["The user loaded the data, and it was not recounted."] : []),
    ...(system.managed
      ? []
      : ["The system was not started here, so its memory and disk were neither seen nor limited."]),
  ];
}

function scoresOf(
  plan: LdbcPlan,
  { replay, writes }: Findings,
  result: RunResult,
  allRan: boolean,
): Record<string, number> {
  if (!replay || result.taints.length > 0) return {};
  const { agenda } = plan;
  const { timings, wallSeconds, scheduled, late } = replay;
  const uncut = plan.choice.parameters?.writes === "all";
  const whole = allRan && uncut && writes === true && !casesReplaceScript(agenda) && covered(agenda, true).size === 0;
  const scores = {
    ...agenda.script.scores?.({ timings, wallSeconds, whole, loadSeconds: result.figures.loadSeconds }),
    ...(scheduled > 0 && { "on-time-share": 1 - late / scheduled }),
  };
  return Object.fromEntries(Object.entries(scores).filter(([, score]) => Number.isFinite(score)));
}

/** The result, with a breach that came after the last answer, and the reason why the step is not green. */
export function concluded(
  { result, failure }: Ended,
  { breach }: EnvelopeGuard,
): [RunResult, Circumstances["failure"]] {
  if (failure)
    return [result, { errorClass: errorClassOf(failure), phase: failure.name, message: failure.explanation.message }];
  if (breach) {
    const { outcome, exhausted, message } = breach;
    const check = { name: "envelope", outcome, explanation: { message } };
    return [
      { ...result, checks: [...result.checks, check] },
      { errorClass: errorClassOf({ ...check, exhausted }), phase: check.name, message },
    ];
  }
  if (result.samples.length > 0) return [result, undefined];
  const message = `nothing could be run: ${result.operations[0]?.explanation?.message}`;
  const check = { name: "workload", outcome: "error" as const, explanation: { message } };
  return [
    { ...result, checks: [...result.checks, check] },
    { errorClass: "harness_error", phase: check.name, message },
  ];
}

/** Runs a plan on one system within the envelope, and records it as a step of the scale contract. */
export async function runLdbc(
  plan: LdbcPlan,
  system: System,
  options: TrialOptions & { readonly envelope: Required<Envelope>; readonly oracle?: Transcript },
): Promise<RecordedRun> {
  const { workload, data, choice, preloaded } = plan;
  const { envelope, ledger } = options;
  const guard = new EnvelopeGuard(envelope);
  const clock = new PhaseClock(guard, "plan");
  const findings: Findings = {};
  // No system is its own oracle.
  const oracle = options.oracle?.system === system.name ? undefined : options.oracle;
  const asked = { ...suiteOptions(plan, options.signal), oracle, enter: clock.turnTo.bind(clock) };
  clock.turnTo("start", "system");
  const running = { ...options, guard, operations: choice.operations, leftovers: ledger.leftovers, preloaded };
  const [result, failure] = concluded(
    await runTableSuite(system, (session) => runLdbcSuite(session, asked, findings), running),
    guard,
  );

  const missed = operationGaps(workload, result);
  const gaps = [...missed, ...plan.gaps];
  const scores = failure ? {} : scoresOf(plan, findings, result, missed.length === 0);
  const step = ldbcStep(result, {
    ...plan,
    size: sizeOfGraph(workload.schema, findings.counted ?? data.counts),
    gaps,
    notes: notesOf(plan, findings, system),
    scores,
    commit: options.build.commit,
    account: clock.account(),
    peaks: guard,
    failure,
    artifact_checksums: data.checksums,
    machine_envelope: {
      disk_bytes: system.managed ? envelope.diskBytes : null,
      rss_bytes: system.managed ? envelope.memoryBytes : null,
      timeout_s: envelope.seconds,
    },
  });
  const also = { ...options.also, ...ldbcStatements(step, { gaps, scores }) };
  const run = await recordRun({ data: data.evidence, dataset: data.json, choice, preloaded }, system, result, {
    ...options,
    also,
    errorClass: failure?.errorClass,
  });
  return { ...run, json: { ...run.json, evidence: step.evidence } };
}
