/* What must be in the embedded store for a query on the whole ledger: columns, whole records, and derived triples. */
import { attempt } from "../../errors.js";
import type { Query, Template } from "../../reference/sparql/algebra.js";
import { parseSparql } from "../../reference/sparql/parser/parse.js";
import type { Term } from "../../terms.js";
import type { Catalogue, Entry } from "../catalogue.js";
import { derivations } from "../derive.js";
import { type Column, type Columns, columnsOf, eachTriple, sortOf, unescaped } from "./columns.js";
import { allows, demandOf, type End, type Supply } from "./demand.js";

/** Beyond this many records, their columns are the lesser work. */
const MOST_FOLLOWED = 200;
/** The records that may be scanned for one query, and its picks: no limit of the service holds this work. */
const [SCAN_BUDGET, PICK_BUDGET] = [20_000, 50];
/** Beyond this share, columns are loaded whole, which also serves the next query. */
const MOST_PICKED = 0.25;

/** A query of `derivations`. */
export interface Rule {
  readonly text: string;
  readonly stage: number;
  /** Once it has been wanted. */
  query?: Query;
}

export interface Needs {
  readonly columns: Columns["columns"];
  readonly records: readonly Entry[];
  readonly rules: readonly Rule[];
  /** Triples picked from other columns, as N-Quads. */
  readonly picked?: { readonly quads: readonly string[]; readonly triples: number };
}

/** What is looked at only if a query calls for it. */
export interface Sources {
  readonly catalogue: Catalogue;
  columns(): Columns;
  isLoaded(column: Column): boolean;
  /** As N-Triples. */
  derived(rules: readonly Rule[]): string[];
}

type Source = Supply & ({ readonly column: Needs["columns"][number] } | { readonly rule: Rule });

let rules: readonly Rule[] | undefined;

export function allRules(): readonly Rule[] {
  rules ??= derivations().flatMap((texts, stage) => texts.map((text) => ({ text, stage })));
  return rules;
}

const templates = new Map<Rule, readonly Source[] | undefined>();

/** What a rule's template can give. One with a variable for a predicate is open: it says what annotations say of a node. */
function productsOf(rule: Rule): readonly Source[] | undefined {
  if (templates.has(rule)) return templates.get(rule);
  const { query } = parseSparql(rule.text.replace(/\}\s*WHERE\s*\{.*/s, "} WHERE {}"));
  if (query?.form !== "construct") throw new Error("a derivation is not a CONSTRUCT query");
  const sort = (node: Template[2]): string | undefined => (typeof node === "string" ? sortOf(node) : undefined);
  const products = query.template.flatMap(([subject, predicate, object]) =>
    typeof predicate === "number" ? [] : { rule, subject: sort(subject), predicate, object: sort(object) },
  );
  templates.set(rule, products.length === query.template.length ? products : undefined);
  return templates.get(rule);
}

function columnsAmong(sources: readonly Source[]): Needs["columns"] {
  return sources.flatMap((source) => ("column" in source ? source.column : []));
}

/** The engine respells literals, so any of them may be equal to any other. */
function keyOf(term: Term): Term {
  return term.startsWith('"') ? '"' : unescaped(term);
}

/**
 * @param stages how many stages of derived triples the query sees
 * @returns nothing if it may need any triple
 */
export function needsOf(query: Query, sources: Sources, stages = Infinity): Needs | undefined {
  const { catalogue } = sources;
  const seen = allRules().filter(({ stage }) => stage < stages);
  const [open, products] = [seen.filter((rule) => !productsOf(rule)), seen.flatMap((rule) => productsOf(rule) ?? [])];
  const [texts, rules] = [new Map<Entry, string>(), new Set<Rule>()];
  const budget = { scans: SCAN_BUDGET, picks: PICK_BUDGET };
  let supplies: Source[] | undefined;

  const follow = (subjects: ReadonlySet<Term>, predicates?: ReadonlySet<Term>): { objects?: Set<Term> } | undefined => {
    const nodes = [...subjects].map((subject) => subject.slice(1, -1));
    const owners = new Set(
      nodes.flatMap((node) => catalogue.entry(node) ?? catalogue.entry(node.replace(/#.*/, "")) ?? []),
    );
    if (owners.size > Math.min(MOST_FOLLOWED, budget.scans)) return undefined;
    budget.scans -= owners.size;
    for (const entry of owners) if (!texts.has(entry)) texts.set(entry, catalogue.read(entry)?.text ?? "");
    const sorts = new Set([...subjects].map(sortOf));
    const deriving = [
      ...products.flatMap((one) =>
        "rule" in one && allows(predicates, one.predicate) && allows(sorts, one.subject) ? one.rule : [],
      ),
      ...(nodes.some((node) => catalogue.where("about", node).length > 0) ? open : []),
    ];
    for (const rule of deriving) rules.add(rule);
    if (deriving.length > 0) return {};
    const objects = new Set<Term>();
    for (const entry of owners) {
      eachTriple(texts.get(entry) ?? "", (subject, predicate, object) => {
        if (subjects.has(unescaped(subject)) && allows(predicates, unescaped(predicate)))
          objects.add(unescaped(object));
      });
    }
    return { objects };
  };
  const everySupply = (): Source[] => [
    ...sources.columns().columns.map((column) => ({ ...column, column })),
    ...products,
    ...sources.derived(open).flatMap((triples, at) =>
      columnsOf([{ node: "", hash: "", text: triples }]).columns.map(({ triples: _, ...one }) => ({
        ...one,
        rule: open[at] as Rule,
      })),
    ),
  ];

  const picked = { quads: [] as string[], triples: 0 };
  const scan = (some: readonly Source[], end: End): Set<Term> => {
    const terms = new Set<Term>();
    const note = (subject: Term, object: Term): boolean => !terms.add(keyOf(end === "subject" ? subject : object));
    Array.from(sources.columns().quads(columnsAmong(some), note));
    return terms;
  };
  const pick = (some: readonly Source[], end: End, find: () => ReadonlySet<Term>): Set<Term> | undefined => {
    const [columns, others] = [columnsAmong(some), new Set<Term>()];
    if (columns.every(sources.isLoaded) || budget.picks-- <= 0) return undefined;
    const terms = find();
    let triples = 0;
    const keep = (subject: Term, object: Term): boolean => {
      if (!terms.has(keyOf(end === "subject" ? subject : object))) return false;
      others.add(keyOf(end === "subject" ? object : subject));
      triples++;
      return true;
    };
    const most = columns.reduce((sum, column) => sum + column.triples, 0) * MOST_PICKED;
    const pieces: string[] = [];
    for (const quads of sources.columns().quads(columns, keep)) {
      if (triples > most) return undefined;
      if (quads) pieces.push(quads);
    }
    picked.quads = picked.quads.concat(pieces);
    picked.triples += triples;
    return others;
  };

  const wanted = demandOf(query, { follow, scan, pick, supplies: () => (supplies ??= everySupply()) });
  if (!wanted) return undefined;
  for (const source of wanted) if ("rule" in source) rules.add(source.rule);
  return {
    columns: columnsAmong([...wanted]),
    picked,
    records: [...texts.keys()],
    rules: seen.filter((rule) => rules.has(rule)),
  };
}

/** Nothing if the text is not a query that the parser knows: the engine then says what is wrong, or answers from all. */
export function parsed(text: string, base?: string): Query | undefined {
  return attempt(() => parseSparql(text, { base }).query);
}
