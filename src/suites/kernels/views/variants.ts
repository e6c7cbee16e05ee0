import { EMPTY, numberColumns, textColumns } from "../../../reporting/table.js";
import { groupBy, numberOf, textOf, timeCell, type View } from "../../../reporting/views/view.js";
import { effectCell, KERNEL_COLUMNS, kernelCells } from "./effect.js";

/** Each kernel with its variants beneath it, and a table for each graph. */
export const variants: View = ({ results }, report) =>
  groupBy(results.bindings, "data").map((all) => ({
    title: `${report.title}: ${textOf(all[0], "dataset")}`,
    columns: [
      ...KERNEL_COLUMNS,
      ...numberColumns("median", "ratio", "edges traversed"),
      ...textColumns("what it does"),
    ],
    rows: groupBy(all, "run", "kernel").flatMap((ways) => {
      const usual = ways.find((row) => textOf(row, "operation") === textOf(row, "kernel"));
      return ways.map((row) => {
        const edges = numberOf(row, "edges");
        const count = [textOf(row, "definition"), textOf(row, "answer")].filter(Boolean).join(": ");
        return [
          ...kernelCells(row),
          timeCell(row),
          row === usual ? EMPTY : effectCell(row, usual),
          edges === undefined ? EMPTY : { text: Math.round(edges).toLocaleString("en"), value: edges },
          { text: count || textOf(row, "algorithm") },
        ];
      });
    }),
    notes: report.notes,
  }));
