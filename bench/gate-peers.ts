/* Other tools' rules for a regression, on the samples of one of our gates. Each gives the operations that it would name. */
import jStat from "jstat";
import { mean, median } from "simple-statistics";
import type { Pair } from "../src/evidence/gate.js";
import type { Sample } from "../src/evidence/samples.js";
import { grouped } from "../src/grouped.js";

/** Whether one operation has regressed, from the baseline's timed samples and the candidate's. */
type Rule = (before: readonly Sample[], after: readonly Sample[]) => boolean;

const secondsOf = (samples: readonly Sample[]): number[] => samples.flatMap(({ seconds }) => seconds ?? []);

/** github-action-benchmark compares one value with the one before it. */
const byRatio =
  (limit: number): Rule =>
  (before, after) =>
    mean(secondsOf(after)) / mean(secondsOf(before)) > limit;

/** DuckDB's scripts/regression/test_runner.py wants new > 1.1 × (old + 50 ms) in each of five passes. A round is a pass. */
const inEveryPass =
  (allowance: number): Rule =>
  (before, after) =>
    [...new Set(before.map(({ group }) => group))].slice(0, 5).every((pass) => {
      const [old = 0, now = 0] = [before, after].map((all) =>
        median(secondsOf(all.filter(({ group }) => group === pass))),
      );
      return now > 1.1 * (old + allowance);
    });

/** asv wants a ratio of medians above 1.1, and p below 0.002 in a two-sided Mann-Whitney test. */
const byRanks: Rule = (before, after) => {
  const [old, now] = [secondsOf(before), secondsOf(after)];
  const wins = now.reduce(
    (sum, time) => sum + old.reduce((own, other) => own + (Math.sign(time - other) + 1) / 2, 0),
    0,
  );
  const pairs = old.length * now.length;
  const z = (wins - pairs / 2) / Math.sqrt((pairs * (old.length + now.length + 1)) / 12);
  return median(now) / median(old) > 1.1 && z > jStat.normal.inv(1 - 0.002 / 2, 0, 1);
};

/** The last two are tightened, to give those tools a chance at small slowdowns of short requests. */
export const PEER_RULES: Readonly<Record<string, Rule>> = {
  "github-action-benchmark (200%)": byRatio(2),
  "DuckDB (10% and 50 ms)": inEveryPass(0.05),
  asv: byRanks,
  "github-action-benchmark at 110%": byRatio(1.1),
  "DuckDB without its 50 ms": inEveryPass(0),
};

export function namedBy(rule: Rule, sides: Pair<readonly Sample[]>): string[] {
  const [before, after] = sides.map((samples) =>
    grouped(
      samples.filter(({ phase, seconds }) => phase === "timed" && seconds !== null),
      ({ operation }) => operation,
    ),
  );
  return [...(before ?? [])].flatMap(([name, own]) => (rule(own, after?.get(name) ?? own) ? name : []));
}
