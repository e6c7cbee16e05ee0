import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import { InputError } from "../errors.js";
import type { BlockJob, Range } from "./block-job.js";
import type { Recipe } from "./dataset.js";
import { GeneratorThread } from "./generator-thread.js";
import type { EdgeBatch, RawGraph } from "./graph/graph.js";

/** The most vertices that a graph can have, and the most whose tuples are pairs of u32. */
export const MAX_GRAPH_VERTICES = 2 ** 32;

/** Each thread has a heap of its own, of some 10 MB. */
export const MAX_THREADS = 256;

/** A job of fewer blocks is over before a thread has started. */
const MIN_THREADED_BLOCKS = 16;

/** Blocks that a thread is given ahead, so that it has work while the calling thread is busy. */
const BLOCKS_AHEAD = 4;

/** Part `index` of `count`, counted from 1. The parts, one after another, are the whole. */
export interface Part {
  readonly index: number;
  readonly count: number;
}

export interface DrawOptions {
  readonly part?: Part;
  /** The calling thread is one of them. By default, one for each core. The output does not depend on it. */
  readonly threads?: number;
  readonly signal?: AbortSignal;
}

/** A graph that is a pure function of its recipe. Making one checks the parameters and draws nothing. */
export interface GraphGenerator {
  readonly title: string;
  readonly recipe: Recipe;
  readonly directed: boolean;
  readonly vertexCount: number;
  /** Of the whole, with loops and duplicates. */
  readonly tupleCount: number;
  /** All vertices, and the part's edges. Refuses more than `MAX_GRAPH_VERTICES`. */
  graph(options?: DrawOptions): RawGraph;
  /** The pairs as drawn, little-endian: u32 up to `MAX_GRAPH_VERTICES`, and u64 above. The caller may keep a chunk. */
  tuples(options?: DrawOptions): AsyncIterable<Uint8Array>;
  /** A little-endian float32 for each tuple, to be written beside them. Absent if the generator has none. */
  weights?(options?: DrawOptions): AsyncIterable<Uint8Array>;
}

/** Which of `total` items belong to a part. Parts differ in size by one at most. */
export function partRange(total: number, { index, count }: Part = { index: 1, count: 1 }): Range {
  if (!Number.isSafeInteger(index) || !Number.isSafeInteger(count) || index < 1 || index > count) {
    throw new InputError(`there is no part ${index}/${count}`, "give --part I/N with I from 1 to N, such as 1/4");
  }
  const border = (parts: number): number => Number((BigInt(total) * BigInt(parts)) / BigInt(count));
  return { start: border(index - 1), end: border(index) };
}

/** To be called by a generator's `graph`. */
export function refuseOversizedGraph({ title, vertexCount }: Pick<GraphGenerator, "title" | "vertexCount">): void {
  if (vertexCount <= MAX_GRAPH_VERTICES) return;
  throw new InputError(
    `${title} has ${vertexCount.toLocaleString("en-US")} vertices, and a graph can have 2^32 at most`,
    "write the raw pairs with --format tuples, a share at a time with --part I/N",
  );
}

/** Edges in the `tuples` format. */
export function pairsOf({ sources, targets }: Record<"sources" | "targets", ArrayLike<number>>): Uint8Array {
  const pairs = new Uint32Array(2 * sources.length);
  for (let edge = 0; edge < sources.length; edge++) {
    pairs[2 * edge] = sources[edge] as number;
    pairs[2 * edge + 1] = targets[edge] as number;
  }
  return new Uint8Array(pairs.buffer);
}

export async function* tuplesOf(batches: AsyncIterable<EdgeBatch>): AsyncIterable<Uint8Array> {
  for await (const batch of batches) yield pairsOf(batch);
}

function threadCount(threads = Math.min(availableParallelism(), MAX_THREADS)): number {
  if (Number.isInteger(threads) && threads >= 1 && threads <= MAX_THREADS) return threads;
  throw new InputError(`cannot use ${threads} threads`, `give --threads a whole number from 1 to ${MAX_THREADS}`);
}

/**
 * The blocks of a job's part, in order. A few for each thread are held at a time, however slowly they are taken. The
 * calling thread draws whenever it would otherwise wait, so a slow consumer keeps its core and a fast one lends it.
 */
export async function* drawBlocks<Spec, Block>(
  job: BlockJob<Spec, Block>,
  { part, threads, signal }: DrawOptions = {},
): AsyncGenerator<Block> {
  const { start, end } = partRange(job.count, part);
  const blocks = Math.ceil((end - start) / job.blockSize);
  const wanted = Math.min(threadCount(threads), Math.ceil((blocks + 1) / MIN_THREADED_BLOCKS));
  const rangeOf = (block: number): Range => {
    const first = start + block * job.blockSize;
    return { start: first, end: Math.min(end, first + job.blockSize) };
  };
  const drawn = new Map<number, Block>();
  let [taken, begun] = [0, 0];
  const mayBegin = (): boolean => begun < Math.min(blocks, taken + 2 * BLOCKS_AHEAD * wanted);

  signal?.throwIfAborted();
  const others = Array.from({ length: wanted - 1 }, () => new GeneratorThread(job, drawn));
  try {
    const draw = job.drawer(job.spec);
    while (taken < blocks) {
      // Lets in the other threads' blocks, and signals.
      await setImmediate();
      signal?.throwIfAborted();
      for (const thread of others) {
        thread.throwIfFailed();
        while (thread.ready && thread.asked.length < BLOCKS_AHEAD && mayBegin()) thread.ask(begun, rangeOf(begun++));
      }
      if (drawn.has(taken)) {
        const block = drawn.get(taken) as Block;
        drawn.delete(taken++);
        yield block;
      } else if (mayBegin()) {
        drawn.set(begun, draw(rangeOf(begun++)));
      } else {
        await others.find((thread) => thread.asked.includes(taken))?.answer(signal);
      }
    }
  } finally {
    await Promise.all(others.map((thread) => thread.stop()));
  }
}
