// The same answers as the plain gear, found by handing each pattern the solutions that it is to be joined with.
import { group } from "./aggregates.js";
import type { Expression, Pattern, PatternOf, Slot } from "./algebra.js";
import { extend, filter } from "./expressions.js";
import type { Graph } from "./graph.js";
import { hashJoin, partnersIn } from "./indexed-join.js";
import { idAt, matchPath, matchTriple } from "./indexed-matching.js";
import { subquery } from "./modifiers.js";
import { isOpen } from "./open.js";
import { predicatesOf } from "./paths.js";
import { constantAt, mapping, matchTripleTerm, plain, table } from "./plain.js";
import { ALWAYS, bind, cancels, merge, type Scope, type Solution, unless } from "./solution.js";
import { certain, inScope, mentioned, within } from "./variables.js";

/** A condition that can be applied as soon as the variables that it waits for have their values. */
interface Pending {
  readonly condition: Expression;
  readonly waitsFor: readonly Slot[];
}

function pendingOf(conditions: readonly Expression[], pattern: Pattern): Pending[] {
  return conditions.flatMap((condition) =>
    typeof condition === "object" && condition.type === "call" && condition.name === "&&"
      ? pendingOf(condition.args, pattern)
      : { condition, waitsFor: [...mentioned(condition)].filter((slot) => inScope(pattern).has(slot)) },
  );
}

/** Those that have all they need once these variables are bound, and the rest. */
function split(pending: readonly Pending[], isBound: (slot: Slot) => boolean): [Pending[], Pending[]] {
  const ready = pending.filter(({ waitsFor }) => waitsFor.every(isBound));
  return [ready, pending.filter((one) => !ready.includes(one))];
}

function applying(pending: readonly Pending[], solutions: Solution[], scope: Scope): Solution[] {
  return pending.length > 0
    ? filter(
        solutions,
        pending.map(({ condition }) => condition),
        scope,
      )
    : solutions;
}

const makesBlankNodes = (expression: Expression): boolean =>
  within(expression).some((part) => typeof part === "object" && part.type === "call" && part.name === "bnode");

/** Whether a pattern gives the same join when it sees the input's bindings, which from the bottom up it would not. */
function takes(pattern: Pattern, input: readonly Solution[], { outer }: Scope): boolean {
  const hidden = (inner: Pattern, ...seers: (Pattern | Expression)[]): boolean =>
    seers.every((seer) =>
      [...mentioned(seer)].every(
        (slot) => certain(inner).has(slot) || input.every(({ cells }) => cells[slot] === outer.cells[slot]),
      ),
    );
  switch (pattern.type) {
    case "filter":
      return hidden(pattern.pattern, ...pattern.conditions);
    case "extend":
      return (
        hidden(pattern.pattern, pattern.expression, pattern.slot) &&
        (input[0] === outer || !makesBlankNodes(pattern.expression))
      );
    case "leftJoin":
      return hidden(pattern.left, pattern.right, ...pattern.conditions);
    case "minus":
      return hidden(pattern.left, pattern.right);
    default:
      return pattern.type !== "values" && pattern.type !== "group" && pattern.type !== "select";
  }
}

const evaluated = new WeakMap<Solution, WeakMap<Graph, Map<Pattern, Solution[]>>>();

/** A pattern's own solutions, worked out once for each graph and each solution that EXISTS substitutes. */
function alone(pattern: Pattern, given: Scope): Solution[] {
  const scope = pattern.type === "select" ? { ...given, outer: given.empty } : given;
  const byGraph = evaluated.get(scope.outer) ?? new WeakMap<Graph, Map<Pattern, Solution[]>>();
  const known = byGraph.get(scope.graph) ?? new Map<Pattern, Solution[]>();
  evaluated.set(scope.outer, byGraph.set(scope.graph, known));
  const work = (): Solution[] => {
    if (pattern.type === "values") return table(pattern, scope);
    if (pattern.type === "group") return group(pattern, indexed(pattern.pattern, scope), scope);
    return pattern.type === "select"
      ? subquery(pattern, indexed(pattern.pattern, scope), scope)
      : indexed(pattern, scope);
  };
  return known.get(pattern) ?? (known.set(pattern, work()).get(pattern) as Solution[]);
}

