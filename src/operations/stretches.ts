import { grouped } from "../grouped.js";
import {
  type Bounds,
  type Cells,
  ourTerm,
  type SortColumn,
  type Stretch,
  stretchesOf,
} from "../reference/sparql/allowed.js";
import { TOLERANCE } from "../reference/sparql/arithmetic.js";
import { numericOf } from "../reference/sparql/literals.js";
import { isOpen, near, type Value } from "../reference/sparql/open.js";
import { arrange, type Place } from "../reference/sparql/order.js";
import type { Term } from "../terms.js";
import { fits, type Measure, opensIn, valueKey } from "./cells.js";
import { deviation } from "./difference.js";
import { fixedKey, match } from "./matching.js";
import type { Row } from "./operation.js";

/** Why rows are not those that are allowed. */
export interface Misfit {
  readonly message: string;
  readonly missing: readonly Row[];
  readonly unexpected: readonly Row[];
}

/** `undecided` says why neither can be told. */
export type Fit = { readonly deviations: readonly string[] } | { readonly undecided: string } | Misfit;

const TOO_ALIKE = "too many rows are alike to pair them with the right ones";

const ours = (cells: Cells): Row => cells.map(ourTerm);
const isExact = (term: Term): boolean => "exact" in (numericOf(term) ?? {});
const ordinal = (index: number): string => (index + 1).toLocaleString("en-US");

/** The first of a stretch's rows that comes too early or too late among those that it can be compared with. */
function misplaced({ pool, places, skipped = 0, partial }: Stretch, rows: readonly Row[]): number {
  if (!places) return -1;
  const opens = opensIn(pool);
  const known = new Map<string, Place | undefined>();
  for (const [at, cells] of pool.entries()) {
    const [key, place] = [fixedKey(cells, opens), places[at]];
    // Equal rows at several places can stand for one another.
    known.set(key, known.has(key) && known.get(key) !== place ? undefined : place);
  }
  const given = rows.map((row) => known.get(fixedKey(row, opens)));
  const counts = skipped === 0 && !partial && !given.includes(undefined);
  const sizes = grouped(places, ({ chain }) => String(chain));
  const ties = grouped(places, ({ chain, ahead }) => `${chain} ${ahead}`);
  const seen = new Map<number, { count: number; ahead: number }>();
  return given.findIndex((place, at) => {
    if (!place) return false;
    const { chain, ahead } = place;
    const before = seen.get(chain) ?? { count: 0, ahead: 0 };
    seen.set(chain, { count: before.count + 1, ahead });
    const latest =
      ahead + (ties.get(`${chain} ${ahead}`)?.length ?? 0) + pool.length - (sizes.get(String(chain))?.length ?? 0);
    const outside = !partial && (skipped + at < ahead || skipped + at >= latest);
    return ahead < before.ahead || outside || (counts && before.count < ahead);
  });
}

function noteDeviations(
  pool: readonly Cells[],
  rows: readonly Row[],
  partners: readonly number[],
  into: Set<string>,
): void {
  let spelt: Set<Term | null> | undefined;
  for (const [at, partner] of partners.entries()) {
    for (const [column, cell] of (pool[partner] ?? []).entries()) {
      const term = rows[at]?.[column];
      if (!term?.startsWith('"') || term === ourTerm(cell)) continue;
      // Rows are paired by value, so 3.0 can meet 3 in an answer that rightly has both.
      spelt ??= new Set(pool.flatMap(ours));
      if (!isOpen(cell) && !spelt.has(term)) into.add(deviation(cell as Term, term));
      else if (isOpen(cell) && cell.kind === "spelt") into.add("the text of a value in another spelling");
      else if (isOpen(cell) && cell.kind === "near" && cell.ours && isExact(term) !== isExact(cell.ours))
        into.add(deviation(cell.ours, term));
    }
  }
}

/** Checks rows, whose number and columns are right, against the stretches that a right answer is made of. */
export function fitStretches(stretches: readonly Stretch[], rows: readonly Row[], measure: Measure): Fit {
  const deviations = new Set<string>();
  let [start, undecided] = [0, ""];
  for (const stretch of stretches) {
    const { size, pool, partial } = stretch;
    const given = rows.slice(start, start + size);
    const { partners, stray } = match(pool, given, measure);
    const isTied = (row: Row): boolean =>
      partial !== undefined &&
      fits(
        partial.tied.map((column) => pool[0]?.[column] ?? null),
        partial.tied.map((column) => row[column] ?? null),
        measure,
      );
    const strange =
      stray === undefined || stray < 0
        ? -1
        : partial
          ? given.findIndex((row, at) => partners[at] === -1 && !isTied(row))
          : stray;
    const faulty = strange >= 0 ? strange : misplaced(stretch, given);
    if (faulty >= 0) return misfitOf(stretches, rows, start + faulty, measure);
    if (stray !== -1)
      undecided ||=
        stray === undefined ? TOO_ALIKE : "LIMIT or OFFSET may allow a row that the right answer at hand lacks";
    noteDeviations(pool, given, partners, deviations);
    start += size;
  }
  return undecided ? { undecided } : { deviations: [...deviations].sort() };
}

