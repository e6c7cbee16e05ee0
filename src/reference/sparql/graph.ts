import type { Term, Triple } from "../../terms.js";
import type { Dictionary } from "./dictionary.js";

/** Triples as ids, three numbers each. */
export type Ids = Int32Array | readonly number[];

/** The same triples sorted by subject, by predicate and by object, each then by the columns that follow in a circle. */
type Block = readonly [spo: Int32Array, pos: Int32Array, osp: Int32Array];

/** A stable sort by one column: by counting, unless the triples are far fewer than the ids. */
function sortedBy(ids: Ids, column: number, terms: number): Int32Array {
  const [size, sorted] = [ids.length / 3, new Int32Array(ids.length)];
  const move = (from: number, to: number): void => {
    sorted[3 * to] = ids[3 * from] as number;
    sorted[3 * to + 1] = ids[3 * from + 1] as number;
    sorted[3 * to + 2] = ids[3 * from + 2] as number;
  };
  const key = (row: number): number => ids[3 * row + column] as number;
  if (size * 64 < terms) {
    const rows = Array.from({ length: size }, (_, row) => row).sort((a, b) => key(a) - key(b));
    for (const [to, from] of rows.entries()) move(from, to);
    return sorted;
  }
  const starts = new Int32Array(terms + 1);
  for (let row = 0; row < size; row++) (starts[key(row) + 1] as number)++;
  for (let id = 1; id <= terms; id++) (starts[id] as number) += starts[id - 1] as number;
  for (let row = 0; row < size; row++) move(row, (starts[key(row)] as number)++);
  return sorted;
}

/** The triples at whose offsets `keeps` holds. */
function keeping(ids: Int32Array, keeps: (at: number) => boolean): Int32Array {
  const kept = new Int32Array(ids.length);
  let end = 0;
  for (let at = 0; at < ids.length; at += 3) {
    if (keeps(at)) for (let column = 0; column < 3; column++) kept[end++] = ids[at + column] as number;
  }
  return kept.subarray(0, end);
}

function blockOf(ids: Ids, terms: number): Block {
  const all = sortedBy(sortedBy(sortedBy(ids, 2, terms), 1, terms), 0, terms);
  const spo = keeping(
    all,
    (at) => all[at + 2] !== all[at - 1] || all[at + 1] !== all[at - 2] || all[at] !== all[at - 3],
  );
  const osp = sortedBy(spo, 2, terms);
  return [spo, sortedBy(osp, 1, terms), osp];
}

/** The offset of the first triple that is not before `a`, `b` and `c`, in the order that starts at column `first`. */
function lowerBound(ids: Int32Array, first: number, a: number, b: number, c: number): number {
  const [second, third] = [(first + 1) % 3, (first + 2) % 3];
  let [low, high] = [0, ids.length / 3];
  while (low < high) {
    const middle = (low + high) >>> 1;
    const at = 3 * middle;
    const order =
      (ids[at + first] as number) - a || (ids[at + second] as number) - b || (ids[at + third] as number) - c;
    if (order < 0) low = middle + 1;
    else high = middle;
  }
  return 3 * low;
}

/** A set of triples that never changes. An update makes another, which shares most of its blocks. */
export class Graph {
  /**
   * @param blocks disjoint, and each more than twice the size of the next
   * @param gone triples of the blocks that it lacks, so that a small deletion copies nothing large
   * @param optional further triples, which a store that reasons may or may not show
   */
  constructor(
    readonly dictionary: Dictionary,
    private readonly blocks: readonly Block[] = [],
    private readonly gone?: Graph,
    readonly optional?: Graph,
  ) {}

  get size(): number {
    return this.blocks.reduce((sum, [spo]) => sum + spo.length / 3, 0) - (this.gone?.size ?? 0);
  }

  ids(): Int32Array {
    const [all, gone] = [joined(this.blocks.map(([spo]) => spo)), this.gone];
    return gone ? keeping(all, (at) => !gone.#has(all, at)) : all;
  }

  triples(): Triple[] {
    const ids = this.ids();
    const at = (offset: number): Term => this.dictionary.term(ids[offset] as number);
    return Array.from({ length: this.size }, (_, row) => [at(3 * row), at(3 * row + 1), at(3 * row + 2)]);
  }

  /** Counts the triples that match, where 0 matches anything, and hands each to `visit`. */
  match(s: number, p: number, o: number, visit?: (s: number, p: number, o: number) => void): number {
    if (s < 0 || p < 0 || o < 0) return 0;
    const first = s && (p || !o) ? 0 : p ? 1 : o ? 2 : 0;
    const a = first === 0 ? s : first === 1 ? p : o;
    const b = first === 0 ? p : first === 1 ? o : s;
    const c = first === 0 ? o : 0;
    const lacking = this.gone?.match(s, p, o) ?? 0;
    let count = 0;
    for (const block of this.blocks) {
      const ids = block[first];
      const start = lowerBound(ids, first, a, b, c);
      const end = a ? lowerBound(ids, first, b ? a : a + 1, !b || c ? b : b + 1, c && c + 1) : ids.length;
      count += (end - start) / 3;
      if (!visit) continue;
      for (let at = start; at < end; at += 3) {
        if (lacking > 0 && (this.gone as Graph).#has(ids, at)) continue;
        visit(ids[at] as number, ids[at + 1] as number, ids[at + 2] as number);
      }
    }
    return count - lacking;
  }

  plus(ids: Ids): Graph {
    const all = ids instanceof Int32Array ? ids : Int32Array.from(ids);
    const [stored, left] = [new Graph(this.dictionary, this.blocks), this.gone?.minus(all)];
    const gone = left?.size ? left : undefined;
    let added = this.blocks.length > 0 ? keeping(all, (at) => !stored.#has(all, at)) : all;
    if (added.length === 0) return gone === this.gone ? this : new Graph(this.dictionary, this.blocks, gone);
    const blocks = [...this.blocks];
    while ((blocks.at(-1)?.[0].length ?? Number.POSITIVE_INFINITY) <= 2 * added.length) {
      added = joined([(blocks.pop() as Block)[0], added]);
    }
    return new Graph(this.dictionary, [...blocks, blockOf(added, this.dictionary.size)], gone);
  }

  minus(ids: Ids): Graph {
    const all = Int32Array.from(ids);
    const held = keeping(all, (at) => this.#has(all, at));
    if (held.length === 0) return this;
    const gone = (this.gone ?? new Graph(this.dictionary)).plus(held);
    const rest = new Graph(this.dictionary, this.blocks, gone);
    return gone.size * 8 > rest.size ? new Graph(this.dictionary).plus(rest.ids()) : rest;
  }

  withOptional(optional: Graph): Graph {
    return new Graph(this.dictionary, this.blocks, this.gone, optional);
  }

  #has(ids: Int32Array, at: number): boolean {
    return this.match(ids[at] as number, ids[at + 1] as number, ids[at + 2] as number) > 0;
  }
}

function joined(parts: readonly Int32Array[]): Int32Array {
  if (parts.length === 1) return parts[0] as Int32Array;
  const all = new Int32Array(parts.reduce((sum, { length }) => sum + length, 0));
  let end = 0;
  for (const part of parts) {
    all.set(part, end);
    end += part.length;
  }
  return all;
}
