import { median } from "simple-statistics";
import type { RunFigures, Warming } from "../evidence/run.js";
import type { Exchange } from "../operations/exchange.js";
import type { Parameters } from "../operations/operation.js";
import { type Capability, DIALECTS, type Dialect, type Operation, type Request } from "../operations/operation.js";
import type { GraphFiles, GraphFormat, RdfFile, Step } from "../operations/session.js";
import type { GraphTask, Timing } from "../operations/task.js";
import type { OperationLabel, OperationPlan } from "../operations/workload.js";
import type { Kernel } from "../reference/task.js";
import type { CpuMeter } from "../systems/process/cpu-meter.js";
import type { Connection, System } from "../systems/system.js";
import { type Attempt, type Execution, execute, type Failure, failed, failureOf } from "./attempt.js";
import { recount } from "./count.js";
import type { PhaseClock } from "./envelope/phases.js";
import { carryOut } from "./exchange.js";
import { Gauges } from "./gauges.js";
import { giveUpIfHung } from "./hung.js";
import { Tally } from "./tally.js";
import { runTask } from "./task.js";
import { UpdateLog } from "./update-log.js";

/** What the runner tells whoever shows its progress. */
export interface Observer {
  /** A stretch of work with no steps, such as loading. */
  status(text: string): void;
  step(done: number, total: number, text: string): void;
}

/** How far a run goes in warming its system. */
export interface Allowance {
  readonly seconds: number;
  /** Whether a system whose engine we cannot see is warmed too. */
  readonly unknown: boolean;
}

export interface SessionOptions extends Pick<System, "jit"> {
  readonly allowance?: Allowance;
  readonly timeoutSeconds: number;
  readonly signal: AbortSignal;
  readonly observer?: Observer;
  /**
   * What becomes of a system that died or timed out. It is restarted and, by default, given its data again. With
   * `replay` the suite finds it `empty`, and brings its state back.
   */
  readonly restore?: "reload" | "replay" | "give-up";
}

/** An operation of a suite's own kind, which sends and checks itself. */
export interface OwnOperation {
  attempt(timeoutSeconds: number, meter?: CpuMeter): Promise<Attempt>;
}

export type Askable = Operation | GraphTask | Exchange | OwnOperation;

/** When a check is made. One that fails after updates is filed with the updates that were sent. */
export type Moment = "after-load" | "after-updates";

/** What a system is to hold. */
export interface Contents {
  /** Its triples, or its vertices and edges. */
  readonly items: number;
  readonly file?: RdfFile | GraphFiles;
  /** Loads into the empty system, and resolves to the seconds that it took. */
  load(timeoutSeconds: number): Promise<number>;
}

/** Loading, counting and clearing touch every triple. They get the timeout, ten times over, plus this per triple or edge. */
const BULK_SECONDS_PER_ITEM = 1e-3;

function parametersOf(operation: Askable): Parameters {
  return ("parameters" in operation && operation.parameters) || {};
}

/** How the operations end that could not be run, or not to their end, because the system was lost. */
export function lostAt(doing: string, failure: Failure): Failure {
  const outcome = failure.outcome === "timeout" ? "timeout" : "error";
  return { ...failure, outcome, explanation: { message: `not completed, because ${doing} failed` } };
}

/**
 * A started system as a suite sees it. It times, checks and notes whatever is asked, and survives failures, so no method
 * throws because of the system. Once an operation has failed, its further steps are passed over.
 */
export class Session {
  readonly tally = new Tally();
  readonly log = new UpdateLog();
  readonly gauges: Gauges;
  /** How often the system has lost its warmth by being restarted or reloaded, and how often after a failure. */
  restarts = 0;
  recoveries = 0;
  /** Set once the system is lost for good. Every later step ends with it. */
  lost?: Failure;
  contents?: Contents;
  warming?: Warming;
  /** The step that it took last, if that went well and nothing has been asked or done since. */
  last?: { readonly step: Step<OperationLabel>; readonly operation: Askable; readonly seconds: number };
  /** Whether it has yet to be given its contents, or has lost them. */
  empty = true;
  /** Lets a method hold each step back until it is this system's turn. */
  pace?: <Result>(step: Step<OperationLabel>, take: () => Promise<Result>) => Promise<Result>;
  /** Whether a write has stayed, so that the contents no longer are its state. */
  written = false;
  private position = 0;
  private steps = { done: 0, total: 0 };

  constructor(
    readonly connection: Connection,
    readonly clock: PhaseClock,
    readonly options: SessionOptions,
  ) {
    this.gauges = new Gauges(connection);
  }

  get figures(): RunFigures {
    return this.gauges.figures;
  }

  get alive(): boolean {
    return !this.lost;
  }

  get persists(): boolean {
    return this.connection.reopen !== undefined;
  }

  /** Absent if it has no query language. */
  get dialect(): Dialect | undefined {
    return DIALECTS.find((dialect) => this.supports(dialect));
  }

  get graphFormat(): GraphFormat {
    return this.connection.graphFormat ?? "ntriples";
  }

