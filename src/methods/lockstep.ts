import type { RunResult } from "../evidence/run.js";
import type { Step } from "../operations/session.js";
import type { OperationLabel } from "../operations/workload.js";
import type { Session } from "../runner/session.js";

/** A system that is started, with the suite's own way through the trial. */
export interface Walk {
  readonly session: Session;
  play(session: Session): Promise<void>;
}

/** A walk that pauses before each step and after it, so that no work of its own overlaps the other system's. */
class Walker {
  /** The step that it waits to take, if it has not come to its end. */
  next?: Step<OperationLabel>;
  /** How often it has taken each operation in each phase. */
  private readonly taken = new Map<string, number>();
  private resume: () => void;
  private paused?: { resolve(): void; reject(error: unknown): void };

  constructor({ session, play }: Walk) {
    const pause = (): Promise<void> =>
      new Promise((resume) => {
        this.resume = resume;
        this.paused?.resolve();
      });
    session.pace = async (step, take) => {
      this.next = step;
      await pause();
      this.taken.set(keyOf(step), this.times(step) + 1);
      const result = await take();
      await pause();
      return result;
    };
    this.resume = () => {
      const ended = (): void => {
        this.next = undefined;
        this.paused?.resolve();
      };
      play(session).then(ended, (error) => this.paused?.reject(error));
    };
  }

  times(step: Step<OperationLabel>): number {
    return this.taken.get(keyOf(step)) ?? 0;
  }

  /** Lets it go on to its next pause, or to its end. */
  advance(): Promise<void> {
    return new Promise((resolve, reject) => {
      this.paused = { resolve, reject };
      this.resume();
    });
  }
}

const keyOf = ({ phase, plan }: Step<OperationLabel>): string => `${phase} ${plan.name}`;

/** Who takes the next step: both, if they wait at the same one, or else the one that is behind. */
function due(
  walkers: readonly Walker[],
  operations: readonly OperationLabel[],
  first: (name: string) => number,
): Walker[] {
  const [one, other] = walkers.filter(({ next }) => next);
  if (!one?.next || !other?.next) return one ? [one] : [];
  const [ours, theirs] = [one.next, other.next];
  if (one.times(ours) < other.times(ours)) return [one];
  if (other.times(theirs) < one.times(theirs)) return [other];
  // Of each two samples of an operation, each system is first for one, so that the gain of going second cancels.
  if (keyOf(ours) === keyOf(theirs)) return (one.times(ours) + first(ours.plan.name)) % 2 ? [other, one] : [one, other];
  const rank = ({ plan }: Step<OperationLabel>): number => operations.findIndex(({ name }) => name === plan.name);
  return [rank(ours) <= rank(theirs) ? one : other];
}

/**
 * Takes systems through a sequence step by step, each in its own state. Each step goes to both, the one straight after the
 * other.
 * @param first 0 or 1: which system is the first to be asked an operation
 * @returns for each system, how many of its samples came before either was restarted after a failure
 */
export async function inLockstep(
  walks: readonly Walk[],
  operations: readonly OperationLabel[],
  first: (name: string) => number,
): Promise<number[]> {
  const walkers = walks.map((walk) => new Walker(walk));
  let fair: number[] | undefined;
  for (let turn = walkers; turn.length > 0; ) {
    for (const walker of turn) await walker.advance();
    turn = due(walkers, operations, first);
    if (walks.some(({ session }) => session.recoveries > 0))
      fair ??= walks.map(({ session }) => session.tally.samples.length);
    for (const walker of turn) await walker.advance();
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
