/* A JVM gets faster for thousands of requests, far past a suite's fixed warm-up. So untimed reads are repeated until their
 * times no longer fall. Updates are left out, since thousands of them would change a store's files. */
import { mean, median, sum } from "simple-statistics";
import type { Warming } from "../evidence/run.js";
import { countWhile } from "../grouped.js";
import type { OperationLabel, OperationPlan, Sampling } from "../operations/workload.js";
import type { Allowance, Askable, Session } from "./session.js";

/**
 * The first look at the times comes after either. HotSpot's last compiler takes a method up at 5,000 calls, and a request
 * calls only some. On two cores it is at work for about this long, while a slow spell of the machine can make times look flat.
 */
const FIRST_LOOK = { declared: { requests: 20_000, seconds: 30 }, unknown: { requests: 500, seconds: 2 } } as const;
/** Each further look comes after this many times as many requests. */
const GROWTH = 1.2;
/** Times are still falling if the last third of the requests took less than this share of the time of the third before. */
const FALLING = 0.97;
const FLAT_LOOKS = 2;
const MOST_SECONDS = { usual: 60, quick: 5 } as const;
/** A run with fewer timed samples than this is too rough to be worth more requests to an engine that may not need them. */
const LEAST_SAMPLES = 30;
/** A read that takes more than this share of the limit cannot be repeated often, and is left to the suite's warm-up. */
const SLOW_SHARE = 0.1;

/** @param spareSeconds the most that a budget or an envelope can spare */
export function allowanceOf(
  { sampling, quick }: { readonly sampling: Sampling; readonly quick: boolean },
  spareSeconds = Number.POSITIVE_INFINITY,
): Allowance {
  // A suite that takes its samples from its own files has no number for them.
  const samples = sampling.timed.small || MOST_SECONDS.usual;
  return {
    seconds: Math.min(samples, quick ? MOST_SECONDS.quick : MOST_SECONDS.usual, spareSeconds),
    unknown: !quick && samples >= LEAST_SAMPLES,
  };
}

/** A read, with requests for it that are not kept for timing. */
export interface Exercise {
  readonly plan: OperationLabel;
  readonly choices: readonly number[];
  draw(choice: number): Askable;
}

export function exercisesOf(
  session: Session,
  plans: readonly OperationPlan[],
  choicesOf: (plan: OperationPlan) => readonly number[],
): Exercise[] {
  return plans
    .filter(({ kind }) => kind === "read")
    .map((plan) => ({ plan, choices: choicesOf(plan), draw: (choice) => plan.draw(choice, session.dialect) }));
}

interface Track extends Exercise {
  readonly drawn: Askable[];
  /** Each round trip, with the number of its request among all of the system's. */
  readonly times: { readonly at: number; readonly seconds: number }[];
  spentSeconds: number;
}

/** One system's way to settled times. */
class Warmer {
  /** Those that are still sent, from that which has had the most time to that which has had the least. */
  readonly #tracks: Track[];
  #flat = 0;
  #sent = 0;
  #seconds = 0;
  /** Where the system's present life began, and when its times are next looked at. */
  #since = { sent: 0, seconds: 0 };
  #look?: number;

  constructor(
    private readonly session: Session,
    exercises: readonly Exercise[],
    private readonly group: number,
  ) {
    this.#tracks = exercises
      .filter(({ plan }) => !session.tally.hasEnded(plan))
      .map((exercise) => ({ ...exercise, drawn: [], times: [], spentSeconds: 0 }))
      .reverse();
  }

  get settled(): boolean {
    return this.#flat >= FLAT_LOOKS;
  }

  get able(): boolean {
    return this.session.alive && this.#tracks.length > 0;
  }