  get kernels(): readonly Kernel[] {
    return this.connection.kernels?.map(({ kernel }) => kernel) ?? [];
  }

  /** The time allowed for work that touches all of the contents. */
  get bulkSeconds(): number {
    return 10 * this.options.timeoutSeconds + (this.contents?.items ?? 0) * BULK_SECONDS_PER_ITEM;
  }

  supports(capability: Capability): boolean {
    return this.connection.capabilities.includes(capability);
  }

  /** Says how many steps will follow, for the progress bar. */
  announce(total: number): void {
    this.steps = { done: 0, total };
  }

  unsupported(plan: OperationLabel, reason: string): void {
    this.tally.end(plan, "unsupported", { message: reason });
  }

  /** @param setup what the loaded data needs before it is queried. It counts as loading. */
  load(file: RdfFile | GraphFiles, setup: readonly Request[] = []): Promise<number | undefined> {
    const { connection } = this;
    const items = "triples" in file ? file.triples + (file.named?.quads ?? 0) : file.graph.vertices + file.graph.edges;
    async function load(allowed: number): Promise<number> {
      let seconds = await connection.load(file, allowed);
      for (const request of setup) seconds += (await connection.prepare(request).send(allowed)).seconds;
      return seconds;
    }
    return this.hold({ items, file, load });
  }

  /**
   * Loads in place of anything earlier. The run's figures of loading are those of the first time.
   * @returns the seconds that it took, or undefined if it failed
   */
  async hold(contents: Contents): Promise<number | undefined> {
    const first = !this.contents;
    let seconds: number | undefined;
    this.contents = contents;
    if (!this.empty) await this.observe();
    await this.vital(first ? "load" : "reload", "loading", async () => {
      if (first && contents.file) await this.connection.fitTo?.(contents.file);
      seconds = await (first ? this.gauges.loading(() => this.fill(contents)) : this.fill(contents));
      if (!first) this.restarted();
    });
    return seconds;
  }

  /** Takes one step, of an operation that its plan draws or that is given. Undefined if it failed, now or earlier. */
  execute(step: Step): Promise<Timing | undefined>;
  execute(step: Step<OperationLabel>, operation: Askable): Promise<Timing | undefined>;
  execute(step: Step<OperationLabel>, given?: Askable): Promise<Timing | undefined> {
    const { plan, phase, choice } = step;
    const take = async (): Promise<Timing | undefined> => {
      this.options.observer?.step(++this.steps.done, this.steps.total, `${phase} ${plan.name}`);
      this.forfeit([plan]);
      if (this.tally.hasEnded(plan)) return undefined;
      const operation = given ?? (plan as OperationPlan).draw(choice, this.dialect);
      const note = (attempt: Attempt): void => this.tally.add(step, ++this.position, parametersOf(operation), attempt);
      const tried = await this.ask(plan.name, operation, this.options.timeoutSeconds, note, this.gauges.meterFor(step));
      if (failed(tried)) return undefined;
      this.gauges.took(step, tried.reply.seconds);
      this.last = { step, operation, seconds: tried.reply.seconds };
      return { roundTripSeconds: tried.reply.seconds, ownSeconds: tried.reply.ownSeconds, rows: tried.rows };
    };
    return this.pace ? this.pace(step, take) : take();
  }

  /** Takes a step that leaves a sample only if it fails, and waits for no other system. @returns its round trip */
  async rehearse(step: Step<OperationLabel>, operation: Askable): Promise<number | undefined> {
    const position = ++this.position;
    const tried = await this.ask(step.plan.name, operation, this.options.timeoutSeconds, (attempt) => {
      if (failed(attempt)) this.tally.add(step, position, parametersOf(operation), attempt);
    });
    return failed(tried) ? undefined : tried.reply.seconds;
  }

  /** Does some steps without waiting for other systems, for whatever watches the system meanwhile. */
  async unpaced<Result>(work: () => Promise<Result>): Promise<Result> {
    const { pace } = this;
    this.pace = undefined;
    return work().finally(() => (this.pace = pace));
  }

  /** Checks or changes what the system holds, outside any clock. A failure fails the run and taints its times. */
  async verify(name: string, operation: Askable, moment?: Moment): Promise<boolean> {
    if (this.lost) return false;
    this.options.observer?.status(`checking ${name}`);
    const note = (attempt: Attempt): void => this.noteCheck(name, failed(attempt) ? attempt : undefined, moment);
    return !failed(await this.ask(name, operation, this.bulkSeconds, note));
  }

  /** Notes how a check of what the system holds has ended. */
  noteCheck(name: string, failure?: Failure, moment?: Moment): void {
    const query = failure?.explanation.filing?.query;
    const traced = failure && query && moment === "after-updates";
    this.tally.check(
      name,
      traced ? { ...failure, explanation: this.log.filedWith(failure.explanation, [query]) } : failure,
    );
    if (failure) this.tally.taint("all", `${name} failed, so the system may not have held the dataset`);
  }

