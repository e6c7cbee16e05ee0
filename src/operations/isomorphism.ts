import { grouped, valueIn } from "../grouped.js";
import { isTripleTerm, leavesOf, mapLeaves } from "../rdf12-terms.js";
import type { Term } from "../terms.js";
import type { Row } from "./operation.js";

/** Blank nodes that have the same colour cannot be told apart yet. */
type Colours = ReadonlyMap<Term, number>;

interface Side {
  readonly rows: readonly Row[];
  readonly colours: Colours;
}

export function isBlank(cell: Term | null): cell is `_:${string}` {
  return cell?.startsWith("_:") === true;
}

/** A row as text, with its blank nodes renamed. A line end is safe to join with, because terms escape it. */
export function rowKey(row: Row, rename: (blank: Term) => unknown = () => ""): string {
  let key = "";
  for (let column = 0; column < row.length; column++) {
    const cell = row[column] ?? null;
    const text = isBlank(cell)
      ? `_:${rename(cell)}`
      : isTripleTerm(cell)
        ? mapLeaves(cell, (leaf) => rowKey([leaf], rename))
        : (cell ?? "");
    key = column === 0 ? text : `${key}\n${text}`;
  }
  return key;
}

function rowsByBlank(rows: readonly Row[]): Map<Term, Row[]> {
  const index = new Map<Term, Row[]>();
  for (const row of rows) {
    row.forEach((cell, column) => {
      if (isBlank(cell) && row.indexOf(cell) === column) index.get(cell)?.push(row) ?? index.set(cell, [row]);
    });
  }
  return index;
}

/** The rows that hold blank nodes, in groups that share none. */
function components(rows: readonly Row[]): Row[][] {
  const unvisited = rowsByBlank(rows);
  const found: Row[][] = [];
  for (const start of unvisited.keys()) {
    const blanks = new Set([start]);
    const component: Row[] = [];
    for (const blank of blanks) {
      for (const row of unvisited.get(blank) ?? []) {
        const neighbours = row.filter(isBlank);
        if (neighbours[0] === blank) component.push(row);
        for (const neighbour of neighbours) blanks.add(neighbour);
      }
      unvisited.delete(blank);
    }
    found.push(component);
  }
  return found;
}

function fingerprint(rows: readonly Row[], rename?: (blank: Term) => unknown): string {
  return rows
    .map((row) => rowKey(row, rename))
    .sort()
    .join("\n");
}

/** One round of colour refinement. Both sides share the palette, so a colour means the same in each. */
function recolour({ rows, colours }: Side, palette: Map<string, number>): Side {
  const next = new Map<Term, number>();
  for (const [blank, around] of rowsByBlank(rows)) {
    const signature = `${colours.get(blank)} ${fingerprint(around, (other) => other === blank || colours.get(other))}`;
    const colour = valueIn(palette, signature, () => palette.size);
    next.set(blank, colour);
  }
  return { rows, colours: next };
}

function classesOf({ colours }: Side): Term[][] {
  return [...grouped(colours.keys(), (blank) => colours.get(blank) as number)]
    .sort(([a], [b]) => a - b)
    .map(([, blanks]) => blanks);
}

/** The rows with blank nodes numbered class by class. Two sides for which this is equal are isomorphic. */
function numbered(side: Side): string {
  const blanks = classesOf(side).flat();
  const numbers = new Map(blanks.map((blank, number) => [blank, number]));
  return fingerprint(side.rows, (blank) => numbers.get(blank));
}

function singleOut(side: Side, blank: Term): Side {
  return { rows: side.rows, colours: new Map(side.colours).set(blank, -1) };
}

/** Refines colours until they are stable, then tries each partner for one node that is still ambiguous. */
function match(first: Side, second: Side): boolean {
  let [left, right] = [first, second];
  for (let before = -1, after = 0; after > before; ) {
    const palette = new Map<string, number>();
    [left, right] = [recolour(left, palette), recolour(right, palette)];
    if (String([...left.colours.values()].sort()) !== String([...right.colours.values()].sort())) return false;
    if (numbered(left) === numbered(right)) return true;
    [before, after] = [after, palette.size];
  }
  const classes = classesOf(left);
  const ambiguous = classes.findIndex((blanks) => blanks.length > 1);
  const blank = classes[ambiguous]?.[0];
  if (blank === undefined) return false;
  const partners = classesOf(right)[ambiguous] ?? [];
  return partners.some((partner) => match(singleOut(left, blank), singleOut(right, partner)));
}

/** Then a fingerprint says all there is to say. */
function hasOneBlank(rows: readonly Row[]): boolean {
  const first = rows[0]?.find(isBlank);
  return rows.every((row) => row.every((cell) => cell === first || !isBlank(cell)));
}

/** With the parts of each triple term in columns of their own, between brackets. */
const opened = (row: Row): Row =>
  row.some(isTripleTerm) ? row.flatMap((cell) => (isTripleTerm(cell) ? ["(", ...leavesOf(cell), ")"] : [cell])) : row;

/** Whether one bijection of blank nodes makes two multisets of rows equal. Rows without blank nodes are ignored. */
export function sameBlankStructure(left: readonly Row[], right: readonly Row[]): boolean {
  const [wanted, offered] = [components(left.map(opened)), components(right.map(opened))];
  const unmatched = grouped(offered, (component) => fingerprint(component));
  const colours: Colours = new Map();
  return (
    wanted.length === offered.length &&
    wanted.every((rows) => {
      const candidates = unmatched.get(fingerprint(rows)) ?? [];
      const single = hasOneBlank(rows);
      const found = candidates.findLastIndex((other) =>
        single ? hasOneBlank(other) : match({ rows, colours }, { rows: other, colours }),
      );
      if (found >= 0) candidates.splice(found, 1);
      return found >= 0;
    })
  );
}

/** Whether one bijection of blank nodes makes two sequences of rows equal: labels are numbered as they first appear. */
export function sameSequence(left: readonly Row[], right: readonly Row[]): boolean {
  const keysOf = (rows: readonly Row[]): string[] => {
    const numbers = new Map<Term, number>();
    const rename = (blank: Term): unknown => valueIn(numbers, blank, () => numbers.size);
    return rows.map((row) => rowKey(row, rename));
  };
  const wanted = keysOf(left);
  return left.length === right.length && keysOf(right).every((key, index) => key === wanted[index]);
}
