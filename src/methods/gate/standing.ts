import { median } from "simple-statistics";
import type { Judgement, Pair } from "../../evidence/gate.js";
import { blockRatios, FIGURES, figureRatios, operationRatios } from "../../evidence/gate-measures.js";
import { judgeChecks, judgeOutcomes, type OutcomeRules } from "../../evidence/gate-outcomes.js";
import { errorRateAt, judgeRatios, type Look } from "../../evidence/gate-statistics.js";
import type { RunResult } from "../../evidence/run.js";
import { mergeRounds } from "./merge.js";

export interface Rules extends OutcomeRules {
  readonly operations: readonly string[];
  readonly threshold: number;
}

/** The rounds so far, and what they say. A verdict from times, once reached, stands. */
export class Standing {
  readonly rounds: Pair<RunResult>[] = [];
  /** The log ratios behind each judgement from times. */
  readonly logRatios = new Map<string, readonly number[]>();
  private readonly byTimes = new Map<string, Judgement>();

  constructor(private readonly rules: Rules) {}

  get runs(): Pair<RunResult> {
    return [mergeRounds(this.rounds.map(([run]) => run)), mergeRounds(this.rounds.map(([, run]) => run))];
  }

  /** The operations, and those figures that both systems show. */
  get measures(): string[] {
    const figures = Object.keys(FIGURES).filter((name) => this.ratios(name, 0).length > 0);
    return [...this.rules.operations, ...figures];
  }

  /** The measures that times have yet to decide. */
  get open(): string[] {
    if (this.rounds.length === 0) return [...this.rules.operations];
    const { runs } = this;
    return this.measures.filter(
      (name) => (this.byTimes.get(name)?.verdict ?? "inconclusive") === "inconclusive" && !this.byOutcome(name, runs),
    );
  }

  /** One log ratio for each round from `firstRound` on. */
  ratios(name: string, firstRound: number): number[] {
    const rounds = this.rounds.slice(firstRound);
    if (this.rules.operations.includes(name)) return operationRatios(rounds, name);
    return figureRatios(rounds, FIGURES[name as keyof typeof FIGURES]);
  }

  /** The likeliest log ratio so far. One round has too few blocks to set outliers aside, so all rounds' are pooled. */
  guess(name: string): number | undefined {
    const ratios = this.rules.operations.includes(name)
      ? this.rounds.flatMap((round) => blockRatios(round, name))
      : this.ratios(name, 0);
    return ratios.length > 0 ? median(ratios) : undefined;
  }

  /** Draws intervals for those of a family of measures that are open, from the rounds from `firstRound` on. */
  look(look: Look, family: readonly string[], firstRound: number): void {
    const errorRate = errorRateAt(look, family.length, this.rounds.length - firstRound);
    for (const name of this.open.filter((open) => family.includes(open))) {
      const ratios = this.ratios(name, firstRound);
      const judgement = judgeRatios(name, ratios, errorRate, this.rules.threshold);
      // A retest that was cut short does not take away the survey's interval.
      if (judgement.low === null && this.byTimes.get(name)?.low) continue;
      this.byTimes.set(name, firstRound > 0 ? { message: "retested", ...judgement } : judgement);
      this.logRatios.set(name, ratios);
    }
  }

  /** Only after a look. An outcome overrules times, whenever it came. */
  get judgements(): { operations: Judgement[]; figures: Judgement[] } {
    const { runs } = this;
    const judged = (name: string): Judgement | never[] => this.byOutcome(name, runs) ?? this.byTimes.get(name) ?? [];
    return {
      operations: this.rules.operations.flatMap(judged),
      figures: [...this.measures.slice(this.rules.operations.length).flatMap(judged), ...judgeChecks(runs)],
    };
  }

  private byOutcome(name: string, runs: Pair<RunResult>): Judgement | undefined {
    return this.rules.operations.includes(name) ? judgeOutcomes(name, runs, this.rules) : undefined;
  }
}
