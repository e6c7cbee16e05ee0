/*
 * Lasting steps in series of times. A series is cut into level stretches, with as many cuts as each stand out from the
 * noise that is left. The constants were chosen on simulated and real series, and `npm run bench history` measures them.
 */
import { mean } from "simple-statistics";
import { reachOf } from "../../evidence/gate-statistics.js";
import { countWhile } from "../../grouped.js";
import { type Fit, fit, type Noise, usualNoise } from "./noise.js";
import { bestCuts, LEAST_BUILDS } from "./partition.js";

/** A smaller step is never reported, however sure. It is the gate's threshold. */
export const LEAST_RATIO = 1.05;
/** One tail's error rate. The whole has it to itself, and the operations share it, each among the places of a cut. */
const FALSE_RATE = 0.002;
/** What is left of that rate beside a stretch of the fewest builds, and beside one that goes up and comes down again. */
const STRICTER = { brief: 0.1, undone: 0.01 };
const MOST_CUTS = 8;
/** A series' variance is estimated as if it had this many more builds, with the usual noise of the operations. */
const BORROWED_BUILDS = 4;
/** The whole is steadier than its parts, so it borrows only to make up this many. */
const ENOUGH_BUILDS = 12;

/** Seconds at each build that has a time. */
export type Series = readonly (number | undefined)[];

/** One operation's medians, and the lower ends of their intervals, which other work on the machine disturbs less. */
export interface Times {
  readonly median: Series;
  readonly low: Series;
}

export interface Step {
  /** The places in the series of the first time after the step, and of the last before it. */
  readonly at: number;
  readonly previous: number;
  /** The levels on each side, as far as the next steps. */
  readonly before: number;
  readonly after: number;
  readonly of: keyof Times;
}

export interface Found extends Step {
  /** The places that its two stretches span. */
  readonly span: readonly [first: number, last: number];
  /** The step over the least that would have counted. */
  readonly strength: number;
}

export function logsOf(series: Series): number[] {
  return series.flatMap((time) => (time ? Math.log(time) : []));
}

/** Whether three values in four lie nearer to their own level than to another. */
function keepsTo(values: readonly number[], own: number, other: number): boolean {
  return values.filter((value) => Math.abs(value - own) < Math.abs(value - other)).length >= 0.75 * values.length;
}

/**
 * Student's t takes noise to be normal, but a busy machine gives spikes. This asks whether spikes of about a step's size
 * are too rare to fill a stretch. They come in bursts, so each after the first counts for less.
 */
function beatsSpikes(size: number, length: number, noises: readonly Noise[], rate: number): boolean {
  const shares = noises.flatMap(({ distances }) =>
    distances.length > 0
      ? countWhile(distances.length, (at) => (distances[at] ?? 0) > 0.6 * size) / distances.length
      : [],
  );
  return (mean(shares) / 2) ** (1 + 0.75 * (length - 1)) <= 20 * rate;
}

/** The step after one of a fit's stretches, over the least that would count. */
function strengthOf(own: Fit, at: number, usual: Noise, rate: number): number {
  const [left = [], right = []] = own.stretches.slice(at);
  const [before = 0, after = 0, next = after] = own.levels.slice(at);
  const [step, shorter] = [after - before, Math.min(left.length, right.length)];
  const turns = (next - after) * step < 0 || (before - (own.levels[at - 1] ?? before)) * step < 0;
  const allowed = turns ? STRICTER.undone * rate : rate;
  if (!keepsTo(left, before, after) || !keepsTo(right, after, before)) return 0;
  if (!beatsSpikes(Math.abs(step), shorter, [own, usual], allowed)) return 0;

  const freedom = own.freedom + usual.freedom;
  const variance = (own.variance * own.freedom + usual.variance * usual.freedom) / freedom;
  const inflated = (variance * (1 + own.correlation)) / (1 - own.correlation);
  const error = Math.sqrt(inflated * (1 / left.length + 1 / right.length));
  const reach = reachOf(error, shorter === LEAST_BUILDS ? STRICTER.brief * allowed : allowed, freedom + 1);
  return Math.abs(step) / Math.max(reach, Math.log(LEAST_RATIO));
}

function stepsOf(series: Series, of: keyof Times, usual: Noise, rate: number): Found[] {
  const [logs, places] = [logsOf(series), series.flatMap((time, at) => (time ? at : []))];
  const place = (at: number): number => places[at] ?? 0;
  const rateOfCut = rate / (logs.length - 2 * LEAST_BUILDS + 1);
  for (const cuts of bestCuts(logs, MOST_CUTS).reverse()) {
    const own = fit(logs, cuts);
    if (cuts.some((_, at) => strengthOf(own, at, usual, rateOfCut) < 1)) continue;
    return cuts.map((cut, at) => {
      const [before = 0, after = 0] = own.levels.slice(at).map(Math.exp);
      const span = [place(cuts[at - 1] ?? 0), place((cuts[at + 1] ?? logs.length) - 1)] as const;
      const strength = strengthOf(own, at, usual, rateOfCut);
      return { at: place(cut), previous: place(cut - 1), before, after, of, span, strength };
    });
  }
  return [];
}

/** Searches one of some operations' series, or their whole, with the noise that is usual among them. */
export function searcher(
  operations: readonly Series[],
  of: keyof Times,
): (series: Series, isWhole?: boolean) => Found[] {
  const usual = usualNoise(operations.map(logsOf));
  const spare = Math.min(usual.freedom, BORROWED_BUILDS);
  return (series, isWhole) => {
    if (!isWhole) return stepsOf(series, of, { ...usual, freedom: spare }, FALSE_RATE / operations.length);
    const freedom = Math.min(spare, Math.max(0, ENOUGH_BUILDS - logsOf(series).length));
    return stepsOf(series, of, { ...usual, freedom, distances: [] }, FALSE_RATE);
  };
}
