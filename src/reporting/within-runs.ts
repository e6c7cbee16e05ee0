import type { Solution } from "../evidence/results.js";
import type { Comparison } from "./comparison.js";
import { numberOf, rowsOfRun, rowsWith } from "./views/view.js";

/**
 * Gives the operations of runs that were not interleaved the range that the noise within each run leaves to their ratio,
 * from the medians' own intervals on the log scale (the method of variance estimates recovery, MOVER). It leaves out the
 * drift between the runs, so it decides nothing and no report shows it.
 */
export function withNoiseRanges(comparison: Comparison, rows: readonly Solution[]): Comparison {
  const reach = (id: string, operation: string, end: "low" | "high"): number => {
    const [row] = rowsOfRun(rowsWith(rows, "operation", operation), id);
    return Math.log((numberOf(row, end) ?? Number.NaN) / (numberOf(row, "median") ?? Number.NaN));
  };
  const runs = comparison.runs.map((run) => ({
    ...run,
    operations: run.operations.map((operation) => {
      const { name, ratio, rounds } = operation;
      const down = Math.hypot(reach(run.id, name, "low"), reach(comparison.baseline.id, name, "high"));
      const up = Math.hypot(reach(run.id, name, "high"), reach(comparison.baseline.id, name, "low"));
      if (ratio === null || rounds > 0 || !Number.isFinite(down + up)) return operation;
      return { ...operation, low: ratio * Math.exp(-down), high: ratio * Math.exp(up) };
    }),
  }));
  return { ...comparison, runs };
}
