import type { RunResult } from "../evidence/run.js";
import { grouped, placeByName } from "../grouped.js";
import type { Step } from "../operations/session.js";
import type { OperationLabel } from "../operations/workload.js";
import type { Session } from "../runner/session.js";
import { handOver } from "./handover.js";

type Paced = Step<OperationLabel>;

const keyOf = ({ phase, plan }: Paced): string => `${phase} ${plan.name}`;

/** One system's work. It pauses before each step and after it, so that none of it overlaps another system's. */
export class Walker {
  /** The step that it waits to take, if it has not come to its end. */
  next?: Paced;
  session?: Session;
  /** How often it has taken each operation in each phase. */
  private readonly taken = new Map<string, number>();
  private failure?: { readonly reason: unknown };
  private resume: () => void;
  private paused?: { resolve(): void; reject(error: unknown): void };

  /** @param work begins at the first `advance` */
  constructor(work: (walker: Walker) => Promise<void>) {
    this.resume = () => {
      work(this)
        .finally(() => (this.next = undefined))
        .then(
          () => this.paused?.resolve(),
          (error) => this.paused?.reject(error),
        );
    };
  }

  /** Holds back the steps of a session, or those that `holds` picks. Its clock stands still while it waits. */
  lead(session: Session, holds: (step: Paced) => boolean = () => true): void {
    const pause = async (): Promise<void> => {
      const turn = new Promise<void>((resume) => {
        this.resume = resume;
        this.paused?.resolve();
      });
      await session.clock.standStill(turn);
      // Its system has been stopped meanwhile, and a write would now leave something behind.
      session.options.signal.throwIfAborted();
      if (this.failure) throw this.failure.reason;
    };
    this.session = session;
    session.pace = async (step, take) => {
      if (!holds(step)) return take();
      this.next = step;
      await pause();
      this.taken.set(keyOf(step), this.times(step) + 1);
      const result = await take();
      await pause();
      return result;
    };
  }

  times(step: Paced): number {
    return this.taken.get(keyOf(step)) ?? 0;
  }

  /** Has its work throw at the next `advance`, so that it can tidy up. */
  fail(reason: unknown): void {
    this.failure ??= { reason };
  }

  /** Ends a walk that waits at a step. */
  async abandon(): Promise<void> {
    this.fail(new Error("the walk was abandoned"));
    if (this.next) await this.advance().catch(() => {});
  }

  /** Lets it go on to its next pause, or to its end. */
  advance(): Promise<void> {
    return new Promise((resolve, reject) => {
      this.paused = { resolve, reject };
      this.resume();
    });
  }
}

/** Some walkers that wait at the same step, and how often each has taken such a step before. */
export interface Turn {
  readonly walkers: readonly Walker[];
  readonly step: Paced;
  readonly times: number;
}

/** The step to take next: one that no other walker has yet to come to, or else the earliest. Nothing once all have ended. */
export function nextTurn(all: readonly Walker[], operations: readonly OperationLabel[]): Turn | undefined {
  const waiting = all.flatMap((walker) => (walker.next ? { walker, step: walker.next } : []));
  const groups = grouped(waiting, ({ walker, step }) => `${walker.times(step)} ${keyOf(step)}`);
  const turns = [...groups.values()].flatMap((group): Turn[] => {
    const walkers = group.map(({ walker }) => walker);
    return group.slice(0, 1).map(({ walker, step }) => ({ walkers, step, times: walker.times(step) }));
  });
  if (turns.length < 2) return turns[0];
  const complete = ({ walkers, step, times }: Turn): boolean =>
    waiting.every(
      ({ walker }) =>
        walkers.includes(walker) || walker.times(step) > times || walker.session?.tally.hasEnded(step.plan),
    );
  // A system that warms up again after a restart does so while the others wait.
  const timed = ({ step }: Turn): number => Number(step.phase === "timed");
  const rank = ({ step }: Turn): number => placeByName(operations, step.plan.name);
  return turns.find(complete) ?? turns.sort((a, b) => timed(a) - timed(b) || rank(a) - rank(b))[0];
}

/** A system that is started, with the suite's own way through the trial. */
export interface Walk {
  readonly session: Session;
  play(session: Session): Promise<void>;
}

/**
 * Takes started systems through a sequence step by step, each in its own state. Each step goes to all, one straight after
 * the other.
 * @param first 0 or 1: whether an operation is first asked in the order of the walks, or in the reverse
 * @returns for each system, how many of its samples came before any was restarted after a failure
 */
export async function inLockstep(
  walks: readonly Walk[],
  operations: readonly OperationLabel[],
  first: (name: string) => number,
): Promise<number[]> {
  const walkers = walks.map(
    ({ session, play }) =>
      new Walker((walker) => {
        walker.lead(session);
        return play(session);
      }),
  );
  let fair: number[] | undefined;
  try {
    for (let due: readonly Walker[] = walkers; due.length > 0; ) {
      for (const walker of due) await walker.advance();
      const turn = nextTurn(walkers, operations);
      // Of each two samples of an operation, each system is first for one, so that the gain of going second cancels.
      due = !turn ? [] : (turn.times + first(turn.step.plan.name)) % 2 ? turn.walkers.toReversed() : turn.walkers;
      if (walks.some(({ session }) => session.recoveries > 0))
        fair ??= walks.map(({ session }) => session.tally.samples.length);
      for (const walker of due) {
        await handOver(walker.session);
        await walker.advance();
      }
    }
  } finally {
    for (const walker of walkers) await walker.abandon();
  }
  return fair ?? walks.map(() => Number.POSITIVE_INFINITY);
}

/** A restarted system is colder than the other, so what came after the `fair` samples is checked, and not timed. */
export function asRound(result: RunResult, round: number, fair: number): RunResult {
  const samples = result.samples.map((sample, at) => ({
    ...sample,
    group: round,
    phase: at >= fair && sample.phase === "timed" ? ("warm-up" as const) : sample.phase,
  }));
  return { ...result, samples };
}
