/*
 * A gate asks two questions of each measure, each one-sided. An alarm says that some measure is slower, and so is
 * corrected for their number. A pass says that all are within their margins, and needs no correction: to pass wrongly, the
 * one that is too slow must itself be cleared (the intersection-union test of Berger, Technometrics 24, 1982).
 */
import jStat from "jstat";
import { mean, sampleStandardDeviation } from "simple-statistics";
import { type GateVerdict, type Judgement, STILL_CORRECT, WHOLE } from "./gate.js";

/** The most that a gate risks of a false alarm at the threshold, and of a false pass at the margin, over all its looks. */
export const ERROR_RATE = 0.05;

/** The rounds after which a gate may stop early. Looking after every round would come to any verdict sooner or later. */
export const LOOKS: readonly number[] = [4, 5, 6, 8, 10, 13, 18, 26, 40, 60];

/**
 * What one look risks. Looks share most of their rounds, so together they risk far less than the sum (Pocock, Biometrika
 * 64, 1977). test/methods/gate/error-rates.test.ts holds them to `ERROR_RATE`.
 */
const LOOK_RATE = 0.01;

/** Fewer rounds say too little about their own spread. */
export const LEAST_ROUNDS = 3;

const NOTHING_TIMED = "no operation was timed";

/** Past this, no budget is named. */
const MOST_ROUNDS_NAMED = 1000;

/** How much slower a measure may be, as shares: 0.05 is 5%. */
export interface Limits {
  /** An alarm needs it shown to be above this. */
  readonly threshold: number;
  /** A pass needs it shown to be below this. */
  readonly margin: number;
  /** In the measure's unit: a difference that is smaller does not count, whatever share it is. */
  readonly floor: number;
}

/** What the rounds have given of one measure. */
export interface Series {
  readonly name: string;
  /** Candidate over baseline, one for each round. */
  readonly logRatios: readonly number[];
  /** The baseline's usual value. */
  readonly usual: number;
  readonly limits: Limits;
}

/** The mean of the middle half. A request that met another process on its core does not move it. */
export function interquartileMean(values: readonly number[]): number {
  const outside = Math.floor(values.length / 4);
  return mean(values.toSorted((a, b) => a - b).slice(outside, values.length - outside));
}

const quantiles = new Map<string, number>();

/**
 * How far a one-sided bound of Student's t lies from the mean of some rounds' log ratios. The cap keeps it finite: one
 * that far away decides nothing.
 */
export function reachOf(standardError: number, rate: number, rounds: number): number {
  const key = `${rate} ${rounds}`;
  const quantile = quantiles.get(key) ?? jStat.studentt.inv(1 - rate, rounds - 1);
  quantiles.set(key, quantile);
  return Math.min(quantile * standardError, 100);
}

/** The limits as ratios, widened to the floor. */
export function ratioLimits({ limits, usual }: Series): { threshold: number; margin: number } {
  const least = usual > 0 ? limits.floor / usual : 0;
  return { threshold: 1 + Math.max(limits.threshold, least), margin: 1 + Math.max(limits.margin, least) };
}

/**
 * Student's t bounds over the rounds' log ratios. The round is the unit, because the samples of one process share its
 * memory layout and compiled code: they agree with each other more than with those of the next process.
 * @param alarmRate what a false alarm on this measure may risk at one look
 */
function judge(series: Series, alarmRate: number): Judgement {
  const { name, logRatios } = series;
  const rounds = logRatios.length;
  const centre = rounds > 0 ? mean([...logRatios]) : undefined;
  if (centre === undefined || rounds < LEAST_ROUNDS) {
    const ratio = centre === undefined ? null : Math.exp(centre);
    const message = name === WHOLE && series.usual === 0 ? NOTHING_TIMED : "too few rounds";
    return { name, verdict: "inconclusive", ratio, low: null, high: null, rounds, message };
  }
  const spread = sampleStandardDeviation([...logRatios]);
  const { threshold, margin } = ratioLimits(series);
  const bound = (side: 1 | -1, rate: number, count: number): number =>
    Math.exp(centre + side * reachOf(spread / Math.sqrt(count), rate, count));
  const verdictAt = (count: number): GateVerdict => {
    if (bound(-1, alarmRate, count) > threshold) return "regression";
    if (bound(1, alarmRate, count) < 1 / threshold) return "improvement";
    return bound(1, LOOK_RATE, count) <= margin ? "no-change" : "inconclusive";
  };
  const [low, high] = [bound(-1, alarmRate, rounds), bound(1, LOOK_RATE, rounds)];
  const judgement = { name, verdict: verdictAt(rounds), ratio: Math.exp(centre), low, high, rounds };
  if (judgement.verdict !== "inconclusive") return judgement;
  let needed = rounds;
  while (needed <= MOST_ROUNDS_NAMED && verdictAt(needed) === "inconclusive") needed = Math.ceil(1.2 * needed);
  if (needed > MOST_ROUNDS_NAMED) return { ...judgement, message: "too near its limit to be decided" };
  return { ...judgement, roundsNeeded: needed, message: `unstable: about ${needed} rounds would decide it` };
}

/** The whole workload has half of an alarm's risk, and the other measures share the rest. */
export function judgeSeries(all: readonly Series[]): Judgement[] {
  const others = all.filter(({ name, logRatios }) => name !== WHOLE && logRatios.length > 0).length;
  return all.map((series) => judge(series, LOOK_RATE / 2 / (series.name === WHOLE ? 1 : Math.max(others, 1))));
}

/** An alarm overrules a pass. An improvement counts only in a gate that passes. */
export function overallVerdict(judgements: readonly Judgement[]): GateVerdict {
  const any = (verdict: GateVerdict, among = judgements): boolean => among.some((one) => one.verdict === verdict);
  if (any("regression")) return "regression";
  // Mended answers are an improvement although there was nothing to time.
  const others = judgements.filter(({ message }) => message !== NOTHING_TIMED);
  if (any("improvement")) return any("inconclusive", others) ? "inconclusive" : "improvement";
  const untimed = judgements.some(({ message }) => message === STILL_CORRECT);
  return any("inconclusive", untimed ? others : judgements) ? "inconclusive" : "no-change";
}
