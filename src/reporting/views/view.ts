import { InputError } from "../../errors.js";
import { idOf } from "../../evidence/record.js";
import type { SelectResults, Solution } from "../../evidence/results.js";
import { grouped, groupedOnce } from "../../grouped.js";
import { isTimed, type Outcome } from "../../operations/operation.js";
import type { Arguments, ReportHeader } from "../header.js";
import {
  type Cell,
  type Column,
  cellOf,
  columnKind,
  FORMATS,
  type Format,
  outcomeName,
  shortId,
  type Table,
} from "../table.js";

/** Lays a report's rows out as tables. It adds only what SPARQL cannot compute, such as logarithms. */
export type View = (
  results: SelectResults,
  report: ReportHeader,
  given: Arguments,
  beside?: readonly Solution[],
) => Table[];

export function textOf(row: Solution | undefined, variable: string): string {
  return row?.[variable]?.value ?? "";
}

export function numberOf(row: Solution | undefined, variable: string): number | undefined {
  const binding = row?.[variable];
  return binding && Number(binding.value);
}

export function isSet(row: Solution, flag: string): boolean {
  return textOf(row, flag) === "true";
}

/** The values of a variable, each once, in the order in which they first appear. */
export function valuesOf(rows: readonly Solution[], variable: string): string[] {
  return [...new Set(rows.map((row) => textOf(row, variable)))];
}

/** The rows by their value of a variable. They are indexed once, so a loop may look them up again and again. */
export function rowsBy(rows: readonly Solution[], variable: string): ReadonlyMap<string, readonly Solution[]> {
  return groupedOnce(rows, `?${variable}`, (row) => textOf(row, variable));
}

export function rowsWith(rows: readonly Solution[], variable: string, value: string): readonly Solution[] {
  return rowsBy(rows, variable).get(value) ?? [];
}

/** The rows whose ?run has an id. */
export function rowsOfRun(rows: readonly Solution[], id: string): readonly Solution[] {
  return groupedOnce(rows, "id of ?run", (row) => idOf(textOf(row, "run"))).get(id) ?? [];
}

/** The rows that share each value of some variables, in the order in which the values first appear. */
export function groupBy(rows: readonly Solution[], ...variables: string[]): Solution[][] {
  const [only = ""] = variables;
  const keyOf = (row: Solution): string =>
    variables.length === 1 ? textOf(row, only) : JSON.stringify(variables.map((variable) => textOf(row, variable)));
  return [...grouped(rows, keyOf).values()];
}

/** A column for each ?run, headed by its ?system name, and by its id too where that name is not enough. */
export function runColumns(rows: readonly Solution[]): (Column & { readonly node: string })[] {
  const runs = groupBy(rows, "run").map(([row]) => ({ node: textOf(row, "run"), name: textOf(row, "system") }));
  const namesakes = grouped(runs, ({ name }) => name);
  return runs.map(({ node, name }) => {
    const shared = namesakes.get(name)?.length !== 1;
    return { label: shared ? `${name} ${shortId(node)}` : name, kind: "number", node };
  });
}

/** Refuses a baseline that is no ?system of some rows. */
export function checkBaseline(rows: readonly Solution[], chosen: string | undefined): void {
  const names = new Set(rows.map((row) => textOf(row, "system")));
  if (chosen === undefined || names.has(chosen)) return;
  throw new InputError(`"${chosen}" is not one of the systems in these runs`, `choose one of ${[...names].join(", ")}`);
}

/** A row's ?median if it may enter a ratio: its ?outcome is correct and it is not ?tainted. */
export function soundMedian(row: Solution | undefined): number | undefined {
  return outcomeName(textOf(row, "outcome")) === "correct" && !row?.tainted ? numberOf(row, "median") : undefined;
}

/** A sound ?median if it may be set against another system's, which one with an ?unknownMode may not. */
export function comparableMedian(row: Solution | undefined): number | undefined {
  return row?.unknownMode ? undefined : soundMedian(row);
}

/** A time, marked if its row is ?empty. */
export function flagged(time: Cell, row: Solution): Cell {
  return row.empty && time.text ? { ...time, text: `${time.text} (empty)` } : time;
}

/** Says what a table means by empty, and gives each ?hint of what the data lacks. */
export function emptyNotes(rows: readonly Solution[]): string[] {
  const empty = rows.filter((row) => row.empty);
  if (empty.length === 0) return [];
  const hints = empty.flatMap((row) =>
    row.hint ? `${textOf(row, "operation")} is empty: ${textOf(row, "hint")}.` : [],
  );
  return ["(empty): every answer had no rows, so the time may say little about the query.", ...new Set(hints)];
}

/** A row's ?median with whatever qualifies it, or its ?outcome if it has no time. */
export function timeCell(row: Solution | undefined, suffix = ""): Cell {
  if (!row) return { text: "not run", tone: "muted" };
  if (!row.median && isTimed(outcomeName(textOf(row, "outcome")) as Outcome)) {
    return { text: `${outcomeName(textOf(row, "outcome"))}, no time`, tone: "muted" };
  }
  if (!row.median) return FORMATS.outcome(textOf(row, "outcome"));
  const time = FORMATS.seconds(row.median.value);
  if (comparableMedian(row) !== undefined) return flagged({ ...time, text: time.text + suffix }, row);
  const why = row.tainted ? "tainted" : soundMedian(row) === undefined ? "unchecked" : "mode unknown";
  const doubt = `${why}${row.empty ? ", empty" : ""}`;
  return { ...time, text: `${time.text} (${doubt})`, tone: "muted" };
}

export type Field = readonly [label: string, kind: Column["kind"], cell: (row: Solution) => Cell];

/** A field that shows a variable as it is. */
export function field(label: string, variable = label, format?: Format): Field {
  return [label, columnKind(format), (row) => cellOf(row[variable], format)];
}

/** A row for each solution. A column that none fills is left out. */
export function gridOf(rows: readonly Solution[], all: readonly Field[]): Pick<Table, "columns" | "rows"> {
  const fields = all.filter(([, , cell]) => rows.some((row) => cell(row).text !== ""));
  return {
    columns: fields.map(([label, kind]) => ({ label, kind })),
    rows: rows.map((row) => fields.map(([, , cell]) => cell(row))),
  };
}

/** The notes whose conditions hold. */
export function notesAmong(...notes: (string | false | undefined)[]): string[] {
  return notes.filter((note) => typeof note === "string");
}
