/* A build that was run several times. The middle of some runs varies less from night to night than one run does. */
import type { Solution } from "../../evidence/results.js";
import { groupBy, soundMedian, textOf } from "../views/view.js";

export const MOST_RUNS = 5;

/** Of two in the middle, the lesser. */
function middleOf<Item>(items: readonly Item[], sizeOf: (item: Item) => number): Item {
  return items.toSorted((a, b) => sizeOf(a) - sizeOf(b))[(items.length - 1) >> 1] as Item;
}

/** A build's runs on a line, each as its rows, and the latest first. Those with other settings than the latest are left out. */
export function runsAmong(rows: readonly Solution[]): Solution[][] {
  const runs = groupBy(rows, "run").reverse();
  return runs.filter(([row]) => textOf(row, "configuration") === textOf(runs[0]?.[0], "configuration"));
}

/** How many runs count for each build of a line: as many as its middle build has. So where that is one, a new run replaces the old. */
export function usualRuns(counts: readonly number[]): number {
  return Math.min(middleOf(counts, Number), MOST_RUNS);
}

/** Each operation's row with the middle time. One that lacks a sound time in any of the runs has none, so repeating hides no failure. */
export function middleRows(runs: readonly (readonly Solution[])[]): Map<string, Solution> {
  return new Map(
    groupBy(runs.flat(), "operation").map((rows) => [
      textOf(rows[0], "operation"),
      rows.find((row) => soundMedian(row) === undefined) ?? middleOf(rows, (row) => soundMedian(row) ?? 0),
    ]),
  );
}
