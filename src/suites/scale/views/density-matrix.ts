import type { Solution } from "../../../evidence/results.js";
import { type Cell, cellOf, EMPTY, numberColumns, type Table, textColumns } from "../../../reporting/table.js";
import { groupBy, isSet, notesAmong, numberOf, rowsWith, textOf, type View } from "../../../reporting/views/view.js";
import { buildOf, causeOf, LESSER_GREEN, resultCell, settingOf, settingsOf, wasTried } from "./step.js";

/** Whether the measured density code lies outside the tier that the cell aimed at. */
function missed(row: Solution): boolean {
  const [low = 0, high = 100] = textOf(row, "tier").match(/\d+/g)?.map(Number) ?? [];
  const code = Number(/\d+$/.exec(textOf(row, "gsi"))?.[0]);
  return row.density !== undefined && (code < low || code > high);
}

function matrixCell(row: Solution | undefined): Cell {
  if (!row) return EMPTY;
  const result = resultCell(row);
  // Before a load, the GSI is only a guess.
  const measured = row.density ? `${textOf(row, "gsi")}${missed(row) ? "†" : ""} ` : "";
  return { ...result, text: measured + result.text, node: result.tone ? undefined : textOf(row, "run") };
}

function heading(row: Solution | undefined): string {
  const marks = Object.entries({ exact: "exact density", exception: "envelope exception" });
  const own = marks.flatMap(([flag, words]) => (row && isSet(row, flag) ? words : []));
  return [`SCALE ${textOf(row, "scale")}`, ...own].join(", ");
}

function trouble(row: Solution): string {
  const what = textOf(row, "error") === "harness_error" ? "the harness (not the system) failed" : resultCell(row).text;
  return `${heading(row)}, ${textOf(row, "tier")}: ${what}${causeOf(row)}`;
}

function matrixTable(title: string, cells: readonly Solution[]): Table {
  const columns = groupBy(cells, "scale", "exact", "exception");
  const byTarget = cells.toSorted((a, b) => (numberOf(a, "target") ?? 0) - (numberOf(b, "target") ?? 0));

  return {
    title: `${title}: ${buildOf(cells.find(wasTried) ?? cells[0])}`,
    columns: [
      ...textColumns("tier"),
      ...numberColumns("target"),
      ...textColumns(...columns.map(([row]) => heading(row))),
    ],
    rows: groupBy(byTarget, "target").map((alike) => [
      { text: textOf(alike[0], "tier") },
      cellOf(alike[0]?.target, "number"),
      ...columns.map((column) => {
        const attempts = rowsWith(column, "target", textOf(alike[0], "target"));
        return matrixCell(attempts.findLast(wasTried) ?? attempts.at(-1));
      }),
    ]),
    notes: notesAmong(
      "Each cell is independent, and shows its measured GSI. These are not Graph500 results.",
      cells.some(missed) && "† marks a density outside the tier, once loops and duplicates are gone.",
      cells.some((row) => isSet(row, "exact")) &&
        "At exact density, edges were drawn without replacement up to the target.",
      cells.some((row) => row.shortfall) && LESSER_GREEN,
      ...cells.filter((row) => !isSet(row, "pass")).map(trouble),
      ...settingsOf(cells).map(settingOf),
    ),
  };
}

/** A table for each system's cells, with targets down and sizes across. Generators never share one. */
export const densityMatrix: View = ({ results }, report) =>
  groupBy(results.bindings, "ladder", "system")
    .flatMap((cells) => (settingsOf(cells).length > 1 ? groupBy(cells, "generator") : [cells]))
    .map((cells) => matrixTable(report.title, cells));
