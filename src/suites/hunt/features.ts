/* What a request uses. That names a finding, tells it from others, and says where the standard decides it. */

import { directionOf, isTripleTerm } from "../../rdf12-terms.js";
import { parseSparql } from "../../reference/sparql/parser/parse.js";
import type { Case, Rules } from "./case.js";
import { isOwlPremise } from "./reasoning.js";

const QUERY = "SPARQL 1.1 Query Language (https://www.w3.org/TR/sparql11-query/), section";
const UPDATE = "SPARQL 1.1 Update (https://www.w3.org/TR/sparql11-update/), section";
const DRAFTS = "the drafts of SPARQL 1.2 (https://www.w3.org/TR/sparql12-query/ and /sparql12-update/)";

const SIGNS: Readonly<Record<string, string>> = {
  "=": "equals",
  "!=": "equals",
  "<": "less",
  ">": "less",
  "<=": "less",
  ">=": "less",
  "||": "or",
  "&&": "and",
  "!": "not",
  "+": "plus",
  "-": "subtract",
  "*": "times",
  "/": "divide",
  notin: "in",
  ...Object.fromEntries(
    ["year", "month", "day", "hours", "minutes", "seconds", "tz"].map((name) => [name, "date-part"]),
  ),
};

const PATTERNS: Readonly<Record<string, string>> = {
  leftJoin: "optional",
  tripleTerm: "triple-term",
  extend: "bind",
  zeroOrMore: "zero-length-path",
  zeroOrOne: "zero-length-path",
  oneOrMore: "plus-path",
  alternative: "alternative-path",
  negated: "negated-path",
  modify: "update",
  ...Object.fromEntries(
    ["minus", "union", "filter", "graph", "values", "exists", "add", "copy", "move", "clear"].map((type) => [
      type,
      type,
    ]),
  ),
};

/** Each with the features that it defines. Whatever is not here is a function. */
const SECTIONS: readonly (readonly [string, string])[] = [
  [`${QUERY} 18.5, LeftJoin, and 18.2.2.6, which says what a FILTER in an OPTIONAL sees`, "optional"],
  [`${QUERY} 18.5, Minus, and 8.3, which sets it apart from NOT EXISTS`, "minus"],
  [`${QUERY} 18.5, Union and Join, which keep every repeat of a solution`, "union"],
  [`${QUERY} 17.2, on a filter's errors and its effective boolean value`, "filter or and not"],
  [`${QUERY} 18.5, Extend, by which an error leaves the variable unbound`, "bind"],
  [`${QUERY} 10.2 and 18.5, by which VALUES is joined like any other pattern`, "values"],
  [`${QUERY} 18.6, on GRAPH, whose variable is bound only after its pattern is evaluated`, "graph"],
  [`${QUERY} 13.2, on the dataset that FROM and FROM NAMED describe`, "from"],
  [`${QUERY} 8.1 and 18.6, on EXISTS`, "exists"],
  [`${QUERY} 12, by which a subquery is evaluated first, and shows only what it selects`, "subquery"],
  [`${QUERY} 18.4, on the evaluation of property paths`, "zero-length-path plus-path alternative-path negated-path"],
  [`${QUERY} 18.5.1, on groups and aggregates`, "group-by count sum avg min max sample group_concat"],
  [`${QUERY} 15, on solution modifiers`, "order-by distinct limit"],
  [`${QUERY} 16, on query forms`, "ask construct describe"],
  [`${QUERY} 17.3, on operators, and 19.8 for their precedence`, "equals less plus subtract times divide uminus uplus"],
  [`${QUERY} 17.4.5, on dates and times`, "date-part"],
  [`${QUERY} 17.5, on casts`, "cast"],
  [`${QUERY} 19, on the grammar`, "malformed"],
  ["SPARQL 1.1 Entailment Regimes (https://www.w3.org/TR/sparql11-entailment/), on RDFS entailment", "entailment"],
  [
    "OWL 2 Profiles (https://www.w3.org/TR/owl2-profiles/), section 4.3, on transitive, symmetric and inverse properties and " +
      "owl:sameAs. The benchmark requires these rules, and SPARQL does not: a store that does not offer them has no bug here",
    "owl",
  ],
  [`${UPDATE} 3.1, on updates of triples`, "update"],
  [`${UPDATE} 3.2, on updates of graphs`, "add copy move clear"],
];
const BASIC = `${QUERY} 18.3 and 18.5, on basic graph patterns and Join`;

