import { setMaxListeners } from "node:events";
import { permutation } from "../../datasets/random.js";
import type { Sampling } from "../../operations/workload.js";
import type { Observer, Session } from "../../runner/session.js";
import type { Entrant, Spent, Trial } from "../../runner/trial.js";
import { nextTurn, type Turn, type Walker } from "../lockstep.js";
import type { Stage } from "../method.js";
import { Lane, type Track } from "./lane.js";
import { Room } from "./room.js";

/** Between two looks at the memory: while a system loads, and between turns. None is taken while a request is timed. */
const LOOK_MILLISECONDS = { loading: 500, measuring: 2000 };

/** They divide the groups in which a suite takes its samples. */
const BURSTS = [10, 5, 2];
/** Two bursts, one in each order, for each round of a comparison. */
const LEAST_BURSTS = 20;

/** How many steps of one operation a system takes in a row, after one lead-in. */
function burstOf({ step: { plan } }: Turn, { timed }: Sampling): number {
  const samples = "size" in plan && plan.size === "small" ? timed.small : timed.large;
  return BURSTS.find((length) => length * LEAST_BURSTS <= samples) ?? 1;
}

/** Each two bursts take a seeded order and then its reverse, so of any two systems each goes first as often. */
function orderOf({ walkers, step }: Turn, burst: number, seed: string): Walker[] {
  const place = permutation(seed, `order ${step.phase} ${step.plan.name} ${burst >> 1}`, walkers.length);
  const order = walkers.map((_, at) => walkers[place(at)] as Walker);
  return burst % 2 ? order.reverse() : order;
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
    // Every run that is up listens to it.
    setMaxListeners(0, this.signal);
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

  private async takeTurns({ operations, seed, sampling }: Trial["choice"]): Promise<void> {
    const walkers = this.lanes.map(({ walker }) => walker);
    let looked = Number.NEGATIVE_INFINITY;
    for (let number = 0, turn = nextTurn(walkers, operations); turn; turn = nextTurn(walkers, operations)) {
      if (performance.now() - looked > LOOK_MILLISECONDS.measuring) {
        await this.look();
        looked = performance.now();
      }
      const length = burstOf(turn, sampling);
      const order = orderOf(turn, Math.floor(turn.times / length), seed);
      const steps = length - (turn.times % length);
      const paused: Lane[] = [];
      for (const lane of order.map((walker) => this.lanes[walkers.indexOf(walker)] as Lane))
        if (await this.burst(lane, turn, number, steps)) paused.push(lane);
      number += steps;
      // What a suite does after a burst waits until all have taken theirs, so that they follow each other closely.
      for (const lane of this.lanes) if (paused.includes(lane)) await this.move(lane, () => lane.walker.advance());
    }
  }

  /** Takes some steps like a turn's, numbered from `first`. @returns whether the lane is paused after its last */
  private async burst(lane: Lane, { step }: Turn, first: number, steps: number): Promise<boolean> {
    for (let taken = 1; ; taken++) {
      await this.move(lane, () => lane.step(first + taken - 1, taken === 1));
      if (taken === steps || !this.up.has(lane)) return this.up.has(lane);
      await this.move(lane, () => lane.walker.advance());
      const { next } = lane.walker;
      if (next?.phase !== step.phase || next.plan.name !== step.plan.name) return false;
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
