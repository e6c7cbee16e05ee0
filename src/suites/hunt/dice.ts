import type { RandomStream } from "../../datasets/random.js";

/** The draws of one dataset or request, which depend on its index and on nothing drawn before it. */
export class Dice {
  #thrown = 0;

  constructor(
    private readonly random: RandomStream,
    private readonly index: number,
  ) {}

  below(count: number): number {
    return this.random.below(count, this.index, this.#thrown++);
  }

  oneIn(count: number): boolean {
    return this.below(count) === 0;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)] as Item;
  }

  /** From one to `most` of them. */
  some<Item>(most: number, one: () => Item): Item[] {
    return Array.from({ length: 1 + this.below(most) }, one);
  }
}
