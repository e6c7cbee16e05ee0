import type { GateResult, Pair } from "../../evidence/gate.js";
import { isSound } from "../../evidence/gate-measures.js";
import { ERROR_RATE, LEAST_ROUNDS, LOOKS, MOST_RETESTED, overallVerdict } from "../../evidence/gate-statistics.js";
import type { RunResult } from "../../evidence/run.js";
import { type Rules, Standing } from "./standing.js";

/** When sampling ends, if it has not come to a verdict. */
export interface Budget {
  readonly seconds: number;
  /** The rounds that each stage gets even past the time. */
  readonly leastRounds: number;
}

/**
 * The survey measures everything. Half-way through the budget, the few measures that look most like regressions get a
 * retest. They are judged on its rounds alone, so having been picked for a high ratio does not count against them.
 */
export type GateStage = "survey" | "retest";

export interface GateRules extends Rules {
  readonly budget: Budget;
  /** A round takes every step, so that none can be retested alone. */
  readonly inLockstep?: boolean;
  /** Runs one round of some of the operations. */
  play(round: number, operations: readonly string[], stage: GateStage): Promise<Pair<RunResult>>;
  /** In seconds. */
  now(): number;
}

const MOST_ROUNDS = 100;

/**
 * The open measures whose ratio so far is above the threshold, the highest first. Those above twice the threshold push
 * out the rest, which are mostly noise and would take time and confidence from them.
 */
function suspects(standing: Standing, threshold: number): string[] {
  const guesses = standing.open
    .map((name) => ({ name, ratio: Math.exp(standing.guess(name) ?? 0) }))
    .sort((a, b) => b.ratio - a.ratio);
  const above = (limit: number): string[] => guesses.filter(({ ratio }) => ratio > 1 + limit).map(({ name }) => name);
  const clear = above(2 * threshold);
  return clear.length > 0 ? clear : above(threshold);
}

/** Plays the rounds of a gate within its budget. */
class Sequence {
  readonly standing: Standing;
  private readonly origin: number;
  private lastRoundSeconds = 0;
  /** A system that is lost, or may still be busy, would spoil every further round. */
  private spoilt = false;

  constructor(private readonly options: GateRules) {
    this.standing = new Standing(options);
    this.origin = options.now();
  }

  /** Returns the measures to retest, if any. */
  async survey(): Promise<string[]> {
    const { standing } = this;
    const { budget, threshold } = this.options;
    let retestConsidered = this.options.inLockstep;
    for (;;) {
      const played = await this.play(standing.open, "survey");
      const enough = played >= Math.max(budget.leastRounds, LEAST_ROUNDS);
      if (!retestConsidered && enough && !this.spoilt && !this.fits(1, 1 / 2)) {
        retestConsidered = true;
        const suspected = suspects(standing, threshold).length > 0;
        if (suspected && (budget.leastRounds >= LEAST_ROUNDS || this.fits(LEAST_ROUNDS))) {
          standing.look("survey, before a retest", standing.measures, 0);
          return suspects(standing, threshold).slice(0, MOST_RETESTED);
        }
      }
      if (this.ends(played)) {
        standing.look("survey, last", standing.measures, 0);
        return [];
      }
      if (!LOOKS.includes(played)) continue;
      standing.look("survey, early", standing.measures, 0);
      if (standing.open.length === 0 || (this.regressed && suspects(standing, threshold).length === 0)) return [];
    }
  }

  async retest(family: readonly string[]): Promise<void> {
    const { standing } = this;
    const first = standing.rounds.length;
    const open = (): string[] => standing.open.filter((name) => family.includes(name));
    while (open().length > 0) {
      const played = (await this.play(open(), "retest")) - first;
      if (this.ends(played)) return standing.look("retest, last", family, first);
      if (LOOKS.includes(played)) standing.look("retest, early", family, first);
    }
  }

  private get regressed(): boolean {
    return Object.values(this.standing.judgements)
      .flat()
      .some(({ verdict }) => verdict === "regression");
  }

  /** Returns the number of rounds so far. */
  private async play(measures: readonly string[], stage: GateStage): Promise<number> {
    const { rounds } = this.standing;
    const before = this.options.now();
    const operations = this.options.operations.filter((name) => measures.includes(name));
    const round = await this.options.play(rounds.length, operations, stage);
    this.lastRoundSeconds = this.options.now() - before;
    this.spoilt = !round.every(isSound);
    return rounds.push(round);
  }

  /** Whether some more rounds would end within a share of the budget. */
  private fits(rounds: number, share = 1): boolean {
    return this.options.now() - this.origin + rounds * this.lastRoundSeconds <= share * this.options.budget.seconds;
  }

  private ends(played: number): boolean {
    return this.spoilt || played >= MOST_ROUNDS || (played >= this.options.budget.leastRounds && !this.fits(1));
  }
}

/** Plays rounds until there is a verdict or the budget ends. */
export async function runGate(options: GateRules): Promise<{ result: GateResult; runs: Pair<RunResult> }> {
  const started = new Date();
  const sequence = new Sequence(options);
  await sequence.retest(await sequence.survey());

  const { judgements, rounds, logRatios, runs } = sequence.standing;
  const result: GateResult = {
    verdict: overallVerdict([...judgements.operations, ...judgements.figures], options.threshold),
    ...judgements,
    threshold: options.threshold,
    confidence: 1 - ERROR_RATE,
    rounds: rounds.length,
    inLockstep: options.inLockstep,
    logRatios: Object.fromEntries(logRatios),
    started,
    ended: new Date(),
  };
  return { result, runs };
}