  /** Sends an operation, has its attempt noted, and then deals with what it did to the system. */
  async ask(
    name: string,
    operation: Askable,
    seconds: number,
    note?: (attempt: Attempt) => void,
    cpu?: CpuMeter,
  ): Promise<Attempt> {
    this.last = undefined;
    const { attempt, restored } = await this.send(operation, seconds, cpu);
    this.options.signal.throwIfAborted();
    note?.(attempt);
    const writes = "writes" in operation && operation.writes === true;
    this.written ||= writes;
    const failure = failed(attempt) ? attempt : undefined;
    const unsettled = failure?.unsettled ?? false;
    // After a write that failed, nobody knows what the system holds.
    if (failure && (writes || (unsettled && this.options.restore === "give-up"))) this.lose(name, failure);
    if (this.lost || (restored && !unsettled)) return attempt;
    if (failure) this.recoveries++;
    if (!unsettled) await this.observe();
    await this.recover(name, unsettled, restored);
    if (failure && this.written && this.empty) this.lose(name, failure);
    return attempt;
  }

  /** Restarts a system that persists, on the same data. */
  async reopen(): Promise<void> {
    await this.observe();
    await this.vital("restart", "restarting", async () => this.connection.reopen?.());
    this.restarted();
  }

  /** Times the cheapest round trip on the system's transport. */
  async measureNoop(samples: number): Promise<void> {
    if (this.lost) return;
    const seconds: number[] = [];
    try {
      // The first half warms the path.
      while (seconds.length < 2 * samples) seconds.push(await this.connection.noop(this.options.timeoutSeconds));
      this.figures.noopSeconds = median(seconds.slice(samples));
    } catch (error) {
      this.options.signal.throwIfAborted();
      const failure = failureOf(error);
      this.tally.check("no-op", failure);
      await this.recover("a no-op", failure.unsettled, true);
      if (this.written && this.empty) this.lose("a no-op", failure);
    }
  }

  /** Reads the peak memory and CPU time, which a restart would wipe out. */
  async observe(): Promise<void> {
    if (this.lost) return;
    await this.gauges.read().catch((error) => {
      this.options.signal.throwIfAborted();
      this.tally.check("footprint", failureOf(error));
    });
  }

  /** Brings the system back to idle and, where a reload can do that, to the state that it should have. */
  recover(cause: string, unsettled: boolean, restored: boolean): Promise<void> {
    const { timeoutSeconds, restore } = this.options;
    return this.vital("recovery", `recovering after ${cause}`, async () => {
      const recovery = unsettled ? await this.connection.recover(timeoutSeconds) : "intact";
      if (recovery === "busy") this.tally.taint("later", `the system may have gone on working at ${cause}`);
      this.empty ||= recovery === "emptied";
      const reloads = restore !== "replay" && !this.written && (this.empty || !restored);
      if (this.contents && reloads) await this.fill(this.contents);
      this.restarted();
      await giveUpIfHung(this.connection, this.tally.samples, timeoutSeconds);
      if (reloads) await recount(this.connection, this.contents?.file, this.figures.triplesCounted, this.bulkSeconds);
    });
  }

  /** Does work that nothing can follow if it fails, and notes it as a check. */
  async vital(name: string, doing: string, work: () => Promise<void>): Promise<void> {
    if (this.lost) return;
    this.options.observer?.status(doing);
    try {
      await this.gauges.across(work);
      this.tally.check(name);
    } catch (error) {
      this.options.signal.throwIfAborted();
      const failure = failureOf(error);
      this.tally.check(name, failure);
      this.lose(doing, failure);
    }
    this.options.signal.throwIfAborted();
  }

  lose(doing: string, failure: Failure): void {
    this.lost ??= lostAt(doing, failure);
  }

  /** If the system is lost, ends those of some operations that have not ended. They then keep no time. */
  forfeit(plans: readonly OperationLabel[]): void {
    const { lost, tally } = this;
    for (const plan of plans) if (lost && !tally.hasEnded(plan)) tally.end(plan, lost.outcome, lost.explanation);
  }

  private async send(operation: Askable, seconds: number, cpu?: CpuMeter): Promise<Execution> {
    const { connection, log } = this;
    if ("kind" in operation)
      return execute(operation.kind === "write" ? log.watching(connection) : connection, operation, seconds, cpu);
    if ("task" in operation) return { attempt: await runTask(connection, operation, seconds), restored: true };
    const attempt =
      "run" in operation ? carryOut(connection, operation, seconds, log, cpu) : operation.attempt(seconds, cpu);
    return { attempt: await attempt, restored: true };
  }

  private async fill(contents: Contents): Promise<number> {
    if (!this.empty) await this.connection.clear(this.bulkSeconds);
    this.empty = false;
    this.log.clear();
    return contents.load(this.bulkSeconds);
  }

  private restarted(): void {
    this.restarts++;
    this.tally.pageCacheDropped = false;
    this.last = undefined;
    this.position = 0;
  }
}
