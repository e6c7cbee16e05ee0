import type { Level, OperationResult, RunResult } from "../../evidence/run.js";
import { findByName } from "../../grouped.js";
import { isFailure, isTimed } from "../../operations/operation.js";
import type { OperationPlan } from "../../operations/workload.js";
import { requireSupport } from "../../runner/admission.js";
import { admit } from "../../runner/cold-then-warm.js";
import type { ConcurrentUpdates } from "../../runner/concurrent.js";
import { loadAverage } from "../../runner/machine.js";
import type { QueryTrial } from "../../runner/query-trial.js";
import type { RunOptions } from "../../runner/run.js";
import { Run } from "../../runner/run.js";
import type { Session } from "../../runner/session.js";
import { exercisesOf, warmUntilSettled } from "../../runner/warming.js";
import type { System } from "../../systems/system.js";
import { type Driven, driveLevel, levelName, type Rig } from "./level.js";
import { Mix, Pool, type PoolOptions } from "./pool.js";
import { auditAndReload, readBackAndUndo } from "./read-back.js";

const NOOP_SAMPLES = 50;

export interface LoadRunOptions extends RunOptions, Pick<QueryTrial, "prepare" | "recheck"> {
  readonly operations: readonly OperationPlan[];
  /** They share one write share. */
  readonly levels: readonly Level[];
  /** Without it, every update among `operations` must be isolated. */
  readonly concurrent?: ConcurrentUpdates;
  readonly seed: string;
  /** Told of each level once it has ended. */
  onLevel(result: RunResult): Promise<void>;
}

/** A level as it ended, less what its store goes on to report. */
interface Ended extends Partial<Driven>, Pick<RunResult, "started" | "loadAverage"> {
  readonly level: Level;
  /** Why its times are tainted. */
  readonly taints: readonly string[];
  /** The operations that were never asked for. */
  readonly skipped: readonly OperationResult[];
  /** What failed while the store was warmed. That counts as it would in the level's own warm-up. */
  readonly spoilt?: Pick<RunResult, "operations" | "samples">;
}

function skipped({ name }: OperationPlan, outcome: OperationResult["outcome"], message: string): OperationResult {
  return { name, outcome, explanation: { message }, rewrites: [], deviations: [] };
}

function resultOf(store: RunResult, ended: Ended, plans: readonly OperationPlan[]): RunResult {
  const { level, log, spoilt, strain, started, windowSeconds = level.durationSeconds } = ended;
  const results = log?.results();
  const cause = store.checks.find(({ outcome }) => isFailure(outcome));
  const operations = plans.map(
    (plan) =>
      findByName(spoilt?.operations, plan.name) ??
      results?.get(plan.name) ??
      findByName(ended.skipped, plan.name) ??
      skipped(
        plan,
        cause?.outcome === "timeout" ? "timeout" : "error",
        `not run, because ${cause?.name ?? "an earlier request"} failed`,
      ),
  );
  const samples = [...(spoilt?.samples ?? []).map((sample) => ({ ...sample })), ...(log?.samples ?? [])];
  const taints = [...ended.taints];
  if (samples.some(({ outcome }) => !isTimed(outcome))) {
    taints.push("some requests failed, so the others did not meet the full load");
  }
  if (taints.length > 0) for (const sample of samples) sample.tainted = true;
  const load = { level, windowSeconds, strain };
  const result = { ...store, started, loadAverage: ended.loadAverage, operations, samples, taints, load };
  return requireSupport(result).result;
}

/** The operations that cannot be run. A mix with a part missing is another mix, so a system offers all of it or none. */
function unsupported(session: Session, { operations, preloaded }: LoadRunOptions): OperationResult[] {
  const refused = operations.filter((plan) => !admit(session, plan, preloaded));
  const lacking = refused.find(({ choices }) => choices > 0);
  const others = operations.filter((plan) => lacking && !findByName(refused, plan.name));
  return [
    ...refused.map((plan) => session.tally.result(plan)),
    ...others.map((plan) => skipped(plan, "unsupported", `the mix includes ${lacking?.name}, which is unsupported`)),
  ];
}

