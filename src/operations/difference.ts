import { grouped } from "../grouped.js";
import { isTripleTerm, leavesOf } from "../rdf12-terms.js";
import { byValue, xsdTypeOf } from "../reference/sparql/literals.js";
import { type Term, XSD } from "../terms.js";
import { isBlank, rowKey } from "./isomorphism.js";
import type { Row } from "./operation.js";
import { type Pair, pairRows } from "./pairing.js";

const DIFF_ROWS = 5;
const DIFF_TERM_LENGTH = 160;
const XSD_TYPE = new RegExp(`"\\^\\^<${XSD}(\\w+)>$`);

export type DiffLength = "short" | "whole";

/** How two multisets of rows differ, when all blank nodes count as alike and literals are taken by value. */
export interface Difference {
  readonly missing: readonly Row[];
  readonly unexpected: readonly Row[];
  /** The ways in which equal values were spelt differently. */
  readonly deviations: readonly string[];
}

export function rowByValue(row: Row): Row {
  return row.map((cell) => cell && byValue(cell));
}

/** Pairs off the rows that have the same key, and returns those left over. */
function pairOff(
  expected: readonly Row[],
  actual: readonly Row[],
  keyOf: (row: Row) => string,
  onPair?: (expected: Row, actual: Row) => void,
): Omit<Difference, "deviations"> {
  const waiting = grouped(expected, keyOf);
  const unexpected: Row[] = [];
  for (const row of actual) {
    const partner = waiting.get(keyOf(row))?.pop();
    if (partner) onPair?.(partner, row);
    else unexpected.push(row);
  }
  return {
    missing: actual.length - unexpected.length === expected.length ? [] : [...waiting.values()].flat(),
    unexpected,
  };
}

/** The one part of a term that can be a literal. */
const innermost = (cell: Term | null | undefined): Term | null | undefined =>
  isTripleTerm(cell) ? leavesOf(cell).at(-1) : cell;

export function deviation(expected: Term, actual: Term): string {
  const [wanted, found] = [xsdTypeOf(expected), xsdTypeOf(actual)];
  return wanted === found ? `another lexical form of xsd:${wanted}` : `xsd:${found} for xsd:${wanted}`;
}

/** Rows are first paired as they are spelt, so that values are parsed only for a system that respells them. */
export function difference(expected: readonly Row[], actual: readonly Row[]): Difference {
  const spelt = pairOff(expected, actual, (row) => rowKey(row));
  const deviations = new Set<string>();
  const noteDeviations = (wanted: Row, found: Row): void => {
    for (const [column, whole] of wanted.entries()) {
      const [cell, other] = [innermost(whole), innermost(found[column])];
      if (cell?.startsWith('"') && other && other !== cell) deviations.add(deviation(cell, other));
    }
  };
  const valued = pairOff(spelt.missing, spelt.unexpected, (row) => rowKey(rowByValue(row)), noteDeviations);
  return { ...valued, deviations: [...deviations].sort() };
}

/** A term that is safe to print: short, and without control characters. Its end is kept, for the tag or datatype. */
function showTerm(term: Term | null): string {
  if (term === null) return "UNDEF";
  const half = DIFF_TERM_LENGTH / 2;
  const named = term.replace(XSD_TYPE, '"^^xsd:$1');
  return printable(named.length > DIFF_TERM_LENGTH ? `${named.slice(0, half)}…${named.slice(-half)}` : named);
}

/** Text from a system, with control characters and halves of surrogate pairs escaped. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Cs}]/gu, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** A long term is cut to the part around its first difference from `other`, and its end. */
function showBeside(term: Term | null, other: Term | null): string {
  if (term === null || other === null || term.length <= DIFF_TERM_LENGTH) return showTerm(term);
  let same = 0;
  while (same < term.length && term[same] === other[same]) same++;
  const from = same - DIFF_TERM_LENGTH / 4;
  return from > 0 && same < term.length ? `…${showTerm(term.slice(from))}` : showTerm(term);
}

/**
 * The lines of a diff: each missing row (`- `) above the unexpected row (`+ `) that is most like it, under a line that
 * names the variables in which they differ. The rows that have no partner follow.
 */
export function* diffLines(
  variables: readonly string[],
  missing: readonly Row[],
  unexpected: readonly Row[],
  length: DiffLength,
): Generator<string> {
  const pairing = pairRows(missing, unexpected, (term) => (isBlank(term) ? "_:" : byValue(term)));
  const most = length === "short" ? DIFF_ROWS : Number.POSITIVE_INFINITY;
  const names = variables.map((name) => `?${printable(name)}`);
  const show = length === "short" ? showBeside : (term: Term | null): string => printable(term ?? "UNDEF");
  const line = (sign: string, row: Row, other: Row = []): string =>
    `${sign} ${row.map((cell, column) => `${names[column]}=${show(cell, other[column] ?? null)}`).join(" ")}`;
  const pairLines = ({ expected, received, columns }: Pair): string[] => [
    `@ differs in ${columns.map((column) => names[column]).join(" ") || "its blank nodes"}`,
    line("-", expected, received),
    line("+", received, expected),
  ];
  const rest = (sign: string, { length: count }: readonly unknown[]): string[] =>
    count > most ? [`${sign} … and ${(count - most).toLocaleString("en-US")} more`] : [];
  function* singles(sign: string, heading: string, rows: readonly Row[]): Generator<string> {
    if (rows.length > 0 && pairing.pairs.length > 0) yield `@ ${heading}`;
    for (const row of rows.slice(0, most)) yield line(sign, row);
    yield* rest(sign, rows);
  }
  for (const pair of pairing.pairs.slice(0, most)) yield* pairLines(pair);
  yield* rest("@", pairing.pairs);
  yield* singles("-", "missing", pairing.missing);
  yield* singles("+", "unexpected", pairing.unexpected);
}

/** The diff of a `Verdict`: the first few of `diffLines`. Each row has one cell for each variable. */
export function shortDiff(variables: readonly string[], missing: readonly Row[], unexpected: readonly Row[]): string {
  return [...diffLines(variables, missing, unexpected, "short")].join("\n");
}
