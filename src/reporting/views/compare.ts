import type { Ratio } from "../../evidence/comparison.js";
import { compareRuns, methodNotes } from "../comparison.js";
import { verdictCell } from "../recorded-comparisons.js";
import { type Cell, type Column, EMPTY, FORMATS, numberColumns } from "../table.js";
import { emptyNotes, groupBy, rowsOfRun, timeCell, type View } from "./view.js";

function ratioCells(value: Ratio): Cell[] {
  const { ratio, low, high } = value;
  const figures = [ratio, low, high].map((figure) => (figure === null ? EMPTY : FORMATS.ratio(String(figure))));
  return [
    ...figures,
    ratio === null ? EMPTY : low === null ? { text: "too few samples", tone: "muted" } : verdictCell(value),
  ];
}

/** A table for each run against the baseline. Runs that were not interleaved have no intervals and no verdicts. */
export const compare: View = ({ results }, report, given, beside) => {
  const { baseline, runs } = compareRuns(results.bindings, given, beside);
  const operations = groupBy(results.bindings, "operation");
  const time = (operation: number, id: string): Cell => timeCell(rowsOfRun(operations[operation] ?? [], id)[0]);
  const empty = emptyNotes(results.bindings);
  const failures = (count: number): Cell => ({ text: String(count), ...(count > 0 && { tone: "failure" }) });
  return runs.map((run) => {
    const columns: Column[] = [
      { label: "operation", kind: "text" },
      ...numberColumns(baseline.system, run.system, "ratio", "95% low", "95% high"),
      { label: `${run.system} is`, kind: "text" },
    ];
    const rows = [
      ...run.operations.map((one, at) => [
        { text: one.name },
        time(at, baseline.id),
        time(at, run.id),
        ...ratioCells(one),
      ]),
      [{ text: `geometric mean of ${run.covered}` }, EMPTY, EMPTY, ...ratioCells(run)],
      [{ text: "failed operations" }, failures(baseline.failed), failures(run.failed), EMPTY, EMPTY, EMPTY, EMPTY],
    ];
    const width = run.rounds > 0 ? columns.length : 4;
    return {
      title: `${run.system} against ${baseline.system}`,
      columns: columns.slice(0, width),
      rows: rows.map((row) => row.slice(0, width)),
      notes: [...report.notes, ...methodNotes([run]), ...empty],
    };
  });
};
