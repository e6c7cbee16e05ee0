/* The faults that the hunt is measured by. It is told nothing of them. */

/** A slip in one file of the compiled reference: its name, the file, the code as it is, and the code with the slip. */
export type Planted = readonly [name: string, file: string, right: string, wrong: string];

export const PLANTED: readonly Planted[] = [
  [
    "OPTIONAL ignores its filter",
    "plain",
    "pattern.conditions, scope);\n                return [...joined",
    "[], scope);\n                return [...joined",
  ],
  ["OPTIONAL keeps a left row that matched", "plain", "...unless(left, joined)]", "left]"],
  ["MINUS needs no shared variable", "solution", "left.cells.some(shared) && merge", "merge"],
  [
    "UNION drops repeats",
    "plain",
    "return pattern.parts.flatMap((part) => plain(part, scope));",
    "return [...new Map(pattern.parts.flatMap((part) => plain(part, scope)).map((one) => [String(one.cells), one])).values()];",
  ],
  ["GRAPH does not bind its variable", "plain", "graph: named }), naming, scope)", "graph: named }), [outer], scope)"],
  [
    "UNDEF drops its row",
    "plain",
    "return rows.flatMap((row) =>",
    "return rows.filter((row) => !row.includes(undefined)).flatMap((row) =>",
  ],
  [
    "a repeated variable in a triple is not compared",
    "plain",
    "else if (term !== undefined && own !== term)",
    'else if (typeof node !== "number" && own !== term)',
  ],
  [
    "a subquery shows all its variables",
    "modifiers",
    "const projected = scope.empty.cells.slice();",
    "const projected = cells.slice();",
  ],
  [
    "a subquery's LIMIT keeps one row more",
    "modifiers",
    "Math.min(offset + limit - start, items.length)",
    "Math.min(offset + limit + 1 - start, items.length)",
  ],
  ["DESC sorts upwards", "modifiers", "        descending,\n", "        descending: false,\n"],
  ["+ takes the path of no steps", "paths", 'times === "zeroOrMore" ? [start]', "true ? [start]"],
  [
    "? follows more than one step",
    "paths",
    'if (times === "zeroOrOne")\n        return',
    'if (times === "zeroOrOne" && (times = "zeroOrMore") === "")\n        return',
  ],
  [
    "a negated set knows only its first predicate",
    "paths",
    "!path.predicates.includes(predicate)",
    "path.predicates[0] !== predicate",
  ],
  ["an aggregate ignores DISTINCT", "aggregates", "distinct ? [...new Set(present)] : present", "present"],
  ["no rows make no group", "aggregates", ": [solutions];", ": solutions.length > 0 ? [solutions] : [];"],
  [
    "COUNT counts unbound values",
    "aggregates",
    'if (name === "count" || present',
    'if (name === "count" && !distinct) return integer(values.length);\n    if (name === "count" || present',
  ],
  ["|| takes an error for false", "expressions", "? TRUE : a && b));\nconst AND", "? TRUE : FALSE));\nconst AND"],
  [
    "EXISTS looks at the default graph",
    "expressions",
    "{ ...scope, outer: { ...scope.empty, cells } }",
    "{ ...scope, graph: scope.dataset.default, outer: { ...scope.empty, cells } }",
  ],
  [
    "an update inserts before it deletes",
    "update",
    'changed(changed(store.dataset, "minus", deleted), "plus", inserted)',
    'changed(changed(store.dataset, "plus", inserted), "minus", deleted)',
  ],
  [
    "CONSTRUCT makes one blank node for all solutions",
    "query",
    "const blanks = new Map();",
    "const blanks = (globalThis.blanks ??= new Map());",
  ],
];

/**
 * A fault from a store's changelog or tracker: what it is, a release that has it, one that mends it, and what its finding's
 * name, followed by its request, must match. A finding counts only if the mended release agrees with the reference on it.
 */
export type Reported = readonly [what: string, affected: string, mended: string | undefined, finding: RegExp];

export const OXIGRAPH: readonly Reported[] = [
  ["VALUES beside a path of no steps", "0.3.5", "0.3.10", /^values-zero-length-path/],
  ["COUNT over no rows", "0.3.10", "0.3.18", /^count-(missing-row|unbound)/],
  ["MINUS in OPTIONAL", "0.3.10", "0.3.18", /^minus-optional/],
  ["|| of false operands", "0.3.17", "0.3.18", /^\S*\bor-/],
  ["STR of a short IRI", "0.3.18", "0.3.20", /^\S*\bstr-/],
  ["REGEX with a pattern that is no constant", "0.4.0", "0.4.1", /^\S*regex/],
  ["GRAPH ?g {}", "0.4.6", "0.4.9", /^graph-.*GRAPH \?\w+ \{\}/s],
  ["sameTerm on decimals", "0.4.6", "0.4.9", /^\S*sameterm/],
  ["GROUP_CONCAT with a SEPARATOR", "0.4.6", "0.4.9", /^group_concat.*SEPARATOR/s],
  ["GRAPH ?g {} with FROM NAMED", "0.4.11", "0.5.2", /^from-graph/],
  ["a path of no steps from an absent constant", "0.5.9", undefined, /^zero-length-path-missing-row/],
  ["?g seen inside GRAPH ?g", "0.5.9", undefined, /^graph-(minus|optional|values|subquery)/],
  ["a FILTER in doubled braces in OPTIONAL", "0.5.9", undefined, /^optional-.*OPTIONAL \{.*\{.*FILTER/s],
  ["GROUP_CONCAT keeps a language tag", "0.5.9", undefined, /^group_concat-wrong-type/],
  ["NaN = NaN", "0.5.9", undefined, /NaN\S+ !?= "NaN/],
];

/** Its engine takes its parts by caret ranges, so each release has the last parts of its major version. */
export const COMUNICA: readonly Reported[] = [
  ["two COUNT(DISTINCT)", "2.10.2", "4.5.0", /COUNT\(DISTINCT.*COUNT\(DISTINCT/],
  ["a group that begins with OPTIONAL", "2.10.2", "4.5.0", /^optional-.*\{ OPTIONAL/s],
  ["FILTER EXISTS pushed down", "2.10.2", "4.5.0", /^exists-/],
  ["a path of no steps comes back empty", "3.2.3", "4.5.0", /^zero-length-path-missing-row/],
  ["VALUES, then OPTIONAL with a FILTER", "3.2.3", "4.5.0", /^optional-values/],
  ["MINUS in GRAPH ?g", "3.2.3", "4.5.0", /^graph-minus/],
  ["p? between two variables", "4.5.0", "5.4.1", /^zero-length-path.*\?\w+ \S+\? \?/s],
  ["a FILTER of left variables in OPTIONAL", "4.5.0", "5.4.1", /^optional-missing-row.*FILTER/s],
  ["NOT EXISTS in NOT EXISTS", "4.5.0", "5.4.1", /^exists.*EXISTS.*EXISTS/s],
  ["an aggregate over a variable that some rows lack", "4.5.0", "5.4.1", /^(count|sum|min|max|avg|sample)-/],
];
