import { endianness } from "node:os";
import { grown } from "../../datasets/grow.js";
import { countWhile } from "../../grouped.js";
import type { Term } from "../../terms.js";

/** FNV-1a. Values with the same hash share an index entry, and are told apart when they are looked up. */
export function hashOf(term: Term): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < term.length; at++) hash = Math.imul(hash ^ term.charCodeAt(at), 0x01000193);
  return hash >>> 0;
}

/** Where the two halves of a 64-bit number lie. */
const [KEY, MEMBER] = endianness() === "LE" ? [1, 0] : [0, 1];

/** Pairs of 32-bit numbers, sorted by key and then by member: 8 bytes a pair, whatever they stand for. */
export class KeyIndex {
  readonly #halves: Uint32Array;

  constructor(fill: (add: (key: number, member: number) => void) => void) {
    let halves = new Uint32Array(2048);
    let end = 0;
    fill((key, member) => {
      if (end === halves.length) halves = grown(halves, end + 2);
      halves[end + KEY] = key;
      halves[end + MEMBER] = member;
      end += 2;
    });
    this.#halves = halves.slice(0, end);
    new BigUint64Array(this.#halves.buffer).sort();
  }

  get size(): number {
    return this.#halves.length / 2;
  }

  keyAt(position: number): number {
    return this.#halves[2 * position + KEY] ?? 0;
  }

  memberAt(position: number): number {
    return this.#halves[2 * position + MEMBER] ?? 0;
  }

  /** The position of the first pair whose key is at least `key`. */
  #start(key: number): number {
    return countWhile(this.size, (at) => this.keyAt(at) < key);
  }

  count(key: number): number {
    return this.#start(key + 1) - this.#start(key);
  }

  /** The members of all keys from `first` to `last`, both included. */
  members(first: number, last = first, limit = Infinity): number[] {
    const start = this.#start(first);
    const length = Math.min(this.#start(last + 1) - start, limit);
    const members: number[] = [];
    for (let offset = 0; offset < length; offset++) members.push(this.memberAt(start + offset));
    return members;
  }

  /** The positions that cut the pairs into runs of at least `length`, never within a key. The last may be shorter. */
  cuts(length: number): Uint32Array {
    const cuts = new Uint32Array(Math.ceil(this.size / length));
    let count = 0;
    for (let position = 0; position < this.size; count++) {
      cuts[count] = position;
      position += length;
      while (position < this.size && this.keyAt(position) === this.keyAt(position - 1)) position++;
    }
    return cuts.slice(0, count);
  }
}
