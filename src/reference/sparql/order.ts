// https://www.w3.org/TR/sparql11-query/#modOrderBy

import { grouped } from "../../grouped.js";
import { isIri, isTripleTerm, partsOf } from "../../rdf12-terms.js";
import type { Term } from "../../terms.js";
import { compareOnScale, compareText, dependsOnZone, NO_ZONE, STANDARD_SCALES, scaleOf } from "./compare.js";
import { type Literal, literalOf } from "./literals.js";
import { isOpen, oursOf, type Plain, reachOf, type Value } from "./open.js";

/** Where an item stands among those that it can be compared with, which are its chain. */
export interface Place {
  readonly chain: number;
  /** How many items of the chain must come before it. */
  readonly ahead: number;
}

/** Items that may come in any order, except as `places` says. They are equal in the first `tied` keys. */
export interface Run<Item> {
  readonly items: readonly Item[];
  readonly tied: number;
  /** For each item, where the run holds values that the standard does not compare, such as numbers and strings. */
  readonly places?: readonly Place[];
}

export interface SortKey<Item> {
  readonly descending: boolean;
  readonly of: (item: Item) => Value;
}

interface Keyed<Item> {
  readonly item: Item;
  readonly value: Value;
  readonly term: Plain;
  readonly literal: Literal;
}

const NOTHING: Literal = { kind: "other" };

/** Unbound, blank nodes, IRIs, literals, triple terms. */
const RANKS = [0, 1, 2, 3, 4];
const rankOf = (term: Plain): number =>
  term === undefined ? 0 : isTripleTerm(term) ? 4 : '_<"'.indexOf(term.charAt(0)) + 1;

function keyed<Item>(item: Item, value: Value): Keyed<Item> {
  const term = oursOf(value);
  const named = term && isIri(term) && ({ kind: "string", text: term.slice(1, -1), language: "" } as const);
  return { item, value, term, literal: named || (term && literalOf(term)) || NOTHING };
}

/** A term that `<` does not apply to is a scale of its own. */
function scaleFor({ term, literal }: Keyed<unknown>): string {
  return ("number" in literal && Number.isNaN(literal.number) ? undefined : scaleOf(literal)) ?? String(term);
}

/** Whether the standard says which of two terms comes first, or that they tie. */
export function areOrdered(a: Term, b: Term): boolean {
  const [x, y] = [keyed(0, a), keyed(0, b)];
  const scale = scaleFor(x);
  return (
    rankOf(a) !== rankOf(b) ||
    (scale === scaleFor(y) && STANDARD_SCALES.includes(scale) && !dependsOnZone(x.literal, y.literal))
  );
}

/** SPARQL 1.2 does not order triple terms. Ours are ordered part by part, as its tests have them. */
function usualOrder(a: Term, b: Term): number {
  if (isTripleTerm(a) && isTripleTerm(b)) {
    const others = partsOf(b);
    return partsOf(a).reduce((order, part, at) => order || usualOrder(part, others[at] as Term), 0);
  }
  const [x, y] = [keyed(0, a), keyed(0, b)];
  return rankOf(a) - rankOf(b) || compareText(scaleFor(x), scaleFor(y)) || compareOnScale(x.literal, y.literal);
}

const slackOf = ({ value }: Keyed<unknown>): number => (isOpen(value) ? reachOf(value) : 0);

function tie(a: Keyed<unknown>, b: Keyed<unknown>): boolean {
  const slack = slackOf(a) + slackOf(b);
  if (slack === 0 || !("number" in a.literal && "number" in b.literal))
    return compareOnScale(a.literal, b.literal) === 0;
  return Math.abs(a.literal.number - b.literal.number) <= slack;
}

/**
 * Sorts items as far as ORDER BY decides their order, and no further.
 * @param doubt is told when our order is one that a store need not share, though most do
 */
export function arrange<Item>(
  items: readonly Item[],
  keys: readonly SortKey<Item>[],
  doubt: (why: string) => void,
): Run<Item>[] {
  const runs: Run<Item>[] = [];

  const onScale = (alike: Keyed<Item>[], level: number, into: Run<Item>[]): void => {
    const sign = keys[level]?.descending ? -1 : 1;
    alike.sort((a, b) => sign * compareOnScale(a.literal, b.literal));
    const scale = scaleFor(alike[0] as Keyed<Item>);
    for (let start = 0, end = 1; start < alike.length; start = end++) {
      while (end < alike.length && tie(alike[end - 1] as Keyed<Item>, alike[end] as Keyed<Item>)) end++;
      const [group, next] = [alike.slice(start, end), alike[end]];
      const last = group.at(-1) as Keyed<Item>;
      if (next && !STANDARD_SCALES.includes(scale)) doubt("the standard does not order dates, times or durations");
      if (next && dependsOnZone(last.literal, next.literal)) doubt(NO_ZONE);
      // A store may tell apart values that we cannot, and then never looks at the later keys.
      const same = group.every((one) => one.term === last.term && (slackOf(one) === 0 || "exact" in one.literal));
      const members = group.map(({ item }) => item);
      if (same) from(members, level + 1, into);
      else into.push({ items: members, tied: level });
    }
  };

  const chained = (scales: readonly Keyed<Item>[][], level: number): Run<Item> => {
    const [members, places]: [Item[], Place[]] = [[], []];
    for (const [chain, alike] of scales.entries()) {
      const [own, first]: [Run<Item>[], number] = [[], members.length];
      onScale(alike, level, own);
      for (const run of own) {
        const place = { chain, ahead: members.length - first };
        for (const item of run.items) places[members.push(item) - 1] = place;
      }
    }
    return { items: members, tied: level, places };
  };

  const from = (members: readonly Item[], level: number, into: Run<Item>[]): void => {
    const { descending, of: keyOf } = keys[level] ?? {};
    if (!keyOf || members.length === 1) return void into.push({ items: members, tied: keyOf ? keys.length : level });
    const all = members.map((item) => keyed(item, keyOf(item)));
    const opens = all.map(({ value }) => value).filter(isOpen);
    if (opens.some(({ kind }) => kind === "fresh")) return void into.push({ items: members, tied: level });
    for (const open of opens) if (open.kind !== "near" || open.orUnbound) doubt(open.why);
    const ranked = RANKS.map((): Keyed<Item>[] => []);
    for (const one of all) ranked[rankOf(one.term)]?.push(one);
    ranked.at(-1)?.sort((a, b) => (descending ? -1 : 1) * usualOrder(a.term as Term, b.term as Term));
    for (const alike of descending ? ranked.reverse() : ranked) {
      const scales = [...grouped(alike, scaleFor).values()];
      if (scales.length > 1) into.push(chained(scales, level));
      else if (scales[0]) onScale(scales[0], level, into);
    }
  };

  if (items.length > 0) from(items, 0, runs);
  return runs;
}
