/*
 * Finds the triples that a query could use. On any store that holds them, and nothing that the ledger lacks, the query
 * has the answer that it has on the whole ledger.
 *
 * The patterns that every solution of a group must match narrow each other's variables: to known terms, where they
 * start from an IRI or from a pattern with few matches, and otherwise to sorts. An OPTIONAL, MINUS or EXISTS inherits that for the variables which are
 * certainly bound before it. Each step only rules out what no solution can hold, so stopping early is safe.
 */
import type { Expression, Node, Path, Pattern, PatternOf, Query, Slot } from "../../reference/sparql/algebra.js";
import { certain, partsOf } from "../../reference/sparql/variables.js";
import type { Term } from "../../terms.js";
import { sortOf } from "./columns.js";

/** Triples with one predicate, such as a column. A sort that is left out may be any. */
export interface Supply {
  readonly subject?: string;
  readonly predicate: Term;
  readonly object?: string;
  /** At most, if they can be scanned. */
  readonly triples?: number;
}

export type End = "subject" | "object";

/** What a query is asked of. Predicates that are left out stand for all. */
export interface Stock<Kind extends Supply> {
  /** Between them, they hold every triple. */
  supplies(): readonly Kind[];
  /** Gets the triples of some subjects by other means, unless they are too many. It tells their objects, if it can. */
  follow(subjects: ReadonlySet<Term>, predicates?: ReadonlySet<Term>): { objects?: ReadonlySet<Term> } | undefined;
  /** The terms at one end of some supplies' triples. */
  scan(supplies: readonly Kind[], end: End): ReadonlySet<Term>;
  /** Gets the triples that have one of some terms at one end, and tells the terms at their other end. It may decline. */
  pick(supplies: readonly Kind[], end: End, terms: () => ReadonlySet<Term>): ReadonlySet<Term> | undefined;
}

/** All that a variable can be bound to. */
interface Range {
  readonly terms?: ReadonlySet<Term>;
  readonly sorts?: ReadonlySet<string>;
  /** Terms that it takes a scan to know, and how many they are at most. */
  readonly scanned?: { readonly size: number; terms(): ReadonlySet<Term> };
}

type Ranges = Map<Slot, Range>;
type Triple = PatternOf<"triple">;

/** The patterns that all solutions of a group match, and the groups within it, with the variables that each inherits. */
interface Group {
  readonly required: PatternOf<"triple" | "path" | "values">[];
  readonly unions: (readonly Pattern[])[];
  readonly inner: [pattern: Pattern, inherited: (slot: Slot) => boolean][];
}

const ROUNDS = 4;
/** A pattern's triples are picked out, and not all loaded, if they outnumber the terms of one end by this much. */
const WORTH_PICKING = 8;
const ENDS: readonly End[] = ["subject", "object"];
const NONE = (): boolean => false;

function existsIn(expression: Expression): Pattern[] {
  if (typeof expression !== "object") return [];
  return expression.type === "exists" ? [expression.pattern] : expression.args.flatMap(existsIn);
}

function gather(pattern: Pattern, group: Group): Group {
  const depend = (inner: readonly Pattern[], outer?: Pattern): void => {
    for (const one of inner) group.inner.push([one, outer ? (slot) => certain(outer).has(slot) : NONE]);
  };
  switch (pattern.type) {
    case "triple":
    case "path":
    case "values":
      group.required.push(pattern);
      return group;
    case "tripleTerm":
      return group;
    case "join":
      for (const part of pattern.parts) gather(part, group);
      return group;
    case "union":
      group.unions.push(pattern.parts);
      return group;
    case "leftJoin":
      depend([pattern.right, ...pattern.conditions.flatMap(existsIn)], pattern.left);
      return gather(pattern.left, group);
    case "minus":
      depend([pattern.right], pattern.left);
      return gather(pattern.left, group);
    case "filter":
      depend(pattern.conditions.flatMap(existsIn), pattern.pattern);
      return gather(pattern.pattern, group);
    case "extend":
      depend(existsIn(pattern.expression), pattern.pattern);
      return gather(pattern.pattern, group);
    default: {
      // What is counted, sorted or cut must be whole, whatever it is joined with afterwards.
      const expressions = partsOf(pattern).slice(1) as Expression[];
      depend([pattern.pattern, ...expressions.flatMap(existsIn)]);
      return group;
    }
  }
}

