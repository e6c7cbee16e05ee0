/* What in a query lets right stores differ. */
import type { Expression, Pattern, Slot } from "../../reference/sparql/algebra.js";
import { xsdTypeOf } from "../../reference/sparql/literals.js";
import { mentioned, within } from "../../reference/sparql/variables.js";
import { tryParse } from "./latitude.js";

export interface Sensitivity {
  /** It joins on what may be literals, looks a typed one up, or reads its spelling. */
  readonly matchesLiterals: boolean;
  /** It groups by what may be literals, or drops their repeats. */
  readonly mergesLiterals: boolean;
  /** A store that merges some spellings may have a row that it would not have by merging all or none, or lack one. */
  readonly turns: boolean;
  /** The variables that hold a count which merging spellings can only lower. */
  readonly counts: readonly string[];
  /** It orders or sums up terms, which a store may do for more types than the standard does. */
  readonly compares: boolean;
  /** It has arithmetic. */
  readonly calculates: boolean;
  /** A cast, a comparison of other than the standard's types, arithmetic that decides on rows, or a sum of what may be unbound. */
  readonly extensible: boolean;
}

const UNKNOWN = {
  matchesLiterals: true,
  mergesLiterals: true,
  turns: true,
  compares: true,
  calculates: true,
  extensible: true,
};

const SPELLING = /^(str|datatype|sameterm|xsd:string)$/;
const ARITHMETIC = /^([-+*/]|uminus|uplus|abs)$/;
const ROUNDING = /^(round|ceil|floor)$/;
const EXTENSIBLE = /^(xsd:.*|<.*>|year|month|day|hours|minutes|seconds|timezone|tz)$/;
const STANDARD_TYPES = ["integer", "decimal", "float", "double", "boolean", "dateTime"];

type Part = Pattern | Expression;

const isTyped = (part: Part | undefined): part is string => typeof part === "string" && /^".*>$/s.test(part);
const calls = (parts: readonly Part[], name: RegExp): boolean =>
  parts.some((part) => typeof part === "object" && part.type === "call" && name.test(part.name));

export function sensitivityOf(text: string): Sensitivity {
  const query = tryParse(text)?.query;
  if (!query) return { ...UNKNOWN, counts: [] };
  const all = within(query.select);
  const parts = all.filter((part) => typeof part === "object");
  const of = <Type extends Pattern["type"]>(...types: Type[]): (Pattern & { type: Type })[] =>
    parts.filter((part): part is Pattern & { type: Type } => types.includes(part.type as Type));
  const [triples, bindings, groups, selects] = [of("triple", "path"), of("extend"), of("group"), of("select")];
  const conditions = of("filter", "leftJoin").flatMap((part) => part.conditions);
  const aggregates = groups.flatMap((group) => group.aggregates);

  const negates = of("minus", "leftJoin").length > 0 || parts.some(({ type }) => type === "exists");
  const branches = negates || of("union").length > 0;

  // A subject is no literal, unless it is one in another branch.
  const resources = new Set(triples.flatMap((one) => [one.subject, ...(one.type === "triple" ? [one.predicate] : [])]));
  const mayBeLiteral = (node: Expression): boolean =>
    !resources.has(node as Slot) || (branches && triples.some(({ object }) => object === node));
  const objects = [...triples.map(({ object }) => object), ...of("values").flatMap(({ slots }) => slots)];
  const sources = [...objects, ...bindings.map(({ slot }) => slot)].filter((node) => typeof node === "number");
  const matchesLiterals =
    objects.some(isTyped) ||
    sources.some((slot, at) => mayBeLiteral(slot) && sources.indexOf(slot) < at) ||
    calls(all, SPELLING);
  const mergesLiterals =
    selects.some(({ repeats, slots }) => repeats !== "all" && slots.some(mayBeLiteral)) ||
    groups.some(({ keys }) => keys.some(({ expression }) => mayBeLiteral(expression))) ||
    aggregates.some(({ distinct, of }) => distinct && [of].flat().some(mayBeLiteral));

  const onAggregate = conditions.some((one) => aggregates.some(({ slot }) => mentioned(one).has(slot)));
  const inner = selects.slice(1);
  const turns =
    onAggregate ||
    inner.some(({ limit, offset }) => offset > 0 || Number.isFinite(limit)) ||
    (matchesLiterals && negates) ||
    inner.some(({ pattern }) => within(pattern).some((part) => groups.includes(part as never)));
  const counting = aggregates.filter(({ name }) => name === "count").map(({ slot }) => slot);
  const counts = [
    ...counting,
    ...bindings.flatMap(({ slot, expression }) => (counting.includes(expression as Slot) ? slot : [])),
  ];

  const calculates = calls(all, ARITHMETIC);
  const computed = bindings.filter(({ expression }) => typeof expression === "object").map(({ slot }) => slot);
  const deciding = [...conditions, ...groups.flatMap(({ keys }) => keys.map(({ expression }) => expression))];
  const decides =
    calls(deciding.flatMap(within), ARITHMETIC) ||
    deciding.some((one) => computed.some((slot) => mentioned(one).has(slot))) ||
    selects.some(({ repeats }) => repeats !== "all") ||
    (calls(all, /^(if|[<>]=?|!?=)$/) && bindings.some(({ expression }) => calls(within(expression), ARITHMETIC)));
  const odd = conditions.flatMap(within).some((one) => isTyped(one) && !STANDARD_TYPES.includes(xsdTypeOf(one) ?? ""));
  const sums = aggregates.some(({ name }) => name !== "count");
  return {
    matchesLiterals,
    mergesLiterals,
    turns,
    compares: sums || calls(all, /^([<>]=?|!=)$/),
    counts: matchesLiterals || turns ? [] : counts.map((slot) => query.variables[slot] as string),
    calculates,
    extensible:
      odd ||
      (sums && branches) ||
      calls(all, EXTENSIBLE) ||
      (calculates && (decides || calls(all, ROUNDING) || query.form !== "select")),
  };
}
