import { hasBlank } from "../rdf12-terms.js";
import { type Allowed, type Bounds, type Cells, ourTerm, type Stretch, sizeOf } from "../reference/sparql/allowed.js";
import { byValue } from "../reference/sparql/literals.js";
import { isOpen, type Open } from "../reference/sparql/open.js";
import type { Triple } from "../terms.js";
import { type Measure, opensIn } from "./cells.js";
import { compare, wrongSize } from "./check.js";
import { shortDiff } from "./difference.js";
import { isWhole } from "./expected.js";
import { sameBlankStructure } from "./isomorphism.js";
import type { Row } from "./operation.js";
import { uncheckedRows, type Verdict } from "./reply.js";
import { type Fit, fitBounds, fitOrder, fitStretches, type Misfit, unpaired } from "./stretches.js";

/** Rows beside what they are held to, both without repeats where those do not count. */
interface Comparison extends Allowed {
  readonly rows: readonly Row[];
  readonly pool: readonly Cells[];
  readonly opens: readonly (Open | undefined)[];
}

/** With the rows that are at fault, where other differences from a right answer are allowed. */
export type Judged = Verdict & { readonly fault?: Omit<Misfit, "message"> };

/** Our terms by value, with blank nodes under their own labels. */
const valuesOf = (row: Cells): string[] => row.map(ourTerm).map((term) => (term ? byValue(term) : ""));
const keyOf = (row: Cells): string => valuesOf(row).join("\n");

/** The first of the rows that are equal by value. */
export function distinctRows<Item extends Cells>(rows: readonly Item[], seen = new Set<string>()): Item[] {
  return rows.filter((row) => seen.size < seen.add(keyOf(row)).size);
}

function asSets(rows: readonly Row[], allowed: Allowed): [readonly Row[], Allowed] {
  const seen = new Set<string>();
  const stretches = allowed.stretches.flatMap((stretch): Stretch[] => {
    const pool = distinctRows(stretch.pool, seen);
    return pool.length === stretch.pool.length ? [stretch] : pool.length > 0 ? [{ size: pool.length, pool }] : [];
  });
  const { doubt } = allowed;
  const bounds = doubt?.bounds && { ...doubt.bounds, sure: distinctRows(doubt.bounds.sure), least: 0 };
  return [distinctRows(rows), { ...allowed, stretches, doubt: doubt && { ...doubt, bounds } }];
}

function verdictOf(fit: Fit, comparison: Comparison): Judged {
  if ("undecided" in fit) return uncheckedRows(comparison.rows.length, fit.undecided);
  if ("deviations" in fit) return { outcome: "correct", rows: comparison.rows.length, ...fit };
  const { message, missing, unexpected } = fit;
  return {
    outcome: "wrong",
    message,
    diff: shortDiff(comparison.variables, missing, unexpected),
    fault: { missing, unexpected },
  };
}

/** For an answer in which nothing but the order is open. */
function asMultiset({ form, variables, rows, pool }: Comparison): Verdict {
  return form === "graph"
    ? compare({ rule: "isomorphic", triples: pool as Triple[] }, { form, triples: rows as Triple[] })
    : compare({ rule: "multiset", variables, rows: pool as Row[] }, { form: "select", variables, rows });
}

/** Whether blank nodes are shared between rows as they should be, in the columns that are not open. */
function sharesBlanks({ pool, rows, opens }: Comparison): boolean {
  const withBlanks = (all: readonly Cells[]): Row[] =>
    all
      .filter((row) => row.map(ourTerm).some(hasBlank))
      .map((row) => valuesOf(row).filter((_, column) => !opens[column]));
  return sameBlankStructure(withBlanks(pool), withBlanks(rows));
}

function byStretches(comparison: Comparison, measure: Measure): Judged {
  const { form, stretches, rows, opens } = comparison;
  const plain = opens.length === 0 && isWhole(comparison);
  if (plain && stretches.length <= 1 && !stretches[0]?.places) return asMultiset(comparison);
  const fit = rows.length === sizeOf(comparison) ? fitStretches(stretches, rows, measure) : undefined;
  if (fit && !("message" in fit)) {
    if (!isWhole(comparison) || sharesBlanks(comparison)) return verdictOf(fit, comparison);
    return { outcome: "wrong", message: "returned blank nodes that are shared between rows in the wrong way" };
  }
  // A row that is missing says more than the first row that is out of its place.
  const unordered = plain ? asMultiset(comparison) : undefined;
  if (unordered?.outcome === "wrong") return unordered;
  if (fit) return verdictOf(fit, comparison);
  const size = wrongSize(sizeOf(comparison), rows.length, form === "graph" ? "triple" : "row");
  return { ...verdictOf({ ...size, ...unpaired(stretches, rows, measure) }, comparison), ...size };
}

const byBounds = (comparison: Comparison, bounds: Bounds, measure: Measure): Verdict =>
  verdictOf(fitBounds(bounds, comparison.rows, measure), comparison);

const NOTES: Partial<Record<Open["kind"], (name: string) => string>> = {
  near: (name) => `?${name} was compared to within rounding`,
  parts: (name) => `?${name} was compared with its parts in any order`,
  choice: (name) => `any value of ?${name} that the standard allows was accepted`,
  fresh: (name) => `the values of ?${name} were not compared`,
};

/** Says what was left open in accepting an answer. One in which all was left open has not been checked. */
function accepted(verdict: Verdict & { readonly rows: number }, comparison: Comparison): Verdict {
  const { variables, stretches, rows, pool, opens } = comparison;
  const blind = variables.every((_, column) => opens[column]?.kind === "fresh");
  if (blind && rows.some((row, at) => keyOf(row) !== keyOf(pool[at] ?? []))) {
    return uncheckedRows(rows.length, `only the number of rows could be checked: ${opens[0]?.why}`);
  }
  const notes = [
    ...variables.map((name, column) => opens[column] && NOTES[opens[column].kind]?.(name)),
    isWhole(comparison) ? undefined : "any rows that LIMIT and OFFSET allow were accepted",
    stretches.some(({ places }) => places)
      ? "values that the standard does not compare were accepted in any order"
      : undefined,
  ];
  return { ...verdict, notes: notes.filter((note) => note !== undefined) };
}

/** Holds rows, which have the right columns, first to the answers that are known to be right, and then to all that may be. */
export function judgeRows(given: readonly Row[], expected: Allowed): Judged {
  const [rows, allowed] = expected.asSet || expected.form === "graph" ? asSets(given, expected) : [given, expected];
  const pool = allowed.stretches.flatMap((stretch) => stretch.pool);
  const comparison: Comparison = { ...allowed, rows, pool, opens: opensIn(pool) };
  const { doubt, variables, sortedBy = [] } = allowed;
  const disorder = fitOrder(variables, sortedBy, rows);
  if (disorder) return verdictOf(disorder, comparison);

  const first = byStretches(comparison, "right");
  const known = first.outcome === "wrong" && doubt?.bounds?.exact ? byBounds(comparison, doubt.bounds, "right") : first;
  if ("rows" in known) return known.outcome === "correct" ? accepted(known, comparison) : known;

  const why =
    doubt?.why ??
    pool.flatMap((row) => row.filter(isOpen)).find(({ kind }) => kind !== "choice" && kind !== "parts")?.why;
  if (why === undefined) return first;
  const second = doubt
    ? doubt.bounds && byBounds(comparison, doubt.bounds, "possible")
    : byStretches(comparison, "possible");
  return second?.outcome === "wrong"
    ? second
    : uncheckedRows(rows.length, `the answer is not the usual one, but ${why}`);
}
