// From the syntax tree to the algebra: https://www.w3.org/TR/sparql11-query/#convertGraphPattern
import type * as Syntax from "@traqula/rules-sparql-1-1";
import { iri, XSD } from "../../../terms.js";
import {
  type Aggregate,
  type Expression,
  type Node,
  type Path,
  type Pattern,
  type PatternOf,
  type Select,
  type Slot,
  type Template,
  Unanswerable,
} from "../algebra.js";
import { isCast } from "../casts.js";
import { tripleOf } from "../functions.js";
import { inScope, mentioned } from "../variables.js";
import type { Names } from "./names.js";
import { flatten, type Written } from "./triples.js";

/** Predicates that their makers' stores compute, whatever the data holds: text search, hints and the like. */
const COMPUTED_PREDICATES = new RegExp(
  [
    "^<(bif|sql):",
    "^<https?://jena\\.(apache\\.org|hpl\\.hp\\.com)/(ARQ/|text#|spatial#)",
    "^<https?://www\\.(bigdata\\.com/(rdf/|queryHints)|ontotext\\.com/(owlim|connectors|plugins)/)",
    "^<https?://www\\.(openlinksw\\.com/schemas/bif#|openrdf\\.org/contrib/lucenesail#)",
    "^<https?://qlever\\.cs\\.uni-freiburg\\.de/builtin-functions/",
    "^<http://www\\.opengis\\.net/ont/geosparql#(sf|eh|rcc8)",
  ].join("|"),
);

function pathOf(path: Syntax.Path, names: Names): Path {
  if (path.type === "term") return names.term(path);
  if (path.subType === "!") {
    const [set] = path.items;
    const members = set.type === "path" && set.subType === "|" ? set.items : [set];
    const forward = members.flatMap((one) => (one.type === "term" ? names.term(one) : []));
    const backward = members.flatMap((one) => (one.type === "term" ? [] : names.term(one.items[0] as Syntax.TermIri)));
    const left: Path = { type: "negated", predicates: forward };
    const right: Path = { type: "inverse", path: { type: "negated", predicates: backward } };
    if (backward.length === 0) return left;
    return forward.length === 0 ? right : { type: "alternative", left, right };
  }
  const items = path.items.map((item) => pathOf(item, names));
  if (path.subType === "/" || path.subType === "|") {
    const type = path.subType === "/" ? "sequence" : "alternative";
    return items.reduce((left, right) => ({ type, left, right }));
  }
  const types = { "^": "inverse", "*": "zeroOrMore", "+": "oneOrMore", "?": "zeroOrOne" } as const;
  return { type: types[path.subType], path: items[0] as Path };
}

/** Section 18.2.2.4 */
function pathPatterns(subject: Node, path: Path | Slot, object: Node, names: Names): Pattern[] {
  if (typeof path !== "object") {
    if (COMPUTED_PREDICATES.test(String(path))) names.extensions.push({ kind: "predicate", iri: String(path) });
    return [{ type: "triple", subject, predicate: path, object }];
  }
  if (path.type === "inverse") return pathPatterns(object, path.path, subject, names);
  if (path.type !== "sequence") return [{ type: "path", subject, path, object }];
  const middle = names.hidden();
  return [...pathPatterns(subject, path.left, middle, names), ...pathPatterns(middle, path.right, object, names)];
}

export function translateTriples({ triples }: Syntax.PatternBgp, names: Names): Pattern {
  const tripleTerms: PatternOf<"tripleTerm">[] = [];
  const nodeOf = (written: Written): Node => {
    if (written.subType === "blankNode") return names.slot(`.${written.label}`);
    if (written.subType !== "triple") return names.node(written);
    const [subject, predicate, object] = [nodeOf(written.subject), nodeOf(written.predicate), nodeOf(written.object)];
    const constant = tripleOf(
      [subject, predicate, object].map((node) => (typeof node === "string" ? node : undefined)),
    );
    if (constant) return constant;
    const term = names.hidden();
    tripleTerms.push({ type: "tripleTerm", term, subject, predicate, object });
    return term;
  };
  const parts = flatten(triples).flatMap(([subject, predicate, object]) => {
    const from = nodeOf(subject);
    const path = predicate.subType === "variable" ? nodeOf(predicate) : pathOf(predicate, names);
    return pathPatterns(from, path, nodeOf(object), names);
  });
  if (tripleTerms.some(({ term }) => parts.some((part) => part.type === "path" && inScope(part).has(term))))
    throw new Unanswerable("SPARQL 1.2 does not define a path that ends in a triple pattern");
  return { type: "join", parts: [...parts, ...tripleTerms] };
}

