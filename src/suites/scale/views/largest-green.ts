import type { Solution } from "../../../evidence/results.js";
import { type Cell, FORMATS } from "../../../reporting/table.js";
import { type Field, field, gridOf, groupBy, notesAmong, textOf, type View } from "../../../reporting/views/view.js";
import { buildOf, envelopeOf, LESSER_GREEN, SETTING, settingOf } from "./step.js";

function greenCell(row: Solution): Cell {
  if (!row.gsi) return { text: "none", tone: "muted" };
  return { text: row.gsi.value + (row.shortfall ? `* (${row.shortfall.value})` : ""), node: textOf(row, "run") };
}

function endCell(row: Solution): Cell {
  if (!row.nextError) return { text: "no larger notch tried", tone: "muted" };
  const end = FORMATS.step(row.nextError.value);
  return { ...end, text: `${end.text} at SCALE ${textOf(row, "nextScale")}` };
}

const FIELDS: readonly Field[] = [
  ["system", "text", (row) => ({ text: buildOf(row) })],
  ["largest green", "text", greenCell],
  field("SCALE", "scale", "count"),
  ["its ladder ended with", "text", endCell],
];

/** A table for each envelope, generator and machine. */
export const largestGreen: View = ({ results }, report) => {
  const settings = groupBy(results.bindings, ...SETTING);
  return settings.map((rows) => ({
    title: `${report.title}, within ${envelopeOf(rows[0])}`,
    ...gridOf(rows, FIELDS),
    notes: notesAmong(
      rows.some((row) => row.shortfall) && LESSER_GREEN,
      settingOf(rows[0]),
      settings.length > 1 && "Other envelopes, generators and machines have tables of their own.",
    ),
  }));
};