async function rigOf(session: Session, plans: readonly OperationPlan[], options: LoadRunOptions): Promise<Rig> {
  const { levels, seed, signal, concurrent } = options;
  // An envelope's guard allows one request at a time. Memory and disk are watched all the same.
  const connection = session.log.watching(session.connection.unguarded ?? session.connection);
  const writeShare = levels[0]?.writeShare ?? 0;
  const mix = new Mix(plans, writeShare, seed);
  const contested: PoolOptions["contested"] = (read) => concurrent?.contested(read, session.connection);
  const pool = new Pool(plans, { connection, dialect: session.dialect, signal, contested });
  if (!concurrent || plans.length === 0) {
    return { options, pool, mix, warming: mix, restore: (log) => readBackAndUndo(connection, log, options) };
  }
  const audit = await concurrent.auditOf(session);
  // The reload after an update would undo the warm-up, so that has queries alone.
  const warming = writeShare < 1 ? new Mix(plans, 0, seed) : undefined;
  return { options, pool, mix, warming, restore: (log) => auditAndReload(session, audit, log) };
}

/** Loads the store, and drives it at one level after another. */
async function* levelsOn(session: Session, options: LoadRunOptions): AsyncGenerator<Ended> {
  const { operations, levels } = options;
  const left = unsupported(session, options);
  const plans = operations.filter((plan) => !findByName(left, plan.name));
  await options.prepare(session);
  // Each level begins with every operation's first request anyway.
  const exercises = exercisesOf(session, plans, () => [0]);
  let warmedAt: number | undefined;
  const warm = async (): Promise<void> => {
    if (warmedAt !== session.restarts) await warmUntilSettled([[session, exercises]]);
    warmedAt = session.restarts;
  };
  await warm();
  await session.measureNoop(NOOP_SAMPLES);
  const rig = await rigOf(session, plans, options);

  // Our own load would show in a later reading.
  const idleLoad = loadAverage();
  for (const level of levels) {
    await warm();
    const results = plans.filter((plan) => session.tally.hasEnded(plan)).map((plan) => session.tally.result(plan));
    const begun = {
      spoilt: {
        operations: results.filter(({ outcome }) => isFailure(outcome)),
        samples: session.tally.samples.filter(({ outcome }) => isFailure(outcome)),
      },
      level,
      started: new Date(),
      loadAverage: idleLoad,
      skipped: left,
      taints: [...session.tally.taints],
    };
    if (session.lost || plans.length === 0) {
      yield begun;
      continue;
    }
    const driven = await driveLevel(level, rig);
    if (driven.log.unsettled || !driven.restored) {
      await session.recover(`the level of ${levelName(level)}`, driven.log.unsettled, driven.restored);
    }
    await options.recheck(session, plans);
    await session.observe();
    yield { ...begun, ...driven, taints: [...session.tally.taints] };
  }
}

/** Starts a system, measures it at each level and stops it. It throws on an interrupt or a fault of the harness only. */
export async function runLoad(system: System, options: LoadRunOptions): Promise<void> {
  const { operations, levels, onLevel } = options;
  // The last level waits for the store to be stopped, so that a failure to stop is on record.
  let last: Ended | undefined;
  const run = await Run.start(system, { ...options, operations: [] });
  const { result: store } = await run.finish(async (session) => {
    for await (const ended of levelsOn(session, options)) {
      if (ended.level === levels.at(-1)) last = ended;
      else await onLevel(resultOf(run.result(), ended, operations));
    }
  });
  const neverStarted = (level: Level): Ended => ({ ...store, level, skipped: [] });
  for (const ended of last ? [last] : levels.map(neverStarted)) await onLevel(resultOf(store, ended, operations));
}
