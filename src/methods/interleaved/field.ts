import { permutation } from "../../datasets/random.js";
import type { Observer, Session } from "../../runner/session.js";
import type { Entrant, Spent, Trial } from "../../runner/trial.js";
import { nextTurn, type Turn, type Walker } from "../lockstep.js";
import type { Stage } from "../method.js";
import { Lane, type Track } from "./lane.js";
import { Room } from "./room.js";

/** Between two looks at the memory: while a system loads, and between turns. None is taken while a request is timed. */
const LOOK_MILLISECONDS = { loading: 500, measuring: 2000 };

/**
 * Each two steps of an operation take a seeded order and then its reverse, so of any two systems each goes first as often.
 */
function orderOf({ walkers, step, times }: Turn, seed: string): Walker[] {
  const place = permutation(seed, `order ${step.phase} ${step.plan.name} ${times >> 1}`, walkers.length);
  const order = walkers.map((_, at) => walkers[place(at)] as Walker);
  return times % 2 ? order.reverse() : order;
}

/** Systems that are all resident, of which one at a time is at work. */
export class Field implements Track {
  readonly lanes: Lane[] = [];
  readonly signal: AbortSignal;
  /** Why the attempt was given up, if it was. The lanes that had not ended are then stopped, and have no run. */
  crowded?: string;
  private readonly room = new Room();
  private readonly giveUp = new AbortController();
  private readonly up = new Set<Lane>();
  private readonly faults: unknown[] = [];

  constructor(
    readonly stage: Stage,
    readonly observer: Observer,
  ) {
    this.signal = AbortSignal.any([stage.signal, this.giveUp.signal]);
  }

  hasOthersUp(lane: Lane): boolean {
    return [...this.up].some((other) => other !== lane);
  }

  /** Takes the systems through the trials. A fault of the harness in one lane is thrown once the others have ended. */
  async play(trials: readonly Trial[], systems: readonly Entrant[], spent: Spent): Promise<void> {
    for (const trial of trials) {
      for (const system of systems) {
        const out = this.lanes.some((lane) => lane.system === system && lane.run && spent(lane.run));
        if (!out) await this.open(new Lane(trial, system, this));
      }
    }
    if (trials[0]) await this.takeTurns(trials[0].choice);
    if (this.faults.length > 0) throw this.faults[0];
    this.stage.signal.throwIfAborted();
  }

  /** Starts and loads a system, and takes it as far as its first warm step. */
  private async open(lane: Lane): Promise<void> {
    await this.look(lane.system.managed);
    if (this.signal.aborted) return;
    const watch = this.up.size > 0 ? setInterval(() => void this.look(), LOOK_MILLISECONDS.loading) : undefined;
    this.lanes.push(lane);
    this.up.add(lane);
    await this.move(lane, () => lane.walker.advance());
    clearInterval(watch);
  }

  private async takeTurns({ operations, seed }: Trial["choice"]): Promise<void> {
    const walkers = this.lanes.map(({ walker }) => walker);
    let looked = Number.NEGATIVE_INFINITY;
    for (let number = 0, turn = nextTurn(walkers, operations); turn; turn = nextTurn(walkers, operations), number++) {
      if (performance.now() - looked > LOOK_MILLISECONDS.measuring) {
        await this.look();
        looked = performance.now();
      }
      const lanes = orderOf(turn, seed).map((walker) => this.lanes[walkers.indexOf(walker)] as Lane);
      // What a suite does between two steps waits until all have taken this one, so that they follow each other closely.
      for (const lane of lanes) await this.move(lane, () => lane.step(number));
      for (const lane of this.lanes)
        if (lanes.includes(lane) && this.up.has(lane)) await this.move(lane, () => lane.walker.advance());
    }
  }

  /** Once the signal is aborted, a lane that is moved stops its system and throws the signal's reason. */
  private async move(lane: Lane, work: () => Promise<void>): Promise<void> {
    await work().catch((error) => error === this.signal.reason || this.faults.push(error));
    if (!lane.walker.next) this.up.delete(lane);
  }

  private async look(another = false): Promise<void> {
    const sessions = [...this.up].flatMap(({ walker }): Session[] => (walker.session ? [walker.session] : []));
    const lack = await this.room.lack(sessions, another);
    if (!lack || this.signal.aborted) return;
    this.crowded = lack;
    this.giveUp.abort();
  }
}
