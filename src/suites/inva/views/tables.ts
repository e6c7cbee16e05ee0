import { mean, median } from "simple-statistics";
import type { Solution } from "../../../evidence/results.js";
import { INTERACTIVE_SECONDS } from "../../../operations/inva/step.js";
import {
  type Cell,
  cellOf,
  FORMATS,
  numberColumns,
  outcomeName,
  shortId,
  textColumns,
} from "../../../reporting/table.js";
import { groupBy, numberOf, rowsWith, textOf, timeCell, type View, valuesOf } from "../../../reporting/views/view.js";

export const NOT_RUN: Cell = { text: "not run", tone: "muted" };

/** The rows, where a ?system that ran some workload more than once is told apart by the ids of its runs. */
export function distinguished(rows: readonly Solution[]): Solution[] {
  const repeated = groupBy(rows, "system", "workload").filter((alike) => groupBy(alike, "run").length > 1);
  const shared = new Set(repeated.map(([row]) => textOf(row, "system")));
  return rows.map((row) =>
    row.system && shared.has(row.system.value)
      ? { ...row, system: { ...row.system, value: `${row.system.value} ${shortId(textOf(row, "run"))}` } }
      : row,
  );
}

/** Sorted, so that a system has the same column and colour in every INVA report. */
export function systemsOf(rows: readonly Solution[]): string[] {
  return valuesOf(rows, "system").sort();
}

export function accuracyOf(steps: readonly Solution[]): number | undefined {
  const known = steps.flatMap((row) => numberOf(row, "accuracy") ?? []);
  return known.length > 0 ? mean(known) : undefined;
}

const outcomeOf = (row: Solution): string =>
  textOf(row, "judged") === "false" ? "not judged" : outcomeName(textOf(row, "outcome"));

/** A tainted time is that of other work, so it counts as none. */
export const isUntimed = (row: Solution): boolean => !row.median || Boolean(row.tainted);

const whyUntimed = (row: Solution): string => (row.median ? "tainted" : outcomeOf(row));

/** Such as "1 of 3 wrong". */
export function shortfallOf(steps: readonly Solution[], short: readonly Solution[], why = outcomeOf): Cell {
  const outcomes = short.map(why);
  const text = [...new Set(outcomes)]
    .map((name) => `${outcomes.filter((each) => each === name).length} of ${steps.length} ${name}`)
    .join(", ");
  return { text, tone: outcomes.some((name) => ["wrong", "error", "timeout"].includes(name)) ? "failure" : "muted" };
}

export function untimedAmong(steps: readonly Solution[]): Cell | undefined {
  const untimed = steps.filter(isUntimed);
  return untimed.length > 0 ? shortfallOf(steps, untimed, whyUntimed) : undefined;
}

/** A median of only the steps that succeeded would reward failing at the slow ones. */
function responseCell(steps: readonly Solution[]): Cell {
  if (steps.length === 0) return NOT_RUN;
  const untimed = untimedAmong(steps);
  if (untimed) return untimed;
  const times = steps.flatMap((row) => numberOf(row, "median") ?? []);
  const slow = times.filter((time) => time > INTERACTIVE_SECONDS).length;
  const doubt = steps.some((row) => outcomeOf(row) === "unchecked") && "unchecked";
  const remarks = [doubt, slow > 0 && `${slow} over 1 s`].filter(Boolean).join(", ");
  const cell = FORMATS.seconds(String(median(times)));
  return { ...cell, text: remarks ? `${cell.text} (${remarks})` : cell.text, tone: doubt ? "muted" : undefined };
}

function accuracyCell(steps: readonly Solution[]): Cell {
  if (steps.length === 0) return NOT_RUN;
  const accuracy = accuracyOf(steps);
  const short = steps.filter((row) => outcomeOf(row) !== "correct");
  if (accuracy === undefined) return shortfallOf(steps, short);
  const cell = FORMATS.percent(String(accuracy));
  if (short.length === 0) return cell;
  const { text, tone } = shortfallOf(steps, short);
  return { ...cell, text: `${cell.text} (${text})`, tone };
}

/** Operations down, each once for every workload, and systems across. */
function byOperation(cell: (steps: readonly Solution[]) => Cell): View {
  return ({ results }, { title, notes }) => {
    const all = distinguished(results.bindings);
    const systems = systemsOf(all);
    const several = groupBy(all, "workload").length > groupBy(all, "dataset").length;
    const rows = groupBy(all, "operation", "workload").map((steps) => [
      cellOf(steps[0]?.operation),
      cellOf(steps[0]?.dataset),
      ...(several ? [cellOf(steps[0]?.workload, "id")] : []),
      FORMATS.count(String(groupBy(steps, "step").length)),
      ...systems.map((system) => cell(rowsWith(steps, "system", system))),
    ]);
    const labels = ["operation", "dataset", ...(several ? ["workload"] : [])];
    return [{ title, columns: [...textColumns(...labels), ...numberColumns("steps", ...systems)], rows, notes }];
  };
}

export const invaResponse = byOperation(responseCell);
export const invaAccuracy = byOperation(accuracyCell);

export function timelineTitle(row: Solution | undefined): string {
  return `workload ${shortId(textOf(row, "workload"))} on ${textOf(row, "dataset")}`;
}

function stepCell(row: Solution | undefined): Cell {
  const outcome = row && outcomeOf(row);
  if (outcome === "not judged") return { text: outcome, tone: "muted" };
  if (row?.median && row.tainted) return { text: "tainted", tone: "muted" };
  const accuracy = numberOf(row, "accuracy");
  if (outcome === "wrong" && accuracy) return { text: `wrong (ρ ${accuracy.toFixed(2)})`, tone: "failure" };
  return timeCell(row, (numberOf(row, "median") ?? 0) > INTERACTIVE_SECONDS ? " (over 1 s)" : "");
}

/** A table for each workload, with its steps down and systems across. */
export const invaTimeline: View = ({ results }, { title, notes }) =>
  groupBy(distinguished(results.bindings), "workload").map((all) => {
    const systems = systemsOf(all);
    const rows = groupBy(all, "step").map((step) => [
      cellOf(step[0]?.step),
      cellOf(step[0]?.focus),
      cellOf(step[0]?.nodes, "count"),
      cellOf(step[0]?.links, "count"),
      ...systems.map((system) => stepCell(rowsWith(step, "system", system)[0])),
    ]);
    const columns = [...textColumns("step", "focus"), ...numberColumns("nodes in scope", "links in scope", ...systems)];
    return { title: `${title} of ${timelineTitle(all[0])}`, columns, rows, notes };
  });
