import type { SelectResults } from "../../evidence/results.js";
import type { ReportHeader } from "../header.js";
import { cellOf, columnKind, type Table } from "../table.js";

/** A row for each solution. A described column that no solution binds is left out. */
export function list(
  { head, results }: SelectResults,
  report: Pick<ReportHeader, "title" | "columns" | "notes">,
): Table[] {
  const shown = report.columns
    ? Object.entries(report.columns)
        .map(([variable, [label, format]]) => ({ variable, label, format }))
        .filter(({ variable }) => results.bindings.some((row) => row[variable]))
    : head.vars.map((variable) => ({ variable, label: variable, format: undefined }));
  return [
    {
      title: report.title,
      columns: shown.map(({ label, format }) => ({ label, kind: columnKind(format) })),
      rows: results.bindings.map((row) => shown.map(({ variable, format }) => cellOf(row[variable], format))),
      notes: report.notes,
    },
  ];
}
