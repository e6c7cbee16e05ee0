import { setImmediate as breathe } from "node:timers/promises";
import { RandomStream } from "../../datasets/random.js";
import type { Exchange } from "../../operations/exchange.js";
import type { Dialect, Operation, Read } from "../../operations/operation.js";
import type { OperationPlan } from "../../operations/workload.js";
import { preparedOrFailing, type Success } from "../../runner/attempt.js";
import type { Asked, PreparedRequest } from "../../systems/system.js";

/** Different requests of each read, after which they repeat. Their expected answers are all in memory at once. */
export const READS_PER_OPERATION = { small: 500, large: 30 } as const;

/** How often a read is chosen: as in an ordinary run, a large one a tenth as often. */
const WEIGHTS = { small: 10, large: 1 } as const;

/** Drawing gives way this often, so that Ctrl-C and the progress bar are served. */
const BREATHE_EVERY = 50;

interface Drawn {
  readonly plan: OperationPlan;
  readonly choice: number;
  /** Whether the system has seen it. */
  sent: boolean;
}

/** A request that is ready to be sent. */
export interface RequestEntry extends Drawn {
  readonly operation: Operation;
  /** Stands for `operation` while the store may hold an update that changes its answer. */
  readonly contested?: Read;
  readonly prepared: PreparedRequest;
  /** The last reply that passed its check, and what it was held to. The same bytes need not be parsed again. */
  accepted?: { readonly by: Operation; readonly attempt: Success };
}

/** An exchange makes its requests as it goes. */
export interface ExchangeEntry extends Drawn {
  readonly operation: Exchange;
  readonly connection: Asked;
}

export type Entry = RequestEntry | ExchangeEntry;

export interface PoolOptions {
  readonly connection: Asked;
  readonly dialect?: Dialect;
  readonly signal: AbortSignal;
  contested?(read: Read): Read | undefined;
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
    plans: readonly OperationPlan[],
    private readonly options: PoolOptions,
  ) {
    this.#stocks = new Map(plans.map((plan) => [plan, { plan, entries: [], taken: 0 }]));
  }

  /** Each operation once, whatever the mix, so that each gets an outcome. Those that change the data for good come last. */
  async eachOnce(): Promise<Source> {
    const stocks = [...this.#stocks.values()].sort((a, b) => Number(!!a.plan.restore) - Number(!!b.plan.restore));
    for (const stock of stocks) await this.#fill(stock, 1);
    return (index) => stocks[index]?.entries[0];
  }

  /**
   * A mix with updates enough for so many requests. One that is undone is given once, since it would not change anything
   * twice. One that stays begins with its first request, on freshly loaded data, and repeats after its last.
   */
  async mixed(mix: Mix, requests: number): Promise<Source> {
    const writes = mix.writesAmong(requests);
    const left = new Map<OperationPlan, number>();
    for (const stock of this.#stocks.values()) {
      const { plan, entries } = stock;
      if (plan.restore) {
        await this.#fill(stock, plan.choices);
        stock.taken = 0;
        continue;
      }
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

  #draw(plan: OperationPlan, choice: number): Entry {
    const { connection, dialect } = this.options;
    const operation = plan.draw(choice, dialect);
    if ("run" in operation) return { plan, choice, sent: false, operation, connection };
    const contested = operation.kind === "read" ? this.options.contested?.(operation) : undefined;
    const prepared = preparedOrFailing(connection, operation.request);
    return { plan, choice, sent: false, operation, contested, prepared };
  }

  async #fill(stock: Stock, wanted: number): Promise<void> {
    const { plan, entries } = stock;
    const size = Math.min(wanted, plan.choices);
    if (size > entries.length) stock.taken = Math.min(stock.taken, entries.length);
    for (let choice = entries.length; choice < size; choice++) {
      entries.push(this.#draw(plan, choice));
      if (choice % BREATHE_EVERY === 0) await breathe(undefined, { signal: this.options.signal });
    }
  }
}
