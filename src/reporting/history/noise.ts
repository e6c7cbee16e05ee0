/* What is left of a series of log times once its level stretches are taken out. */
import { mean, median, sum } from "simple-statistics";
import { bestCuts, clamp, roughness } from "./partition.js";

/** One value in so many counts as if it lay little further out than the next, so that a spike hides no step. */
const TAMED_ONE_IN = 20;
const MOST_CORRELATION = 0.8;

export interface Noise {
  readonly variance: number;
  /** The degrees of freedom behind the variance. */
  readonly freedom: number;
  /** How far each value lies from the median of its stretch, the furthest first. */
  readonly distances: readonly number[];
}

export interface Fit extends Noise {
  readonly stretches: readonly (readonly number[])[];
  readonly levels: readonly number[];
  /** Of each value with the one before: a machine has moods that last for some builds. */
  readonly correlation: number;
}

export function fit(logs: readonly number[], cuts: readonly number[]): Fit {
  const stretches = [0, ...cuts].map((from, at) => logs.slice(from, cuts[at]));
  const middles = stretches.map((values) => median(values));
  const distances = stretches.flatMap((values, at) => values.map((value) => Math.abs(value - (middles[at] ?? 0))));
  distances.sort((a, b) => b - a);
  const reach = 1.5 * (distances[Math.round(logs.length / TAMED_ONE_IN)] ?? 0);
  const tamed = stretches.map((values, at) => values.map((value) => clamp(value, middles[at] ?? 0, reach)));
  const levels = tamed.map((values) => mean(values));
  const rests = tamed.flatMap((values, at) => values.map((value) => value - (levels[at] ?? 0)));
  const squares = sum(rests.map((rest) => rest ** 2));
  const lagged = sum(rests.map((rest, at) => rest * (rests[at - 1] ?? 0)));
  // Each level that is taken out lowers the correlation by about one in the number of values.
  const estimate = squares > 0 ? lagged / squares + stretches.length / logs.length : 0;
  const correlation = Math.min(Math.max(estimate, 0), MOST_CORRELATION);
  const freedom = logs.length - stretches.length;
  return { stretches, levels, distances, variance: squares / freedom, freedom, correlation };
}

/** What some series have in common, each taken about its best cut. Its freedom is that of all but one of them. */
export function usualNoise(all: readonly (readonly number[])[]): Noise {
  const fits = all.flatMap((logs) =>
    bestCuts(logs, 1).map((cuts) => {
      const own = fit(logs, cuts);
      // A second step would pass for noise.
      return { ...own, variance: Math.min(own.variance, (3 * roughness(logs)) ** 2) };
    }),
  );
  return {
    variance: fits.length > 0 ? median(fits.map(({ variance }) => variance)) : 0,
    freedom: sum(fits.slice(1).map(({ freedom }) => freedom)),
    distances: fits.flatMap(({ distances }) => distances).sort((a, b) => b - a),
  };
}
