import { isEdit, isScope } from "../../operations/inva/model.js";
import type { Network, NetworkFiles, NetworkFormat } from "../../operations/inva/network.js";
import type { Edit, Scope } from "../../operations/inva/requests.js";
import type { History, InvaStep } from "../../operations/inva/step.js";
import type { Attempt } from "../../runner/attempt.js";
import { failed } from "../../runner/attempt.js";
import type { OwnOperation, Session } from "../../runner/session.js";
import { type Explorer, offeredOn } from "../../systems/explorer.js";
import type { Tried } from "./interaction.js";
import { interact } from "./interaction.js";

export interface Route {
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
export class Exploration {
  readonly notes = new Map<string, StepNotes>();
  /** Of each pass. */
  readonly loadSeconds: number[] = [];
  /** What the system holds: a network, and the scopes and edits since it was loaded. */
  private held?: { readonly network: Network; readonly since: (Scope | Edit)[] };
  /** Why it is not what it should be, until a workflow starts from the whole network. */
  private astray?: typeof WRONG_SCOPE | typeof STAND_IN;

  constructor(
    private readonly session: Session,
    private readonly explorer: Explorer,
    private readonly route: Route,
  ) {}

  /** Loads the network afresh, and takes every step once. */
  async pass(pass: number): Promise<void> {
    const { network, steps, history } = this.route;
    this.astray = undefined;
    const seconds = await this.load(network);
    if (seconds !== undefined) this.loadSeconds.push(seconds);
    for (const [index, step] of steps.entries()) {
      if (this.astray && isScope(step.request) && step.request.within === "network" && this.session.alive) {
        const right = history(index).network;
        if (right !== this.held?.network || this.held.since.some(isEdit)) await this.load(right);
        this.astray = undefined;
      }
      await this.take(step, index, pass);
    }
  }

  private async take(step: InvaStep, index: number, pass: number): Promise<void> {
    const { session } = this;
    const { request, name } = step;
    const changes = isScope(request) || isEdit(request);
    if (!offeredOn(this.explorer.offer, this.route.network.directed).includes(request.operation)) {
      session.unsupported(step, `the system does not offer ${request.operation}`);
    }
    let tried: Attempt | undefined;
    const measured = this.operation(step, this.astray !== WRONG_SCOPE, ({ attempt, accuracy }) => {
      tried = attempt;
      this.note(step, pass, accuracy);
    });
    await session.execute({ plan: step, choice: pass, phase: "timed", group: pass }, measured);
    if (session.lost || !(tried || changes)) return;
    // A scope that was wrong is sent again, so that every pass is the same.
    if (!tried && !(isScope(request) && session.tally.result(step).outcome === "wrong")) return this.standIn(index + 1);
    tried ??= await session.ask(
      name,
      this.operation(step, this.astray !== WRONG_SCOPE),
      session.options.timeoutSeconds,
    );
    if (tried.outcome === "wrong" && isScope(request)) this.astray = WRONG_SCOPE;
    else if (failed(tried)) return this.mend(name, index, changes);
    if (changes) this.held?.since.push(request);
  }

  private operation(
    step: Pick<InvaStep, "request" | "expected">,
    judged: boolean,
    seen?: (tried: Tried) => void,
  ): OwnOperation {
    const { directed } = this.route.network;
    return {
      attempt: async (timeoutSeconds, meter) => {
        const patienceSeconds = this.session.bulkSeconds;
        const options = { directed, timeoutSeconds, patienceSeconds, judged, meter };
        const tried = await interact(this.explorer, step, options);
        seen?.(tried);
        return tried.attempt;
      },
    };
  }

  private note({ name }: InvaStep, pass: number, accuracy?: number): void {
    const notes: StepNotes = this.notes.get(name) ?? { taints: new Map() };
    this.notes.set(name, notes);
    if (accuracy !== undefined) notes.accuracy = Math.min(accuracy, notes.accuracy ?? accuracy);
    if (this.astray) notes.taints.set(pass, this.astray);
    if (this.astray === WRONG_SCOPE) notes.unjudged = true;
  }

  private async mend(name: string, index: number, changes: boolean): Promise<void> {
    if (changes || (this.session.empty && !(await this.replay(name)))) await this.standIn(index + 1);
  }

  /** Gives a system that was emptied what it held. */
  private async replay(cause: string): Promise<boolean> {
    const { session } = this;
    const { network, since } = this.held ?? { network: this.route.network, since: [] };
    await this.load(network);
    for (const request of since) {
      if (session.lost) break;
      if (failed(await session.ask(cause, this.operation({ request, expected: {} }, false), session.bulkSeconds)))
        return false;
      this.held?.since.push(request);
    }
    return true;
  }

  /** Loads the scope as it should be after so many steps, as a network of its own. */
  private async standIn(steps: number): Promise<void> {
    if (this.session.lost) return;
    const { network, scope } = this.route.history(steps);
    await this.load(scope);
    if (scope !== network) this.astray ??= STAND_IN;
  }

  /** Loads in place of anything earlier, and counts what arrived, which makes it the scope. */
  private async load(network: Network): Promise<number | undefined> {
    const { session, explorer, route } = this;
    if (session.lost) return undefined;
    session.options.observer?.status("writing the network");
    const files = await route.filesOf(network, explorer.offer.format);
    const items = route.network.nodes.length + route.network.sources.length;
    const seconds = await session.hold({ items, load: (allowed) => explorer.load(files, allowed) });
    this.held = { network, since: [] };
    if (session.alive) await this.count(network);
    return session.alive ? seconds : undefined;
  }

  private async count({ nodes, sources, columns }: Network): Promise<void> {
    const { session } = this;
    const name = "count-after-load";
    const request: Scope = { operation: "scope-none", within: "network", attributes: columns.map(({ name }) => name) };
    const expected = { nodeCount: nodes.length, linkCount: sources.length };
    await session.ask(name, this.operation({ request, expected }, true), session.bulkSeconds, (tried) => {
      session.tally.check(name, failed(tried) ? tried : undefined);
      if (failed(tried)) session.lose("counting what was loaded", tried);
    });
  }
}
