import type { Solution } from "../../../evidence/results.js";
import { type Cell, FORMATS } from "../../../reporting/table.js";
import {
  type Field,
  field,
  gridOf,
  groupBy,
  isSet,
  notesAmong,
  textOf,
  type View,
} from "../../../reporting/views/view.js";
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

/** A table for each envelope, generator and machine, and for each way in which a ladder was easier or harder. */
export const largestGreen: View = ({ results }, report) => {
  const settings = groupBy(results.bindings, ...SETTING);
  return groupBy(results.bindings, ...SETTING, "shortfall", "searchedWithin").map((rows) => {
    const [first = {}] = rows;
    const unlike = [first.shortfall?.value, isSet(first, "searchedWithin") && "searches in the same envelope"];
    return {
      title: [`${report.title}, within ${envelopeOf(first)}`, ...unlike.filter(Boolean)].join("; "),
      ...gridOf(rows, FIELDS),
      notes: notesAmong(
        first.shortfall && `${LESSER_GREEN} It is ranked apart.`,
        settingOf(first),
        settings.length > 1 && "Other envelopes, generators and machines have tables of their own.",
      ),
    };
  });
};
