/*
 * A build that was run several times. A machine's bad moments only add time, and pass, so the fastest of some runs varies far
 * less from night to night than one run does.
 */
import type { Solution } from "../../evidence/results.js";
import { groupBy, soundMedian, textOf } from "../views/view.js";

export const MOST_RUNS = 5;

/** A build's runs on a line, each as its rows, and the latest first. Those with other settings than the latest are left out. */
export function runsAmong(rows: readonly Solution[]): Solution[][] {
  const runs = groupBy(rows, "run").reverse();
  return runs.filter(([row]) => textOf(row, "configuration") === textOf(runs[0]?.[0], "configuration"));
}

/** How many runs count for each build of a line: as many as its middle build has. So where that is one, a new run replaces the old. */
export function usualRuns(counts: readonly number[]): number {
  const sorted = counts.toSorted((a, b) => a - b);
  return Math.min(sorted[(sorted.length - 1) >> 1] ?? 1, MOST_RUNS);
}

/** Each operation's fastest row. One that has no sound time in any of the runs has none, so repeating hides no failure. */
export function fastestOf(runs: readonly (readonly Solution[])[]): Map<string, Solution> {
  const seconds = (row: Solution): number => soundMedian(row) ?? Number.NEGATIVE_INFINITY;
  return new Map(
    groupBy(runs.flat(), "operation").map((rows) => [
      textOf(rows[0], "operation"),
      rows.reduce((best, row) => (seconds(row) < seconds(best) ? row : best)),
    ]),
  );
}