function rangeOf(terms: ReadonlySet<Term>): Range {
  return { terms, sorts: new Set([...terms].map(sortOf)) };
}

/** Undefined stands for any. */
function predicatesOf(path: Path): (Term | undefined)[] {
  if (typeof path !== "object") return [path];
  if (path.type === "negated") return [undefined];
  return ("path" in path ? [path.path] : [path.left, path.right]).flatMap(predicatesOf);
}

function mayBeEmpty(path: Path): boolean {
  if (typeof path !== "object" || path.type === "negated") return false;
  if ("path" in path) return path.type.startsWith("zero") || mayBeEmpty(path.path);
  return path.type === "sequence"
    ? [path.left, path.right].every(mayBeEmpty)
    : [path.left, path.right].some(mayBeEmpty);
}

class Demand<Kind extends Supply> {
  readonly wanted = new Set<Kind>();
  everything = false;

  constructor(private readonly stock: Stock<Kind>) {}

  /**
   * @param matched the terms and variables that a triple pattern around this one binds
   * @returns the ranges narrowed, or nothing if the pattern can have no solution
   */
  add(pattern: Pattern, ranges: Ranges, matched: ReadonlySet<Node>): Ranges | undefined {
    const { required, unions, inner } = gather(pattern, { required: [], unions: [], inner: [] });
    for (const { slots, rows } of required.filter((part) => part.type === "values")) {
      for (const [at, slot] of slots.entries()) {
        const terms = rows.map((row) => row[at]);
        if (terms.every((term) => term !== undefined)) ranges.set(slot, rangeOf(new Set(terms)));
      }
    }
    const triples = required.filter((part) => part.type === "triple");
    const supplies = this.narrowed(this.unfollowed(triples, ranges), ranges);
    if (!supplies) return undefined;
    this.take(supplies, ranges);

    const bound = new Set([...matched, ...triples.flatMap(({ subject, object }) => [subject, object])]);
    for (const { subject, path, object } of required.filter((part) => part.type === "path")) {
      // A path of no steps matches every node of the ledger, unless one of its ends is a node that is there anyway.
      const predicates = predicatesOf(path);
      if (predicates.includes(undefined) || (mayBeEmpty(path) && !bound.has(subject) && !bound.has(object))) {
        this.everything = true;
      } else for (const one of this.stock.supplies()) if (predicates.includes(one.predicate)) this.wanted.add(one);
    }
    const descend = (part: Pattern, inherits: (slot: Slot) => boolean): Ranges | undefined => {
      const anchors = [...bound].filter((node) => typeof node !== "number" || inherits(node));
      return this.add(part, new Map([...ranges].filter(([slot]) => inherits(slot))), new Set(anchors));
    };
    for (const parts of unions) {
      const branches = parts.flatMap((part) => descend(part, (slot) => certain(part).has(slot)) ?? []);
      if (branches.length === 0) return undefined;
      for (const slot of certain({ type: "union", parts })) {
        ranges.set(slot, { ...ranges.get(slot), ...widest(branches.map((branch) => rangeIn(branch, slot))) });
      }
    }
    for (const [part, inherits] of inner) descend(part, inherits);
    return ranges;
  }

  /** Follows the patterns whose subjects are known, and gives the others. */
  private unfollowed(triples: readonly Triple[], ranges: Ranges): readonly Triple[] {
    const left = triples.filter(({ subject, predicate, object }) => {
      const { terms } = rangeIn(ranges, subject);
      const followed = terms && this.stock.follow(terms, rangeIn(ranges, predicate).terms);
      if (followed?.objects && typeof object === "number" && !ranges.get(object)?.terms) {
        ranges.set(object, rangeOf(followed.objects));
      }
      return !followed;
    });
    return left.length < triples.length ? this.unfollowed(left, ranges) : left;
  }

