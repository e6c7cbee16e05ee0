import type { RunResult } from "../../evidence/run.js";
import { type Circumstances, ldbcStatements, ldbcStep } from "../../evidence/scale/ldbc.js";
import type { Setback } from "../../runner/envelope/contract.js";
import { claimedEnvelope, envelopeNotes, overrun, setbackOf } from "../../runner/envelope/contract.js";
import type { Envelope } from "../../runner/envelope/guard.js";
import type { Ended } from "../../runner/run.js";
import type { Entrant, Particulars, RecordedRun, Save } from "../../runner/trial.js";

/** What a workload says of its step, and of its run. */
export type Told = Omit<Circumstances, "commit" | "account" | "peaks" | "failure" | "machine_envelope"> &
  Omit<Particulars, "blameless"> & {
    /** Whatever failed was not the system's doing. */
    readonly excused?: boolean;
  };

/** The result, and the reason why its step is not green. */
function concluded({ result, failure }: Ended): [RunResult, Setback | undefined] {
  if (failure || result.samples.length > 0) return [result, failure && setbackOf(failure)];
  const message = `nothing could be run: ${result.operations[0]?.explanation?.message}`;
  const check = { name: "workload", outcome: "error" as const, explanation: { message } };
  return [
    { ...result, checks: [...result.checks, check] },
    { errorClass: "harness_error", phase: check.name, message },
  ];
}

/** Records a run of one of LDBC's workloads as a step of the scale contract. */
export async function recordStep(
  ended: Ended,
  save: Save,
  system: Entrant,
  envelope: Envelope | undefined,
  tell: (result: RunResult, failed: boolean) => Told,
): Promise<RecordedRun> {
  const [result, setback = overrun(ended.account, envelope)] = concluded(ended);
  const told = tell(result, setback !== undefined);
  const failure = setback && told.excused ? { ...setback, errorClass: "harness_error" as const } : setback;
  const step = ldbcStep(result, {
    ...told,
    notes: [...told.notes, ...envelopeNotes(system)],
    commit: system.build.commit,
    account: ended.account,
    peaks: ended.peaks,
    failure,
    machine_envelope: claimedEnvelope(system, envelope),
  });
  const also = { ...ldbcStatements(step, told), ...told.also };
  const blameless = failure?.errorClass === "harness_error";
  const run = await save(result, { choice: told.choice, preloaded: told.preloaded, also, blameless });
  const { evidence } = step;
  const scores = Object.entries(told.scores).map(
    ([name, score]) => `${name}: ${score.toLocaleString("en", { maximumSignificantDigits: 4 })}`,
  );
  return { ...run, remarks: [`${evidence.gsi}. ${evidence.notes}`, ...scores], json: { ...run.json, evidence } };
}