function templateOf(subject: Written, predicate: Written, object: Written, names: Names, graph?: Node): Template {
  return [
    // No triple has a triple term for its subject. A variable that is never bound leaves it out.
    subject.subType === "triple" ? names.hidden() : names.node(subject),
    names.node(predicate),
    object.subType === "triple"
      ? templateOf(object.subject, object.predicate, object.object, names)
      : names.node(object),
    graph,
  ];
}

export function translateTemplate(quads: readonly Syntax.Quads[], names: Names): Template[] {
  return quads.flatMap((block) => {
    const graph = block.type === "graph" ? names.node(block.graph) : undefined;
    return flatten((block.type === "graph" ? block.triples : block).triples).map(([subject, predicate, object]) =>
      templateOf(subject, predicate as Written, object, names, graph),
    );
  });
}

/** @param aggregate gives the variable that an aggregate's value will be in */
function expressionOf(
  expression: Syntax.Expression | Written,
  names: Names,
  aggregate?: (call: Syntax.ExpressionAggregate) => Slot,
): Expression {
  if (expression.subType === "triple") {
    const parts = [expression.subject, expression.predicate, expression.object];
    return { type: "call", name: "triple", args: parts.map((part) => expressionOf(part, names)) };
  }
  if (expression.type === "term") return names.node(expression);
  if (expression.subType === "aggregate") {
    if (!aggregate) throw new Unanswerable("the text has an aggregate where none may stand");
    return aggregate(expression);
  }
  if (expression.subType === "patternOperation") {
    const exists: Expression = { type: "exists", pattern: translateGroup(expression.args.patterns, names) };
    return expression.operator === "exists" ? exists : { type: "call", name: "!", args: [exists] };
  }
  const args = expression.args.map((arg) => expressionOf(arg, names, aggregate));
  if (expression.subType === "operation") return { type: "call", name: expression.operator.toLowerCase(), args };
  const name = names.iri(expression.function);
  const type = name.slice(XSD.length);
  if (name.startsWith(XSD) && isCast(type) && args.length === 1) return { type: "call", name: `xsd:${type}`, args };
  names.extensions.push({ kind: "function", iri: iri(name) });
  return { type: "call", name: iri(name), args };
}

function join(left: Pattern, right: Pattern): Pattern {
  const parts = [left, right].flatMap((one) => (one.type === "join" ? one.parts : [one]));
  return parts.length === 1 ? (parts[0] as Pattern) : { type: "join", parts };
}

/** Section 18.2.1: only a variable that is not yet in scope can be assigned. The parser misses some, such as two BINDs of one. */
function fresh(slot: Slot, pattern: Pattern): Slot {
  if (inScope(pattern).has(slot)) throw new SyntaxError("it assigns to a variable that is in scope");
  return slot;
}

function valuesOf({ variables, values }: Syntax.PatternValues, names: Names): Pattern {
  if (new Set(variables.map(({ value }) => value)).size < variables.length)
    throw new SyntaxError("VALUES lists a variable twice");
  const rows = values.map((row) =>
    variables.map(({ value }) => (Object.hasOwn(row, value) && row[value] ? names.term(row[value]) : undefined)),
  );
  return { type: "values", slots: variables.map(({ value }) => names.slot(value)), rows };
}

/** A group's pattern and, apart from it, the filters that hold for the whole group: section 18.2.2.6. */
function groupOf(elements: readonly Syntax.Pattern[], names: Names): [Pattern, Expression[]] {
  const conditions: Expression[] = [];
  let pattern: Pattern = { type: "join", parts: [] };
  for (const element of elements) {
    if (element.subType === "filter") conditions.push(expressionOf(element.expression, names));
    else if (element.subType === "optional") {
      const [right, own] = groupOf(element.patterns, names);
      pattern = { type: "leftJoin", left: pattern, right, conditions: own };
    } else if (element.subType === "minus") {
      pattern = { type: "minus", left: pattern, right: translateGroup(element.patterns, names) };
    } else if (element.subType === "bind") {
      const expression = expressionOf(element.expression, names);
      pattern = { type: "extend", pattern, slot: fresh(names.slot(element.variable.value), pattern), expression };
    } else pattern = join(pattern, joinedPart(element, names));
  }
  return [pattern, conditions];
}