  /** The smallest first, so that their terms can pick from the larger ones. */
  private take(fitting: ReadonlyMap<Triple, readonly Kind[]>, ranges: Ranges): void {
    const left = [...fitting]
      .map(([triple, supplies]) => ({
        triple,
        supplies,
        size: supplies.reduce((sum, one) => sum + (one.triples ?? Infinity), 0),
      }))
      .sort((a, b) => a.size - b.size || 0);
    const know = (node: Node, size: number, find: () => ReadonlySet<Term>): void => {
      if (typeof node !== "number" || size >= (ranges.get(node)?.scanned?.size ?? Infinity)) return;
      let terms: ReadonlySet<Term> | undefined;
      ranges.set(node, { ...ranges.get(node), scanned: { size, terms: () => (terms ??= find()) } });
    };
    const keyOf = ({ triple, size }: (typeof left)[number]): End | undefined =>
      ENDS.find(
        (end) => size < Infinity && WORTH_PICKING * (rangeIn(ranges, triple[end]).scanned?.size ?? Infinity) < size,
      );
    while (left.length > 0) {
      const [next] = left.splice(Math.max(0, left.findIndex(keyOf)), 1) as [(typeof left)[number]];
      const [{ triple, supplies, size }, key] = [next, keyOf(next)];
      const scanned = key && rangeIn(ranges, triple[key]).scanned;
      const others = key && scanned && this.stock.pick(supplies, key, scanned.terms);
      if (others) know(triple[key === "subject" ? "object" : "subject"], others.size, () => others);
      else {
        for (const supply of supplies) this.wanted.add(supply);
        for (const end of ENDS) know(triple[end], size, () => this.stock.scan(supplies, end));
      }
    }
  }

  /** The supplies that fit each pattern, or nothing if one of them can have no match. */
  private narrowed(triples: readonly Triple[], ranges: Ranges): Map<Triple, readonly Kind[]> | undefined {
    const fitting = triples.map(() => this.stock.supplies());
    for (let round = 0; round < ROUNDS; round++) {
      for (const [at, triple] of triples.entries()) {
        const [subjects, objects] = [rangeIn(ranges, triple.subject).sorts, rangeIn(ranges, triple.object).sorts];
        const predicates = rangeIn(ranges, triple.predicate).terms;
        const supplies = (fitting[at] ?? []).filter(
          (one) => allows(predicates, one.predicate) && allows(subjects, one.subject) && allows(objects, one.object),
        );
        if (supplies.length === 0) return undefined;
        fitting[at] = supplies;
        for (const end of ENDS) {
          const [node, sorts] = [triple[end], supplies.map((one) => one[end])];
          if (typeof node === "number" && sorts.every((sort) => sort !== undefined)) {
            ranges.set(node, { ...ranges.get(node), sorts: new Set(sorts) });
          }
        }
      }
    }
    return new Map(triples.map((triple, at) => [triple, fitting[at] ?? []]));
  }
}

/** What a variable can be, if it can be any of some ranges. */
function widest(ranges: readonly Range[]): Range {
  const all = (sets: (ReadonlySet<string> | undefined)[]): Set<string> | undefined =>
    sets.every((set) => set !== undefined) ? new Set(sets.flatMap((set) => [...set])) : undefined;
  return { terms: all(ranges.map(({ terms }) => terms)), sorts: all(ranges.map(({ sorts }) => sorts)) };
}

function rangeIn(ranges: Ranges, node: Node): Range {
  return typeof node === "number" ? (ranges.get(node) ?? {}) : rangeOf(new Set([node]));
}

export function allows(range: ReadonlySet<string> | undefined, value: string | undefined): boolean {
  return range === undefined || value === undefined || range.has(value);
}

function namesGraphs(part: Pattern | Expression): boolean {
  return typeof part === "object" && (part.type === "graph" || partsOf(part).some(namesGraphs));
}

/** The supplies that a query needs besides what it has had followed, or nothing if it may need any triple. */
export function demandOf<Kind extends Supply>(query: Query, stock: Stock<Kind>): Set<Kind> | undefined {
  // A graph exists as long as it has any triple.
  if (namesGraphs(query.select)) return undefined;
  const demand = new Demand(stock);
  demand.add(query.select, new Map(), new Set());
  for (const subject of query.form === "describe" ? query.resources : []) {
    if (typeof subject === "number") return undefined;
    demand.add({ type: "triple", subject, predicate: 0, object: 1 }, new Map(), new Set());
  }
  return demand.everything ? undefined : demand.wanted;
}
