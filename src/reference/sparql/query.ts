// The query forms: https://www.w3.org/TR/sparql11-query/#QueryForms

import { grouped } from "../../grouped.js";
import { beginsTriple, isIri } from "../../rdf12-terms.js";
import type { Term } from "../../terms.js";
import type { Node, Query, Select, Setting, Template } from "./algebra.js";
import { type Allowed, type Bounds, type Cells, type SortColumn, stretchesOf, TRIPLE_COLUMNS } from "./allowed.js";
import { type Dataset, described } from "./dataset.js";
import { freshBlankNode } from "./expressions.js";
import { tripleOf } from "./functions.js";
import { booleanTerm, xsdTerm } from "./literals.js";
import { lessSure, type Sequence, sequenceOf, subquery } from "./modifiers.js";
import { isOpen, lift, oursOf, type Value } from "./open.js";
import { ALWAYS, CHOSEN, Doubts, type Gear, keyOf, NEVER, POSSIBLE, type Scope, type Solution } from "./solution.js";

export const OPTIONAL_ENTAILMENTS = "a store may leave out the triples that RDFS entails of any data";

export function scopeOf({ variables, base, from, doubt }: Setting, store: Dataset, gear: Gear, doubts: Doubts): Scope {
  if (doubt) doubts.giveUp(doubt);
  if (from && [...from.default, ...from.named].some((name) => !store.named.has(name))) {
    doubts.giveUp("the request names a graph that the data lacks, which a store may fetch or refuse");
  }
  if (store.default.optional) doubts.reasons.add(OPTIONAL_ENTAILMENTS);
  const dataset = from ? described(store, from) : store;
  const empty = { cells: variables.map(() => undefined), standing: ALWAYS, origin: 0 };
  const now = xsdTerm(new Date().toISOString(), "dateTime");
  return { gear, dataset, graph: dataset.default, empty, outer: empty, doubts, base, now };
}

/** The doubt about an answer of these rows, of which a slice may be taken. */
function doubtOf(
  why: string | undefined,
  rows: () => readonly { readonly row: Cells; readonly standing: number }[],
  { doubts }: Scope,
  { offset, limit } = { offset: 0, limit: Number.POSITIVE_INFINITY },
): Pick<Allowed, "doubt"> {
  if (doubts.boundless !== undefined) return { doubt: { why: doubts.boundless } };
  if (why === undefined) return {};
  const all = rows();
  const sure = all.flatMap(({ row, standing }) => (standing === ALWAYS ? [row] : []));
  const sliced = (size: number): number => Math.min(Math.max(size - offset, 0), limit);
  const whole = sliced(all.length) === all.length;
  const bounds: Bounds = {
    sure: whole ? sure : [],
    possible: all.map(({ row }) => row),
    least: sliced(sure.length),
    most: sliced(all.length),
    exact: whole && why === OPTIONAL_ENTAILMENTS,
  };
  return { doubt: { why, bounds } };
}

function table(select: Select, variables: readonly string[], found: readonly Solution[], scope: Scope): Allowed {
  const { slots, order, offset, limit } = select;
  const sliced = offset > 0 || limit < found.length;
  const asSet = select.repeats === "reduced" && !sliced;
  const solutions = select.repeats === "reduced" && sliced ? lessSure(found, slots, scope) : found;
  const hidden = order.findIndex(({ expression }) => !slots.includes(expression as number));
  const shown = hidden < 0 ? order : order.slice(0, hidden);
  // Where a store chooses the values of a key that the answer shows, its own values decide the order.
  const isChosen = (value: Value): boolean => isOpen(value) && ["choice", "parts", "spelt"].includes(value.kind);
  const chosen = shown.findIndex(({ expression }) =>
    solutions.some(({ cells }) => isChosen(cells[expression as number])),
  );
  const byOwn = chosen >= 0 && hidden < 0 && !sliced;
  const sorted = sequenceOf(select, solutions, scope);
  const all = ({ runs, others }: Sequence): Solution[] => [...runs.flatMap(({ items }) => items), ...others];
  const sequence = byOwn ? sequenceOf(select, all(sorted), scope, chosen) : sorted;

  const rowOf = ({ cells }: Solution): Cells => slots.map((slot) => cells[slot] ?? null);
  const rows = (): { row: Cells; standing: number }[] =>
    all(sequence).map((one) => ({ row: rowOf(one), standing: one.standing }));
  const doubted = doubtOf(sequence.doubt, rows, scope, select);
  const sortedBy = shown.map(
    ({ expression, descending }): SortColumn => ({ variable: variables[expression as number] as string, descending }),
  );
  return {
    form: "select",
    variables: slots.map((slot) => variables[slot] as string),
    star: select.star,
    stretches: stretchesOf(sequence.runs, offset, limit, rowOf),
    ...doubted,
    ...(asSet && { asSet, mostRows: found.length }),
    ...((byOwn || doubted.doubt) && { sortedBy }),
  };
}

