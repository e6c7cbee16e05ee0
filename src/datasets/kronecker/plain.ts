import type { Range } from "../block-job.js";
import { leapOver, leapt, nextDraw, PER_DRAW, seededState, skipped } from "./mrg.js";
import { scramble } from "./scramble.js";

/** Leaves a whole multiple of 10,000 values, so that the quadrants are unbiased. */
const REJECTED_BELOW = 3647;

/** The quadrant, as 2 · row + column, for each remainder of a draw. */
const QUADRANTS = new Uint8Array(10000).fill(1, 0, 1900).fill(2, 1900, 3800).fill(3, 9500);

export interface PlainTuples {
  /** Source and target in turn. */
  readonly ends: Float64Array;
  readonly weights: Float32Array;
  /** How many draws were rejected. */
  readonly rejected: number;
}

/**
 * The Graph500 reference's stream, one tuple at a time, as its generator (version 3.0.0) defines it. This is the
 * oracle of the WebAssembly kernel, and its peer in the benchmark.
 */
export function plainTuples(scale: number, seed: string, { start, end }: Range): PlainTuples {
  const ends = new Float64Array(2 * (end - start));
  const weights = new Float32Array(end - start);
  const relabel = scramble(scale, seed);
  const toNextTuple = leapOver(64);
  let state = skipped(seededState(seed), start, 64);
  let rejected = 0;

  for (let tuple = 0; tuple < end - start; tuple++, state = leapt(state, toNextTuple)) {
    let z5 = state[0] | 0;
    let z4 = state[1] | 0;
    let z3 = state[2] | 0;
    let z2 = state[3] | 0;
    let z1 = state[4] | 0;
    let source = 0;
    let target = 0;
    let equal = 1;
    // One draw for each level, and then one for the weight.
    for (let level = 0; ; ) {
      const draw = nextDraw(z1, z5);
      z5 = z4;
      z4 = z3;
      z3 = z2;
      z2 = z1;
      z1 = draw;
      if (level === scale) break;
      if (draw < REJECTED_BELOW) {
        rejected++;
        continue;
      }
      const quadrant = QUADRANTS[draw % 10000] as number;
      // While the ends are equal, (1,0) becomes (0,1). It is arithmetic because a branch would be mispredicted.
      const flipped = quadrant - (equal & (quadrant >> 1) & ~quadrant);
      equal &= ~(quadrant ^ (quadrant >> 1));
      source = 2 * source + (flipped >> 1);
      target = 2 * target + (flipped & 1);
      level++;
    }
    ends[2 * tuple] = relabel(source);
    ends[2 * tuple + 1] = relabel(target);
    weights[tuple] = Math.fround(z1) * PER_DRAW;
  }
  return { ends, weights, rejected };
}
