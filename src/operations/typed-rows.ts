import { grouped } from "../grouped.js";
import { type Term, text, typed, XSD } from "../terms.js";
import { type Cell, type Cells, type CellTypes, cellsOf, showCell, textOfTerm } from "./cell.js";
import { shortDiff } from "./difference.js";
import type { Rows } from "./exchange.js";
import type { Row } from "./operation.js";
import type { Verdict } from "./reply.js";
import { termOfValue } from "./rows.js";

/** How two answers to a query are compared. */
export interface ResultRule {
  readonly columns: CellTypes;
  /**
   * `fixed` if the definition leaves no ties, and `any` if it has no order. Otherwise the columns that it sorts by: rows
   * that are equal in those may come in any order, and a `limit` may keep any of the last that are.
   */
  readonly order: "fixed" | "any" | { readonly by: readonly string[]; readonly limit?: number };
  /** Integers are exact, except in a row for which the definition allows several: by how much they may then differ. */
  readonly latitude?: Readonly<Record<string, (expected: Cells) => bigint>>;
}

/** That of LDBC's own cross-validation of BI. */
const FLOAT_TOLERANCE = 1e-5;
/** What the order of a sum can change in a double too large for an absolute tolerance. */
const ROUNDING = 1e-13;

/** @throws CellError */
export function typedRows({ variables, rows }: Rows, columns: CellTypes): Cells[] {
  return rows.map((row) =>
    cellsOf(Object.fromEntries(variables.map((name, at) => [name, textOfTerm(row[at] ?? null)])), columns),
  );
}

function agree(one: Cell | undefined, other: Cell | undefined, latitude = 0n): boolean {
  if (typeof one === "number" && typeof other === "number") {
    return Math.abs(one - other) <= FLOAT_TOLERANCE + ROUNDING * Math.abs(one);
  }
  if (typeof one === "bigint" && typeof other === "bigint") return one - other <= latitude && other - one <= latitude;
  if (one instanceof Date || other instanceof Date)
    return one instanceof Date && other instanceof Date && +one === +other;
  if (!one || !other || typeof one !== "object" || typeof other !== "object") return one === other;
  const [ones, others] = [Object.values(one), Object.values(other)];
  return ones.length === others.length && ones.every((cell, at) => agree(cell, others[at]));
}

function agreeIn(names: readonly string[], rule: ResultRule, one?: Cells, other?: Cells): boolean {
  return !!one && !!other && names.every((name) => agree(one[name], other[name], rule.latitude?.[name]?.(one)));
}

/** The rows of each side that have no partner on the other. */
function unpaired(expected: readonly Cells[], actual: readonly Cells[], rule: ResultRule): [Cells[], Cells[]] {
  const names = Object.keys(rule.columns);
  const exact = names.filter(
    (name) => !rule.latitude?.[name] && !JSON.stringify(rule.columns[name]).includes('"float"'),
  );
  const keyOf = (row: Cells): string => showCell(exact.map((name) => row[name] ?? null));
  const waiting = grouped(expected, keyOf);
  const unexpected = actual.filter((row) => {
    const alike = waiting.get(keyOf(row)) ?? [];
    const at = alike.findIndex((wanted) => agreeIn(names, rule, wanted, row));
    return at < 0 || alike.splice(at, 1).length === 0;
  });
  return [[...waiting.values()].flat(), unexpected];
}

/** The index from which rows tie with the last, if a limit may have cut off others that do. */
function openEnd(rows: readonly Cells[], rule: ResultRule): number {
  const { order } = rule;
  if (typeof order === "string" || rows.length !== order.limit) return rows.length;
  return rows.findLastIndex((row) => !agreeIn(order.by, rule, row, rows.at(-1))) + 1;
}

/** A list or a record has no term of its own, and becomes its text. */
function termOf(cell: Cell): Term | null {
  if (cell instanceof Date) return typed(cell.toISOString(), `${XSD}dateTime`);
  if (typeof cell === "number") return typed(String(cell), `${XSD}double`);
  return cell !== null && typeof cell === "object" ? text(showCell(cell)) : termOfValue(cell);
}

export function compareRows(expected: readonly Cells[], actual: readonly Cells[], rule: ResultRule): Verdict {
  const variables = Object.keys(rule.columns);
  const rowsOf = (rows: readonly Cells[]): Row[] =>
    rows.map((row) => variables.map((name) => termOf(row[name] ?? null)));
  const answerOf = (rows: readonly Cells[]): Rows => ({ form: "select", variables, rows: rowsOf(rows) });
  const wrong = (message: string, missing: readonly Cells[], unexpected: readonly Cells[]): Verdict => {
    const fault = { missing: rowsOf(missing), unexpected: rowsOf(unexpected) };
    const answers = { expected: answerOf(expected), received: answerOf(actual), fault };
    return { outcome: "wrong", message, diff: shortDiff(variables, fault.missing, fault.unexpected), answers };
  };
  const end = actual.length === expected.length ? openEnd(expected, rule) : undefined;
  const [missing, unexpected] = unpaired(expected.slice(0, end), actual.slice(0, end), rule);
  if (missing.length + unexpected.length > 0) {
    const counts = `${missing.length} of ${expected.length} rows are missing, and ${unexpected.length} are unexpected`;
    return wrong(counts, missing, unexpected);
  }
  const sorted = rule.order === "any" ? [] : rule.order === "fixed" ? variables : rule.order.by;
  const misplaced = expected.findIndex((row, at) => !agreeIn(sorted, rule, row, actual[at]));
  if (misplaced >= 0) {
    const at = (rows: readonly Cells[]): Cells[] => rows.slice(misplaced, misplaced + 1);
    return wrong(`row ${misplaced + 1} is not the one that the order puts there`, at(expected), at(actual));
  }
  const notes = end === expected.length ? [] : ["rows that tie at the limit were compared by their sort keys only"];
  return { outcome: "correct", rows: actual.length, deviations: [], notes };
}
