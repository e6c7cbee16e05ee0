import type { Term } from "../../terms.js";

/** Bytes, with a view that reads them four at a time. */
export class Bytes {
  readonly view: DataView;

  constructor(readonly buffer: Buffer) {
    this.view = new DataView(buffer.buffer, buffer.byteOffset, buffer.length);
  }
}

function hashOf({ buffer, view }: Bytes, start: number, end: number): number {
  let [hash, at] = [end - start, start];
  for (; at + 4 <= end; at += 4) hash = Math.imul(((hash << 13) | (hash >>> 19)) ^ view.getInt32(at, true), 0x9e3779b1);
  for (; at < end; at++) hash = Math.imul(hash ^ (buffer[at] as number), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  return hash ^ (hash >>> 15);
}

/** The terms that have been made into strings and are found again without hashing their bytes. */
const MOST_REMEMBERED = 4_000_000;

const [QUOTE, ANGLE] = [34, 62];

/** Numbers terms from 1. It keeps their bytes, and makes a string only of those that a query meets. */
export class Dictionary {
  #text = new Bytes(Buffer.allocUnsafe(1024));
  /** Where each term's bytes end. */
  #ends = new Uint32Array(64);
  /** Pairs of an id and its hash, by open addressing. */
  #table = new Int32Array(2 * 128);
  readonly #terms: (Term | undefined)[] = [undefined];
  readonly #ids = new Map<Term, number>();

  /** One more than the highest id. */
  get size(): number {
    return this.#terms.length;
  }

  term(id: number): Term {
    return (
      this.#terms[id] ?? this.#remember(this.#text.buffer.toString("utf8", this.#ends[id - 1], this.#ends[id]), id)
    );
  }

  /** Whether a term is a literal with a datatype, or a triple term, which may hold one. It makes no string. */
  isTyped(id: number): boolean {
    const { buffer } = this.#text;
    const end = this.#ends[id] as number;
    return buffer[end - 1] === ANGLE && (buffer[this.#ends[id - 1] as number] === QUOTE || buffer[end - 2] === ANGLE);
  }

  /** -1 for a term that it lacks, which matches nothing. */
  find(term: Term): number {
    return this.#ids.get(term) ?? this.#lookUp(term, false);
  }

  add(term: Term): number {
    return this.#ids.get(term) ?? this.#lookUp(term, true);
  }

  idOf(bytes: Bytes, start: number, end: number, adding: boolean): number {
    const [hash, table] = [hashOf(bytes, start, end), this.#table];
    const mask = table.length - 1;
    let slot = (hash << 1) & mask;
    for (; table[slot] !== 0; slot = (slot + 2) & mask) {
      if (table[slot + 1] === hash && this.#holds(table[slot] as number, bytes, start, end))
        return table[slot] as number;
    }
    if (!adding) return -1;
    const id = this.#terms.push(undefined) - 1;
    const from = this.#ends[id - 1] as number;
    if (from + end - start > this.#text.buffer.length) {
      const larger = Buffer.allocUnsafe(Math.min(2 * (from + end - start), 2 ** 32 - 1));
      this.#text.buffer.copy(larger, 0, 0, from);
      this.#text = new Bytes(larger);
    }
    const text = this.#text.buffer;
    if (from + end - start > text.length) throw new RangeError("the terms take over 4 GiB");
    for (let at = start; at < end; at++) text[from + at - start] = bytes.buffer[at] as number;
    this.#ends[id] = from + end - start;
    table[slot] = id;
    table[slot + 1] = hash;
    if (this.size === this.#ends.length) this.#grow();
    return id;
  }

  #lookUp(term: Term, adding: boolean): number {
    const bytes = new Bytes(Buffer.from(term));
    const id = this.idOf(bytes, 0, bytes.buffer.length, adding);
    if (id > 0) this.#remember(term, id);
    return id;
  }

  #remember(term: Term, id: number): Term {
    if (this.#ids.size >= MOST_REMEMBERED) this.#ids.clear();
    this.#ids.set(term, id);
    this.#terms[id] = term;
    return term;
  }

  #holds(id: number, { buffer, view }: Bytes, start: number, end: number): boolean {
    const shift = (this.#ends[id - 1] as number) - start;
    if ((this.#ends[id] as number) - shift !== end) return false;
    const own = this.#text;
    let at = start;
    for (; at + 4 <= end; at += 4) if (view.getInt32(at, true) !== own.view.getInt32(at + shift, true)) return false;
    for (; at < end; at++) if (buffer[at] !== own.buffer[at + shift]) return false;
    return true;
  }

  #grow(): void {
    const [ends, table] = [new Uint32Array(2 * this.#ends.length), new Int32Array(2 * this.#table.length)];
    ends.set(this.#ends);
    for (let from = 0; from < this.#table.length; from += 2) {
      if (this.#table[from] === 0) continue;
      const hash = this.#table[from + 1] as number;
      let slot = (hash << 1) & (table.length - 1);
      while (table[slot] !== 0) slot = (slot + 2) & (table.length - 1);
      table[slot] = this.#table[from] as number;
      table[slot + 1] = hash;
    }
    [this.#ends, this.#table] = [ends, table];
  }
}
