import { copyOfBatch, Spool, type Stored } from "./batch-store.js";
import { BATCH_ROWS, BatchBuilder, bytesOfBatch, rebatched, sliceBatch } from "./batches.js";
import type { EdgeBatch, Field, Work } from "./graph.js";
import { type Bounds, boundsOf, type Digit, RadixSorter, topDigit } from "./radix.js";

/** All copies of an edge come in one block. */
export type Block =
  | { readonly sorted: EdgeBatch }
  /** One edge, so often that its copies are not held at once. */
  | { readonly copies: () => Iterable<EdgeBatch> };

/** Edges are dealt into 512 piles. With more, dealing would write to more pages than the processor keeps track of. */
const PILE_BITS = 9;

/** Dealing more edges at a time only makes the pieces of a pile larger, which gains nothing past this. */
const MOST_DEALT_ROWS = 1 << 22;

/**
 * Sorts edges in bounded memory. They are dealt into piles by the highest bits of their sources, and each pile is then
 * sorted alone. A pile that is too large for that, such as a hub's, is dealt again by its own highest bits.
 */
export class ExternalSort {
  private readonly sorter = new RadixSorter();
  private readonly builder: BatchBuilder;
  /** Sorting a block takes about four times its size. */
  private readonly blockBytes: number;

  constructor(
    private readonly fields: readonly Field[],
    private readonly work: Work,
    private readonly memoryBytes: number,
  ) {
    this.builder = new BatchBuilder(fields);
    this.blockBytes = memoryBytes / 12;
  }

  /** Ascending blocks. Each lasts until the next is asked for. */
  blocks(batches: AsyncIterable<EdgeBatch>, vertexCount: number): AsyncGenerator<Block> {
    const all = { least: 0, most: Math.max(1, vertexCount - 1) };
    const bounds: Bounds = { sources: all, targets: all };
    return this.dealt(batches, topDigit(bounds, PILE_BITS) as Digit, this.memoryBytes / 3);
  }

  private async *dealt(
    batches: AsyncIterable<EdgeBatch> | Iterable<EdgeBatch>,
    digit: Digit,
    heldBytes: number,
  ): AsyncGenerator<Block> {
    const store = new Spool(this.work.scratch, heldBytes, copyOfBatch);
    try {
      const piles = await this.deal(batches, digit, store);
      for (const pieces of groupsOf(piles, Math.min(this.blockBytes, 8 * BATCH_ROWS))) {
        yield* this.blocksOf(pieces, store);
      }
    } finally {
      store.discard();
    }
  }

  private async deal(
    batches: AsyncIterable<EdgeBatch> | Iterable<EdgeBatch>,
    digit: Digit,
    store: Spool<EdgeBatch>,
  ): Promise<Stored[][]> {
    const piles = Array.from({ length: 1 << digit.bits }, (): Stored[] => []);
    const rows = Math.min(MOST_DEALT_ROWS, Math.ceil(this.blockBytes / 8));
    for await (const chunk of rebatched(batches, this.fields, rows, this.blockBytes)) {
      const { sorted, ends } = this.sorter.distribute(chunk, digit);
      for (const [value, pile] of piles.entries()) {
        const [start, end] = [ends[value - 1] ?? 0, ends[value] as number];
        const piece = end > start && sliceBatch(sorted, start, end);
        if (piece) pile.push(store.put(piece, bytesOfBatch(piece)));
      }
      this.work.signal?.throwIfAborted();
    }
    return piles;
  }

  private async *blocksOf(pieces: readonly Stored[], store: Spool<EdgeBatch>): AsyncGenerator<Block> {
    const batches = (): Iterable<EdgeBatch> => store.read(pieces);
    if (bytesOf(pieces) <= this.blockBytes) {
      for (const batch of batches()) this.builder.append(batch);
      yield { sorted: this.sorter.sort(this.builder.take()) };
      return;
    }
    const digit = topDigit(boundsOf(batches()), PILE_BITS);
    if (digit) yield* this.dealt(batches(), digit, 0);
    else yield { copies: batches };
  }
}

function bytesOf(pieces: readonly Stored[]): number {
  return pieces.reduce((sum, { bytes }) => sum + bytes, 0);
}

/** Joins neighbouring piles while they stay within `mostBytes`. */
function* groupsOf(piles: readonly Stored[][], mostBytes: number): Generator<Stored[]> {
  let group: Stored[][] = [];
  let bytes = 0;
  for (const pile of piles) {
    if (bytes > 0 && bytes + bytesOf(pile) > mostBytes) {
      yield group.flat();
      [group, bytes] = [[], 0];
    }
    group.push(pile);
    bytes += bytesOf(pile);
  }
  if (bytes > 0) yield group.flat();
}