const SAMPLES = 8;
/** What a path from a known node is taken to yield. */
const PATH_FAN = 20;

/** About how many solutions a pattern gives for each of these. */
function yieldOf(pattern: Pattern, sample: readonly Solution[], scope: Scope): number {
  const mean = (count: (solution: Solution) => number): number =>
    sample.reduce((sum, one) => sum + count(one), 0) / sample.length;
  const { graph } = scope;
  if (!takes(pattern, sample, scope)) {
    const joins = [...inScope(pattern)].some((slot) => sample.every(({ cells }) => cells[slot] !== undefined));
    return joins ? 1 : alone(pattern, scope).length;
  }
  // An open value is best left to be joined last, since joining it settles it.
  if (sample.some(({ cells }) => cells.some((cell, slot) => isOpen(cell) && inScope(pattern).has(slot))))
    return graph.size;
  switch (pattern.type) {
    case "triple":
      return mean((one) =>
        graph.match(
          idAt(pattern.subject, one, scope),
          idAt(pattern.predicate, one, scope),
          idAt(pattern.object, one, scope),
        ),
      );
    case "tripleTerm":
      return sample.every(({ cells }) => cells[pattern.term] !== undefined) ? 1 : Number.POSITIVE_INFINITY;
    case "path": {
      const links = predicatesOf(pattern.path).map((one) => graph.match(0, one ? graph.dictionary.find(one) : 0, 0));
      const most = Math.max(...links, 1);
      const ends = (one: Solution): number =>
        [pattern.subject, pattern.object].filter((end) => idAt(end, one, scope)).length;
      return mean((one) => [graph.size + PATH_FAN * most, Math.min(PATH_FAN, most), 1][ends(one)] as number);
    }
    case "join":
      return pattern.parts.length > 0 ? Math.min(...pattern.parts.map((part) => yieldOf(part, sample, scope))) : 1;
    case "union":
      return pattern.parts.reduce((sum, part) => sum + yieldOf(part, sample, scope), 0);
    case "graph": {
      const name = constantAt(pattern.name, scope);
      const graphs = name === undefined ? scope.dataset.named.values() : [scope.dataset.named.get(name)];
      const [first] = graphs;
      return first
        ? yieldOf(pattern.pattern, sample, { ...scope, graph: first }) * (name ? 1 : scope.dataset.named.size)
        : 0;
    }
    default:
      return yieldOf("left" in pattern ? pattern.left : (pattern as PatternOf<"filter">).pattern, sample, scope);
  }
}

/** Takes the parts one at a time, always the one that promises the fewest solutions next. */
function joinAll(parts: readonly Pattern[], input: Solution[], waiting: readonly Pending[], scope: Scope): Solution[] {
  let [solutions, pending, left] = [input, waiting, parts];
  const bound = new Set<Slot>();
  while (left.length > 0 && solutions.length > 0) {
    const size = Math.min(SAMPLES, solutions.length);
    const sample = Array.from(
      { length: size },
      (_, at) => solutions[Math.floor((at * solutions.length) / size)] as Solution,
    );
    const yields = left.length > 1 ? left.map((part) => yieldOf(part, sample, scope)) : [0];
    const at = yields.indexOf(Math.min(...yields));
    const next = left[at] as Pattern;
    left = left.toSpliced(at, 1);
    for (const slot of certain(next)) bound.add(slot);
    const [ready, rest] = split(pending, (slot) => bound.has(slot));
    [solutions, pending] = [joinWith(next, solutions, ready, scope), rest];
  }
  return applying(pending, solutions, scope);
}

