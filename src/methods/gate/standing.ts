import { type GateResult, type Judgement, type Pair, WHOLE } from "../../evidence/gate.js";
import type { Timings } from "../../evidence/gate-measures.js";
import { FIGURES, figureRatios, figureSeries, isSound, timeSeries, timingsOf } from "../../evidence/gate-measures.js";
import { judgeChecks, judgeOutcomes, type OutcomeRules } from "../../evidence/gate-outcomes.js";
import { judgeSeries, type Limits, type Series } from "../../evidence/gate-statistics.js";
import type { RunResult } from "../../evidence/run.js";
import { mergedFigures, mergeRounds } from "./merge.js";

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

/** The rounds of one gate. Each is read once, as it comes. */
export class Rounds {
  readonly #played: Pair<RunResult>[] = [];
  readonly #timings: Timings = new Map();
  /** The outcomes and checks so far. */
  #merged: Pair<RunResult>[] = [];

  constructor(private readonly rules: Rules) {}

  /** Each system's rounds as one run. */
  runs(rounds = this.#played): Pair<RunResult> {
    return [mergeRounds(rounds.map(([run]) => run)), mergeRounds(rounds.map(([, run]) => run))];
  }

  /** Says what all rounds show with this one. An outcome overrules times, whenever it came. */
  add(round: Pair<RunResult>, whole: boolean): Standing {
    const { operations, limits } = this.rules;
    const changed = (change: (run: RunResult) => RunResult): Pair<RunResult> => [change(round[0]), change(round[1])];
    // A round that left operations out says nothing of the peak of memory, which they may cause.
    this.#played.push(
      whole ? round : changed((run) => ({ ...run, figures: { ...run.figures, peakMemoryBytes: undefined } })),
    );
    const runs = this.runs([...this.#merged, changed((run) => ({ ...run, samples: [] }))]);
    this.#merged = [runs];
    const byOutcome = new Map(operations.map((name) => [name, judgeOutcomes(name, runs, this.rules)]));
    const usual = mergedFigures(this.#played.map(([run]) => run));
    const figures = Object.entries(FIGURES)
      .map(([name, figure]) => figureSeries(name, figureRatios(this.#played, figure), usual[figure] ?? 0, limits))
      .filter(({ logRatios }) => logRatios.length > 0);
    const timed = operations.filter((name) => !byOutcome.get(name));
    const series = [...timeSeries(timingsOf(round, this.#timings), timed, limits), ...figures];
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
}
