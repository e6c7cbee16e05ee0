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
  UNKNOWN,
} from "../../../reporting/table.js";
import { list } from "../../../reporting/views/list.js";
import { groupBy, numberOf, rowsWith, textOf, timeCell, type View, valuesOf } from "../../../reporting/views/view.js";

const NOT_RUN: Cell = { text: "not run", tone: "muted" };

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

/** Such as "1 of 3 wrong". */
export function shortfallOf(steps: readonly Solution[], short: readonly Solution[]): Cell {
  const outcomes = short.map(outcomeOf);
  const text = [...new Set(outcomes)]
    .map((name) => `${outcomes.filter((each) => each === name).length} of ${steps.length} ${name}`)
    .join(", ");
  return { text, tone: outcomes.some((name) => ["wrong", "error", "timeout"].includes(name)) ? "failure" : "muted" };
}

/** A median of only the steps that succeeded would reward failing at the slow ones. */
function responseCell(steps: readonly Solution[]): Cell {
  if (steps.length === 0) return NOT_RUN;
  const untimed = steps.filter((row) => !row.median);
  if (untimed.length > 0) return shortfallOf(steps, untimed);
  const times = steps.flatMap((row) => numberOf(row, "median") ?? []);
  const slow = times.filter((time) => time > INTERACTIVE_SECONDS).length;
  const unchecked = steps.some((row) => outcomeOf(row) === "unchecked") && "unchecked";
  const doubt = steps.some((row) => row.tainted) ? "tainted" : unchecked;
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

const scaleOf = (row: Solution): number => numberOf(row, "scale") ?? 0;
const failed = (row: Solution): boolean => textOf(row, "completed") !== "true";

/** Of one system's runs, smallest first: that on the largest dataset which it completed, along with all smaller ones. */
function limitOf(runs: readonly Solution[]): Solution | undefined {
  const failedAt = Math.min(...runs.filter(failed).map(scaleOf));
  return runs.findLast((row) => scaleOf(row) < failedAt);
}

function systemRow(runs: readonly Solution[]): Cell[] {
  const limit = limitOf(runs);
  const bound = runs.some(failed) ? "" : "at least ";
  const { system, coverage, lines, ease } = runs.find((row) => row.coverage) ?? runs[0] ?? {};
  return [
    cellOf(system),
    limit ? { text: `${bound}${scaleOf(limit).toFixed(3)}` } : { text: "none", tone: "muted" },
    coverage ? cellOf(coverage, "percent") : UNKNOWN,
    lines ? cellOf(lines, "count") : UNKNOWN,
    ease ? { text: `${ease.value} of 5` } : { text: "not rated", tone: "muted" },
  ];
}

/** The runs with their totals, and then the systems of each experiment with their scalability limits. */
export const inva: View = ({ head, results }, report) => {
  const systems = groupBy(results.bindings, "batch", "system");
  const limits = systems.map(limitOf);
  const bindings = results.bindings.map((row): Solution => {
    const completed = limits.includes(row) ? "largest completed" : "completed";
    const said = (value: string): Solution[string] => ({ type: "literal", value });
    const share = (part: string, whole: string): Solution[string] =>
      said(`${textOf(row, part)} of ${textOf(row, whole)}`);
    return {
      ...row,
      limit: said(failed(row) ? "not completed" : completed),
      correct: share("correct", "decided"),
      interactive: share("interactive", "offered"),
    };
  });
  const columns = [
    ...textColumns("system"),
    ...numberColumns("scalability limit", "coverage", "adapter lines", "ease"),
  ];
  const notes = ["The limit is the scale of the largest dataset that was completed, along with all smaller ones."];
  return [
    ...list({ head, results: { bindings } }, report),
    { title: "Systems", columns, rows: systems.map(systemRow), notes },
  ];
};
