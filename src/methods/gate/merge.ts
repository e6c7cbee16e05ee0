import { median, sum } from "simple-statistics";
import { sha256 } from "../../evidence/record.js";
import type { CheckResult, OperationResult, RunFigures, RunResult } from "../../evidence/run.js";
import { grouped } from "../../grouped.js";
import { OUTCOMES } from "../../operations/operation.js";
import { sumOf } from "../../runner/warming.js";

/** Each name once, with its gravest outcome and the explanation of that. */
function gravest<Result extends CheckResult>(results: readonly Result[]): Result[] {
  const byName = new Map<string, Result>();
  for (const result of results) {
    const earlier = byName.get(result.name);
    if (!earlier || OUTCOMES.indexOf(result.outcome) < OUTCOMES.indexOf(earlier.outcome))
      byName.set(result.name, result);
  }
  return [...byName.values()];
}

function mergedOperations(results: readonly OperationResult[]): OperationResult[] {
  const byName = grouped(results, ({ name }) => name);
  return gravest(results).map((operation) => {
    const all = byName.get(operation.name) ?? [];
    const digests = all.flatMap(({ answerDigest }) => answerDigest ?? []);
    return {
      ...operation,
      answerDigest: operation.outcome === "unchecked" && digests.length > 0 ? sha256(digests.join()) : undefined,
      rewrites: [
        ...new Map(all.flatMap(({ rewrites }) => rewrites).map((rewrite) => [rewrite.name, rewrite])).values(),
      ],
      deviations: [...new Set(all.flatMap(({ deviations }) => deviations))],
    };
  });
}

/** The median of each figure over the rounds, and the sum of the CPU time. */
export function mergedFigures(rounds: readonly RunResult[]): RunFigures {
  const names = new Set(rounds.flatMap(({ figures }) => Object.keys(figures) as (keyof RunFigures)[]));
  const merged: RunFigures = {};
  for (const name of names) {
    const values = rounds.flatMap(({ figures }) => figures[name] ?? []);
    if (values.length === 0) continue;
    const value = name === "cpuSeconds" ? sum(values) : median(values);
    merged[name] = name.endsWith("Seconds") ? value : Math.round(value);
  }
  return merged;
}

/** One system's rounds as one run. */
export function mergeRounds(rounds: readonly RunResult[]): RunResult {
  const [first, last] = [rounds[0], rounds.at(-1)];
  if (!first || !last) throw new Error("a gate has at least one round");
  const operations = mergedOperations(rounds.flatMap((round) => round.operations));
  return {
    ...first,
    ended: last.ended,
    figures: mergedFigures(rounds),
    warming: sumOf(rounds.map(({ warming }) => warming)),
    checks: gravest(rounds.flatMap(({ checks }) => checks)),
    operations,
    samples: rounds.flatMap(({ samples }) => samples),
    taints: [...new Set(rounds.flatMap(({ taints }) => taints))],
  };
}