/** A wrong value needs one of these to show, so they say little of where the fault lies. */
const WINDOWS = new Set(["filter", "bind", "not", "bound", "coalesce", "if", "equals", "ask", "construct", "update"]);

/** So many faults go by one of these that two findings which share it and no more may well be two faults. */
const BROAD = new Set([...WINDOWS, "optional", "minus", "union", "graph", "exists", "subquery", "values"]);

function collect(part: unknown, found: Set<string>, inner: boolean): void {
  if (typeof part === "string" && isTripleTerm(part)) found.add("triple-term");
  if (typeof part === "string" && directionOf(part)) found.add("direction");
  if (typeof part !== "object" || part === null) return;
  const { type = "", name, ...rest } = part as Record<string, unknown> & { type?: string; name?: string };
  const has = (key: string): boolean => Array.isArray(rest[key]) && rest[key].length > 0;
  const features = [
    PATTERNS[type],
    type === "call" && (SIGNS[name as string] ?? name?.replace(/^xsd:.*/, "cast")),
    "separator" in rest && name,
    (rest.distinct === true || rest.repeats === "distinct") && "distinct",
    has("conditions") && "filter",
    has("keys") && "group-by",
    has("order") && "order-by",
    type === "select" && inner && "subquery",
    type === "select" && (rest.offset !== 0 || rest.limit !== Infinity) && "limit",
    rest.from && "from",
    rest.form !== "select" && rest.form,
  ];
  for (const feature of features) if (typeof feature === "string") found.add(feature);
  for (const each of Object.values(rest)) collect(each, found, inner || type === "select" || type === "modify");
}

/** In alphabetical order. */
export function featuresOf(text: string, version?: Rules["version"]): string[] {
  const { query, updates } = parseSparql(text, { version });
  const found = new Set<string>();
  collect([query, updates], found, false);
  return [...found].sort();
}

export function featuresOfCase({ quads, before = [], text, rules }: Case): string[] {
  if (rules?.malformed) return rules.malformed.version === "1.2" ? ["malformed", "sparql12"] : ["malformed"];
  const features = [...before, text].flatMap((one) => featuresOf(one, rules?.version));
  if (rules?.version) features.push("sparql12");
  if (rules?.owl && quads.some(isOwlPremise)) features.push("owl");
  return [...new Set([...features, ...(rules?.entailment ? ["entailment"] : [])])].sort();
}

/** Those that say where a fault lies. */
export function coreOf(features: readonly string[]): string[] {
  const core = features.filter((feature) => !WINDOWS.has(feature));
  return core.length > 0 ? core : [...features];
}

/** Whether a request that has these features and others, and fails in the same way, likely has the same fault. */
export function areTelling(core: readonly string[]): boolean {
  return core.filter((feature) => !WINDOWS.has(feature)).length > 1 || core.some((feature) => !BROAD.has(feature));
}

/** Whether a wrong value shows only as rows that are lost or kept. */
export function isVeiled(features: readonly string[]): boolean {
  return features.some((feature) => ["filter", "ask", "construct", "update"].includes(feature));
}

export function decidingSections(features: readonly string[]): string[] {
  // Their sections' numbers still change.
  if (features.includes("sparql12")) {
    const topics = coreOf(features.filter((feature) => feature !== "sparql12"));
    return [`${DRAFTS}, on ${topics.join(", ").replace("malformed", "the grammar") || "basic graph patterns"}`];
  }
  const sectionOf = (feature: string): string =>
    SECTIONS.find(([, defined]) => defined.split(" ").includes(feature))?.[0] ??
    `${QUERY} 17.4, on ${feature.toUpperCase()}`;
  return features.length > 0 ? [...new Set(coreOf(features).map(sectionOf))] : [BASIC];
}
