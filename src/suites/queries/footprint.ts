// The quads that a request may read and write, as far as its algebra shows. Whatever is in doubt counts as touched.

import { VOLATILE } from "../../operations/reference/latitude.js";
import { type Path, type Pattern, type Template, Unanswerable, type Update } from "../../reference/sparql/algebra.js";
import { DEFAULT } from "../../reference/sparql/dataset.js";
import { parseQuery, parseUpdate } from "../../reference/sparql/parser/parse.js";
import { predicatesOf } from "../../reference/sparql/paths.js";
import { partsOf, within } from "../../reference/sparql/variables.js";
import type { Term } from "../../terms.js";

/** Some quads. A place that is undefined holds any term. */
export type Region = readonly [subject?: Term, predicate?: Term, object?: Term, graph?: Term];

export interface Footprint {
  readonly reads: readonly Region[];
  readonly deletes: readonly Region[];
  readonly inserts: readonly Region[];
  /** What it writes depends on the clock or on chance. */
  readonly volatile?: boolean;
  /** It makes new blank nodes each time. */
  readonly mints?: boolean;
}

export const EVERYTHING: readonly Region[] = [[]];

/** Stores differ in which literals they take for the same, so all are one here, and so are all new blank nodes. */
export function placeOf(node: Template[2] | undefined): Term | undefined {
  if (typeof node !== "string") return undefined;
  return node.startsWith('"') ? '"' : node.startsWith("_:") ? "_:" : node;
}

export function meet(some: readonly Region[], others: readonly Region[]): boolean {
  return some.some((one) =>
    others.some((other) => one.every((term, at) => term === undefined || term === (other[at] ?? term))),
  );
}

export const writesOf = ({ deletes, inserts }: Footprint): Region[] => [...deletes, ...inserts];

/** Whether one update can change what another matches, or take back what it inserts. */
export function disturbs(one: Footprint, other: Footprint): boolean {
  return meet(one.deletes, other.inserts) || meet(one.deletes, other.reads) || meet(one.inserts, other.reads);
}

/** Whether the order of two updates may matter. */
export const conflict = (one: Footprint, other: Footprint): boolean => disturbs(one, other) || disturbs(other, one);

function mayBeEmpty(path: Path): boolean {
  if (typeof path === "string" || path.type === "negated") return false;
  if ("path" in path) return path.type.startsWith("zero") || mayBeEmpty(path.path);
  return path.type === "sequence"
    ? [path.left, path.right].every(mayBeEmpty)
    : [path.left, path.right].some(mayBeEmpty);
}

const needsTriple = (pattern: Pattern): boolean =>
  pattern.type === "triple" ||
  (pattern.type === "join" && pattern.parts.some(needsTriple)) ||
  (pattern.type === "filter" && needsTriple(pattern.pattern));

/** @param graph the active one, or undefined for any */
function readsIn(part: Parameters<typeof partsOf>[0], graph: Term | undefined): Region[] {
  if (typeof part !== "object") return [];
  if (part.type === "triple") return [[placeOf(part.subject), placeOf(part.predicate), placeOf(part.object), graph]];
  if (part.type === "path") {
    const { subject, path, object } = part;
    const anchored = (placeOf(subject) ?? placeOf(object)) && typeof path === "object" && path.type.startsWith("zero");
    // A path of no length matches every node of the graph.
    const predicates = mayBeEmpty(path) && !anchored ? [undefined] : predicatesOf(path);
    return predicates.map((predicate) => [undefined, predicate, undefined, graph]);
  }
  if (part.type !== "graph") return partsOf(part).flatMap((inner) => readsIn(inner, graph));
  const name = placeOf(part.name);
  // Any triple at all makes a graph exist.
  return needsTriple(part.pattern)
    ? readsIn(part.pattern, name)
    : [[undefined, undefined, undefined, name], ...readsIn(part.pattern, name)];
}

function unless<Result>(unanswerable: Result, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (error instanceof Unanswerable) return unanswerable;
    throw error;
  }
}

export function readsOfQuery(text: string): readonly Region[] {
  return unless(EVERYTHING, () => {
    const { form, select, from } = parseQuery(text);
    return form === "describe" ? EVERYTHING : readsIn(select, from ? undefined : DEFAULT);
  });
}

const UNKNOWN: Footprint = { reads: EVERYTHING, deletes: EVERYTHING, inserts: EVERYTHING };

function footprintOfOne(update: Update): Footprint {
  const whole = (name: Term): Region => [undefined, undefined, undefined, name];
  if (update.type === "load" || update.type === "create") return UNKNOWN;
  if (update.type === "clear") {
    const deletes = ["all", "named"].includes(update.target) ? EVERYTHING : [whole(update.target)];
    return { reads: [], deletes, inserts: [] };
  }
  if (update.type !== "modify") {
    const [source, target] = [whole(update.source), whole(update.target)];
    return {
      reads: [source],
      deletes: { add: [], copy: [target], move: [source, target] }[update.type],
      inserts: [target],
    };
  }
  const usual = update.with ?? DEFAULT;
  const [deletes = [], inserts = []] = [update.delete, update.insert].map((templates) =>
    templates.map(([s, p, o, graph = usual]): Region => [placeOf(s), placeOf(p), placeOf(o), placeOf(graph)]),
  );
  const calls = within(update.where).flatMap((part) =>
    typeof part === "object" && part.type === "call" ? part.name : [],
  );
  return {
    reads: readsIn(update.where, update.from ? undefined : usual),
    deletes,
    inserts,
    volatile: calls.some((name) => VOLATILE.includes(name)),
    mints: calls.includes("bnode") || inserts.some((region) => region.includes("_:")),
  };
}

export function footprintOf(update: string): Footprint {
  const parts = unless([UNKNOWN], () => parseUpdate(update).map(footprintOfOne));
  return {
    reads: parts.flatMap(({ reads }) => reads),
    deletes: parts.flatMap(({ deletes }) => deletes),
    inserts: parts.flatMap(({ inserts }) => inserts),
    volatile: parts.some(({ volatile }) => volatile),
    mints: parts.some(({ mints }) => mints),
  };
}
