/* One run's times over another's. The command computes this, and `verify` computes it again. */
import { geometricMean, mean, median, sampleVariance, sum } from "simple-statistics";
import { grouped } from "../grouped.js";
import { isFailure, type Outcome } from "../operations/operation.js";
import { interquartileMean, LEAST_ROUNDS, reachOf } from "./gate-statistics.js";
import type { Sample } from "./samples.js";

export const CONFIDENCE = 0.95;

/**
 * What an interval is widened by on each side. Each system is one process, and two processes of one build differ in memory
 * layout and compiled code for as long as they live. No number of samples shows that, so it is allowed for.
 * Records are verified by these figures, so other ones need another version of the shapes.
 */
export const ALLOWANCE = { overall: 0.05, operation: 0.15 };

/** The label of the system that `--control` names. */
export const CONTROL = "control";

const MOST_ROUNDS = 10;

export type Direction = "faster" | "slower" | "undecided";

/** A time over the baseline's. Only interleaved runs give an interval, and only an interval decides. */
export interface Ratio {
  readonly ratio: number | null;
  readonly low: number | null;
  readonly high: number | null;
  readonly verdict: Direction;
  readonly rounds: number;
}

export const NO_RATIO: Ratio = { ratio: null, low: null, high: null, verdict: "undecided", rounds: 0 };

/** Its own ratio is the geometric mean of those of its operations that have one. */
export interface Comparison extends Ratio {
  readonly method: "interleaved" | "in-turn";
  readonly operations: readonly (Ratio & { readonly name: string })[];
}

/** What a comparison needs of a run. */
export interface Compared {
  readonly clock?: "adapter";
  readonly operations: readonly { readonly name: string; readonly outcome: Outcome; readonly unknownMode?: boolean }[];
  readonly samples: readonly Sample[];
}

type Timed = Sample & { readonly seconds: number };

/** The timed samples of each operation that was correct throughout, in a known mode. One tainted sample spoils its operation. */
function soundSamples({ operations, samples }: Compared): Map<string, Timed[]> {
  const timed = samples.filter((sample): sample is Timed => sample.phase === "timed" && sample.seconds !== null);
  const correct = new Set(
    operations.flatMap(({ name, outcome, unknownMode }) => (outcome === "correct" && !unknownMode ? name : [])),
  );
  const all = [...grouped(timed, ({ operation }) => operation)];
  return new Map(all.filter(([name, own]) => correct.has(name) && !own.some(({ tainted }) => tainted)));
}

/** The log ratios of the requests that went to both in the same turn, in the order of time. */
function pairsOf(baseline: readonly Timed[], run: readonly Timed[]): number[] {
  const theirs = new Map(baseline.flatMap((sample) => (sample.turn == null ? [] : [[sample.turn, sample]])));
  return run.flatMap(({ turn, choice, seconds }) => {
    const other = theirs.get(turn ?? -1);
    return other?.choice === choice && other.seconds > 0 && seconds > 0 ? Math.log(seconds / other.seconds) : [];
  });
}

/** Pairs that follow each other share the machine's mood, so a stretch of them counts once. Each has both orders alike. */
function roundsOf(pairs: readonly number[]): number[] {
  const twos = pairs.length >> 1;
  if (twos < 2 * LEAST_ROUNDS) return [...pairs];
  const count = Math.min(twos, MOST_ROUNDS);
  const start = (round: number): number => (round === count ? pairs.length : 2 * Math.floor((round * twos) / count));
  return Array.from({ length: count }, (_, round) => interquartileMean(pairs.slice(start(round), start(round + 1))));
}

/** Student's t interval around a log ratio, widened by an allowance. */
function judged(centre: number, variance: number, rounds: number, errorRate: number, allowance: number): Ratio {
  const ratio = Math.exp(centre);
  if (rounds < LEAST_ROUNDS) return { ...NO_RATIO, ratio, rounds };
  const reach = Math.exp(reachOf(Math.sqrt(variance), errorRate / 2, rounds)) * (1 + allowance);
  const [low, high] = [ratio / reach, ratio * reach];
  return { ratio, low, high, rounds, verdict: high < 1 ? "faster" : low > 1 ? "slower" : "undecided" };
}

/**
 * The mean over operations. Their rounds are added up by their place in the run, so that what slows one system at all
 * operations for a while counts once. With equal numbers of rounds, this is the t interval of the rounds' means.
 */