/** The quads that a template gives for one solution, less those that are not RDF. */
export function instantiate(templates: readonly Template[], { cells }: Solution): Value[][] {
  const blanks = new Map<Term, Term>();
  const valueAt = (node: Node | Template): Value => {
    if (typeof node === "number") return cells[node];
    if (typeof node === "object") return lift(tripleOf, valuesIn(node));
    return node.startsWith("_:") ? (blanks.get(node) ?? blanks.set(node, freshBlankNode()).get(node)) : node;
  };
  const valuesIn = (template: Template): Value[] =>
    template.flatMap((node) => (node === undefined ? [] : [valueAt(node)]));
  return templates.map(valuesIn);
}

/** Whether our values make a triple or quad. Whether a store's do can be open. */
export function isStatement(values: readonly Value[], doubts: Doubts): boolean {
  for (const value of values) {
    const mayLack =
      isOpen(value) && (value.orUnbound || value.kind === "unknown" || value.samples?.includes(undefined));
    if (mayLack) doubts.giveUp(value.why);
  }
  const terms = values.map(oursOf);
  const [subject, predicate, , graph] = terms as Term[];
  return !terms.includes(undefined) && beginsTriple(subject as Term, predicate as Term) && (!graph || isIri(graph));
}

function graphOf(
  triples: readonly { readonly row: readonly Value[]; readonly standing: number }[],
  scope: Scope,
): Allowed {
  const rows = [...grouped(triples, ({ row }) => keyOf(row.map(oursOf))).values()].map((alike) => {
    const open = alike.length > 1 && alike.flatMap(({ row }) => row).find(isOpen);
    if (open && alike.some(({ row }) => row.some((cell, at) => cell !== alike[0]?.row[at])))
      scope.doubts.giveUp(open.why);
    return {
      row: alike[0]?.row as Cells,
      standing: alike.reduce((most, { standing }) => Math.max(most, standing), NEVER),
    };
  });
  const pool = rows.flatMap(({ row, standing }) => (standing >= CHOSEN ? [row] : []));
  const why = rows.some(({ standing }) => standing < ALWAYS) ? scope.doubts.why : undefined;
  return {
    form: "graph",
    variables: TRIPLE_COLUMNS,
    stretches: [{ size: pool.length, pool }],
    ...doubtOf(why, () => rows, scope),
  };
}

/** Each resource's triples, and those of the blank nodes that they lead to. Any other description is as right. */
function description(resources: readonly Node[], solutions: readonly Solution[], { graph, doubts }: Scope): Term[][] {
  doubts.giveUp("the standard leaves the answer to DESCRIBE to the store");
  const { dictionary } = graph;
  const ours = solutions.filter(({ standing }) => standing >= CHOSEN);
  const subjects = new Set(
    resources.flatMap((node) =>
      typeof node === "string" ? node : ours.flatMap(({ cells }) => oursOf(cells[node]) ?? []),
    ),
  );
  const triples: Term[][] = [];
  for (const subject of subjects) {
    graph.match(dictionary.find(subject), 0, 0, (...ids) => {
      const triple = ids.map((id) => dictionary.term(id));
      triples.push(triple);
      if (triple[2]?.startsWith("_:")) subjects.add(triple[2]);
    });
  }
  return triples;
}

/**
 * What the standard allows as the answer to a query.
 * @param doubts those that the dataset comes with
 * @throws Unanswerable
 */
export function answerQuery(query: Query, store: Dataset, gear: Gear, doubts = new Doubts()): Allowed {
  const scope = scopeOf(query, store, gear, doubts);
  const found = gear(query.select.pattern, scope);
  if (query.form === "select") return table(query.select, query.variables, found, scope);
  const solutions = subquery(query.select, found, scope);
  if (query.form === "describe") {
    return graphOf(
      description(query.resources, solutions, scope).map((row) => ({ row, standing: ALWAYS })),
      scope,
    );
  }
  if (query.form === "construct") {
    const triples = solutions.flatMap((one) =>
      instantiate(query.template, one).flatMap((row) =>
        isStatement(row, doubts) ? { row, standing: one.standing } : [],
      ),
    );
    return graphOf(triples, scope);
  }
  const standing = solutions.reduce((most, one) => Math.max(most, one.standing), NEVER);
  const why = doubts.boundless ?? (standing === POSSIBLE || standing === CHOSEN ? doubts.why : undefined);
  return {
    form: "ask",
    variables: ["boolean"],
    stretches: [{ size: 1, pool: [[booleanTerm(standing >= CHOSEN)]] }],
    doubt: why === undefined ? undefined : { why },
  };
}
