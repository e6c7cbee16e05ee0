import { isEdit, isScope } from "../../operations/inva/model.js";
import type { Network, NetworkFiles, NetworkFormat } from "../../operations/inva/network.js";
import type { Edit, Scope } from "../../operations/inva/requests.js";
import type { History, InvaStep } from "../../operations/inva/step.js";
import { type Failure, failed, failureOf } from "../../runner/attempt.js";
import { BaseSession, bulkSecondsFor, lostAt, type SessionOptions } from "../../runner/base-session.js";
import { type Explorer, offeredOn } from "../../systems/explorer.js";
import type { Connection } from "../../systems/system.js";
import { attempt, type Tried } from "./interaction.js";

export interface InvaSessionOptions extends SessionOptions {
  readonly network: Network;
  readonly steps: readonly InvaStep[];
  readonly history: History;
  /** Writes a network for the system, outside any clock. */
  filesOf(network: Network, format: NetworkFormat): Promise<NetworkFiles>;
}

/** What is known of a step besides its samples. */
export interface StepNotes {
  /** The lowest of all passes. */
  accuracy?: number;
  unjudged?: boolean;
  /** Why its time is unfit for a ratio, by pass. */
  readonly taints: Map<number, string>;
}

const WRONG_SCOPE = "some interactions followed a wrong scope, and were not judged";
const STAND_IN = "after a scope or edit that the system did not carry out, it was given the scope alone as its network";

/**
 * A system under a workload. A failure costs only its own step: the system is brought back to where it should be,
 * outside the clock. Only a wrong scope is left standing, and what is asked in it goes unjudged.
 */
export class InvaSession extends BaseSession<never> {
  readonly notes = new Map<string, StepNotes>();
  /** Of each pass. */
  readonly loadSeconds: number[] = [];
  private explorer!: Explorer;
  private empty = true;
  /** What the system holds: a network, and the scopes and edits since it was loaded. */
  private held?: { readonly network: Network; readonly since: (Scope | Edit)[] };
  /** Why it is not what it should be, until a workflow starts from the whole network. */
  private astray?: typeof WRONG_SCOPE | typeof STAND_IN;

  constructor(
    connection: Connection,
    protected override readonly options: InvaSessionOptions,
  ) {
    super(connection, options);
  }

  protected override get bulkSeconds(): number {
    const { timeoutSeconds, network } = this.options;
    return bulkSecondsFor(timeoutSeconds, network.nodes.length + network.sources.length);
  }

  /** Loads the network afresh, and takes every step once. */
  async pass(explorer: Explorer, pass: number): Promise<void> {
    const { network, steps, history } = this.options;
    this.explorer = explorer;
    this.astray = undefined;
    const seconds = await this.load(network, pass === 0 ? "load" : "reload");
    if (seconds !== undefined) this.loadSeconds.push(seconds);
    for (const [index, step] of steps.entries()) {
      if (this.astray && isScope(step.request) && step.request.within === "network" && !this.lost) {
        const right = history(index).network;
        if (right !== this.held?.network || this.held.since.some(isEdit)) await this.load(right, "reload");
        this.astray = undefined;
      }
      await this.take(step, index, pass);
    }
  }

  private async take(step: InvaStep, index: number, pass: number): Promise<void> {
    const { request } = step;
    const changes = isScope(request) || isEdit(request);
    if (!offeredOn(this.explorer.offer, this.options.network.directed).includes(request.operation)) {
      this.unsupported(step, `the system does not offer ${request.operation}`);
    }
    const planned = { plan: step, choice: pass, phase: "timed", group: pass } as const;
    const due = this.admits(planned);
    if (this.lost || !(due || changes)) return;
    // A scope that was wrong is sent again, so that every pass is the same.
    if (!due && !(isScope(request) && this.tally.result(step).outcome === "wrong")) return this.standIn(index + 1);

    const { attempt: tried, accuracy } = await this.send(step, this.options.timeoutSeconds);
    if (due) {
      this.tally.add(planned, ++this.position, {}, tried);
      this.note(step, pass, accuracy);
    }
    if (failed(tried) && tried.outcome === "wrong" && isScope(request)) this.astray = WRONG_SCOPE;
    else if (failed(tried)) return this.mend(step, index, tried, changes);
    if (changes) this.held?.since.push(request);
  }

