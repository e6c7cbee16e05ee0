import type { Solution } from "../../../evidence/results.js";
import { type Cell, EMPTY, numberColumns, outcomeName } from "../../../reporting/table.js";
import { groupBy, soundMedian, textOf, timeCell, type View, valuesOf } from "../../../reporting/views/view.js";
import { effectCell, KERNEL_COLUMNS, kernelCells } from "./effect.js";

/** An answer changes if it is right under one ordering and wrong under another, or if a figure of it differs. */
function answerCell(rows: readonly Solution[]): Cell {
  const outcome = (row: Solution): string => outcomeName(textOf(row, "outcome"));
  const answered = rows.filter((row) => ["correct", "wrong", "unchecked"].includes(outcome(row)));
  const figures = new Set(answered.flatMap((row) => row.answer?.value ?? []));
  const outcomes = new Set(answered.map(outcome));
  if (figures.size > 1 || (outcomes.has("correct") && outcomes.has("wrong"))) {
    const each = answered.map(
      (row) => `${textOf(row, "ordering")}: ${figures.size > 1 ? textOf(row, "answer") : outcome(row)}`,
    );
    return { text: `CHANGES (${each.join("; ")})`, tone: "failure" };
  }
  if (answered.length < 2 || outcomes.size > 1 || !outcomes.has("correct")) return EMPTY;
  return { text: textOf(rows[0], "operation") === "cdlp" ? "right in each" : "same" };
}

const IN_TURN = "The orderings were taken in turn, so a drift of the machine would look like an effect.";

/** Whether some runs were under way together, which only interleaved ones are. */
function overlap(rows: readonly Solution[]): boolean {
  const times = (variable: string): number[] => rows.map((row) => Date.parse(textOf(row, variable)));
  return rows.length < 2 || Math.max(...times("started")) < Math.min(...times("ended"));
}

/** Kernels down, orderings across, and a table for each graph. Only like runs share a row. */
export const orderings: View = ({ results }, report) =>
  groupBy(results.bindings, "data", "packed").flatMap((all) => {
    const names = valuesOf(all, "ordering").sort();
    let inTurn = false;
    const rows = groupBy(all, "system", "configuration", "machine", "plan").flatMap((times) => {
      const latest = names.map((name) => times.findLast((row) => textOf(row, "ordering") === name));
      const found = latest.filter((row) => row !== undefined);
      if (found.length < 2) return [];
      const sound = found
        .filter((row) => soundMedian(row) !== undefined)
        .sort((a, b) => (soundMedian(a) ?? 0) - (soundMedian(b) ?? 0));
      inTurn ||= !overlap(sound);
      const spread = sound.length > 1 ? effectCell(sound.at(-1), sound[0]) : EMPTY;
      return [[...kernelCells(found[0]), ...latest.map((row) => timeCell(row)), spread, answerCell(found)]];
    });
    if (rows.length === 0) return [];
    return {
      title: `${report.title}: ${textOf(all[0], "dataset")}${textOf(all[0], "packed") === "false" ? ", unpacked" : ""}`,
      columns: [...KERNEL_COLUMNS, ...numberColumns(...names, "spread"), { label: "answer", kind: "text" }],
      rows,
      notes: [...report.notes, inTurn ? IN_TURN : "The orderings were interleaved, each in a process of its own."],
    };
  });
