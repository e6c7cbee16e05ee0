import { isTripleTerm, mapLeaves } from "../rdf12-terms.js";
import type { Cell, Cells } from "../reference/sparql/allowed.js";
import { add, negate, spell } from "../reference/sparql/decimal.js";
import { byValue, numericOf } from "../reference/sparql/literals.js";
import { isOpen, LEAST_PLACE, type Open, sortedParts, spellsAlike } from "../reference/sparql/open.js";
import { areOrdered } from "../reference/sparql/order.js";
import type { Term } from "../terms.js";
import { isBlank } from "./isomorphism.js";
import type { Row } from "./operation.js";

/** `right` asks whether a term is known to be right, and `possible` whether it is not known to be wrong. */
export type Measure = "right" | "possible";

/** A quotient that is cut off above this place is wrong by any measure. */
const COARSEST_PLACE = 1e-6;

/** The same for all terms that a comparison by value takes to be one. Blank nodes are all alike. */
export const valueKey = (term: Term | null | undefined): string =>
  !term ? "" : isBlank(term) ? "_:" : isTripleTerm(term) ? mapLeaves(term, valueKey) : byValue(term);

const same = (a: Term | null | undefined, b: Term | null): boolean => a === b || valueKey(a) === valueKey(b);

function isNear(ours: Term | undefined, slack: number, term: Term, measure: Measure): boolean {
  const [own, given] = [numericOf(ours), numericOf(term)];
  if (!own || !given) return false;
  // A decimal may stand for a float, as it may where both have the same value. The other way round, digits are lost.
  if (!("exact" in own)) return Math.abs(own.number - given.number) <= slack;
  if (!("exact" in given)) return false;
  const lastPlace = Math.min(10 ** -given.exact.scale, measure === "right" ? LEAST_PLACE : COARSEST_PLACE);
  return Math.abs(Number(spell(add(own.exact, negate(given.exact))))) <= slack + lastPlace;
}

function fitsOpen(cell: Open, term: Term | null, measure: Measure): boolean {
  if (same(cell.ours, term) || (term === null && cell.orUnbound)) return true;
  const sampled = cell.samples?.some((sample) => same(sample, term));
  if (cell.kind === "choice") return sampled === true;
  if (cell.kind === "unknown") return measure === "possible" && sampled !== false;
  if (cell.kind === "fresh") return term !== null || measure === "possible";
  if (term === null || cell.ours === undefined) return false;
  if (cell.kind === "near") return isNear(cell.ours, cell.slack, term, measure);
  if (cell.kind === "parts") return sortedParts(cell.ours, cell.separator) === sortedParts(term, cell.separator);
  if (cell.kind === "extreme") return measure === "possible" && !areOrdered(cell.ours, term);
  return (cell.samples !== undefined || measure === "possible") && spellsAlike(cell.types, cell.ours, term);
}

export function fits(cells: Cells, row: Row, measure: Measure): boolean {
  return cells.every((cell, column) =>
    isOpen(cell) ? fitsOpen(cell, row[column] ?? null, measure) : same(cell, row[column] ?? null),
  );
}

/** For each column, one of its open cells if it has any. */
export function opensIn(pool: readonly Cells[]): (Open | undefined)[] {
  const opens: (Open | undefined)[] = [];
  for (const row of pool) for (const [column, cell] of row.entries()) if (isOpen(cell)) opens[column] ??= cell;
  return opens;
}

/** A key that is the same for a term and, most of the time, for those that may stand in its place. */
export function likenessOf(cell: Cell, open: Open): string {
  const term = isOpen(cell) ? cell.ours : cell;
  if (!term || open.kind === "fresh") return "";
  if (open.kind === "parts") return sortedParts(term, open.separator);
  if (open.kind === "spelt")
    return open.types.map((type) => byValue(`${term}^^<http://www.w3.org/2001/XMLSchema#${type}>`))[0] ?? "";
  return (open.kind === "near" && numericOf(term)?.number.toPrecision(6)) || valueKey(term);
}
