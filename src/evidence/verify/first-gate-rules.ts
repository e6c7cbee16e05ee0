/* How the gates whose records name version 1 of the shapes judged times. They are verified by these rules. */

import { mean, sampleStandardDeviation } from "simple-statistics";
import type { GateVerdict, Judgement } from "../gate.js";
import { ERROR_RATE, LEAST_ROUNDS, reachOf } from "../gate-statistics.js";

/** The rounds after which a stage may stop early. Looking after every round would find an alarm sooner or later. */
export const FIRST_LOOKS: readonly number[] = [4, 6, 9, 14, 21, 32, 48, 72];

/** The most measures that get a retest. */
export const MOST_RETESTED = 4;

/** A survey's round warms an operation up with this many requests at most, and a retest's with more. */
export const SURVEY_WARM_UP = 3;

/** The occasions on which intervals are drawn, each with its share of the error rate. The shares add up to 1. */
const SHARES = {
  "survey, early": 1 / 4 / FIRST_LOOKS.length,
  "survey, before a retest": 1 / 8,
  "survey, last": 1 / 8,
  "retest, early": 1 / 4 / FIRST_LOOKS.length,
  "retest, last": 1 / 4,
} as const;

export type Look = keyof typeof SHARES;

/**
 * The error rate of one interval, by Bonferroni's inequality over the looks and all that is judged at this one. The
 * budget ends a retest, and not its ratios, so its last look also gets the shares of the early looks that never came.
 * @param rounds those of the stage
 */
export function errorRateAt(look: Look, judged: number, rounds: number): number {
  const unspent = look === "retest, last" ? FIRST_LOOKS.filter((early) => early >= rounds).length : 0;
  return (ERROR_RATE * (SHARES[look] + unspent * SHARES["retest, early"])) / Math.max(judged, 1);
}

function verdictOf(low: number, high: number, threshold: number): GateVerdict {
  const limit = 1 + threshold;
  if (low > limit) return "regression";
  if (high < 1 / limit) return "improvement";
  return low >= 1 / limit && high <= limit ? "no-change" : "inconclusive";
}

/**
 * Student's t interval over the rounds' log ratios. The round is the unit, because the samples of one process share its
 * memory layout and compiled code: they agree with each other more than with those of the next process.
 */
export function judgeFirst(
  name: string,
  logRatios: readonly number[],
  errorRate: number,
  threshold: number,
): Judgement {
  const rounds = logRatios.length;
  const ratio = rounds > 0 ? Math.exp(mean([...logRatios])) : null;
  if (ratio === null || rounds < LEAST_ROUNDS) {
    return { name, verdict: "inconclusive", ratio, low: null, high: null, rounds, message: "too few rounds" };
  }
  const standardError = sampleStandardDeviation([...logRatios]) / Math.sqrt(rounds);
  const reach = reachOf(standardError, errorRate / 2, rounds);
  const [low, high] = [ratio * Math.exp(-reach), ratio * Math.exp(reach)];
  return { name, verdict: verdictOf(low, high, threshold), ratio, low, high, rounds };
}

/** One regression is enough. An improvement counts only once a regression is ruled out everywhere else. */
export function firstVerdict(judgements: readonly Judgement[], threshold: number): GateVerdict {
  const any = (verdict: GateVerdict): boolean => judgements.some((judgement) => judgement.verdict === verdict);
  if (any("regression")) return "regression";
  const open = judgements.filter(({ verdict }) => verdict === "inconclusive");
  if (any("improvement") && open.every(({ high }) => high !== null && high <= 1 + threshold)) return "improvement";
  return open.length > 0 ? "inconclusive" : "no-change";
}