function overallOf(series: readonly (readonly number[])[]): Ratio {
  if (series.length === 0) return NO_RATIO;
  const lengths = series.map(({ length }) => length).sort((a, b) => a - b);
  const rounds = lengths[(lengths.length - 1) >> 1] ?? 0;
  const repeated = series.filter(({ length }) => length > 1);
  const shares = new Array<number>(rounds).fill(0);
  const apart = repeated.map((own) => {
    const [centre, { length }] = [mean([...own]), own];
    for (const [at, value] of own.entries()) {
      const place = Math.floor((at * rounds) / length);
      shares[place] = (shares[place] ?? 0) + (value - centre) / Math.sqrt(length * (length - 1));
    }
    return sampleVariance([...own]);
  });
  // An operation with a single round is taken to vary as the others do.
  const single = repeated.length > 0 ? (series.length - repeated.length) * mean(apart) : 0;
  const variance = (sum(shares.map((share) => share ** 2)) + single) / series.length ** 2;
  return judged(mean(series.map((own) => mean([...own]))), variance, rounds, 1 - CONFIDENCE, ALLOWANCE.overall);
}

function interleaved(logRatios: ReadonlyMap<string, number[]>): Map<string | undefined, Ratio> {
  const series = [...logRatios].map(([name, pairs]) => ({ name, rounds: roundsOf(pairs) }));
  // Bonferroni's inequality: the operations' intervals hold all together.
  const errorRate = (1 - CONFIDENCE) / series.length;
  const each = series.map(({ name, rounds }): [string, Ratio] => {
    const variance = rounds.length > 1 ? sampleVariance(rounds) / rounds.length : 0;
    return [name, judged(mean(rounds), variance, rounds.length, errorRate, ALLOWANCE.operation)];
  });
  return new Map([...each, [undefined, overallOf(series.map(({ rounds }) => rounds))]]);
}

/** Ratios of medians. Nothing in runs that followed each other tells a difference from a drift of the machine. */
export function inTurn(ratios: ReadonlyMap<string, number>): Map<string | undefined, Ratio> {
  const whole = ratios.size > 0 ? geometricMean([...ratios.values()]) : null;
  const all = [...ratios, [undefined, whole] as const];
  return new Map(all.map(([name, ratio]) => [name, { ...NO_RATIO, ratio }]));
}

/** Whether a run failed an operation that another answered. What is left of the workload may then flatter it. */
function failedBeside(run: Compared, other: Compared): boolean {
  const answered = new Set(other.operations.flatMap(({ name, outcome }) => (outcome === "correct" ? name : [])));
  return run.operations.some(({ name, outcome }) => isFailure(outcome) && answered.has(name));
}

/** @param method `interleaved` if the turns of the two runs' samples are the same turns */
export function compare(baseline: Compared, run: Compared, method: Comparison["method"]): Comparison {
  const theirs = baseline.clock === run.clock ? soundSamples(baseline) : new Map<string, Timed[]>();
  const both = [...soundSamples(run)].flatMap(([name, ours]) => {
    const base = theirs.get(name);
    return base ? { name, base, ours } : [];
  });
  const middle = (samples: readonly Timed[]): number => median(samples.map(({ seconds }) => seconds));
  const paired = both.map(({ name, base, ours }) => [name, pairsOf(base, ours)] as const);
  const medians = both.map(({ name, base, ours }) => [name, middle(ours) / middle(base)] as const);
  const ratios =
    method === "interleaved"
      ? interleaved(new Map(paired.filter(([, pairs]) => pairs.length > 0)))
      : inTurn(new Map(medians.filter(([, ratio]) => ratio > 0 && Number.isFinite(ratio))));
  const overall = ratios.get(undefined) ?? NO_RATIO;
  const flattered = overall.verdict === "faster" ? failedBeside(run, baseline) : failedBeside(baseline, run);
  const operations = run.operations.map(({ name }) => ({ name, ...(ratios.get(name) ?? NO_RATIO) }));
  return { ...overall, ...(flattered && { verdict: "undecided" }), method, operations };
}

/** The same from the other side. */
export function inverse<Given extends Ratio>(given: Given): Given {
  const over = (value: number | null): number | null => value && 1 / value;
  const verdict = ({ faster: "slower", slower: "faster", undecided: "undecided" } as const)[given.verdict];
  return { ...given, ratio: over(given.ratio), low: over(given.high), high: over(given.low), verdict };
}
