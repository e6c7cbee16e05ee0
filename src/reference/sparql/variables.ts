import type { Expression, Node, Pattern, Slot } from "./algebra.js";

type Slots = ReadonlySet<Slot>;

const slotsIn = (nodes: readonly (Node | undefined)[]): Slots =>
  new Set(nodes.filter((node) => typeof node === "number"));
const union = (sets: readonly Iterable<Slot>[]): Slots => new Set(sets.flatMap((set) => [...set]));

function remembered<Key extends object>(compute: (key: Key) => Slots): (key: Key) => Slots {
  const known = new WeakMap<Key, Slots>();
  return (key) => known.get(key) ?? (known.set(key, compute(key)).get(key) as Slots);
}

/** The variables that a solution may bind: https://www.w3.org/TR/sparql11-query/#variableScope */
export const inScope: (pattern: Pattern) => Slots = remembered((pattern: Pattern) => {
  switch (pattern.type) {
    case "triple":
      return slotsIn([pattern.subject, pattern.predicate, pattern.object]);
    case "tripleTerm":
      return slotsIn([pattern.term, pattern.subject, pattern.predicate, pattern.object]);
    case "path":
      return slotsIn([pattern.subject, pattern.object]);
    case "join":
    case "union":
      return union(pattern.parts.map(inScope));
    case "leftJoin":
      return union([inScope(pattern.left), inScope(pattern.right)]);
    case "minus":
      return inScope(pattern.left);
    case "filter":
      return inScope(pattern.pattern);
    case "extend":
      return union([inScope(pattern.pattern), [pattern.slot]]);
    case "graph":
      return union([slotsIn([pattern.name]), inScope(pattern.pattern)]);
    case "group":
      return slotsIn([...pattern.keys, ...pattern.aggregates].map(({ slot }) => slot));
    case "values":
    case "select":
      return new Set(pattern.slots);
  }
});

/** Variables that every solution binds to a term. */
export const certain: (pattern: Pattern) => Slots = remembered((pattern: Pattern) => {
  const among = (holds: (slot: Slot, index: number) => boolean): Slots => new Set([...inScope(pattern)].filter(holds));
  switch (pattern.type) {
    case "triple":
    case "tripleTerm":
    case "path":
      return inScope(pattern);
    case "join":
      return union(pattern.parts.map(certain));
    case "union":
      return among((slot) => pattern.parts.every((part) => certain(part).has(slot)));
    case "leftJoin":
    case "minus":
      return certain(pattern.left);
    case "filter":
    case "extend":
    case "select":
      return among((slot) => certain(pattern.pattern).has(slot));
    case "graph":
      return union([slotsIn([pattern.name]), certain(pattern.pattern)]);
    case "group":
      return among((slot) => certain(pattern.pattern).has(slot) && pattern.keys.some((key) => key.expression === slot));
    case "values":
      return among((slot) => pattern.rows.every((row) => row[pattern.slots.indexOf(slot)] !== undefined));
  }
});

type Part = Pattern | Expression;

/** The patterns, expressions, terms and variables directly inside one. */
export function partsOf(part: Part): readonly Part[] {
  if (typeof part !== "object") return [];
  switch (part.type) {
    case "call":
      return part.args;
    case "exists":
      return [part.pattern];
    case "triple":
      return [part.subject, part.predicate, part.object];
    case "tripleTerm":
      return [part.term, part.subject, part.predicate, part.object];
    case "path":
      return [part.subject, part.object];
    case "join":
    case "union":
      return part.parts;
    case "leftJoin":
      return [part.left, part.right, ...part.conditions];
    case "minus":
      return [part.left, part.right];
    case "filter":
      return [part.pattern, ...part.conditions];
    case "extend":
      return [part.pattern, part.expression, part.slot];
    case "graph":
      return [part.name, part.pattern];
    case "values":
      return part.slots;
    case "group":
      return [
        part.pattern,
        ...part.keys.map(({ expression }) => expression),
        ...part.aggregates.flatMap(({ of }) => of),
      ];
    case "select":
      return [part.pattern, ...part.order.map(({ expression }) => expression), ...part.slots];
  }
}

/** A pattern or expression with all that is inside it, at any depth. */
export function within(part: Part): Part[] {
  return [part, ...partsOf(part).flatMap(within)];
}

const mentionedIn = remembered((part: Exclude<Part, Node>) => union(partsOf(part).map(mentioned)));

/** Every variable that is written in a pattern or expression. */
export function mentioned(part: Part): Slots {
  return typeof part === "object" ? mentionedIn(part) : slotsIn([part]);
}

/**
 * The variables for which EXISTS's substitution is known to be ill defined: https://github.com/w3c/sparql-query/issues/75
 */
export const illSubstituted: (pattern: Pattern) => Slots = remembered((pattern: Pattern) =>
  union(
    within(pattern).map((part): Iterable<Slot> => {
      if (typeof part !== "object") return [];
      if (part.type === "extend") return [part.slot];
      const odd = ["minus", "select", "values"].includes(part.type) || (part.type === "call" && part.name === "bound");
      return odd ? mentioned(part) : [];
    }),
  ),
);
