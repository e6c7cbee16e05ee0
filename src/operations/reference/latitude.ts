import { attempt } from "../../errors.js";
import type { Expression, Pattern, Query, Select, Slot } from "../../reference/sparql/algebra.js";
import { type Parsed, parseForServer } from "../../reference/sparql/parser/parse.js";
import { mentioned, partsOf, within } from "../../reference/sparql/variables.js";
import { keywordsOf } from "../../sparql-tokens.js";
import { text as literal } from "../../terms.js";
import type { Leeway, Leeways } from "../standard.js";
import { sortKeysIn, type WrittenKey } from "./clauses.js";

export interface SortKey extends WrittenKey {
  /** The variables in it. An aggregate counts as one that no answer shows. */
  readonly uses?: readonly string[];
}

/** What a query leaves to the store. */
export interface Latitude {
  /** Why the rows themselves may differ between right answers, beyond what the fields below describe. */
  readonly doubt?: string;
  /** The rows depend on the clock or on chance, so that even a match means nothing. */
  readonly volatile?: boolean;
  readonly leeways: Leeways;
  /** The variables that STR gives their values, in a store's own spelling. */
  readonly spelt?: readonly string[];
  /** The variables that any expression gives their values, where floats and doubles are rounded. */
  readonly computed?: readonly string[];
  /** The answer's variables. */
  readonly shown?: readonly string[];
  readonly select?: Select & { readonly text: string; readonly reduced: boolean };
  /** The ORDER BY keys, up to the first that any value will do for. */
  readonly keys: readonly SortKey[];
}

type Part = Pattern | Expression;

export const VOLATILE = ["rand", "now", "uuid", "struuid"];
const ARITHMETIC = ["+", "-", "*", "/", "uminus", "uplus", "abs", "sum", "avg", "min", "max"];
const OWN_LEEWAYS: Readonly<Record<string, Leeway>> = {
  sum: "rounding",
  avg: "quotient",
  "/": "quotient",
  min: "extreme",
  max: "extreme",
};
const OPEN_WORDS =
  /^(LIMIT|OFFSET|TOP|REDUCED|DESCRIBE|SAMPLE|GROUP_CONCAT|SUM|AVG|MIN|MAX|RAND|NOW|UUID|STRUUID|BNODE)$/;

const isSliced = ({ limit, offset }: Select): boolean => Number.isFinite(limit) || offset > 0;

/** Which values of a request are open. Scopes are ignored, which can only make more of them so. */
class OpenValues {
  readonly parts: readonly Exclude<Part, string | number>[];
  /** Each variable with an expression that gives it a value. */
  readonly bindings: readonly { readonly slot: Slot; readonly expression: Expression }[];
  readonly known = new Map<Slot, Leeway>();
  /** By the hidden variable that holds each. */
  readonly #aggregates = new Map<Part, { name: string; args: readonly Part[]; separator: string }>();

  constructor(patterns: readonly Pattern[]) {
    this.parts = patterns.flatMap(within).filter((part) => typeof part === "object");
    const groups = this.parts.filter((part) => part.type === "group");
    for (const { slot, of, name, separator } of groups.flatMap(({ aggregates }) => aggregates)) {
      if (of !== slot) this.#aggregates.set(slot, { name, separator, args: Array.isArray(of) ? [] : [of as Part] });
    }
    this.bindings = [
      ...this.parts.filter((part) => part.type === "extend"),
      ...groups.flatMap(({ keys }) => keys),
    ].flatMap(({ slot, expression }) => (slot === undefined || slot === expression ? [] : { slot, expression }));
    for (let before = ""; before !== JSON.stringify([...this.known]); ) {
      before = JSON.stringify([...this.known]);
      for (const { slot, expression } of this.bindings) {
        const [leeway, earlier] = [this.of(expression), this.known.get(slot)];
        if (leeway)
          this.known.set(slot, earlier && JSON.stringify(earlier) !== JSON.stringify(leeway) ? "any" : leeway);
      }
    }
  }

  of(part: Part): Leeway | undefined {
    const aggregate = this.#aggregates.get(part);
    if (typeof part === "number" && !aggregate) return this.known.get(part);
    const operator = aggregate?.name ?? calledBy(part);
    if ([...VOLATILE, "bnode", "sample"].includes(operator)) return "any";
    const inner = (aggregate?.args ?? partsOf(part)).flatMap((child) => this.of(child) ?? []);
    if (inner.includes("any")) return "any";
    const own = OWN_LEEWAYS[operator];
    if (inner.length > 0) {
      const numeric = ARITHMETIC.includes(operator) && inner.every((one) => one === "rounding" || one === "quotient");
      return !numeric ? "unknown" : own === "quotient" || inner.includes("quotient") ? "quotient" : "rounding";
    }
    return aggregate?.name === "group_concat" ? { separator: literal(aggregate.separator).slice(1, -1) } : own;
  }
}