  /** Sends the read that has had the least time. @returns the seconds that count against the limit */
  async step(slowSeconds: number): Promise<number> {
    const { session, group } = this;
    const track = this.#tracks.pop() as Track;
    const index = track.times.length % track.choices.length;
    const choice = track.choices[index] as number;
    const [{ restarts }, began] = [session, performance.now()];
    track.drawn[index] ??= track.draw(choice);
    const seconds = await session.rehearse({ plan: track.plan, choice, phase: "warm-up", group }, track.drawn[index]);
    const spent = (performance.now() - began) / 1e3;
    track.spentSeconds += spent;
    this.#seconds += spent;
    this.#sent++;
    if (session.restarts !== restarts) {
      [this.#since, this.#flat, this.#look] = [{ sent: this.#sent, seconds: this.#seconds }, 0, undefined];
    }
    if (seconds === undefined) return 0;
    // The first of an operation may be slow only because it is the first.
    if (spent <= slowSeconds || track.times.length === 0) this.#putBack(track);
    track.times.push({ at: this.#sent, seconds });
    if (spent <= slowSeconds) this.#lookIfDue();
    return spent > slowSeconds ? 0 : spent;
  }

  /** Adds to the session's account. If every read was too slow or failed, nothing is known of settling. */
  close(): void {
    const { session } = this;
    const own = { seconds: this.#seconds, requests: this.#sent, settled: this.able ? this.settled : undefined };
    if (this.#sent > 0) session.warming = sumOf([session.warming, own]);
  }

  #putBack(track: Track): void {
    const ahead = countWhile(
      this.#tracks.length,
      (at) => (this.#tracks[at] as Track).spentSeconds > track.spentSeconds,
    );
    this.#tracks.splice(ahead, 0, track);
  }

  #lookIfDue(): void {
    const first = FIRST_LOOK[this.session.options.jit === true ? "declared" : "unknown"];
    const sent = this.#sent - this.#since.sent;
    const late = this.#look === undefined && this.#seconds - this.#since.seconds >= first.seconds;
    if (sent < (this.#look ?? first.requests) && !late) return;
    this.#look = sent * GROWTH;
    const [middle, last] = [this.#sent - (2 * sent) / 3, this.#sent - sent / 3];
    const logRatios = this.#tracks.flatMap(({ times }) => {
      const between = (from: number, to: number): number[] =>
        times.flatMap(({ at, seconds }) => (at > from && at <= to ? seconds : []));
      const [earlier, later] = [between(middle, last), between(last, this.#sent)];
      return earlier.length > 0 && later.length > 0 ? Math.log(median(later) / median(earlier)) : [];
    });
    this.#flat = logRatios.length > 0 && Math.exp(mean(logRatios)) >= FALLING ? this.#flat + 1 : 0;
  }
}

/** Several warmings of one system as one. It has settled if none says otherwise. */
export function sumOf(warmings: readonly (Warming | undefined)[]): Warming | undefined {
  const all = warmings.flatMap((warming) => warming ?? []);
  if (all.length === 0) return undefined;
  const known = all.flatMap(({ settled }) => settled ?? []);
  return {
    seconds: sum(all.map(({ seconds }) => seconds)),
    requests: sum(all.map(({ requests }) => requests)),
    settled: known.length > 0 ? known.every(Boolean) : undefined,
  };
}

/** The most seconds for which a session's system is warmed: 0 if it has no need. */
export function warmingSeconds({ options: { jit, allowance } }: Session): number {
  return allowance && (jit === "unknown" ? allowance.unknown : jit) ? allowance.seconds : 0;
}

/**
 * Warms those of some systems that need it, by turns and with as many requests each, until all have settled or the time is
 * up. Every answer is checked, and a failure is its operation's.
 */
export async function warmUntilSettled(
  systems: readonly (readonly [Session, readonly Exercise[]])[],
  group = 0,
): Promise<void> {
  const due = systems.filter(([session]) => warmingSeconds(session) > 0);
  const limit = sum(due.map(([session]) => warmingSeconds(session)));
  const warmers = due.map(([session, exercises]) => new Warmer(session, exercises, group));
  for (const [session] of due) session.options.observer?.status("warming up until its times settle");
  // Slow reads do not use up the others' time, but they may only double it.
  const latest = performance.now() + 2e3 * limit;
  const wanted = (): boolean => performance.now() < latest && warmers.some((warmer) => warmer.able && !warmer.settled);
  for (let spent = 0; spent < limit && wanted(); ) {
    for (const warmer of warmers) if (warmer.able) spent += await warmer.step(limit * SLOW_SHARE);
  }
  for (const warmer of warmers) warmer.close();
}
