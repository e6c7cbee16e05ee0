import { type Comparison, type Direction, inverse, NO_RATIO, type Ratio } from "../evidence/comparison.js";
import type { Solution } from "../evidence/results.js";
import { type Cell, outcomeName, ratio } from "./table.js";
import { groupBy, numberOf, textOf } from "./views/view.js";

/** A comparison as the ledger has it, seen from one of its two runs. */
export interface Recorded extends Comparison {
  readonly reason?: string;
  readonly operations: readonly (Ratio & { name: string; outcome: string; baselineOutcome: string })[];
}

export const INTERLEAVED_NOTE =
  "The intervals are 95%, from rounds of paired requests, so they cover drift. They are widened for what two processes of one build can differ by, and the operations' hold all together.";

export function inTurnNote(reason?: string): string {
  const why = reason ? `, since ${reason}` : "";
  return `Taken in turn${why}. A drift of the machine would look like a difference, so these ratios of medians have no interval or verdict.`;
}

function ratioIn(row: Solution | undefined): Ratio {
  if (!row?.verdict) return NO_RATIO;
  const [ratio = null, low = null, high = null] = ["ratio", "low", "high"].map((name) => numberOf(row, name));
  const verdict = outcomeName(row.verdict.value) as Direction;
  return { ratio, low, high, verdict, rounds: numberOf(row, "rounds") ?? 0 };
}

/** Finds the comparison of a run with a baseline among the rows of the report `comparison`, by their nodes. */
export function recordedIn(rows: readonly Solution[] = []): (run: string, baseline: string) => Recorded | undefined {
  const found = new Map<string, Recorded>();
  for (const own of groupBy(rows, "run", "against")) {
    const [run, against] = [textOf(own[0], "run"), textOf(own[0], "against")];
    const operations = own
      .filter((row) => row.operation)
      .map((row) => ({
        name: textOf(row, "operation"),
        outcome: outcomeName(textOf(row, "outcome")),
        baselineOutcome: outcomeName(textOf(row, "baselineOutcome")),
        ...ratioIn(row),
      }));
    const method = textOf(own[0], "method") as Comparison["method"];
    const recorded = {
      ...ratioIn(own.find((row) => !row.operation)),
      method,
      reason: own[0]?.reason?.value,
      operations,
    };
    const turned = operations.map((one) => ({
      ...inverse(one),
      outcome: one.baselineOutcome,
      baselineOutcome: one.outcome,
    }));
    found.set(`${run} ${against}`, recorded).set(`${against} ${run}`, { ...inverse(recorded), operations: turned });
  }
  return (run, baseline) => found.get(`${run} ${baseline}`);
}

/** Such as "1.10–1.35", or nothing. */
export function intervalText({ low, high }: Ratio): string {
  if (low === null || high === null) return "";
  return high / low > 1e4 ? "very wide" : `${ratio(low)}–${ratio(high)}`.replaceAll("×", "");
}

export function verdictCell({ verdict }: Ratio): Cell {
  return { text: verdict, tone: ({ faster: "best", slower: undefined, undecided: "muted" } as const)[verdict] };
}
