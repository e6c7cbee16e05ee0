import jStat from "jstat";
import { mean, median } from "simple-statistics";
import { grouped } from "../grouped.js";
import { OUTCOMES, type Outcome } from "../operations/operation.js";
import type { Sample } from "./samples.js";

export interface Interval {
  readonly low: number;
  readonly high: number;
}

/** What a record says of an operation's timed samples. All times are in seconds. */
export interface Summary {
  readonly samples: number;
  readonly groups: number;
  readonly median: number;
  /** 95%, of the median. Fewer than 6 samples give none. */
  readonly interval?: Interval;
  readonly mean: number;
  readonly p95: number;
  readonly p99: number;
  readonly ownMedian?: number;
  /** Of the samples whose CPU time is known, if those are three or all. */
  readonly cpu?: { readonly median: number; readonly samples: number };
  /** The mean number of rows or triples in an answer. */
  readonly rows?: number;
  readonly repeatShare: number;
  readonly tainted: boolean;
}

function ascending(values: readonly number[]): number[] {
  return values.toSorted((a, b) => a - b);
}

/** The nearest-rank percentile, which is always a time that was measured. */
export function percentile(sorted: readonly number[], percent: number): number {
  return sorted[Math.max(Math.ceil((percent * sorted.length) / 100), 1) - 1] ?? Number.NaN;
}

/**
 * A distribution-free interval for the median of independent values, from order statistics and the binomial
 * distribution. It covers at least `confidence`; too few values give none.
 */
export function medianInterval(values: readonly number[], confidence = 0.95): Interval | undefined {
  const sorted = ascending(values);
  let [outside, tooMany] = [0, Math.ceil(sorted.length / 2) + 1];
  // The largest rank whose two tails together stay within 1 - confidence.
  while (tooMany - outside > 1) {
    const rank = (outside + tooMany) >> 1;
    if (2 * jStat.binomial.cdf(rank - 1, sorted.length, 0.5) <= 1 - confidence) outside = rank;
    else tooMany = rank;
  }
  const [low, high] = [sorted[outside - 1], sorted[sorted.length - outside]];
  return low === undefined || high === undefined ? undefined : { low, high };
}

/**
 * Samples taken one after another share the machine's mood and are not independent, so the interval is widened to what
 * the groups' medians say: their own interval or, when they are too few for one, their range.
 */
function groupedInterval(groups: readonly (readonly number[])[]): Interval | undefined {
  const overall = medianInterval(groups.flat());
  const medians = groups.map((group) => median([...group]));
  const between = medianInterval(medians) ?? { low: Math.min(...medians), high: Math.max(...medians) };
  return overall && { low: Math.min(overall.low, between.low), high: Math.max(overall.high, between.high) };
}

/** The one outcome of an operation: the first in `OUTCOMES` that any of its samples had. */
export function outcomeOf(samples: readonly Sample[]): Outcome | undefined {
  return OUTCOMES.find((outcome) => samples.some((sample) => sample.outcome === outcome));
}

/** Summarises the timed ones among all the samples of one operation, given in the order they were taken. */
export function summarise(samples: readonly Sample[]): Summary | undefined {
  const seen = new Set<number>();
  const timed: Sample[] = [];
  let repeats = 0;
  for (const sample of samples) {
    if (sample.phase === "timed" && sample.seconds !== null) {
      timed.push(sample);
      if (sample.repeat ?? seen.has(sample.choice)) repeats++;
    }
    seen.add(sample.choice);
  }
  if (timed.length === 0) return undefined;

  const groups = [...grouped(timed, ({ group }) => group).values()].map((all) =>
    all.map(({ seconds }) => seconds ?? 0),
  );
  const seconds = ascending(groups.flat());
  const own = timed.flatMap(({ ownSeconds }) => ownSeconds ?? []);
  const cpu = timed.flatMap(({ cpuSeconds }) => cpuSeconds ?? []);
  const rows = timed.flatMap((sample) => sample.rows ?? []);
  return {
    samples: timed.length,
    groups: groups.length,
    median: median(seconds),
    interval: groupedInterval(groups),
    mean: mean(seconds),
    p95: percentile(seconds, 95),
    p99: percentile(seconds, 99),
    ownMedian: own.length === timed.length ? median(own) : undefined,
    cpu: cpu.length >= Math.min(3, timed.length) ? { median: median(cpu), samples: cpu.length } : undefined,
    rows: rows.length === timed.length ? mean(rows) : undefined,
    repeatShare: repeats / timed.length,
    tainted: timed.some(({ tainted }) => tainted),
  };
}
