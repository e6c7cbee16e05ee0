import { setImmediate } from "node:timers/promises";
import { InputError } from "../../errors.js";
import type { Range } from "../block-job.js";
import { type DrawOptions, type GraphGenerator, partRange } from "../generator.js";
import type { EdgeBatch } from "../graph/graph.js";
import { canonicalSeed } from "../random.js";
import { REFERENCE_SEED } from "./graph500.js";
import { checkScale, kroneckerGenerator } from "./parameters.js";
import { firstPairs, type PairSet } from "./race.js";
import { scramble } from "./scramble.js";

/** Every pair is looked at, whatever the density: 537 million of them at this scale, in a matrix of 128 MB. */
export const MAX_EXACT_DENSITY_SCALE = 15;

const VERSION = "1";
const BATCH_EDGES = 2 ** 16;

export interface ExactDensityOptions {
  readonly scale: number;
  /** The share of all pairs of vertices that are edges, from 0 to 1. */
  readonly density: number;
  /** As for `graph500`, whose labels the vertices get. */
  readonly seed?: string;
}

/** Each call fills `cells` with the next members of the set, ascending. */
function reader(set: PairSet): (cells: Uint32Array) => void {
  let word = -1;
  let rest = 0;
  return (cells) => {
    for (let index = 0; index < cells.length; index++) {
      while (rest === 0) rest = set[++word] as number;
      cells[index] = 32 * word + 31 - Math.clz32(rest & -rest);
      rest &= rest - 1;
    }
  };
}

function* batchesOf(set: PairSet, scale: number, seed: string, { start, end }: Range): Iterable<EdgeBatch> {
  const relabel = scramble(scale, seed);
  const labels = Uint32Array.from({ length: 1 << scale }, (_, label) => relabel(label));
  const read = reader(set);
  const buffer = new Uint32Array(BATCH_EDGES);
  for (let first = 0; first < start; first += BATCH_EDGES) read(buffer.subarray(0, start - first));
  for (let first = start; first < end; first += BATCH_EDGES) {
    const cells = buffer.subarray(0, end - first);
    read(cells);
    const [sources, targets] = [new Uint32Array(cells.length), new Uint32Array(cells.length)];
    for (let edge = 0; edge < cells.length; edge++) {
      sources[edge] = labels[(cells[edge] as number) >> scale] as number;
      targets[edge] = labels[(cells[edge] as number) & (labels.length - 1)] as number;
    }
    yield { sources, targets, columns: [] };
  }
}

/**
 * Exactly round(density · V(V-1)/2) distinct pairs without loops, sampled from Graph500's distribution without
 * replacement. Tuples come in the order of their labels before the scramble.
 */
export function exactDensity(options: ExactDensityOptions): GraphGenerator {
  const { scale, density } = options;
  checkScale("a graph of exact density", scale, MAX_EXACT_DENSITY_SCALE);
  if (!(density >= 0 && density <= 1)) {
    throw new InputError(`${density} is not a density`, "give the share of pairs that are edges, from 0 to 1");
  }
  const seed = canonicalSeed(options.seed ?? REFERENCE_SEED);
  const vertexCount = 2 ** scale;
  const count = Math.round(density * ((vertexCount * (vertexCount - 1)) / 2));
  const title = `Kronecker scale ${scale}, exact density ${density}${seed === REFERENCE_SEED ? "" : `, seed ${seed}`}`;
  const size = { title, vertexCount, tupleCount: count };

  async function* edges(draw: DrawOptions = {}): AsyncIterable<EdgeBatch> {
    const range = partRange(count, draw.part);
    for (const batch of batchesOf(await firstPairs({ scale, seed, count }, draw), scale, seed, range)) {
      await setImmediate();
      draw.signal?.throwIfAborted();
      yield batch;
    }
  }

  const parameters = { scale: String(scale), density: String(density) };
  const recipe = { generator: "exact-density", version: VERSION, seed, parameters };
  return kroneckerGenerator({ ...size, recipe, directed: false }, edges);
}
