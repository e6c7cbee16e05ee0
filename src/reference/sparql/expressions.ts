// https://www.w3.org/TR/sparql11-query/#evaluation

import { randomUUID } from "node:crypto";
import { hasBlank, isIri } from "../../rdf12-terms.js";
import { iri, type Term, text } from "../../terms.js";
import { type Expression, type Pattern, Unanswerable } from "./algebra.js";
import { SMOOTH } from "./arithmetic.js";
import { cast } from "./casts.js";
import { truthOf } from "./compare.js";
import { FUNCTIONS, simpleOf } from "./functions.js";
import { absolute } from "./iri.js";
import { booleanTerm, FALSE, floatingTerm, TRUE } from "./literals.js";
import { ANY_TRUTH, isOpen, lift, openTruth, oursOf, type Plain, unknown, type Value } from "./open.js";
import { ALWAYS, atMost, bind, CHOSEN, NEVER, POSSIBLE, type Scope, type Solution } from "./solution.js";
import { illSubstituted, mentioned } from "./variables.js";

let blankNodes = 0;

/** Its label is none that a file can have. */
export const freshBlankNode = (): Term => `_:new.${blankNodes++}.`;

const fresh = (ours: Term, name: string): Value => ({
  kind: "fresh",
  ours,
  why: `${name} gives a new value each time`,
});

/** The effective boolean value. Whatever an open value may be, its truth is one of three. */
function truth(value: Value): Value {
  if (isOpen(value) && value.kind === "unknown" && value.samples?.every((one) => ANY_TRUTH.includes(one))) return value;
  const result = isOpen(value) ? lift(([term]) => truthOf(term), [value]) : truthOf(value);
  return isOpen(result) ? openTruth(result.ours, result.why, ...(result.samples ?? ANY_TRUTH)) : result;
}

/** An operator on truth values that may be open. */
function logic(apply: (a: Plain, b: Plain) => Plain): (a: Value, b: Value) => Value {
  const known = new Map<Value, Map<Value, Value>>();
  return (a, b) => {
    if (!isOpen(a) && !isOpen(b)) return apply(a, b);
    if (known.size > 1000 || (known.get(a)?.size ?? 0) > 1000) known.clear();
    const results = known.get(a) ?? (known.set(a, new Map()).get(a) as Map<Value, Value>);
    if (!results.has(b)) results.set(b, truth(lift(([x, y]) => apply(x, y), [a, b])));
    return results.get(b);
  };
}

const NOT = logic((a) => a && booleanTerm(a === FALSE));
const OR = logic((a, b) => (a === TRUE || b === TRUE ? TRUE : a && b));
const AND = logic((a, b) => (a === FALSE || b === FALSE ? FALSE : a && b));

const negation = (value: Value): Value => NOT(truth(value), undefined);

/** `||` or `&&`, which the value `decisive` settles even beside an error. */
function connect(decisive: Term, left: Value, right: () => Value): Value {
  const first = truth(left);
  return first === decisive ? decisive : (decisive === TRUE ? OR : AND)(first, truth(right()));
}

function strict(name: string, args: readonly Value[]): Value {
  if (args.includes(undefined)) return undefined;
  const type = name.startsWith("xsd:") && name.slice(4);
  const apply = type ? (term: Term): Value => cast(term, type) : FUNCTIONS[name];
  if (!apply) throw new Unanswerable(`${name} is no function of SPARQL 1.1`);
  if (!args.some(isOpen)) return apply(...(args as [Term]));
  const [first] = args;
  if (name === "str" && isOpen(first) && (first.kind === "parts" || first.kind === "spelt")) return first;
  // Parts have the same length in any order.
  if (name === "strlen" && isOpen(first) && first.kind === "parts" && !first.orUnbound)
    return apply(first.ours as Term);
  const smooth = name in SMOOTH || ["decimal", "float", "double"].includes(type || "");
  return lift((terms) => (terms.includes(undefined) ? undefined : apply(...(terms as [Term]))), args, smooth);
}

function exists(pattern: Pattern, solution: Solution, scope: Scope): Value {
  const used = [...mentioned(pattern)].filter((slot) => solution.cells[slot] !== undefined);
  const cells = scope.empty.cells.slice();
  for (const slot of used) cells[slot] = oursOf(solution.cells[slot]);
  let standing = NEVER;
  for (const found of scope.gear(pattern, { ...scope, outer: { ...scope.empty, cells } })) {
    standing = Math.max(standing, found.standing);
  }
  const ours = booleanTerm(standing >= CHOSEN);
  const open = used.map((slot) => solution.cells[slot]).find(isOpen);
  const ill = used.some((slot) => illSubstituted(pattern).has(slot) || hasBlank(oursOf(cells[slot])));
  if (!open && !ill && (standing === NEVER || standing === ALWAYS)) return ours;
  const why = open?.why ?? (ill ? "the standard does not define this use of EXISTS" : scope.doubts.why);
  return unknown(ours, why, [TRUE, FALSE]);
}

