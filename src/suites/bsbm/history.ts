/* What a store may have held when it answered a read, given when it was sent its updates and when it acknowledged them. */
import { type State, stateAfter } from "../../operations/reference/question.js";
import type { Sent } from "../../runner/transcript.js";
import type { Term } from "../../terms.js";
import type { BsbmCall } from "./mixes.js";

/** It took effect between two instants. `to` is infinite if it may have had no effect at all. */
export type Update = Pick<Sent<BsbmCall>, "call" | "from" | "to">;

/** Whether an update may change an answer. */
export type Concern = (update: BsbmCall) => boolean;

/** The offer that an update deletes, if it deletes one. */
export const deletedBy = ({ parameters }: BsbmCall): Term | undefined => parameters.item;

export function concernOf({ operation: { anchor, listsOffers }, parameters }: BsbmCall): Concern {
  const named = anchor && parameters[anchor];
  return (update) => {
    const offer = deletedBy(update);
    return offer ? listsOffers === true || offer === named : !named || update.request.text.includes(named);
  };
}

/** The states that one read may have seen. */
export interface View {
  /** After all the updates that were acknowledged before it was sent. */
  readonly state: State | undefined;
  /** The texts of the further updates that concern it, any of which it may have seen. */
  readonly open: readonly string[];
  /** The texts of those in `state` that concern it. */
  settled(): string[];
}

export class History {
  /** In the order of `to`. */
  readonly #updates: readonly Update[];
  /** The state after each number of them. */
  readonly #states: (State | undefined)[] = [undefined];

  /**
   * Only two updates do not commute: an insert, and the delete of an offer in it. If those were under way together, the delete
   * may have come first and found nothing, so it stays open for good.
   */
  constructor(updates: readonly Update[]) {
    const races = ({ call, from, to }: Update): boolean => {
      const offer = deletedBy(call);
      const brings = (other: Update): boolean =>
        other.from < to && from < other.to && !deletedBy(other.call) && other.call.request.text.includes(offer ?? "");
      return offer !== undefined && updates.some(brings);
    };
    this.#updates = updates
      .map((update) => (races(update) ? { ...update, to: Number.POSITIVE_INFINITY } : update))
      .sort((a, b) => (a.to === b.to ? a.from - b.from : a.to - b.to));
    for (const { call, to } of this.#updates)
      if (Number.isFinite(to)) this.#states.push(stateAfter(this.#states.at(-1), call.request.text));
  }

  /** @param read by default, one that was sent after all updates had ended */
  viewOf(concerns: Concern, read = { from: Number.MAX_VALUE, to: Number.MAX_VALUE }): View {
    const done = this.#updates.findLastIndex(({ to }) => to <= read.from) + 1;
    const textsOf = (updates: readonly Update[]): string[] =>
      updates.flatMap(({ call }) => (concerns(call) ? call.request.text : []));
    return {
      state: this.#states[done],
      open: textsOf(this.#updates.slice(done).filter(({ from }) => from < read.to)),
      settled: () => textsOf(this.#updates.slice(0, done)),
    };
  }
}
