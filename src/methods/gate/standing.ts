import { type GateResult, type Judgement, type Pair, WHOLE } from "../../evidence/gate.js";
import { FIGURES, figureRatios, figureSeries, isSound, timeSeries } from "../../evidence/gate-measures.js";
import { judgeChecks, judgeOutcomes, type OutcomeRules } from "../../evidence/gate-outcomes.js";
import { judgeSeries, type Limits, type Series } from "../../evidence/gate-statistics.js";
import type { RunResult } from "../../evidence/run.js";
import { mergeRounds } from "./merge.js";

export interface Rules extends OutcomeRules {
  readonly operations: readonly string[];
  readonly limits: Limits;
}

/** What some rounds say. */
export interface Standing extends Pick<GateResult, "overall" | "operations" | "figures"> {
  /** Of the measures that times decide. */
  readonly series: readonly Series[];
  /** A system that is lost, or may still be busy, would spoil every further round. */
  readonly spoilt: boolean;
}

/** A round that left operations out says nothing of the peak of memory, which they may cause. */
export function asPlayed(round: Pair<RunResult>, whole: boolean): Pair<RunResult> {
  const without = (run: RunResult): RunResult => ({ ...run, figures: { ...run.figures, peakMemoryBytes: undefined } });
  return whole ? round : [without(round[0]), without(round[1])];
}

/** Each system's rounds as one run. */
export function runsOf(rounds: readonly Pair<RunResult>[]): Pair<RunResult> {
  return [mergeRounds(rounds.map(([run]) => run)), mergeRounds(rounds.map(([, run]) => run))];
}

/** An outcome overrules times, whenever it came. */
export function standingOf(rounds: readonly Pair<RunResult>[], rules: Rules): Standing {
  const { operations, limits } = rules;
  const runs = runsOf(rounds);
  const byOutcome = new Map(operations.map((name) => [name, judgeOutcomes(name, runs, rules)]));
  const figures = Object.entries(FIGURES)
    .map(([name, figure]) => figureSeries(name, figureRatios(rounds, figure), runs[0].figures[figure] ?? 0, limits))
    .filter(({ logRatios }) => logRatios.length > 0);
  const series = [
    ...timeSeries(
      runs,
      operations.filter((name) => !byOutcome.get(name)),
      limits,
    ),
    ...figures,
  ];
  const byTimes = new Map(judgeSeries(series).map((judgement) => [judgement.name, judgement]));
  const judged = (name: string): Judgement => byOutcome.get(name) ?? (byTimes.get(name) as Judgement);
  return {
    overall: judged(WHOLE),
    operations: operations.map(judged),
    figures: [...figures.map(({ name }) => judged(name)), ...judgeChecks(runs)],
    series,
    spoilt: !runs.every(isSound),
  };
}
