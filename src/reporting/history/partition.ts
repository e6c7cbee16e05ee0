/* Where a series would be cut into level stretches, whether or not the cuts stand out from its noise. */
import { median } from "simple-statistics";

/** The fewest values in the first and in the last stretch. One that ended again needs a further one to have lasted. */
export const LEAST_BUILDS = 2;

/** Every pair of places is tried, so their number is bounded. */
const MOST_PLACES = 500;

/** The median distance between two normal values, in standard deviations. */
const MEDIAN_DISTANCE = 0.954;

/** The standard deviation that the distances between neighbours suggest. Steps and spikes hardly move it. */
export function roughness(values: readonly number[]): number {
  const distances = values.slice(1).map((value, at) => Math.abs(value - (values[at] ?? 0)));
  return distances.length > 0 ? median(distances) / MEDIAN_DISTANCE : 0;
}

export function clamp(value: number, middle: number, reach: number): number {
  return Math.min(Math.max(value, middle - reach), middle + reach);
}

/** Draws each lone spike back towards its neighbours, so that it attracts no cut. */
function withoutSpikes(values: readonly number[]): number[] {
  const reach = 2 * roughness(values);
  return values.map((value, at) => {
    const first = Math.min(Math.max(at - 1, 0), values.length - 3);
    return clamp(value, median(values.slice(first, first + 3)), reach);
  });
}

/**
 * The places at which a series may be cut, in order. That is every place, up to `MOST_PLACES`. A longer series is covered
 * with windows of 6, 12, 24… values that overlap by half. Each proposes its best cut, and those that explain most are kept.
 * @param explained the sum of squares that a stretch's mean accounts for
 */
function placesOf(count: number, explained: (from: number, to: number) => number): number[] {
  if (count <= MOST_PLACES) return Array.from({ length: count - 1 }, (_, at) => at + 1);
  const gains = new Map<number, number>();
  for (let half = LEAST_BUILDS + 1; half < count; half *= 2) {
    for (let from = 0; from + half < count; from += half) {
      const to = Math.min(from + 2 * half, count);
      let [score, cut] = [-Infinity, 0];
      for (let place = from + LEAST_BUILDS; place <= to - LEAST_BUILDS; place++) {
        const tried = explained(from, place) + explained(place, to);
        if (tried > score) [score, cut] = [tried, place];
      }
      gains.set(cut, Math.max(gains.get(cut) ?? 0, score - explained(from, to)));
    }
  }
  const kept = [...gains].sort(([, a], [, b]) => b - a).slice(0, MOST_PLACES);
  return kept.map(([place]) => place).sort((a, b) => a - b);
}

/** For one cut, two, and so on up to `most`: the places of the cuts that leave the least sum of squares. */
export function bestCuts(values: readonly number[], most: number): number[][] {
  const count = values.length;
  if (count < 2 * LEAST_BUILDS) return [];
  const sums = new Float64Array(count + 1);
  for (const [at, value] of withoutSpikes(values).entries()) sums[at + 1] = (sums[at] ?? 0) + value;
  const explained = (from: number, to: number): number => ((sums[to] ?? 0) - (sums[from] ?? 0)) ** 2 / (to - from);
  const scoreOf = (from: number, to: number): number =>
    to - from < (from === 0 || to === count ? LEAST_BUILDS : LEAST_BUILDS + 1) ? -Infinity : explained(from, to);
  const ends = [...placesOf(count, explained), count];
  let best = ends.map((to) => ({ to, score: scoreOf(0, to), cuts: [] as number[] }));
  const found: number[][] = [];
  while (found.length < most) {
    const fewer = best;
    // The last cut is wanted only for the whole series.
    best = (found.length + 1 < most ? ends : [count]).map((to) => {
      let [score, chosen] = [-Infinity, fewer[0]];
      for (const earlier of fewer) {
        if (earlier.to >= to) break;
        const tried = earlier.score + scoreOf(earlier.to, to);
        if (tried > score) [score, chosen] = [tried, earlier];
      }
      return { to, score, cuts: chosen ? [...chosen.cuts, chosen.to] : [] };
    });
    const whole = best.at(-1);
    if (!whole || whole.score === -Infinity) break;
    found.push(whole.cuts);
  }
  return found;
}
