import type { GateVerdict, Judgement } from "../evidence/gate.js";
import type { CheckResult, RunFigures, RunResult } from "../evidence/run.js";
import { isFailure, isTimed, type Outcome } from "../operations/operation.js";
import type { Pair } from "./round.js";
import { interquartileMean } from "./statistics.js";

/** The figures of a round that are judged like operations, by the names that reports give them. */
export const FIGURES = {
  "load time": "loadSeconds",
  "resting memory": "restingMemoryBytes",
  "peak memory": "peakMemoryBytes",
} as const satisfies Record<string, keyof RunFigures>;

export function failedChecks({ checks }: RunResult): CheckResult[] {
  return checks.filter(({ outcome }) => isFailure(outcome));
}

/** The log ratio of each block of two pairs in which a round timed an operation. */
export function blockRatios(round: Pair<RunResult>, name: string): number[] {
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

/** One log ratio for each round that timed the operation: the typical one among its blocks. */
export function operationRatios(rounds: readonly Pair<RunResult>[], name: string): number[] {
  return rounds.flatMap((round) => {
    const blocks = blockRatios(round, name);
    return blocks.length > 0 ? interquartileMean(blocks) : [];
  });
}

/** Only rounds in which both systems were sound count. What neither system shows has no ratios. */
export function figureRatios(rounds: readonly Pair<RunResult>[], figure: keyof RunFigures): number[] {
  return rounds.flatMap((round) => {
    const [baseline, candidate] = round.map(({ figures }) => figures[figure]);
    const sound = round.every((run) => failedChecks(run).length === 0 && run.taints.length === 0);
    return sound && baseline && candidate ? Math.log(candidate / baseline) : [];
  });
}

function untimed(name: string, verdict: GateVerdict, message: string): Judgement {
  return { name, verdict, ratio: null, low: null, high: null, rounds: 0, message };
}

export interface OutcomeRules {
  /** The candidate's. */
  readonly knownFailures: readonly string[];
  /** Times may be compared although neither system's answers were checked. */
  readonly unchecked: boolean;
}

/** The verdict that follows from an operation's outcomes alone, or nothing if its times are to decide. */
export function judgeOutcomes(name: string, runs: Pair<RunResult>, rules: OutcomeRules): Judgement | undefined {
  const [before = "error", after = "error"] = runs.map(
    ({ operations }): Outcome | undefined => operations.find((operation) => operation.name === name)?.outcome,
  );
  const change = before === after ? `${after} on both` : `was ${before}, is ${after}`;
  if (before === "correct" ? after !== "correct" : isTimed(before) && !isTimed(after)) {
    return untimed(name, "regression", change);
  }
  if (isTimed(before)) {
    const checked = after === "correct" || rules.unchecked;
    return checked ? undefined : untimed(name, "inconclusive", "no answer was checked; --unchecked compares the times");
  }
  if (failedChecks(runs[0]).length > 0) return untimed(name, "inconclusive", "the baseline could not be measured");
  if (after === "correct") return untimed(name, "improvement", change);
  const expected = after === "unsupported" || rules.knownFailures.includes(name);
  return untimed(name, expected ? "no-change" : "inconclusive", change);
}

/** A candidate that cannot start, load or keep its count has regressed, unless the baseline cannot either. */
export function judgeChecks([baseline, candidate]: Pair<RunResult>): Judgement[] {
  const ofBaseline = failedChecks(baseline);
  const said = (side: string, { outcome, explanation }: CheckResult): string =>
    `${outcome} on the ${side}: ${explanation?.message}`;
  return [
    ...ofBaseline.map((check) => untimed(check.name, "inconclusive", said("baseline", check))),
    ...failedChecks(candidate)
      .filter((check) => !ofBaseline.some(({ name }) => name === check.name))
      .map((check) => untimed(check.name, "regression", said("candidate", check))),
  ];
}
