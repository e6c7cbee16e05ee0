import { geometricMean } from "simple-statistics";
import { InputError } from "../../errors.js";
import type { Solution } from "../../evidence/results.js";
import { type Cell, FORMATS, ratio, UNKNOWN } from "../table.js";
import { groupBy, numberOf, runColumns, soundMedian, textOf, type View } from "./view.js";

function meanRatio(ratios: readonly number[]): Cell {
  if (ratios.length === 0) return { text: "none in common", tone: "muted" };
  const value = geometricMean([...ratios]);
  return { text: ratio(value), value };
}

function failures(rows: readonly Solution[]): Cell {
  const failed = rows.filter((row) => FORMATS.outcome(textOf(row, "outcome")).tone === "failure").length;
  return failed > 0 ? { text: String(failed), value: failed, tone: "failure" } : { text: "0", value: 0 };
}

/** The chosen system's run among those of one table. It may have run on some of the datasets only. */
function baselineOf<Run extends { readonly node: string }>(
  runs: readonly Run[],
  rows: readonly Solution[],
  all: readonly Solution[],
  chosen: string | undefined,
): Run | undefined {
  if (chosen === undefined) return runs[0];
  const names = new Set(all.map((row) => textOf(row, "system")));
  if (!names.has(chosen)) {
    throw new InputError(
      `"${chosen}" is not one of the systems in these runs`,
      `choose one of ${[...names].join(", ")}`,
    );
  }
  const own = rows.find((row) => textOf(row, "system") === chosen);
  return runs.find(({ node }) => node === textOf(own, "run"));
}

/**
 * The geometric mean of each run's ratios to a chosen run and to a ?yardstick, always beside its failures.
 * The one column that the report describes holds the yardstick's times.
 */
export const relative: View = ({ results }, report, given) =>
  groupBy(results.bindings, "data", "workload").flatMap((rows) => {
    const runs = runColumns(rows);
    const baseline = baselineOf(runs, rows, results.bindings, given.baseline?.[0]);
    if (!baseline) return [];
    // An operation that any system failed counts for none, so failing a slow one gains nothing over the others.
    const common = groupBy(rows, "operation").filter(
      (times) => times.length === runs.length && times.every((row) => soundMedian(row) !== undefined),
    );
    const of = (times: readonly Solution[], node: string): Solution | undefined =>
      times.find((row) => textOf(row, "run") === node);
    const ratios = (node: string, divisor: (times: readonly Solution[]) => number | undefined): number[] =>
      common.map((times) => (soundMedian(of(times, node)) ?? Number.NaN) / (divisor(times) ?? Number.NaN));
    const [variable = "", [heading = "to the yardstick"] = []] = Object.entries(report.columns ?? {})[0] ?? [];
    const toYardstick = (node: string): Cell => {
      const values = ratios(node, (times) => numberOf(of(times, node), variable));
      return values.some(Number.isNaN) ? UNKNOWN : meanRatio(values);
    };

    const withYardstick = rows.some((row) => row.yardstick && row.yardstick.value !== baseline.node);
    if (runs.length < 2 && !withYardstick) return [];
    return {
      title: `${report.title}: ${textOf(rows[0], "dataset")}`,
      columns: [
        { label: "system", kind: "text" },
        { label: `to ${baseline.label}`, kind: "number" },
        ...(withYardstick ? [{ label: heading, kind: "number" } as const] : []),
        { label: "failed operations", kind: "number" },
      ],
      rows: runs.map(({ label, node }) => [
        { text: label, node },
        meanRatio(ratios(node, (times) => soundMedian(of(times, baseline.node)))),
        ...(withYardstick ? [toYardstick(node)] : []),
        failures(rows.filter((row) => textOf(row, "run") === node)),
      ]),
      notes: [`Over the ${common.length} operations that every system answered correctly.`, ...report.notes],
    };
  });