/** The rows that have no partner. Only where nothing was cut off are the pool's other rows missing. */
export function unpaired(
  stretches: readonly Stretch[],
  rows: readonly Row[],
  measure: Measure,
): Omit<Misfit, "message"> {
  const pool = stretches.flatMap((stretch) => stretch.pool);
  const { partners } = match(pool, rows, measure);
  const taken = new Set(partners);
  const needed = stretches.flatMap((stretch) => stretch.pool.map(() => stretch.size === stretch.pool.length));
  const unexpected = rows.filter((_, at) => partners[at] === -1);
  // Where a missing row has a choice, it is shown with what the store chose, so that a diff names only the fault.
  const anchor = (pool[0] ?? []).findIndex((cell) => !isOpen(cell));
  const anchorOf = (row: Cells): string => valueKey(ourTerm(row[anchor] ?? null));
  const alike = grouped(unexpected, anchorOf);
  const shown = (cells: Cells): Row => {
    const given = alike.get(anchorOf(cells))?.[0] ?? [];
    return cells.map((cell, at) =>
      isOpen(cell) && given[at] && fits([cell], [given[at]], measure) ? given[at] : ourTerm(cell),
    );
  };
  return { missing: pool.flatMap((cells, at) => (needed[at] && !taken.has(at) ? [shown(cells)] : [])), unexpected };
}

function misfitOf(stretches: readonly Stretch[], rows: readonly Row[], index: number, measure: Measure): Misfit {
  const strangers = unpaired(stretches, rows, measure);
  if (strangers.unexpected.length > 0)
    return { ...strangers, message: `row ${ordinal(index)} is in no right answer at that place` };
  const example = stretches.flatMap(({ pool, size, skipped = 0 }) => pool.slice(skipped, skipped + size));
  return {
    message: `row ${ordinal(index)} is out of order`,
    missing: [ours(example[index] ?? [])],
    unexpected: [rows[index] as Row],
  };
}

/** Checks rows against what every right answer lies within. */
export function fitBounds({ sure, possible, least, most }: Bounds, rows: readonly Row[], measure: Measure): Fit {
  const [within, covering] = [match(possible, rows, measure), match(sure, rows, measure, "pool")];
  if (within.stray === undefined || covering.stray === undefined) return { undecided: TOO_ALIKE };
  const missing = covering.stray < 0 ? [] : sure.filter((_, at) => covering.partners[at] === -1).map(ours);
  const unexpected = within.stray < 0 ? [] : rows.filter((_, at) => within.partners[at] === -1);
  const figure = (count: number): string => count.toLocaleString("en-US");
  if (missing.length + unexpected.length > 0) {
    return {
      message: `lacks ${figure(missing.length)} rows that every right answer has, and has ${figure(unexpected.length)} that none has`,
      missing,
      unexpected,
    };
  }
  if (rows.length >= least && rows.length <= most) return { deviations: [] };
  return {
    message: `returned ${figure(rows.length)} rows, where a right answer has from ${figure(least)} to ${figure(most)}`,
    missing,
    unexpected,
  };
}

/**
 * A term as a store has written it: two floats that look the same may differ in digits that it does not show.
 * @param least the least size that the tolerance is taken of
 */
export function asWritten(term: Term | null, least = 0): Value {
  const value = numericOf(term);
  const rounded =
    value && !("exact" in value)
      ? near(term as Term, TOLERANCE[value.kind] * Math.max(Math.abs(value.number), least))
      : term;
  return rounded ?? undefined;
}

/** Checks that rows are sorted by their own values, which takes no right answer. */
export function fitOrder(
  variables: readonly string[],
  sortedBy: readonly SortColumn[],
  rows: readonly Row[],
): Misfit | undefined {
  const keys = sortedBy.map(({ variable, descending }) => {
    const column = variables.indexOf(variable);
    return { descending, of: (row: Row): Value => asWritten(row[column] ?? null) };
  });
  let doubted = keys.length === 0;
  const runs = arrange(rows, keys, () => {
    doubted = true;
  });
  const fit = doubted
    ? undefined
    : fitStretches(
        stretchesOf(runs, 0, rows.length, (row) => row),
        rows,
        "right",
      );
  return fit && "message" in fit ? fit : undefined;
}
