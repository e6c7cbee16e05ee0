import { grouped } from "../../grouped.js";
import type { Slot } from "./algebra.js";
import { oursOf } from "./open.js";
import { keyOf, merge, type Scope, type Solution } from "./solution.js";

interface Table {
  /** The variables that all its solutions bind. */
  readonly bound: readonly Slot[];
  /** By the variables that they are keyed on. */
  readonly indexes: Map<string, Map<string, Solution[]>>;
}

const tables = new WeakMap<readonly Solution[], Table>();

const bindsAll = (solutions: readonly Solution[], slot: Slot): boolean =>
  solutions.every(({ cells }) => oursOf(cells[slot]) !== undefined);

/** Gives, for one of `seekers`, some of `solutions` among which are all that are compatible with it. */
export function partnersIn(
  solutions: readonly Solution[],
  seekers: readonly Solution[],
  scope: Scope,
): (seeker: Solution) => Solution[] {
  // No solutions would count as binding every slot, and the seekers' open values would be settled for nothing.
  if (solutions.length === 0) return () => [];
  const table = tables.get(solutions) ?? {
    bound: [...scope.empty.cells.keys()].filter((slot) => bindsAll(solutions, slot)),
    indexes: new Map(),
  };
  tables.set(solutions, table);
  const shared = table.bound.filter((slot) => bindsAll(seekers, slot));
  const key = ({ cells }: Solution): string => keyOf(shared.map((slot) => scope.doubts.settle(cells[slot])));
  const index = table.indexes.get(String(shared)) ?? grouped(solutions, key);
  table.indexes.set(String(shared), index);
  return (seeker) => index.get(key(seeker)) ?? [];
}

export function hashJoin(left: readonly Solution[], right: readonly Solution[], scope: Scope): Solution[] {
  const partners = partnersIn(right, left, scope);
  const joined: Solution[] = [];
  for (const one of left) {
    for (const other of partners(one)) {
      const both = merge(one, other, scope.doubts);
      if (both) joined.push(both);
    }
  }
  return joined;
}