  private async send(
    step: Pick<InvaStep, "request" | "expected">,
    timeoutSeconds: number,
    judged = this.astray !== WRONG_SCOPE,
  ): Promise<Tried> {
    const { directed } = this.options.network;
    const tried = await attempt(this.explorer, step, {
      directed,
      timeoutSeconds,
      patienceSeconds: this.bulkSeconds,
      judged,
    });
    this.options.signal.throwIfAborted();
    return tried;
  }

  private note({ name }: InvaStep, pass: number, accuracy?: number): void {
    const notes: StepNotes = this.notes.get(name) ?? { taints: new Map() };
    this.notes.set(name, notes);
    if (accuracy !== undefined) notes.accuracy = Math.min(accuracy, notes.accuracy ?? accuracy);
    if (this.astray) notes.taints.set(pass, this.astray);
    if (this.astray === WRONG_SCOPE) notes.unjudged = true;
  }

  private async mend({ name }: InvaStep, index: number, failure: Failure, changes: boolean): Promise<void> {
    const emptied = failure.unsettled && (await this.revive(name));
    if (changes || (emptied && !(await this.replay(name)))) await this.standIn(index + 1);
  }

  /** @returns whether the system has lost its data */
  private async revive(cause: string): Promise<boolean> {
    await this.vital("recovery", `recovering after ${cause}`, async () => {
      const recovery = await this.connection.recover(this.options.timeoutSeconds);
      if (recovery === "busy") this.tally.taint("later", `the system may have gone on working at ${cause}`);
      this.empty = recovery === "emptied";
    });
    return this.empty;
  }

  /** Gives a system that was emptied what it held. */
  private async replay(cause: string): Promise<boolean> {
    const { network, since } = this.held ?? { network: this.options.network, since: [] };
    await this.load(network, "reload");
    for (const request of since) {
      if (this.lost) break;
      const { attempt: tried } = await this.send({ request, expected: {} }, this.bulkSeconds, false);
      if (failed(tried) && tried.unsettled) await this.revive(cause);
      if (failed(tried)) return false;
      this.held?.since.push(request);
    }
    return true;
  }

  /** Loads the scope as it should be after so many steps, as a network of its own. */
  private async standIn(steps: number): Promise<void> {
    if (this.lost) return;
    const { network, scope } = this.options.history(steps);
    await this.load(scope, "reload");
    if (scope !== network) this.astray ??= STAND_IN;
  }

  /** Loads in place of anything earlier, and counts what arrived, which makes it the scope. */
  private async load(network: Network, name: "load" | "reload"): Promise<number | undefined> {
    if (this.lost) return undefined;
    this.options.observer?.status("writing the network");
    const files = await this.options.filesOf(network, this.explorer.offer.format);
    let seconds: number | undefined;
    const load = async (): Promise<number> => {
      seconds = await this.explorer.load(files, this.bulkSeconds);
      return seconds;
    };
    if (name === "load") await this.measureLoad(load);
    else {
      if (!this.empty) await this.observe();
      await this.vital(name, "loading", async () => {
        if (!this.empty) await this.connection.clear(this.bulkSeconds);
        await load();
        this.restarted();
      });
    }
    this.empty = false;
    this.held = { network, since: [] };
    if (!this.lost) await this.count(network);
    return this.lost ? undefined : seconds;
  }

  private async count({ nodes, sources, columns }: Network): Promise<void> {
    const request: Scope = { operation: "scope-none", within: "network", attributes: columns.map(({ name }) => name) };
    const expected = { nodeCount: nodes.length, linkCount: sources.length };
    const { attempt: tried } = await this.send({ request, expected }, this.bulkSeconds, true);
    this.tally.check("count-after-load", failed(tried) ? tried : undefined);
    if (failed(tried)) this.lost = lostAt("counting what was loaded", tried);
  }

  /** Ends every step, for a system that cannot begin. */
  refuse(error: unknown): void {
    const failure = failureOf(error);
    this.tally.check("start", failure);
    this.lost = lostAt("starting", failure);
    for (const step of this.options.steps) this.tally.end(step, this.lost.outcome, this.lost.explanation);
  }
}
