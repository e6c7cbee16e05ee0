import { counted } from "../../../counted.js";
import type { Solution } from "../../../evidence/results.js";
import { type Cell, EMPTY, numberColumns, textColumns } from "../../../reporting/table.js";
import { groupBy, numberOf, soundMedian, textOf, timeCell, type View } from "../../../reporting/views/view.js";
import { areApart, effectCell } from "./effect.js";

const isBaseline = (row: Solution): boolean => textOf(row, "product") === "reference";

/** @param sound by ascending threads */
function costCell(sound: readonly Solution[], baseline: Solution | undefined): Cell {
  const yardstick = soundMedian(baseline);
  if (yardstick === undefined || sound.length === 0) return EMPTY;
  const first = sound.find((row) => (soundMedian(row) ?? Infinity) < yardstick);
  const decisive = first ?? sound.at(-1);
  const untried = first === sound[0] && numberOf(first, "threads") !== 1;
  const text = `${first ? (untried ? "≤ " : "") : "> "}${textOf(decisive, "threads")}`;
  return areApart(decisive, baseline) ? { text } : { text: `${text} (unclear)`, tone: "muted" };
}

/** Kernels down, threads across, and a table for each dataset and machine. */
export const cost: View = ({ results }, report) =>
  groupBy(results.bindings, "data", "machine").flatMap((all) => {
    const others = all.filter((row) => !isBaseline(row));
    if (others.length === 0) return [];
    const counts = [...new Set(others.map((row) => numberOf(row, "threads") ?? 0))].sort((a, b) => a - b);
    const rows = groupBy(others, "system", "build", "plan").map((times) => {
      const baseline = all.findLast((row) => isBaseline(row) && row.plan?.value === times[0]?.plan?.value);
      const latest = counts.map((count) => times.findLast((row) => numberOf(row, "threads") === count));
      const sound = latest.filter((row): row is Solution => soundMedian(row) !== undefined);
      const scaled = sound.length > 1 && numberOf(sound[0], "threads") === 1;
      return [
        { text: textOf(times[0], "system") },
        { text: textOf(times[0], "operation") },
        timeCell(baseline),
        ...latest.map((row) => (row ? timeCell(row) : EMPTY)),
        scaled ? effectCell(sound[0], sound.at(-1)) : EMPTY,
        costCell(sound, baseline),
      ];
    });
    const threads = counts.map((count) => counted(count, "thread"));
    return {
      title: `${report.title}: ${textOf(all[0], "dataset")}`,
      columns: [...textColumns("system", "kernel"), ...numberColumns("reference", ...threads, "speed-up", "COST")],
      rows,
      notes: report.notes,
    };
  });