function optional({ right, conditions }: PatternOf<"leftJoin">, left: readonly Solution[], scope: Scope): Solution[] {
  const numbered = left.map(({ cells }, origin) => ({ cells, standing: ALWAYS, origin }));
  const strongest = new Uint8Array(left.length);
  const joined = joinWith(right, numbered, pendingOf(conditions, right), scope).map(({ cells, standing, origin }) => {
    const source = left[origin] as Solution;
    strongest[origin] = Math.max(strongest[origin] as number, standing);
    return { cells, standing: Math.min(standing, source.standing), origin: source.origin };
  });
  return joined.concat(left.flatMap((one, at) => unless(one, [{ standing: strongest[at] as number }])));
}

function inGraphs({ name, pattern }: PatternOf<"graph">, input: readonly Solution[], scope: Scope): Solution[] {
  const byGraph = new Map<string, Solution[]>();
  for (const solution of input) {
    const given = typeof name === "number" ? scope.doubts.settle(solution.cells[name]) : name;
    const settled = typeof name === "number" ? bind(solution, name, given) : solution;
    for (const one of given === undefined ? scope.dataset.named.keys() : [given]) {
      const named = byGraph.get(one) ?? [];
      byGraph.set(one, named);
      named.push(...mapping(settled, [name], [one]));
    }
  }
  return [...byGraph].flatMap(([one, named]) => {
    const graph = scope.dataset.named.get(one);
    return graph ? joinWith(pattern, named, [], { ...scope, graph }) : [];
  });
}

/** Takes apart the terms that a triple pattern has found. No index leads from parts to a term. */
function inTripleTerms(pattern: PatternOf<"tripleTerm">, input: readonly Solution[], scope: Scope): Solution[] {
  return input.flatMap((one) => {
    const term = scope.doubts.settle(one.cells[pattern.term]);
    const matches = term === undefined ? plain(pattern, scope) : matchTripleTerm(pattern, term, scope);
    return matches.flatMap((match) => merge(one, match, scope.doubts) ?? []);
  });
}

/** Filter(pending, Join(input, pattern)). */
function joinWith(pattern: Pattern, input: Solution[], pending: readonly Pending[], scope: Scope): Solution[] {
  if (input.length === 0) return [];
  if (!takes(pattern, input, scope)) return applying(pending, hashJoin(input, alone(pattern, scope), scope), scope);
  const after = (inner: Pattern, then: (solutions: Solution[]) => Solution[]): Solution[] => {
    const [early, late] = split(pending, (slot) => certain(inner).has(slot) || !inScope(pattern).has(slot));
    return applying(late, then(joinWith(inner, input, early, scope)), scope);
  };
  switch (pattern.type) {
    case "triple":
      return applying(pending, matchTriple(pattern, input, scope), scope);
    case "tripleTerm":
      return applying(pending, inTripleTerms(pattern, input, scope), scope);
    case "path":
      return applying(pending, matchPath(pattern, input, scope), scope);
    case "graph":
      return applying(pending, inGraphs(pattern, input, scope), scope);
    case "join":
      return joinAll(pattern.parts, input, pending, scope);
    case "union":
      return pattern.parts.flatMap((part) => joinWith(part, input, pending, scope));
    case "filter":
      return joinWith(pattern.pattern, input, [...pendingOf(pattern.conditions, pattern.pattern), ...pending], scope);
    case "extend":
      return after(pattern.pattern, (solutions) => extend(solutions, pattern.slot, pattern.expression, scope));
    case "leftJoin":
      return after(pattern.left, (left) => optional(pattern, left, scope));
    case "minus":
      return after(pattern.left, (left) => {
        const partners = left.length > 0 ? partnersIn(alone(pattern.right, scope), left, scope) : (): Solution[] => [];
        return left.flatMap((one) =>
          unless(
            one,
            partners(one).filter((other) => cancels(one, other, scope.doubts)),
          ),
        );
      });
    default:
      throw new TypeError(`a pattern of the type ${pattern.type} takes no input`);
  }
}

export function indexed(pattern: Pattern, scope: Scope): Solution[] {
  return joinWith(pattern, [scope.outer], [], scope);
}
