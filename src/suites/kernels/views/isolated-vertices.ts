import type { Solution } from "../../../evidence/results.js";
import { EMPTY, numberColumns } from "../../../reporting/table.js";
import { groupBy, numberOf, textOf, timeCell, type View } from "../../../reporting/views/view.js";
import { effectCell, KERNEL_COLUMNS, kernelCells } from "./effect.js";

function latest(rows: readonly Solution[], ids: "packed" | "unpacked"): Solution | undefined {
  return rows.findLast((row) => textOf(row, "ids") === ids);
}

/** Kernels down, packed beside unpacked, and a table for each graph and ordering. */
export const isolatedVertices: View = ({ results }, report) =>
  groupBy(results.bindings, "data", "ordering").flatMap((all) => {
    const rows = groupBy(all, "system", "configuration", "machine", "plan").flatMap((times) => {
      const [packed, unpacked] = [latest(times, "packed"), latest(times, "unpacked")];
      if (unpacked?.control) {
        const search = all.find((row) => row.run?.value === unpacked.run?.value && textOf(row, "operation") === "bfs");
        return [[...kernelCells(unpacked), EMPTY, timeCell(unpacked), effectCell(unpacked, search)]];
      }
      if (!packed || !unpacked) return [];
      return [[...kernelCells(packed), timeCell(packed), timeCell(unpacked), effectCell(unpacked, packed)]];
    });
    if (rows.length === 0) return [];
    const [isolated, vertices] = ["isolated", "vertices"].map((variable) =>
      numberOf(latest(all, "unpacked"), variable)?.toLocaleString("en"),
    );
    const counted = isolated === undefined ? [] : [`Unpacked, ${isolated} of the ${vertices} vertices are isolated.`];
    return {
      title: `${report.title}: ${textOf(all[0], "dataset")}, ${textOf(all[0], "ordering")} ordering`,
      columns: [...KERNEL_COLUMNS, ...numberColumns("packed", "unpacked", "ratio")],
      rows,
      notes: [...counted, ...report.notes],
    };
  });
