import { setImmediate as breathe } from "node:timers/promises";
import { RandomStream } from "../../datasets/random.js";
import type { Operation } from "../../operations/operation.js";
import type { OperationPlan } from "../../operations/workload.js";
import type { Success } from "../../runner/attempt.js";
import type { Connection, PreparedRequest } from "../../systems/system.js";

/** Different requests of each read, after which they repeat. Their expected answers are all in memory at once. */
export const READS_PER_OPERATION = { small: 500, large: 30 } as const;

/** How often a read is chosen: as in an ordinary run, a large one a tenth as often. */
const WEIGHTS = { small: 10, large: 1 } as const;

/** Drawing gives way this often, so that Ctrl-C and the progress bar are served. */
const BREATHE_EVERY = 50;

/** A request that is ready to be sent. */
export interface Entry {
  readonly plan: OperationPlan;
  readonly choice: number;
  readonly operation: Operation;
  readonly prepared: PreparedRequest;
  /** Whether the system has seen it. */
  sent: boolean;
  /** The last reply that passed its check. The same bytes need not be parsed again. */
  accepted?: Success;
}

/** One operation's requests, taken in turn. */
interface Stock {
  readonly plan: OperationPlan;
  readonly entries: Entry[];
  taken: number;
}

/** Gives the request with a number, or nothing once the updates are used up. */
export type Source = (index: number) => Entry | undefined;

/** The seeded order of operations. It is the same for every system and level. */
export class Mix {
  readonly #random: RandomStream;
  readonly #reads: readonly OperationPlan[];
  readonly #writes: readonly OperationPlan[];

  constructor(
    plans: readonly OperationPlan[],
    private readonly writeShare: number,
    seed: string,
  ) {
    const weighted = plans.flatMap((plan) => Array.from({ length: WEIGHTS[plan.size] }, () => plan));
    this.#random = new RandomStream(seed, "load mix");
    this.#reads = weighted.filter(({ kind }) => kind === "read");
    this.#writes = weighted.filter(({ kind }) => kind === "write");
  }

  at(index: number): OperationPlan {
    const plans = this.#random.unit(index) < this.writeShare ? this.#writes : this.#reads;
    return plans[this.#random.below(plans.length, index, 1)] as OperationPlan;
  }

  /** How often each update comes up in the first `requests`. */
  writesAmong(requests: number): Map<OperationPlan, number> {
    const counts = new Map<OperationPlan, number>();
    for (let index = 0; index < requests && this.writeShare > 0; index++) {
      const plan = this.at(index);
      if (plan.kind === "write") counts.set(plan, (counts.get(plan) ?? 0) + 1);
    }
    return counts;
  }
}

/** Requests that are drawn and encoded outside any window, and kept for all the levels on one store. */
export class Pool {
  readonly #stocks: ReadonlyMap<OperationPlan, Stock>;

  constructor(
    private readonly connection: Connection,
    plans: readonly OperationPlan[],
    private readonly signal: AbortSignal,
  ) {
    this.#stocks = new Map(plans.map((plan) => [plan, { plan, entries: [], taken: 0 }]));
  }

  /** Each operation once, whatever the mix, so that each gets an outcome. */
  async eachOnce(): Promise<Source> {
    const stocks = [...this.#stocks.values()];
    for (const stock of stocks) await this.#fill(stock, 1);
    return (index) => stocks[index]?.entries[0];
  }

  /** A mix with updates enough for so many requests. An update is given once, since it would not change anything twice. */
  async mixed(mix: Mix, requests: number): Promise<Source> {
    const writes = mix.writesAmong(requests);
    const left = new Map<OperationPlan, number>();
    for (const stock of this.#stocks.values()) {
      const { plan, entries } = stock;
      const wanted = plan.kind === "read" ? READS_PER_OPERATION[plan.size] : (writes.get(plan) ?? 0);
      await this.#fill(stock, wanted);
      if (plan.kind === "write") left.set(plan, Math.min(wanted, entries.length));
    }
    return (index) => {
      const plan = mix.at(index);
      const stock = this.#stocks.get(plan) as Stock;
      const unused = left.get(plan);
      if (unused === 0) return undefined;
      if (unused !== undefined) left.set(plan, unused - 1);
      return stock.entries[stock.taken++ % stock.entries.length];
    };
  }

  /** A request that the system refuses to prepare fails when it is sent, like any other that it refuses. */
  #prepare({ request }: Operation): PreparedRequest {
    try {
      return this.connection.prepare(request);
    } catch (error) {
      return { text: request.text, rewrites: [], send: () => Promise.reject(error) };
    }
  }

  async #fill(stock: Stock, wanted: number): Promise<void> {
    const { plan, entries } = stock;
    const size = Math.min(wanted, plan.choices);
    if (size > entries.length) stock.taken = Math.min(stock.taken, entries.length);
    for (let choice = entries.length; choice < size; choice++) {
      const operation = plan.draw(choice);
      entries.push({ plan, choice, operation, prepared: this.#prepare(operation), sent: false });
      if (choice % BREATHE_EVERY === 0) await breathe(undefined, { signal: this.signal });
    }
  }
}