const mayBeUnbound = (value: Value): boolean =>
  isOpen(value) && (value.orUnbound || (value.samples ? value.samples.includes(undefined) : value.kind === "unknown"));

/** The blank nodes that BNODE has made from strings, for a solution and its extensions. */
const labelled = new WeakMap<Solution, Map<string, Term>>();

function blankNodeFor(label: Plain, solution: Solution): Plain {
  if (label === undefined || simpleOf(label) === undefined) return undefined;
  const made = labelled.get(solution) ?? new Map<string, Term>();
  labelled.set(solution, made);
  return made.get(label) ?? made.set(label, freshBlankNode()).get(label);
}

function iriOf(term: Plain, base: string | undefined): Value {
  const written = term && simpleOf(term);
  if (written === undefined) return term && isIri(term) ? term : undefined;
  const resolved = absolute(written, base);
  const valid = resolved !== undefined && iri(resolved) === `<${resolved}>`;
  return valid ? iri(resolved) : unknown(undefined, "a store decides what IRI makes of a text that is no absolute IRI");
}

/** The value of an expression, which is undefined for an error. */
export function evaluate(expression: Expression, solution: Solution, scope: Scope): Value {
  if (typeof expression === "string") return expression;
  if (typeof expression === "number") return solution.cells[expression];
  if (expression.type === "exists") return exists(expression.pattern, solution, scope);
  const { name, args } = expression;
  const arg = (index: number): Value => evaluate(args[index] as Expression, solution, scope);
  switch (name) {
    case "||":
    case "&&":
      return connect(name === "||" ? TRUE : FALSE, arg(0), () => arg(1));
    case "!":
      return negation(arg(0));
    case "!=":
      return negation(strict("=", [arg(0), arg(1)]));
    case "in":
    case "notin": {
      const sought = arg(0);
      const doubtful = args.length === 1 && (sought === undefined || mayBeUnbound(sought));
      let found = doubtful ? openTruth(FALSE, "an empty IN of an error may be false or an error", undefined) : FALSE;
      for (let at = 1; at < args.length; at++) found = connect(TRUE, found, () => strict("=", [sought, arg(at)]));
      return name === "in" ? found : negation(found);
    }
    case "bound": {
      const value = arg(0);
      const ours = booleanTerm(oursOf(value) !== undefined);
      return isOpen(value) && mayBeUnbound(value) ? unknown(ours, value.why, [TRUE, FALSE]) : ours;
    }
    case "if": {
      const condition = truth(arg(0));
      if (!isOpen(condition)) return condition && arg(condition === TRUE ? 1 : 2);
      return lift(
        ([holds, then, otherwise]) => holds && (holds === TRUE ? then : otherwise),
        [condition, arg(1), arg(2)],
      );
    }
    case "coalesce": {
      const from = (at: number): Value => {
        if (at === args.length) return undefined;
        const value = arg(at);
        return mayBeUnbound(value)
          ? lift(([own, next]) => own ?? next, [value, from(at + 1)])
          : (value ?? from(at + 1));
      };
      return from(0);
    }
    case "iri":
    case "uri":
      return lift(([term]) => iriOf(term, scope.base), [arg(0)]);
    case "bnode":
      return args.length === 0 ? freshBlankNode() : blankNodeFor(scope.doubts.settle(arg(0)), solution);
    case "rand":
      return fresh(floatingTerm(Math.random(), "double"), "RAND");
    case "now":
      return fresh(scope.now, "NOW");
    case "uuid":
      return fresh(iri(`urn:uuid:${randomUUID()}`), "UUID");
    case "struuid":
      return fresh(text(randomUUID()), "STRUUID");
    default:
      return strict(
        name,
        args.map((_, index) => arg(index)),
      );
  }
}

/** Filter, of section 18.5. */
export function filter(solutions: readonly Solution[], conditions: readonly Expression[], scope: Scope): Solution[] {
  const kept: Solution[] = [];
  for (const solution of solutions) {
    let standing = ALWAYS;
    for (let at = 0; at < conditions.length && standing > NEVER; at++) {
      const holds = truth(evaluate(conditions[at] as Expression, solution, scope));
      if (isOpen(holds) && holds.samples?.includes(TRUE)) {
        scope.doubts.reasons.add(holds.why);
        standing = Math.min(standing, holds.ours === TRUE ? CHOSEN : POSSIBLE);
      } else if (holds !== TRUE) standing = NEVER;
    }
    if (standing > NEVER) kept.push(atMost(solution, standing));
  }
  return kept;
}

/** Extend, of section 18.5. Under EXISTS the variable can be bound already, and must then have the same value. */
export function extend(solutions: readonly Solution[], slot: number, expression: Expression, scope: Scope): Solution[] {
  return solutions.flatMap((solution) => {
    const value = evaluate(expression, solution, scope);
    const before = solution.cells[slot];
    if (before !== undefined) return [undefined, before].includes(oursOf(value)) ? solution : [];
    const extended = bind(solution, slot, value);
    const made = labelled.get(solution);
    if (made) labelled.set(extended, made);
    return extended;
  });
}
