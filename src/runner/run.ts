import type { RunResult } from "../evidence/run.js";
import type { OperationLabel } from "../operations/workload.js";
import { currentPinning } from "../systems/process/cores.js";
import type { Connection, StartOptions, System } from "../systems/system.js";
import { requireSupport } from "./admission.js";
import { failureOf } from "./attempt.js";
import { type Envelope, EnvelopeGuard } from "./envelope/guard.js";
import { type Account, PhaseClock } from "./envelope/phases.js";
import { enveloped } from "./envelope/system.js";
import { describeMachine, loadAverage } from "./machine.js";
import { lostAt, Session, type SessionOptions } from "./session.js";
import { type NamedFailure, Tally } from "./tally.js";

export interface RunOptions extends SessionOptions, Pick<StartOptions, "threads" | "leftovers" | "preloaded"> {
  /** Each gets an outcome, whatever happens. */
  readonly operations: readonly OperationLabel[];
  /** The system is stopped as soon as it leaves this. */
  readonly envelope?: Envelope;
  /** Given, the store is left loaded and running, and this is told how to reach it. */
  readonly onKept?: (instructions: string) => void;
}

export interface Ended {
  readonly result: RunResult;
  /** The first thing that went wrong. Later failures may only follow from it. */
  readonly failure?: NamedFailure;
  /** Of a run within an envelope: where its time went, and the most that it used. */
  readonly account: Account;
  readonly peaks: Pick<EnvelopeGuard, "peakMemoryBytes" | "peakDiskBytes">;
}

/** One life of a system, from its start to its stop. Its methods throw on an interrupt or a fault of the harness only. */
export class Run {
  /** Absent if the system could not be started. */
  session?: Session;
  private tally = new Tally();
  private readonly atStart = {
    started: new Date(),
    loadAverage: loadAverage(),
    machine: describeMachine(),
    pinning: currentPinning(),
  };
  private readonly clock: PhaseClock;
  /** Stopping makes the request that is under way fail, and the session then notices the interrupt. */
  private readonly interrupt = (): void => void this.session?.connection.stop().catch(() => {});

  private constructor(
    private readonly system: System,
    private readonly options: RunOptions,
  ) {
    this.clock = new PhaseClock(new EnvelopeGuard(options.envelope ?? {}));
  }

  static async start(system: System, options: RunOptions): Promise<Run> {
    const run = new Run(system, options);
    const { signal, envelope, observer } = options;
    let connection: Connection;
    try {
      signal.throwIfAborted();
      observer?.status("starting");
      connection = await (envelope ? enveloped(system, run.clock.guard) : system).start(options);
    } catch (error) {
      signal.throwIfAborted();
      run.tally.check("start", failureOf(error));
      return run;
    }
    run.session = new Session(connection, run.clock, { ...options, jit: system.jit });
    run.tally = run.session.tally;
    signal.addEventListener("abort", run.interrupt);
    return run;
  }

  /** What has been seen so far, of some operations that all have an outcome. */
  result(operations: readonly OperationLabel[] = []): RunResult {
    const { system, session, tally } = this;
    return {
      ...this.atStart,
      ended: new Date(),
      systemName: system.name,
      disclosure: (session?.connection ?? system).disclosure,
      managed: system.managed,
      timeoutSeconds: this.options.timeoutSeconds,
      figures: session?.figures ?? {},
      warming: session?.warming,
      pageCacheKept: tally.pageCacheKept,
      checks: tally.checks,
      operations: operations.map((plan) => tally.result(plan)),
      samples: tally.samples,
      taints: tally.taints,
    };
  }

  /** Does some work on the system, if it started, and then stops it. */
  async finish(work?: (session: Session) => Promise<void>): Promise<Ended> {
    const { session, tally, options, clock } = this;
    if (session) await this.stopAfter(session, work);
    const { breach } = clock.guard;
    // It came after the last answer, so nothing else has told of it.
    if (breach && !tally.firstFailure) tally.check("envelope", failureOf(breach));
    // A suite may give up at its first failure, although the system lives.
    const failure = tally.firstFailure;
    const lost = session?.lost ?? (failure && lostAt(session ? failure.name : "starting", failure));
    for (const plan of options.operations)
      if (lost && !tally.knows(plan)) tally.end(plan, lost.outcome, lost.explanation);
    return { result: this.result(options.operations), failure, account: clock.account(), peaks: clock.guard };
  }

  private async stopAfter(session: Session, work?: (session: Session) => Promise<void>): Promise<void> {
    const { signal, observer, onKept } = this.options;
    const { connection } = session;
    try {
      signal.throwIfAborted();
      await work?.(session);
      await session.observe();
    } catch (error) {
      // If our data could not be taken out of the user's store, that matters more than the interrupt.
      await connection.stop().catch((stopError) => Promise.reject(signal.aborted ? stopError : error));
      signal.throwIfAborted();
      throw error;
    } finally {
      session.gauges.cpu.close();
      signal.removeEventListener("abort", this.interrupt);
    }
    try {
      observer?.status("stopping");
      if (onKept) onKept(await connection.keep());
      else await connection.stop();
    } catch (error) {
      this.tally.check("stop", failureOf(error));
    }
  }
}

/** Starts a system, does some work on it and stops it. */
export async function runOn(
  system: System,
  options: RunOptions,
  work: (session: Session) => Promise<void>,
): Promise<Ended> {
  const ended = await (await Run.start(system, options)).finish(work);
  return { ...ended, ...requireSupport(ended.result) };
}
