import { InputError } from "../errors.js";
import { inTurn, NO_RATIO, type Ratio } from "../evidence/comparison.js";
import { idOf } from "../evidence/record.js";
import type { Solution } from "../evidence/results.js";
import type { Arguments } from "./header.js";
import { INTERLEAVED_NOTE, inTurnNote, type Recorded, recordedIn } from "./recorded-comparisons.js";
import { FORMATS, outcomeName } from "./table.js";
import { comparableMedian, groupBy, numberOf, rowsBy, rowsWith, runColumns, textOf } from "./views/view.js";

export interface ComparedOperation extends Ratio {
  readonly name: string;
  readonly outcome: string | null;
  readonly baselineOutcome: string | null;
}

/** Its own ratio is the geometric mean over the operations that have one. */
export interface ComparedRun extends Ratio, Pick<Recorded, "method" | "reason"> {
  readonly id: string;
  readonly system: string;
  readonly operations: readonly ComparedOperation[];
  readonly geometricMean: number | null;
  /** The number of operations behind it. */
  readonly covered: number;
  readonly failed: number;
}

export interface Comparison {
  readonly baseline: { readonly id: string; readonly system: string; readonly failed: number };
  readonly runs: readonly ComparedRun[];
  /** The number of operations that have a ratio in every run. */
  readonly inCommon: number;
}

const AXES = ["dataset", "workload"] as const;

export function failuresOf(rows: readonly Solution[], node: string): number {
  return rowsWith(rows, "run", node).filter((row) => FORMATS.outcome(textOf(row, "outcome")).tone === "failure").length;
}

/**
 * A run against a baseline, from rows with an ?operation, ?outcome and ?median for each ?run. Every table and page takes
 * its ratios from here: those on record if the two were interleaved, and else those of the medians, which decide nothing.
 */
export function ratiosOf(
  rows: readonly Solution[],
  { node, label }: { readonly node: string; readonly label: string },
  baseline: string,
  recorded: Recorded | undefined,
  withUnchecked = false,
): ComparedRun {
  const pairs = [...rowsBy(rows, "operation")].map(([name, times]) => {
    const [own, base] = [node, baseline].map((run) => rowsWith(times, "run", run)[0]);
    return { name, own, base };
  });
  const outcome = (row: Solution | undefined): string | null => (row ? outcomeName(textOf(row, "outcome")) : null);
  const medianOf = (row: Solution | undefined): number =>
    (withUnchecked && !row?.tainted && !row?.unknownMode ? numberOf(row, "median") : comparableMedian(row)) ??
    Number.NaN;
  const medians = pairs.map(({ name, own, base }) => [name, medianOf(own) / medianOf(base)] as const);
  const adds = withUnchecked && pairs.some(({ own, base }) => [own, base].map(outcome).includes("unchecked"));
  const paired = recorded?.method === "interleaved" && !adds ? recorded : undefined;
  const ratios = paired
    ? new Map<string | undefined, Ratio>([
        [undefined, paired],
        ...paired.operations.map((one) => [one.name, one] as const),
      ])
    : inTurn(new Map(medians.filter(([, ratio]) => ratio > 0 && Number.isFinite(ratio))));
  const figures = (name?: string): Ratio => {
    const { ratio, low, high, verdict, rounds } = ratios.get(name) ?? NO_RATIO;
    return { ratio, low, high, verdict, rounds };
  };
  const operations = pairs.map(({ name, own, base }) => ({
    name,
    outcome: outcome(own),
    baselineOutcome: outcome(base),
    ...figures(name),
  }));
  return {
    id: idOf(node),
    system: label,
    operations,
    geometricMean: figures().ratio,
    ...figures(),
    method: recorded?.method ?? "in-turn",
    reason: recorded?.reason,
    covered: operations.filter(({ ratio }) => ratio !== null).length,
    failed: failuresOf(rows, node),
  };
}

/** What some runs' ratios rest on. */
export function methodNotes(runs: readonly ComparedRun[]): string[] {
  const notes = runs.flatMap(({ ratio, rounds, method, reason }) => {
    if (ratio === null) return [];
    if (method === "in-turn") return inTurnNote(reason);
    return rounds > 0
      ? INTERLEAVED_NOTE
      : "With unchecked times, the ratios are those of the medians, and have no interval.";
  });
  return [...new Set(notes)];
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

/** Gives the place of the first of some ids, or starts of ids, that means a node, or else -1. */
function placesAmong(ids: readonly string[]): (node: string) => number {
  const places = new Map(ids.map((id, at) => [idOf(id).toLowerCase(), at] as const).reverse());
  const lengths = [...new Set([...places.keys()].map(({ length }) => length))];
  return (node) => {
    const found = lengths.flatMap((length) => places.get(idOf(node).slice(0, length)) ?? []);
    return found.length > 0 ? Math.min(...found) : -1;
  };
}

/**
 * Compares the runs in the rows of the report `compare` with the first one that was given.
 * @param beside the rows of the report `comparison`
 */
export function compareRuns(rows: readonly Solution[], given: Arguments, beside?: readonly Solution[]): Comparison {
  const place = placesAmong(given.run ?? []);
  const [baseline, ...others] = runColumns(rows).sort((a, b) => place(a.node) - place(b.node));
  if (!baseline || others.length === 0) {
    throw new InputError("a comparison needs two runs that are not retracted", "`assay runs` lists the runs");
  }
  refuseUnlike(rows, given.axis ?? []);
  const withUnchecked = given.unchecked?.[0]?.toLowerCase() === "true";
  const between = recordedIn(beside);
  const runs = others.map((run) => ratiosOf(rows, run, baseline.node, between(run.node, baseline.node), withUnchecked));
  const common = groupBy(rows, "operation").filter((_, at) =>
    runs.every(({ operations }) => operations[at]?.ratio !== null),
  );
  return {
    baseline: { id: idOf(baseline.node), system: baseline.label, failed: failuresOf(rows, baseline.node) },
    inCommon: common.length,
    runs,
  };
}
