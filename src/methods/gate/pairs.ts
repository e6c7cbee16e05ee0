import { permutation } from "../../datasets/random.js";
import type { Step } from "../../operations/session.js";
import type { OperationPlan, Sampling } from "../../operations/workload.js";
import { admit } from "../../runner/cold-then-warm.js";
import type { QueryTrial } from "../../runner/query-trial.js";
import type { Session } from "../../runner/session.js";

/** How much one round asks of each operation. */
export interface Effort {
  readonly sampling: Sampling;
  /** After this much wall time, and two blocks, an operation gets no more samples in the round. */
  secondsFor(operation: string): number;
}

export interface Pairing extends Effort {
  /** From 0. */
  readonly round: number;
  readonly seed: string;
  /** How many timed requests each operation has had in earlier rounds. */
  readonly used: Map<string, number>;
}

const NOOPS = 10;

interface Player {
  readonly session: Session;
  readonly plans: ReadonlyMap<string, OperationPlan>;
}

function shuffled<Item>(items: readonly Item[], seed: string, label: string): Item[] {
  if (items.length === 0) return [];
  const place = permutation(seed, label, items.length);
  return items.map((_, index) => items[place(index)] as Item);
}

/** Sends one request to both systems, the one straight after the other. */
async function sendPair(players: readonly Player[], name: string, step: Omit<Step, "plan">): Promise<void> {
  for (const { session, plans } of players) {
    const plan = plans.get(name);
    if (plan) await session.execute({ ...step, plan });
  }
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
  const { seed, round, sampling, secondsFor } = options;
  const spent = new Map<OperationPlan, number>();
  // A system that was restarted after a failure is colder than the other, so the rest of the round is not timed.
  const fair = (): boolean => players.length === 2 && players.every(({ session }) => session.recoveries === 0);
  for (let block = 0; ; block++) {
    const due = plans.filter(
      (plan) => 2 * block < sampling.timed[plan.size] && (block < 2 || (spent.get(plan) ?? 0) < secondsFor(plan.name)),
    );
    if (due.length === 0) return;
    for (const plan of shuffled(due, seed, `operations ${round} ${block}`)) {
      const started = performance.now();
      const order = shuffled(players, seed, `systems ${round} ${block} ${plan.name}`);
      for (const turn of [order, order.toReversed()]) {
        if (!fair()) return;
        await sendPair(turn, plan.name, { phase: "timed", group: round, choice: nextChoice(plan, options) });
      }
      spent.set(plan, (spent.get(plan) ?? 0) + (performance.now() - started) / 1e3);
    }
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
