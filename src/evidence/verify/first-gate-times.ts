import { grouped, groupedOnce } from "../../grouped.js";
import type { Judgement, Pair, Side } from "../gate.js";
import { isSound, operationRatio } from "../gate-measures.js";
import { LEAST_ROUNDS } from "../gate-statistics.js";
import type { Sample } from "../samples.js";
import { errorRateAt, FIRST_LOOKS, judgeFirst, MOST_RETESTED, SURVEY_WARM_UP } from "./first-gate-rules.js";

type Round = Pair<Pick<Side, "samples">>;

/** A judgement that a gate may have come to from times, with the log ratios behind it. */
export interface Timed {
  readonly judgement: Judgement;
  readonly logRatios: readonly number[];
}

export interface GateFacts {
  readonly sides: Pair<Side>;
  readonly threshold: number;
  readonly rounds: number;
  /** How many operations and figures were surveyed. */
  readonly measures: number;
  readonly retestedFigures: number;
}

const byOperation = ({ samples }: Round[number]) => groupedOnce(samples, "operation", ({ operation }) => operation);
const partOf = (side: Round[number], name: string): Round[number] => ({ samples: byOperation(side).get(name) ?? [] });

function isRetest(round: Round): boolean {
  return round.some(({ samples }) => {
    const warmUps = grouped(
      samples.filter(({ phase }) => phase === "warm-up"),
      ({ operation }) => operation,
    );
    return [...warmUps.values()].some(({ length }) => length > SURVEY_WARM_UP);
  });
}

/**
 * Draws the intervals of a gate of version 1 again. The samples show its rounds and stages, but not its clock. So where a round could
 * have been followed by an early look or by the end of the budget, either interval is one that it may have drawn.
 */
export class FirstGateTimes {
  /** By their number. One in which only figures were measured has no samples. */
  private readonly rounds = new Map<number, Pair<{ samples: Sample[] }>>();
  /** Infinite if no operation was retested. */
  private readonly retestFrom: number;
  private readonly retestedOperations: number;

  constructor(private readonly facts: GateFacts) {
    for (const [side, { samples }] of facts.sides.entries()) {
      for (const sample of samples) {
        const round = this.rounds.get(sample.group) ?? [{ samples: [] }, { samples: [] }];
        this.rounds.set(sample.group, round);
        round[side]?.samples.push(sample);
      }
    }
    const first = this.between(0, Number.POSITIVE_INFINITY).find(([, round]) => isRetest(round));
    this.retestFrom = first?.[0] ?? Number.POSITIVE_INFINITY;
    const retests = this.between(this.retestFrom, Number.POSITIVE_INFINITY).flatMap(([, round]) => round);
    this.retestedOperations = new Set(retests.flatMap((side) => [...byOperation(side).keys()])).size;
  }

  ofOperation(name: string): Timed[] {
    const stage = (from: number, to: number): { ratios: number[]; rounds: number } => {
      const played = this.between(from, to)
        .map(([number, [baseline, candidate]]): [number, Round] => [
          number,
          [partOf(baseline, name), partOf(candidate, name)],
        ])
        .filter(([, round]) => round.some(({ samples }) => samples.length > 0));
      const ratios = played.flatMap(([, round]) => operationRatio(round, name) ?? []);
      return { ratios, rounds: played.length > 0 ? (played.at(-1)?.[0] ?? 0) + 1 - from : 0 };
    };
    const [survey, retest] = [stage(0, this.retestFrom), stage(this.retestFrom, Number.POSITIVE_INFINITY)];
    // A retest that was cut short does not take away the survey's interval.
    const retested = retest.rounds > 0 && (retest.ratios.length >= LEAST_ROUNDS || survey.ratios.length < LEAST_ROUNDS);
    if (retested) return this.judged(name, retest.ratios, this.retestRates(retest.rounds));
    return this.judged(name, survey.ratios, this.surveyRates(survey.rounds));
  }

  /** Load time and memory are read once a round, so their log ratios are their samples. */
  ofFigure(name: string, ratios: readonly number[], retested: boolean): Timed[] {
    return this.judged(name, ratios, retested ? this.retestRates(ratios.length) : this.surveyRates(ratios.length));
  }

  private between(from: number, to: number): [number, Round][] {
    return [...this.rounds].filter(([number]) => number >= from && number < to).sort(([a], [b]) => a - b);
  }

  private judged(name: string, logRatios: readonly number[], errorRates: readonly number[]): Timed[] {
    return errorRates.map((rate) => ({
      judgement: judgeFirst(name, logRatios, rate, this.facts.threshold),
      logRatios,
    }));
  }

  private surveyRates(rounds: number): number[] {
    const looks = ["survey, last", ...(FIRST_LOOKS.includes(rounds) ? ["survey, early" as const] : [])] as const;
    return looks.map((look) => errorRateAt(look, this.facts.measures, rounds));
  }

  private retestRates(rounds: number): number[] {
    const { sides, retestedFigures } = this.facts;
    const least = this.retestedOperations + retestedFigures;
    // A last round that went wrong gave no figures, and one that it left without an interval is not marked as retested.
    const spoilt = !sides.every(isSound);
    const families = spoilt ? Array.from({ length: MOST_RETESTED }, (_, at) => Math.max(least, at + 1)) : [least];
    const lengths = Number.isFinite(this.retestFrom)
      ? [this.facts.rounds - this.retestFrom]
      : [rounds, rounds + Number(spoilt)];
    return families.flatMap((family) => [
      ...lengths.map((length) => errorRateAt("retest, last", family, length)),
      ...(FIRST_LOOKS.includes(rounds) ? [errorRateAt("retest, early", family, rounds)] : []),
    ]);
  }
}
