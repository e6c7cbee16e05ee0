import { grouped, valueIn } from "../../grouped.js";
import { isTripleTerm, leavesOf } from "../../rdf12-terms.js";
import type { Quad } from "../../reference/sparql/dataset.js";
import type { Term } from "../../terms.js";

type Fails = (quads: readonly Quad[]) => Promise<boolean>;

/** A term with more statements than this, such as a class, is near to everything, and is followed last. */
const HUB = 64;
const FIRST_PREFIX = 16;

/** Statements by their distance from some terms, and then the rest in their order. */
export function nearestFirst(quads: readonly Quad[], seeds: readonly Term[]): Quad[] {
  const [bySubject, byObject] = [grouped(quads, ([subject]) => subject), grouped(quads, ([, , object]) => object)];
  const inside = ([, , object]: Quad): Term[] => (isTripleTerm(object) ? leavesOf(object) : []);
  for (const quad of quads) for (const leaf of inside(quad)) valueIn(byObject, leaf, () => []).push(quad);
  const [order, seen, hubs] = [new Set<Quad>(), new Set<Term>(), [] as Quad[][]];
  const walk = (from: readonly Term[]): void => {
    const queue = from.filter((term) => !seen.has(term) && seen.add(term));
    for (const term of queue) {
      for (const around of [bySubject.get(term) ?? [], byObject.get(term) ?? []]) {
        if (around.length > HUB) hubs.push(around);
        for (const quad of around.slice(0, HUB)) {
          order.add(quad);
          for (const end of [quad[0], quad[2], ...inside(quad)]) if (!seen.has(end) && seen.add(end)) queue.push(end);
        }
      }
    }
  };
  walk(seeds);
  for (const quad of [...hubs.flat(), ...quads]) {
    order.add(quad);
    if (!seen.has(quad[0])) walk([quad[0]]);
  }
  return [...order];
}

/** The first of ever longer prefixes that fails. All of them together cost little more than the last. */
export async function failingPrefix(
  quads: readonly Quad[],
  fails: Fails,
  isLate: () => boolean,
): Promise<readonly Quad[] | undefined> {
  for (let size = FIRST_PREFIX; !isLate(); size *= 4) {
    const prefix = quads.slice(0, size);
    if (await fails(prefix)) return prefix;
    if (size >= quads.length) break;
  }
  return undefined;
}

/** Takes away ever smaller runs of statements or updates, the last first, until no single one can go (Zeller and Hildebrandt's ddmin). */
export async function shrinkData<Item>(
  items: readonly Item[],
  fails: (some: readonly Item[]) => Promise<boolean>,
  isLate: () => boolean,
): Promise<readonly Item[]> {
  let least = items;
  for (let size = items.length; size > 0; ) {
    const before = least.length;
    for (let end = least.length; end > 0 && !isLate(); end -= size) {
      const rest = [...least.slice(0, Math.max(end - size, 0)), ...least.slice(end)];
      if (await fails(rest)) least = rest;
    }
    size =
      size === 1 && least.length < before
        ? Math.min(1, least.length)
        : size === 1
          ? 0
          : Math.ceil(Math.min(size, least.length) / 2);
  }
  return least;
}
