import { linearRegression } from "simple-statistics";
import type { Solution } from "../../evidence/results.js";
import { type Cell, EMPTY } from "../table.js";
import { groupBy, numberOf, soundMedian, textOf, timeCell, type View } from "./view.js";

/** The least-squares slope of log time against log triples: 0 is constant time, 1 is linear. */
function exponent(rows: readonly Solution[]): Cell {
  const points = rows.flatMap((row) => {
    const [triples, median] = [numberOf(row, "triples"), soundMedian(row)];
    return triples && median ? [[Math.log(triples), Math.log(median)]] : [];
  });
  if (points.length < 2) return EMPTY;
  const value = linearRegression(points).m;
  return { text: (Math.round(value * 100) / 100).toFixed(2), value };
}

/** Operations down, scales across: a table for each system that ran one workload on one machine at several scales. */
export const scaleUp: View = ({ results }, report) =>
  groupBy(results.bindings, "configuration", "machine", "workload", "model").flatMap((rows) => {
    const scales = [...new Set(rows.map((row) => numberOf(row, "scale") ?? 0))].sort((a, b) => a - b);
    if (scales.length < 2) return [];
    return {
      title: `${report.title}: ${textOf(rows[0], "system")}`,
      columns: [
        { label: "operation", kind: "text" },
        ...scales.map((scale) => ({ label: `scale ${scale}`, kind: "number" }) as const),
        { label: "exponent", kind: "number" },
      ],
      rows: groupBy(rows, "operation").map((times) => {
        const byScale = new Map(times.map((row) => [numberOf(row, "scale"), row]));
        const latest = scales.map((scale) => byScale.get(scale));
        return [
          { text: textOf(times[0], "operation") },
          ...latest.map((row) => timeCell(row)),
          exponent(latest.filter((row) => row !== undefined)),
        ];
      }),
      notes: report.notes,
    };
  });