function joinedPart(element: Syntax.Pattern, names: Names): Pattern {
  switch (element.subType) {
    case "bgp":
      return translateTriples(element, names);
    case "group":
      return translateGroup(element.patterns, names);
    case "union":
      return { type: "union", parts: element.patterns.map(({ patterns }) => translateGroup(patterns, names)) };
    case "graph":
      return { type: "graph", name: names.node(element.name), pattern: translateGroup(element.patterns, names) };
    case "values":
      return valuesOf(element, names);
    case "select":
      return translateSelect(element, names);
    default:
      names.extensions.push({ kind: "service" });
      return translateGroup((element as Syntax.PatternService).patterns, names);
  }
}

const filtered = (pattern: Pattern, conditions: readonly Expression[]): Pattern =>
  conditions.length > 0 ? { type: "filter", pattern, conditions } : pattern;

export function translateGroup(elements: readonly Syntax.Pattern[], names: Names): Pattern {
  return filtered(...groupOf(elements, names));
}

/** The variables of an expression, less those in the patterns of its EXISTS. */
function withoutExists(expression: Expression): Slot[] {
  if (typeof expression === "number") return [expression];
  return typeof expression === "object" && expression.type === "call" ? expression.args.flatMap(withoutExists) : [];
}

/** Sections 18.2.4 and 18.2.5. A query of another form selects all its variables. */
export function translateSelect(query: Syntax.Query, names: Names): Select {
  const { group, having, order, limitOffset } = query.solutionModifiers;
  let pattern = translateGroup(query.where?.patterns ?? [], names);
  const shown = (of: Pattern): Slot[] => [...inScope(of)].filter((slot) => !names.isHidden(slot));
  const whole = shown(pattern);

  const aggregates: Aggregate[] = [];
  const aggregate = (call: Syntax.ExpressionAggregate): Slot => {
    const [argument] = call.expression;
    const of = argument.type === "wildcard" ? whole : expressionOf(argument, names);
    const [slot, separator] = [names.hidden(), "separator" in call ? call.separator : " "];
    aggregates.push({ slot, name: call.aggregation.toLowerCase(), distinct: call.distinct, of, separator });
    return slot;
  };
  const outer = (expression: Syntax.Expression): Expression => expressionOf(expression, names, aggregate);
  const selected = (query.subType === "select" ? query.variables : []).flatMap((item) => {
    if (item.type === "wildcard") return [];
    if (item.type === "term") return { slot: names.slot(item.value), expression: undefined };
    return { slot: names.slot(item.variable.value), expression: outer(item.expression) };
  });
  const conditions = having?.having.map(outer) ?? [];
  const comparators =
    order?.orderDefs.map((one) => ({ expression: outer(one.expression), descending: one.descending })) ?? [];

  if (group || aggregates.length > 0) {
    const keys = (group?.groupings ?? []).map((key) => {
      if ("variable" in key)
        return { expression: expressionOf(key.value, names), slot: names.slot(key.variable.value) };
      const expression = expressionOf(key, names);
      return { expression, slot: typeof expression === "number" ? expression : undefined };
    });
    // The parser holds only a query with GROUP BY to this (section 11.4).
    const isGrouped = (slot: Slot): boolean => !whole.includes(slot) || keys.some((key) => key.slot === slot);
    const bare = selected.some(({ slot, expression = slot }) => !withoutExists(expression).every(isGrouped));
    if (bare) throw new SyntaxError("it selects a variable that is neither grouped nor aggregated");
    if (query.subType === "select" && selected.length === 0) throw new SyntaxError("it selects * from a group");
    // A variable that is neither grouped nor aggregated is sampled.
    const used = [...conditions, ...comparators.map(({ expression }) => expression)].flatMap((one) => [
      ...mentioned(one),
    ]);
    for (const slot of whole) {
      if (!used.includes(slot) || [...keys, ...selected].some((one) => one.slot === slot)) continue;
      aggregates.push({ slot, name: "sample", distinct: false, of: slot, separator: "" });
    }
    pattern = { type: "group", pattern, keys, aggregates };
  }
  pattern = filtered(pattern, conditions);
  if (query.values) pattern = join(pattern, valuesOf(query.values, names));
  for (const { slot, expression } of selected) {
    if (expression !== undefined) pattern = { type: "extend", pattern, slot: fresh(slot, pattern), expression };
  }
  const { distinct, reduced } = query as Partial<Syntax.QuerySelect>;
  return {
    type: "select",
    pattern,
    order: comparators,
    slots: selected.length > 0 ? [...new Set(selected.map(({ slot }) => slot))] : shown(pattern),
    star: selected.length === 0,
    repeats: distinct ? "distinct" : reduced ? "reduced" : "all",
    offset: limitOffset?.offset ?? 0,
    limit: limitOffset?.limit ?? Number.POSITIVE_INFINITY,
  };
}
