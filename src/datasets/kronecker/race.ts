// Weighted sampling without replacement, as a race (Efraimidis and Spirakis): a pair of chance p arrives at the time
// Exp(1)/p, and the first to arrive are taken. That is the law of drawing tuples until enough distinct pairs appear.

import type { Range } from "../block-job.js";
import { type DrawOptions, drawBlocks } from "../generator.js";
import { RandomStream } from "../random.js";
import { INITIATOR } from "./parameters.js";

/** Rows of the matrix in a block come to about this many cells. */
const BLOCK_CELLS = 2 ** 20;

/** How many pairs arrive by a given time strays this many standard deviations less than once in 10^20 races. */
const DEVIATIONS = 10;

/** A bit for each pair, at the cell `row · 2^scale + column` with row < column, of labels before the scramble. */
export type PairSet = Int32Array;

interface Race {
  readonly scale: number;
  readonly seed: string;
  /** The race ends between these times, so only the arrivals between them need sorting. */
  readonly early: number;
  readonly late: number;
}

interface Heat {
  /** The cells that arrive before `early`. */
  readonly winners: Uint32Array;
  readonly close: readonly { readonly cell: number; readonly time: number }[];
}

/** The pairs that differ at as many levels, and have a 1 in common at as many, share one chance. */
interface PairClass {
  readonly chance: number;
  readonly size: number;
}

/** By `differing · (scale + 1) + common`. Products stand in for powers, which may differ between platforms. */
function pairClasses(scale: number): PairClass[] {
  const [neither, one, , both] = INITIATOR;
  const product = (length: number, factor: (index: number) => number): number =>
    Array.from({ length }, (_, index) => factor(index)).reduce((all, value) => all * value, 1);
  const power = (base: number, exponent: number): number => product(exponent, () => base);
  const factorial = (count: number): number => product(count, (index) => index + 1);
  return Array.from({ length: (scale + 1) ** 2 }, (_, index) => {
    const [differing, common] = [Math.floor(index / (scale + 1)), index % (scale + 1)];
    const zeros = scale - differing - common;
    if (differing === 0 || zeros < 0) return { chance: 1, size: 0 };
    const arrangements = factorial(scale) / (factorial(zeros) * factorial(differing) * factorial(common));
    return {
      chance: 2 * power(neither, zeros) * power(one, differing) * power(both, common),
      size: arrangements * power(2, differing - 1),
    };
  });
}

function arrivedBy(time: number, { chance }: PairClass): number {
  return -Math.expm1(-time * chance);
}

/** The time by which `count` pairs are expected. */
function timeFor(count: number, classes: readonly PairClass[]): number {
  if (count <= 0) return 0;
  if (count >= classes.reduce((sum, { size }) => sum + size, 0)) return Number.POSITIVE_INFINITY;
  // The logarithms of times that bracket any race.
  let [low, high] = [-50, 100];
  while (high - low > 1e-12) {
    const middle = (low + high) / 2;
    const expected = classes.reduce((sum, pairs) => sum + pairs.size * arrivedBy(Math.exp(middle), pairs), 0);
    if (expected < count) low = middle;
    else high = middle;
  }
  return Math.exp(low);
}

export function heatDrawer({ scale, seed, early, late }: Race): (rows: Range) => Heat {
  const vertexCount = 1 << scale;
  const classes = pairClasses(scale);
  const byEarly = Float64Array.from(classes, (pairs) => arrivedBy(early, pairs));
  const byLate = Float64Array.from(classes, (pairs) => arrivedBy(late, pairs));
  const ones = new Uint8Array(vertexCount);
  for (let label = 1; label < vertexCount; label++) ones[label] = (ones[label >> 1] as number) + (label & 1);
  const random = new RandomStream(seed, "exact density");
  const winners = new Uint32Array(BLOCK_CELLS);

  return ({ start, end }) => {
    const close: Heat["close"][number][] = [];
    let won = 0;
    for (let row = start; row < end; row++) {
      for (let column = row + 1; column < vertexCount; column++) {
        const cell = (row << scale) | column;
        const pairs = (ones[row ^ column] as number) * (scale + 1) + (ones[row & column] as number);
        const quantile = random.unit(cell);
        if (quantile < (byEarly[pairs] as number)) winners[won++] = cell;
        else if (quantile < (byLate[pairs] as number)) {
          close.push({ cell, time: -Math.log1p(-quantile) / (classes[pairs] as PairClass).chance });
        }
      }
    }
    return { winners: winners.slice(0, won), close };
  };
}

/** The first `count` pairs to arrive. */
export async function firstPairs(
  { scale, seed, count }: { scale: number; seed: string; count: number },
  { threads, signal }: DrawOptions = {},
): Promise<PairSet> {
  const classes = pairClasses(scale);
  // The constant covers small counts, whose tails are longer than a normal distribution's.
  const margin = DEVIATIONS * Math.sqrt(count) + 100;
  const job = {
    module: "dist/src/datasets/kronecker/race.js",
    drawer: heatDrawer,
    spec: { scale, seed, early: timeFor(count - margin, classes), late: timeFor(count + margin, classes) },
    count: 1 << scale,
    blockSize: BLOCK_CELLS >> scale,
  };
  const set = new Int32Array(Math.ceil(4 ** scale / 32));
  const add = (cell: number): void => {
    set[cell >> 5] = (set[cell >> 5] as number) | (1 << cell);
  };
  const close: Heat["close"][] = [];
  let missing = count;
  for await (const heat of drawBlocks(job, { threads, signal })) {
    heat.winners.forEach(add);
    missing -= heat.winners.length;
    close.push(heat.close);
  }
  const finish = close.flat().sort((one, other) => one.time - other.time);
  if (missing < 0 || missing > finish.length) throw new Error(`the race for ${count} pairs ended outside its margin`);
  for (const { cell } of finish.slice(0, missing)) add(cell);
  return set;
}
