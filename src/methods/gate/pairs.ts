import { interquartileRange } from "simple-statistics";
import { permutation } from "../../datasets/random.js";
import type { Operation } from "../../operations/operation.js";
import type { Step } from "../../operations/session.js";
import type { OperationPlan, Sampling } from "../../operations/workload.js";
import { admit } from "../../runner/cold-then-warm.js";
import type { QueryTrial } from "../../runner/query-trial.js";
import type { Session } from "../../runner/session.js";
import { exercisesOf, warmUntilSettled } from "../../runner/warming.js";
import { handOver } from "../handover.js";

/** How much one round asks of each operation. */
export interface Effort {
  readonly sampling: Sampling;
  /** After this much wall time, an operation gets no more samples in the round. */
  readonly secondsEach: number;
  /** Nor does it once its log ratio has a standard error below this. */
  readonly precision: number;
}

export interface Pairing extends Effort {
  /** From 0. */
  readonly round: number;
  readonly seed: string;
  /** The most that the round may spend on warming each system until its times settle. */
  readonly warmingSeconds?: number;
  /** How many timed requests each operation has had in earlier rounds. */
  readonly used: Map<string, number>;
}

const NOOPS = 10;

/** Under `thin`, a disturbed block cannot be set aside, so a slow operation gets thrice its time. Under `usual`, their spread is not known. */
const BLOCKS = { least: 2, thin: 8, usual: 16 };

interface Player {
  readonly session: Session;
  readonly plans: ReadonlyMap<string, OperationPlan>;
}

function shuffled<Item>(items: readonly Item[], seed: string, label: string): Item[] {
  if (items.length === 0) return [];
  const place = permutation(seed, label, items.length);
  return items.map((_, index) => items[place(index)] as Item);
}

/** Sends one request to both systems, the one straight after the other. @returns the seconds of each that answered it */
async function sendPair(
  players: readonly Player[],
  name: string,
  step: Omit<Step, "plan">,
): Promise<Map<Player, number>> {
  // Drawn beforehand, so that this work does not lie between the two.
  const drawn = new Map<Player, ReturnType<OperationPlan["draw"]> | undefined>();
  for (const player of players) {
    const [plan, { dialect }] = [player.plans.get(name), player.session];
    const alike = [...drawn].find(([other]) => other.plans.get(name) === plan && other.session.dialect === dialect);
    drawn.set(player, alike?.[1] ?? plan?.draw(step.choice, dialect));
  }
  const seconds = new Map<Player, number>();
  for (const player of players) {
    const plan = player.plans.get(name);
    await handOver(player.session);
    const timing = plan && (await player.session.execute({ ...step, plan }, drawn.get(player) as Operation));
    if (timing) seconds.set(player, timing.roundTripSeconds);
  }
  return seconds;
}

/** What a round has had of one operation. */
interface Taken {
  seconds: number;
  /** Of each block. It is NaN once the operation has failed. */
  readonly logRatios: number[];
}

/**
 * Nearly all of a round's spread lies within its processes, so an operation gets blocks until they agree well enough. That
 * depends on their spread alone, and not on which system they favour.
 */
function wantsMore({ size }: OperationPlan, { seconds, logRatios }: Taken, effort: Effort): boolean {
  const blocks = logRatios.length;
  if (2 * blocks >= effort.sampling.timed[size] || Number.isNaN(logRatios.at(-1))) return false;
  if (blocks < BLOCKS.least) return true;
  if (seconds >= effort.secondsEach) return blocks < BLOCKS.thin && seconds < 3 * effort.secondsEach;
  // A normal distribution's quartiles are 1.35 deviations apart, and the mean of its middle half has 1.09 times the error.
  return blocks < BLOCKS.usual || (1.09 * interquartileRange(logRatios)) / 1.35 / Math.sqrt(blocks) >= effort.precision;
}

/** The next timed request. None is sent twice while the data has others, since an endpoint keeps its caches. */
function nextChoice(plan: OperationPlan, { used }: Pairing): number {
  const count = used.get(plan.name) ?? 0;
  used.set(plan.name, count + 1);
  const untimed = warmUpChoices(plan);
  return plan.choices > untimed ? untimed + (count % (plan.choices - untimed)) : 0;
}

function warmUpChoices(plan: OperationPlan): number {
  return Math.min(Math.ceil(plan.choices / 10), 10);
}

/**
 * Times blocks of two requests, with each system first for one of them, so that the gain of going second cancels. The
 * operations take turns block by block, so that a disturbance of the machine spoils little of any one of them.
 */
async function timeBlocks(
  players: readonly Player[],
  plans: readonly OperationPlan[],
  options: Pairing,
): Promise<void> {
  const { seed, round } = options;
  const [one, other] = players;
  if (!one || !other) return;
  let due = plans.map((plan): [OperationPlan, Taken] => [plan, { seconds: 0, logRatios: [] }]);
  for (let block = 0; due.length > 0; block++) {
    for (const [plan, taken] of shuffled(due, seed, `operations ${round} ${block}`)) {
      const started = performance.now();
      const order = shuffled(players, seed, `systems ${round} ${block} ${plan.name}`);
      let logRatio = 0;
      for (const turn of [order, order.toReversed()]) {
        // A system that was restarted after a failure is colder than the other, so the rest of the round is not timed.
        if (players.some(({ session }) => session.recoveries > 0)) return;
        const seconds = await sendPair(turn, plan.name, {
          phase: "timed",
          group: round,
          choice: nextChoice(plan, options),
        });
        logRatio += Math.log((seconds.get(other) ?? Number.NaN) / (seconds.get(one) ?? Number.NaN)) / 2;
      }
      taken.logRatios.push(logRatio);
      taken.seconds += (performance.now() - started) / 1e3;
    }
    due = due.filter(([plan, taken]) => wantsMore(plan, taken, options));
  }
}

/** Loads the systems, and sends each request to both. */
export async function inPairs(
  trial: QueryTrial,
  started: readonly { readonly session: Session; readonly operations: readonly OperationPlan[] }[],
  options: Pairing,
): Promise<void> {
  const players = started.map(({ session, operations }) => {
    const admitted = operations.filter((plan) => admit(session, plan, trial.preloaded));
    return { session, plans: new Map(admitted.map((plan) => [plan.name, plan])) };
  });
  const plans = [...new Map(players.flatMap((player) => [...player.plans])).values()];
  for (const { session } of players) await trial.prepare(session);
  const untimed = (plan: OperationPlan): number[] => Array.from({ length: warmUpChoices(plan) }, (_, at) => at);
  await warmUntilSettled(
    players.map(({ session, plans: own }) => [session, exercisesOf(session, [...own.values()], untimed)]),
    options.round,
  );
  // Reads come first, because undoing a user's update may mean loading the data again.
  for (const kind of ["read", "write"] as const) {
    const ofKind = plans.filter((plan) => plan.kind === kind);
    for (const plan of ofKind) {
      for (let index = 0; index < options.sampling.warmUp[plan.size]; index++) {
        const step = { phase: "warm-up", group: options.round, choice: index % warmUpChoices(plan) } as const;
        await sendPair(index % 2 ? players.toReversed() : players, plan.name, step);
      }
    }
    await timeBlocks(players, ofKind, options);
  }
  for (const { session, plans: own } of players) {
    await session.measureNoop(NOOPS);
    await trial.recheck(session, [...own.values()]);
  }
}
