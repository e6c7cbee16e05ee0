/* Edges in the order in which a Hilbert curve meets them in the adjacency matrix, so that both ends stay near. */
import { storedEdges } from "./batch-store.js";
import { watchedEdges } from "./batches.js";
import { DEFAULT_MEMORY_BYTES } from "./clean.js";
import { ExternalSort } from "./external-sort.js";
import type { EdgeBatch, Graph, RawGraph, Step, Work } from "./graph.js";
import { Stopwatch } from "./stopwatch.js";

/**
 * The curve as an automaton. Its state says how the pattern lies in a square: transposed (bit 0) and turned half round
 * (bit 1). An entry, at 4 × state + input, is 4 × the next state + the output. Going along the curve, the input is a
 * bit of each end and the output a digit of the place.
 */
const [TO_PLACE, TO_CELL] = [new Uint8Array(16), new Uint8Array(16)];
for (let state = 0; state < 4; state++) {
  for (const [digit, upright] of [0b00, 0b01, 0b11, 0b10].entries()) {
    const transposed = state & 1 ? ((upright & 1) << 1) | (upright >> 1) : upright;
    const cell = state & 2 ? transposed ^ 0b11 : transposed;
    const next = state ^ ([1, 0, 0, 3][digit] as number);
    TO_PLACE[4 * state + cell] = 4 * next + digit;
    TO_CELL[4 * state + digit] = 4 * next + cell;
  }
}

/** Each edge's place on the curve, as its higher and its lower half. `bits` is even. */
function placesOf({ sources, targets, columns }: EdgeBatch, bits: number): EdgeBatch {
  const [highs, lows] = [new Uint32Array(sources.length), new Uint32Array(sources.length)];
  for (let row = 0; row < sources.length; row++) {
    const source = sources[row] as number;
    const target = targets[row] as number;
    let entry = 0;
    let half = 0;
    for (let bit = bits - 1; bit >= 0; bit--) {
      entry = TO_PLACE[(entry & 12) | (((source >>> bit) & 1) << 1) | ((target >>> bit) & 1)] as number;
      half = (half << 2) | (entry & 3);
      if (2 * bit !== bits) continue;
      highs[row] = half;
      half = 0;
    }
    lows[row] = half;
  }
  return { sources: highs, targets: lows, columns };
}

function cellsOf({ sources: highs, targets: lows, columns }: EdgeBatch, bits: number): EdgeBatch {
  const [sources, targets] = [new Uint32Array(highs.length), new Uint32Array(highs.length)];
  for (let row = 0; row < highs.length; row++) {
    let entry = 0;
    let source = 0;
    let target = 0;
    for (let shift = 2 * bits - 2; shift >= 0; shift -= 2) {
      const digit = shift >= bits ? (highs[row] as number) >>> (shift - bits) : (lows[row] as number) >>> shift;
      entry = TO_CELL[(entry & 12) | (digit & 3)] as number;
      source = (source << 1) | ((entry >> 1) & 1);
      target = (target << 1) | (entry & 1);
    }
    sources[row] = source;
    targets[row] = target;
  }
  return { sources, targets, columns };
}

/**
 * The same vertices and edges, sorted in bounded memory. The curve is that of 2³² × 2³² cells from (0, 0), whose first
 * 4^k × 4^k cells lie as the whole does. The graph can be read for as long as the scratch folder stays.
 */
export async function inHilbertOrder(
  graph: Graph,
  work: Work,
  memoryBytes = DEFAULT_MEMORY_BYTES,
): Promise<{ graph: RawGraph; step: Step }> {
  const watch = new Stopwatch("sort-edges-hilbert");
  const { directed, vertices, edgeFields } = graph;
  const bits = 2 * Math.ceil((32 - Math.clz32(Math.max(1, vertices.count - 1))) / 2);
  async function* places(): AsyncGenerator<EdgeBatch> {
    for await (const batch of watchedEdges(graph, work, "sorting along the curve")) yield placesOf(batch, bits);
  }
  async function* cells(): AsyncGenerator<EdgeBatch> {
    for await (const block of new ExternalSort(edgeFields, work, memoryBytes).blocks(places(), 2 ** bits)) {
      for (const batch of "sorted" in block ? [block.sorted] : block.copies()) yield cellsOf(batch, bits);
    }
  }
  const stored = await storedEdges(cells(), work.scratch, memoryBytes / 3);
  return {
    graph: { directed, vertices, edgeFields, ...stored },
    step: watch.step("sort-edges-hilbert", stored.edgeCount),
  };
}
