import { median } from "simple-statistics";
import type { InvaResult } from "../../evidence/records/inva.js";
import type { RunResult } from "../../evidence/run.js";
import { isFailure, isTimed } from "../../operations/operation.js";
import { SystemFailure } from "../../operations/reply.js";
import type { OperationLabel } from "../../operations/workload.js";
import { InvaSession, type InvaSessionOptions } from "../../suites/inva/exploration.js";
import { explorerOf, type InvaOffer } from "../../systems/explorer.js";
import type { StartOptions, System } from "../../systems/system.js";
import { type RunOptions, runSession } from "../run.js";

const NOOP_SAMPLES = 20;

export interface InvaRunOptions
  extends InvaSessionOptions,
    Omit<RunOptions<OperationLabel>, "operations" | "preloaded"> {
  /** How often the whole workload is run, each time on a fresh load. */
  readonly passes: number;
}

/** Starts a system only to hear what it offers. Undefined if it has no part in INVA. */
export async function askOffer(
  system: System,
  options: Omit<StartOptions, "preloaded">,
): Promise<InvaOffer | undefined> {
  const connection = await system.start({ ...options, preloaded: false });
  try {
    return (await explorerOf(connection))?.offer;
  } finally {
    await connection.stop();
  }
}

/** It throws on an interrupt or a fault of the harness only. */
export async function runWorkload(
  system: System,
  options: InvaRunOptions,
): Promise<{ result: RunResult; inva: InvaResult }> {
  const { steps, passes } = options;
  let notes: InvaSession["notes"] = new Map();
  let loads: readonly number[] = [];
  const ended = await runSession(
    system,
    (connection) => new InvaSession(connection, options),
    async (session, connection) => {
      [notes, loads] = [session.notes, session.loadSeconds];
      const explorer = await explorerOf(connection).catch((error: unknown) => session.refuse(error));
      if (!explorer) return session.refuse(new SystemFailure("error", "the system no longer takes part in INVA"));
      session.announce(steps.length * passes);
      for (let pass = 0; pass < passes; pass++) await session.pass(explorer, pass);
      await session.measureNoop(NOOP_SAMPLES);
    },
    { ...options, operations: steps, preloaded: false },
  );

  const { samples, taints, figures, operations, checks } = ended.result;
  const reasons = new Set([...notes.values()].flatMap((each) => [...each.taints.values()]));
  const result: RunResult = {
    ...ended.result,
    figures: { ...figures, loadSeconds: loads.length > 0 ? median([...loads]) : undefined },
    taints: [...taints, ...reasons],
    samples: samples.map((sample) =>
      notes.get(sample.operation)?.taints.has(sample.group) ? { ...sample, tainted: true } : sample,
    ),
  };
  const answered = operations.every(
    ({ name, outcome }) => outcome === "wrong" || !isFailure(outcome) || notes.get(name)?.unjudged,
  );
  const completed = answered && loads.length === passes && !checks.some(({ outcome }) => isFailure(outcome));
  const whole = completed && operations.every(({ outcome }) => isTimed(outcome)) && result.taints.length === 0;
  const secondsOf = (load: number, pass: number): number =>
    samples.reduce((sum, { group, seconds }) => sum + (group === pass ? (seconds ?? 0) : 0), load);
  return {
    result,
    inva: { passes, completed, completionSeconds: whole ? median(loads.map(secondsOf)) : undefined, steps: notes },
  };
}
