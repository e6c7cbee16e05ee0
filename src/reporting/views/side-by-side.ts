import { counted } from "../../counted.js";
import type { Solution } from "../../evidence/results.js";
import { findByName } from "../../grouped.js";
import { recordedIn } from "../recorded-comparisons.js";
import { type Cell, cellOf, EMPTY, FORMATS, UNKNOWN } from "../table.js";
import {
  emptyNotes,
  groupBy,
  numberOf,
  rowsWith,
  runColumns,
  soundMedian,
  textOf,
  timeCell,
  type View,
} from "./view.js";

/** The longer side of the interval, as a share of the median. */
function margin(row: Solution | undefined): string {
  const [median, low, high] = ["median", "low", "high"].map((variable) => numberOf(row, variable));
  if (median === undefined || low === undefined || high === undefined) return "";
  return ` ${`±${Math.round((100 * Math.max(median - low, high - median)) / median)}%`.padStart(5)}`;
}

type Between = ReturnType<typeof recordedIn>;

const soundOf = (rows: readonly Solution[]): Solution[] => rows.filter((row) => soundMedian(row) !== undefined);

/** A system is called fastest only when its comparisons with all the others that have a sound time say `faster`. */
function fastest(rows: readonly Solution[], between: Between): Solution | undefined {
  const sound = soundOf(rows);
  const beats = (row: Solution, other: Solution): boolean =>
    findByName(between(textOf(row, "run"), textOf(other, "run"))?.operations, textOf(row, "operation"))?.verdict ===
    "faster";
  return sound.length < 2 ? undefined : sound.find((row) => sound.every((other) => other === row || beats(row, other)));
}

function allInterleaved(rows: readonly Solution[], between: Between): boolean {
  const runs = runColumns(soundOf(rows)).map(({ node }) => node);
  return runs.length > 1 && runs.slice(1).every((run) => between(run, runs[0] ?? "")?.method === "interleaved");
}

/** Operations down, runs across, and a table for each dataset, workload and clock. */
export const sideBySide: View = ({ results }, report, _given, beside) => {
  const between = recordedIn(beside);
  return groupBy(results.bindings, "data", "workload", "clock").map((rows) => {
    const runs = runColumns(rows);
    const compared = allInterleaved(rows, between);
    const clock = textOf(rows[0], "clock");
    const counts = clock === "" || rows.some((row) => row.rows);

    const operations = groupBy(rows, "operation").map((times): Cell[] => {
      const best = fastest(times, between);
      const cells = runs.map(({ node }): Cell => {
        const row = rowsWith(times, "run", node)[0];
        return { ...timeCell(row, margin(row)), ...(row && row === best && { tone: "best" }) };
      });
      const winner = runs.find(({ node }) => node === textOf(best, "run"))?.label ?? "";
      const withRows = times.find((row) => row.rows);
      return [
        { text: textOf(times[0], "operation") },
        ...(counts ? [cellOf(withRows?.rows, "count")] : []),
        ...cells,
        ...(compared ? [{ text: winner }] : []),
      ];
    });
    const noops = runs.map(({ node }): Cell => {
      const noop = rowsWith(rows, "run", node)[0]?.noop;
      return noop ? { ...FORMATS.seconds(noop.value), tone: "muted" } : UNKNOWN;
    });
    const clients = numberOf(rows[0], "clients");
    const manner = [clock.endsWith("#RoundTrip") && "by round trip", clients && counted(clients, "client")];
    return {
      title: [`${report.title}: ${textOf(rows[0], "dataset")}`, ...manner].filter(Boolean).join(", "),
      columns: [
        { label: "operation", kind: "text" },
        ...(counts ? [{ label: "rows", kind: "number" } as const] : []),
        ...runs,
        ...(compared ? [{ label: "fastest", kind: "text" } as const] : []),
      ],
      rows: [
        ...operations,
        ...(clock
          ? []
          : [[{ text: "no-op round trip", tone: "muted" } as const, EMPTY, ...noops, ...(compared ? [EMPTY] : [])]]),
      ],
      notes: [
        ...report.notes,
        ...(compared ? ["A system is named fastest only where it is shown to be faster than each of the others."] : []),
        ...emptyNotes(rows),
      ],
    };
  });
};
