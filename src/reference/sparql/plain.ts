// The evaluation semantics, to be read beside https://www.w3.org/TR/sparql11-query/#sparqlAlgebraEval
// Every pattern is evaluated by itself, from the bottom up, and nothing here uses an index.
import { isTripleTerm, partsOf } from "../../rdf12-terms.js";
import type { Term } from "../../terms.js";
import { group } from "./aggregates.js";
import type { Node, Pattern, PatternOf } from "./algebra.js";
import { extend, filter } from "./expressions.js";
import { subquery } from "./modifiers.js";
import type { Plain } from "./open.js";
import { doubtPath, pairsOf } from "./paths.js";
import { ALWAYS, atMost, bind, cancels, merge, POSSIBLE, type Scope, type Solution, unless } from "./solution.js";

/** The solution that maps these variables and terms to these terms, if there is one. */
export function mapping(start: Solution, nodes: readonly Node[], terms: readonly Plain[]): Solution[] {
  let solution = start;
  for (const [at, node] of nodes.entries()) {
    const [own, term] = [typeof node === "number" ? solution.cells[node] : node, terms[at]];
    if (own === undefined) solution = bind(solution, node as number, term);
    else if (term !== undefined && own !== term) return [];
  }
  return [solution];
}

/** The term that stands at a place in a pattern, once EXISTS has substituted its values. */
export const constantAt = (node: Node, { outer }: Scope): Term | undefined =>
  typeof node === "number" ? (outer.cells[node] as Plain) : node;

export function table({ slots, rows }: PatternOf<"values">, scope: Scope): Solution[] {
  return rows.flatMap((row) => mapping(scope.outer, slots, row));
}

/** A triple term, and those within it. */
const tripleTermsIn = (term: Term): Term[] => (isTripleTerm(term) ? [term, ...tripleTermsIn(partsOf(term)[2])] : []);

export function matchTripleTerm(pattern: PatternOf<"tripleTerm">, term: Term, { outer }: Scope): Solution[] {
  const nodes = [pattern.term, pattern.subject, pattern.predicate, pattern.object];
  return isTripleTerm(term) ? mapping(outer, nodes, [term, ...partsOf(term)]) : [];
}

function join(left: readonly Solution[], right: readonly Solution[], { doubts }: Scope): Solution[] {
  return left.flatMap((one) => right.flatMap((other) => merge(one, other, doubts) ?? []));
}

export function plain(pattern: Pattern, scope: Scope): Solution[] {
  const { graph, outer, doubts } = scope;
  switch (pattern.type) {
    case "triple": {
      const nodes = [pattern.subject, pattern.predicate, pattern.object];
      const matches = (triples: readonly (readonly Term[])[], standing: number): Solution[] =>
        triples.flatMap((triple) => mapping(atMost(outer, standing), nodes, triple));
      return [...matches(graph.triples(), ALWAYS), ...matches(graph.optional?.triples() ?? [], POSSIBLE)];
    }
    case "tripleTerm": {
      const terms = new Set(graph.triples().flatMap(([, , object]) => tripleTermsIn(object)));
      return [...terms].flatMap((term) => matchTripleTerm(pattern, term, scope));
    }
    case "path": {
      const { subject, path, object } = pattern;
      doubtPath(path, scope);
      const pairs = pairsOf(constantAt(subject, scope), path, constantAt(object, scope), graph.triples(), doubts);
      return pairs.flatMap((pair) => mapping(outer, [subject, object], pair));
    }
    case "join":
      return pattern.parts.reduce((left, part) => join(left, plain(part, scope), scope), [outer]);
    case "union":
      return pattern.parts.flatMap((part) => plain(part, scope));
    case "leftJoin": {
      const right = plain(pattern.right, scope);
      return plain(pattern.left, scope).flatMap((left) => {
        const joined = filter(join([{ ...left, standing: ALWAYS }], right, scope), pattern.conditions, scope);
        return [...joined.map((one) => atMost(one, left.standing)), ...unless(left, joined)];
      });
    }
    case "minus": {
      const right = plain(pattern.right, scope);
      return plain(pattern.left, scope).flatMap((left) =>
        unless(
          left,
          right.filter((other) => cancels(left, other, doubts)),
        ),
      );
    }
    case "filter":
      return filter(plain(pattern.pattern, scope), pattern.conditions, scope);
    case "extend":
      return extend(plain(pattern.pattern, scope), pattern.slot, pattern.expression, scope);
    case "graph":
      return [...scope.dataset.named].flatMap(([name, named]) => {
        const naming = mapping(outer, [pattern.name], [name]);
        return naming.length > 0 ? join(plain(pattern.pattern, { ...scope, graph: named }), naming, scope) : [];
      });
    case "values":
      return table(pattern, scope);
    case "group":
      return group(pattern, plain(pattern.pattern, scope), scope);
    case "select": {
      const own = { ...scope, outer: scope.empty };
      return join([outer], subquery(pattern, plain(pattern.pattern, own), own), scope);
    }
  }
}
