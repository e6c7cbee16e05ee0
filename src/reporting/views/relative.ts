import type { Solution } from "../../evidence/results.js";
import { type ComparedRun, failuresOf, methodNotes, ratiosOf } from "../comparison.js";
import { INTERLEAVED_NOTE, intervalText, recordedIn, verdictCell } from "../recorded-comparisons.js";
import { type Cell, EMPTY, numberColumns, ratio, UNKNOWN } from "../table.js";
import { checkBaseline, groupBy, rowsWith, runColumns, soundMedian, textOf, type View } from "./view.js";

function meanCell({ ratio: value }: ComparedRun): Cell {
  return value === null ? { text: "none in common", tone: "muted" } : { text: ratio(value), value };
}

/** The chosen system's run among those of one table, or the first with a time. It may have run on some datasets only. */
function baselineOf(rows: readonly Solution[], chosen: string | undefined): string {
  if (chosen !== undefined) return textOf(rowsWith(rows, "system", chosen)[0], "run");
  return textOf(rows.find((row) => soundMedian(row) !== undefined) ?? rows[0], "run");
}

/** The yardstick's times, which some rows hold in a variable, as the rows of a run. */
function yardstickRows(rows: readonly Solution[], variable: string): Solution[] {
  const outcome = { type: "literal", value: "correct" } as const;
  const timed = groupBy(
    rows.filter((row) => row[variable]),
    "operation",
  );
  return timed.map(([row = {}]) => ({ run: row.yardstick, operation: row.operation, median: row[variable], outcome }));
}

/**
 * The geometric mean of each run's ratios to a chosen run and to a ?yardstick, always beside its failures.
 * The one column that the report describes holds the yardstick's times.
 */
export const relative: View = ({ results }, report, given, beside) => {
  checkBaseline(results.bindings, given.baseline?.[0]);
  const between = recordedIn(beside);
  const [variable = "", [heading = "to the yardstick"] = []] = Object.entries(report.columns ?? {})[0] ?? [];
  return groupBy(results.bindings, "data", "workload").flatMap((rows) => {
    const runs = runColumns(rows);
    const chosen = baselineOf(rows, given.baseline?.[0]);
    const baseline = runs.find(({ node }) => node === chosen);
    const yardstick = rows.find((row) => row.yardstick && row.yardstick.value !== chosen)?.yardstick?.value;
    if (!baseline || (runs.length < 2 && !yardstick)) return [];
    const all = runs.some(({ node }) => node === yardstick) ? rows : [...rows, ...yardstickRows(rows, variable)];
    const lines = runs.map((run) => {
      const to = (node: string): ComparedRun => ratiosOf(all, run, node, between(run.node, node));
      const measured = yardstick && rowsWith(rows, "run", run.node).some((row) => row.yardstick);
      return { run, compared: to(baseline.node), toYardstick: measured ? meanCell(to(yardstick)) : UNKNOWN };
    });
    const others = lines.flatMap(({ run, compared }) => (run === baseline ? [] : compared));
    const decides = others.some(({ low }) => low !== null);
    const total = groupBy(rows, "operation").length;

    const judgement = (compared: ComparedRun): Cell[] =>
      compared.low === null ? [EMPTY, EMPTY] : [{ text: intervalText(compared) }, verdictCell(compared)];
    const failures = (count: number): Cell => ({
      text: String(count),
      value: count,
      ...(count > 0 && { tone: "failure" }),
    });
    const over = others.map(({ system, covered }) => `${covered} of ${total} for ${system}`).join(", ");
    return {
      title: `${report.title}: ${textOf(rows[0], "dataset")}`,
      columns: [
        { label: "system", kind: "text" },
        ...numberColumns(`to ${baseline.label}`),
        ...(decides ? [...numberColumns("interval"), { label: "verdict", kind: "text" } as const] : []),
        ...(yardstick ? [...numberColumns(heading)] : []),
        ...numberColumns("failed operations"),
      ],
      rows: lines.map(({ run, compared, toYardstick }) => [
        { text: run.label, node: run.node },
        meanCell(compared),
        ...(decides ? judgement(compared) : []),
        ...(yardstick ? [toYardstick] : []),
        failures(failuresOf(rows, run.node)),
      ]),
      notes: [
        `Over the operations that both systems answered correctly${over && `: ${over}`}.`,
        ...methodNotes(others).filter((note) => note !== INTERLEAVED_NOTE),
        ...report.notes,
      ],
    };
  });
};
