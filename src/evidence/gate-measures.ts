import { mean, median } from "simple-statistics";
import { grouped, valueIn } from "../grouped.js";
import { isFailure } from "../operations/operation.js";
import { type Pair, type Side, WHOLE } from "./gate.js";
import { interquartileMean, type Limits, type Series } from "./gate-statistics.js";
import type { CheckResult, RunFigures, RunResult } from "./run.js";

/** The figures of a round that are judged like operations, by the names that reports give them. */
export const FIGURES = {
  "load time": "loadSeconds",
  "resting memory": "restingMemoryBytes",
  "peak memory": "peakMemoryBytes",
} as const satisfies Record<string, keyof RunFigures>;

/** A load is timed once a round and not in pairs, and memory follows the collector, so both get more room than a request. */
const FIGURE_LIMITS = {
  load: { threshold: 0.25, margin: 0.5, floor: 0.02 },
  memory: { threshold: 0.1, margin: 0.25, floor: 2 ** 20 },
} as const satisfies Record<string, Limits>;

export function failedChecks({ checks }: Pick<Side, "checks">): CheckResult[] {
  return checks.filter(({ outcome }) => isFailure(outcome));
}

/** Whether nothing befell a system that would spoil its times. */
export function isSound(side: Side): boolean {
  return failedChecks(side).length === 0 && side.taints.length === 0;
}

/** The log ratio of each block of two pairs in which a round timed an operation. */
export function blockRatios(round: Pair<Pick<Side, "samples">>, name: string): number[] {
  const [baseline = [], candidate = []] = round.map(({ samples }) =>
    samples
      .filter((sample) => sample.operation === name && sample.phase === "timed")
      .map(({ seconds, tainted }) => (seconds && !tainted ? seconds : Number.NaN)),
  );
  const pair = (index: number): number => Math.log((candidate[index] ?? Number.NaN) / (baseline[index] ?? Number.NaN));
  const blocks = Array.from(
    { length: baseline.length >> 1 },
    (_, block) => (pair(2 * block) + pair(2 * block + 1)) / 2,
  );
  return blocks.filter(Number.isFinite);
}

/** The log ratio of a round that timed the operation: the typical one among its blocks. */
export function operationRatio(round: Pair<Pick<Side, "samples">>, name: string): number | undefined {
  const blocks = blockRatios(round, name);
  return blocks.length > 0 ? interquartileMean(blocks) : undefined;
}

/** Only rounds in which both systems were sound count. What neither system shows has no ratios. */
export function figureRatios(rounds: readonly Pair<RunResult>[], figure: keyof RunFigures): number[] {
  return rounds.flatMap((round) => {
    const [baseline, candidate] = round.map(({ figures }) => figures[figure]);
    return round.every(isSound) && baseline && candidate ? Math.log(candidate / baseline) : [];
  });
}

/** By operation: the log ratio of each round that has one, and all the baseline's times. */
export type Timings = Map<string, { readonly byRound: Map<number, number>; readonly seconds: number[] }>;

/** Adds the timed samples of two runs, whose groups are rounds, to the timings of any earlier rounds. */
export function timingsOf(sides: Pair<Pick<Side, "samples">>, timings: Timings = new Map()): Timings {
  const [baseline = [], candidate] = sides.map(({ samples }) =>
    grouped(
      samples.filter(({ phase }) => phase === "timed"),
      ({ operation }) => operation,
    ),
  );
  for (const [name, all] of baseline) {
    const timing = valueIn(timings, name, () => ({ byRound: new Map(), seconds: [] as number[] }));
    for (const { seconds } of all) if (typeof seconds === "number") timing.seconds.push(seconds);
    const others = grouped(candidate?.get(name) ?? [], ({ group }) => group);
    for (const [round, samples] of [...grouped(all, ({ group }) => group)].sort(([a], [b]) => a - b)) {
      const ratio = operationRatio([{ samples }, { samples: others.get(round) ?? [] }], name);
      if (ratio !== undefined) timing.byRound.set(round, ratio);
    }
  }
  return timings;
}

/**
 * The series of the whole workload, and then those of some operations. The whole is taken within each round that timed
 * them all, so that what a round's operations share is counted once.
 */
export function timeSeries(timings: Timings, names: readonly string[], limits: Limits): Series[] {
  const operations = names.map((name) => {
    const { byRound = new Map<number, number>(), seconds = [] } = timings.get(name) ?? {};
    return { name, byRound, logRatios: [...byRound.values()], usual: seconds.length > 0 ? median(seconds) : 0, limits };
  });
  const timed = operations.filter(({ logRatios }) => logRatios.length > 0);
  const full = [...(timed[0]?.byRound.keys() ?? [])].filter((at) => timed.every(({ byRound }) => byRound.has(at)));
  const whole = {
    name: WHOLE,
    logRatios: full.map((at) => mean(timed.map(({ byRound }) => byRound.get(at) as number))),
    usual: timed.length > 0 ? Math.exp(mean(timed.map(({ usual }) => Math.log(usual)))) : 0,
    limits: { ...limits, margin: limits.threshold },
  };
  return [whole, ...operations];
}

/** A figure's own limits hold unless the operations' are wider. */
export function figureSeries(
  name: string,
  logRatios: readonly number[],
  usual: number,
  { threshold, margin }: Limits,
): Series {
  const own = FIGURE_LIMITS[name === "load time" ? "load" : "memory"];
  const limits = { ...own, threshold: Math.max(own.threshold, threshold), margin: Math.max(own.margin, margin) };
  return { name, logRatios, usual, limits };
}
