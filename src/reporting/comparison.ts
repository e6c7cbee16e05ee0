import { geometricMean } from "simple-statistics";
import { InputError } from "../errors.js";
import { idOf } from "../evidence/record.js";
import type { Solution } from "../evidence/results.js";
import type { Arguments } from "./header.js";
import { FORMATS, outcomeName } from "./table.js";
import { groupBy, numberOf, runColumns, soundMedian, textOf } from "./views/view.js";

/** A run's time over the baseline's, with a 95% interval where both medians have one. */
export interface Ratio {
  readonly ratio: number | null;
  readonly low: number | null;
  readonly high: number | null;
}

export interface ComparedOperation extends Ratio {
  readonly name: string;
  readonly outcome: string | null;
  readonly baselineOutcome: string | null;
}

export interface ComparedRun {
  readonly id: string;
  readonly system: string;
  readonly operations: readonly ComparedOperation[];
  /** Over the `inCommon` operations that have a ratio in every run. */
  readonly geometricMean: number | null;
  readonly failed: number;
}

export interface Comparison {
  readonly baseline: { readonly id: string; readonly system: string; readonly failed: number };
  readonly runs: readonly ComparedRun[];
  readonly inCommon: number;
}

const AXES = ["dataset", "workload"] as const;

const NO_RATIO: Ratio = { ratio: null, low: null, high: null };

/**
 * The interval of a ratio of independent medians, recovered from their own intervals on the log scale
 * (the method of variance estimates recovery, MOVER).
 */
function ratioOf(row: Solution | undefined, baseline: Solution | undefined, withUnchecked: boolean): Ratio {
  const medianOf = (of: Solution | undefined): number | undefined =>
    withUnchecked && !of?.tainted ? numberOf(of, "median") : soundMedian(of);
  const [top, bottom] = [medianOf(row), medianOf(baseline)];
  if (top === undefined || bottom === undefined) return NO_RATIO;
  const ratio = top / bottom;
  const reach = (of: Solution | undefined, end: string, median: number): number =>
    Math.log((numberOf(of, end) ?? Number.NaN) / median);
  const down = Math.hypot(reach(row, "low", top), reach(baseline, "high", bottom));
  const up = Math.hypot(reach(row, "high", top), reach(baseline, "low", bottom));
  if (!Number.isFinite(down + up)) return { ...NO_RATIO, ratio };
  return { ratio, low: ratio * Math.exp(-down), high: ratio * Math.exp(up) };
}

/** Only like is compared with like: data and workload must agree, unless that is what is being compared. */
function refuseUnlike(rows: readonly Solution[], axes: readonly string[]): void {
  const unknown = axes.find((axis) => !AXES.some((known) => known === axis));
  if (unknown) throw new InputError(`there is no axis "${unknown}"`, `choose ${AXES.join(" or ")}`);
  const differ = (variable: string): boolean => groupBy(rows, variable).length > 1;
  const refuse = (why: string, axis: string): never => {
    throw new InputError(
      `these runs are not comparable: ${why}`,
      `compare other runs, or state it with --axis ${axis}`,
    );
  };
  if (differ("clock")) throw new InputError("these runs were timed by different clocks", "compare other runs");
  if (!axes.includes("dataset")) {
    if (rows.some((row) => !row.hash))
      refuse("their data was never seen, so it is not known to be the same", "dataset");
    if (differ("hash"))
      refuse(
        `their data differs (${groupBy(rows, "hash")
          .map(([row]) => textOf(row, "dataset") || textOf(row, "hash"))
          .join("; ")})`,
        "dataset",
      );
  }
  if (!axes.includes("workload") && differ("workload")) {
    refuse("their workloads differ in suite, seed, operations or number of samples", "workload");
  }
}

/** Compares the runs in the rows of the report `compare` with the first one that was given. */
export function compareRuns(rows: readonly Solution[], given: Arguments): Comparison {
  const place = (node: string): number =>
    given.run?.findIndex((id) => idOf(node).startsWith(idOf(id).toLowerCase())) ?? 0;
  const [baseline, ...others] = runColumns(rows).sort((a, b) => place(a.node) - place(b.node));
  if (!baseline || others.length === 0) {
    throw new InputError("a comparison needs two runs that are not retracted", "`assay runs` lists the runs");
  }
  refuseUnlike(rows, given.axis ?? []);

  const withUnchecked = given.unchecked?.[0]?.toLowerCase() === "true";
  const operations = groupBy(rows, "operation");
  const of = (times: readonly Solution[], node: string): Solution | undefined =>
    times.find((row) => textOf(row, "run") === node);
  const outcome = (row: Solution | undefined): string | null => (row ? outcomeName(textOf(row, "outcome")) : null);
  const failed = (node: string): number =>
    operations.filter(
      (times) => of(times, node) && FORMATS.outcome(textOf(of(times, node), "outcome")).tone === "failure",
    ).length;
  const compared = others.map(({ node }) =>
    operations.map((times) => ({
      name: textOf(times[0], "operation"),
      outcome: outcome(of(times, node)),
      baselineOutcome: outcome(of(times, baseline.node)),
      ...ratioOf(of(times, node), of(times, baseline.node), withUnchecked),
    })),
  );
  const common = operations.map((_, index) => compared.every((run) => run[index]?.ratio !== null));
  return {
    baseline: { id: idOf(baseline.node), system: baseline.label, failed: failed(baseline.node) },
    inCommon: common.filter(Boolean).length,
    runs: others.map(({ node, label }, run) => {
      const own = compared[run] ?? [];
      const ratios = own.flatMap(({ ratio }, index) => (common[index] && ratio !== null ? ratio : []));
      const mean = ratios.length > 0 ? geometricMean(ratios) : null;
      return { id: idOf(node), system: label, operations: own, geometricMean: mean, failed: failed(node) };
    }),
  };
}
