import { type Sampler, sampler } from "../distributions.js";
import { RandomStream } from "../random.js";

export const SPREADS = ["uniform", "normal", "zipfian"] as const;
export type Spread = (typeof SPREADS)[number];

/** One seeded sequence of draws, with WatDiv's distributions. Sequences of different labels do not disturb each other. */
export class Draws {
  readonly #random: RandomStream;
  readonly #zipf: Sampler;
  /** The draws so far are the era times 2^30, plus the count. Both stay small integers. */
  #count = 0;
  #era = 0;

  constructor(seed: string, label: string) {
    this.#random = new RandomStream(seed, `watdiv ${label}`);
    this.#zipf = sampler({ kind: "zipf", exponent: 1 }, this.#random);
  }

  #next(): number {
    if (this.#count === 2 ** 30 - 1) {
      this.#count = 0;
      this.#era++;
    }
    return this.#count++;
  }

  /** Uniform in [0, 1). */
  unit(): number {
    return this.#random.unit(this.#next(), this.#era);
  }

  /** Uniform in 0..size-1. */
  below(size: number): number {
    return Math.floor(this.unit() * size);
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)] as Item;
  }

  /** In 0..1. */
  fraction(spread: "uniform" | "normal"): number {
    return spread === "uniform" ? this.unit() : this.#bell();
  }

  /** With a mean of 1/2 and a deviation of 1/6. What lies beyond 0 or 1 falls there. */
  #bell(): number {
    for (;;) {
      const x = 2 * this.unit() - 1;
      const y = 2 * this.unit() - 1;
      const square = x * x + y * y;
      if (square >= 1 || square === 0) continue;
      return Math.min(1, Math.max(0, 0.5 + (x * Math.sqrt((-2 * Math.log(square)) / square)) / 6));
    }
  }

  /** In 0..most. WatDiv rounds, so under `uniform` each end has half the weight of the others. */
  upTo(most: number, spread: Spread): number {
    if (spread === "uniform") return Math.floor(this.unit() * most + 0.5);
    return spread === "normal" ? Math.floor(this.#bell() * most + 0.5) : this.#zipf(most + 1, this.#next(), this.#era);
  }

  /** In 0..size-1. WatDiv rounds and then caps, so under `uniform` the first has half the weight, and the last 1.5. */
  position(size: number, spread: Spread): number {
    return spread === "zipfian" ? this.upTo(size - 1, spread) : Math.min(size - 1, this.upTo(size, spread));
  }
}
