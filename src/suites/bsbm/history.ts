/* What a store may have held when it answered a read, given when it was sent its updates and when it acknowledged them. */
import { countWhile } from "../../grouped.js";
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
  /** The offers whose delete was under way together with their insert. */
  readonly raced: readonly Term[];
  /** Those that took effect, in the order of `to`; and those that may never have. */
  readonly #ended: readonly Update[];
  readonly #endless: readonly Update[];
  /** For each number of the first: the state after them, and the earliest start of the rest. */
  readonly #states: (State | undefined)[] = [undefined];
  readonly #earliest: number[] = [];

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
    const racing = new Set(updates.filter(races));
    const ends = (update: Update): boolean => Number.isFinite(update.to) && !racing.has(update);
    this.raced = [...racing].flatMap(({ call }) => deletedBy(call) ?? []);
    this.#ended = updates.filter(ends).sort((a, b) => a.to - b.to || a.from - b.from);
    this.#endless = updates.filter((update) => !ends(update)).sort((a, b) => a.from - b.from);
    for (const { call } of this.#ended) this.#states.push(stateAfter(this.#states.at(-1), call.request.text));
    for (const { from } of this.#ended.toReversed()) this.#earliest.push(Math.min(from, this.#earliest.at(-1) ?? from));
    this.#earliest.reverse();
  }

  /** @param read by default, one that was sent after all updates had ended */
  viewOf(concerns: Concern, read = { from: Number.MAX_VALUE, to: Number.MAX_VALUE }): View {
    const ended = this.#ended;
    const done = countWhile(ended.length, (at) => (ended[at] as Update).to <= read.from);
    const begun = countWhile(ended.length, (at) => (this.#earliest[at] as number) < read.to);
    const textsOf = (updates: readonly Update[]): string[] =>
      updates.flatMap(({ call }) => (concerns(call) ? call.request.text : []));
    return {
      state: this.#states[done],
      open: textsOf([...ended.slice(done, begun), ...this.#endless].filter(({ from }) => from < read.to)),
      settled: () => textsOf(ended.slice(0, done)),
    };
  }
}