const calledBy = (part: Part): string => (typeof part === "object" && part.type === "call" ? part.name : "");

/** What of a pattern decides which rows there are. */
function decidingIn(part: Exclude<Part, string | number>): readonly Part[] {
  if ("conditions" in part) return part.conditions;
  if (part.type === "group") return part.keys.flatMap(({ expression, slot }) => [expression, slot ?? expression]);
  return part.type === "triple" || part.type === "path" ? [part] : [];
}

function doubtOf({ query, updates }: Parsed, open: OpenValues): string | undefined {
  if (query?.form === "describe") return "SPARQL leaves the answer to DESCRIBE to the store";
  const selects = open.parts.filter((part) => part.type === "select");
  if (selects.some((select) => select !== query?.select && (isSliced(select) || select.repeats === "reduced"))) {
    return "a subquery has LIMIT, OFFSET or REDUCED";
  }
  if (query && isSliced(query.select) && (query.form !== "select" || query.select.repeats === "reduced")) {
    return "LIMIT or OFFSET leaves the answer open";
  }
  const written = updates.flatMap((update) => (update.type === "modify" ? [...update.delete, ...update.insert] : []));
  const templates = (query?.form === "construct" ? query.template : written)
    .flat()
    .filter((node) => typeof node === "number");
  const assigned = open.bindings.map(({ slot }) => slot);
  const joined = assigned.some((slot, index) => open.known.has(slot) && assigned.indexOf(slot) < index);
  const distinctAll = selects.some(({ repeats }) => repeats !== "all") && open.known.size > 0;
  const decides = [...open.parts.flatMap(decidingIn), ...templates].some((part) => part !== undefined && open.of(part));
  return joined || distinctAll || decides
    ? "the answer depends on a value that is sampled, rounded, joined in any order or made afresh"
    : undefined;
}

export function tryParse(text: string): Parsed | undefined {
  return attempt(() => parseForServer(text));
}

function selectLatitude(text: string, { select, variables }: Query, open: OpenValues): Latitude {
  const namesOf = (slots: Iterable<Slot>): string[] => [...slots].map((slot) => variables[slot] as string);
  const written = sortKeysIn(text);
  const free = select.order.findIndex(({ expression }) => open.of(expression) === "any");
  const keys = select.order.slice(0, free < 0 ? undefined : free).map(({ expression, descending }, at): SortKey => {
    const uses = namesOf(mentioned(expression));
    const variable = typeof expression === "number" && !uses[0]?.startsWith(".") ? uses[0] : undefined;
    return { text: written[at]?.text ?? "", variable, descending, uses };
  });
  return {
    leeways: new Map([...open.known].map(([slot, leeway]) => [variables[slot] as string, leeway])),
    spelt: namesOf(open.bindings.flatMap(({ slot, expression }) => (calledBy(expression) === "str" ? slot : []))),
    computed: namesOf(open.bindings.map(({ slot }) => slot)),
    shown: namesOf(select.slots),
    select: { ...select, text, reduced: select.repeats === "reduced" },
    keys,
  };
}

export function latitudeOf(text: string): Latitude {
  const parsed = tryParse(text);
  const none = { leeways: new Map(), keys: [] };
  if (!parsed) {
    const word = keywordsOf(text).find((one) => OPEN_WORDS.test(one));
    const doubt = word && `the text is not standard SPARQL, so the effect of its ${word} is unknown`;
    return { ...none, doubt, keys: sortKeysIn(text) };
  }
  const { query, updates } = parsed;
  const open = new OpenValues(query ? [query.select] : updates.flatMap((one) => ("where" in one ? one.where : [])));
  const doubt = doubtOf(parsed, open);
  if (!query) {
    const elsewhere =
      open.parts.some(({ type }) => type === "graph") ||
      updates.some(
        (one) =>
          one.type !== "modify" || one.with || [...one.delete, ...one.insert].some((quad) => quad[3] !== undefined),
      );
    return { ...none, doubt: elsewhere ? "it works on named graphs or whole graphs" : doubt };
  }
  const volatile = doubt !== undefined && open.parts.some((part) => VOLATILE.includes(calledBy(part)));
  return { doubt, volatile, ...(query.form === "select" ? selectLatitude(text, query, open) : none) };
}
