import { type Query, Unanswerable, type Update } from "../../reference/sparql/algebra.js";
import { type Allowed, sizeOf } from "../../reference/sparql/allowed.js";
import { type Dataset, mapGraphs, respelt } from "../../reference/sparql/dataset.js";
import type { Graph } from "../../reference/sparql/graph.js";
import { indexed } from "../../reference/sparql/indexed.js";
import { byValue, canonical, numericOf } from "../../reference/sparql/literals.js";
import { parseQuery, parseUpdate } from "../../reference/sparql/parser/parse.js";
import { predicatesOf } from "../../reference/sparql/paths.js";
import { answerQuery } from "../../reference/sparql/query.js";
import { owlClosure, rdfsClosure, rdfsClosureAfter } from "../../reference/sparql/rdfs.js";
import type { Gear } from "../../reference/sparql/solution.js";
import { applyUpdates, doubtsOf, modify, type Store, stateOf } from "../../reference/sparql/update.js";
import { within } from "../../reference/sparql/variables.js";
import type { Term } from "../../terms.js";
import { condensed, KEPT_ROWS, poolSizeOf } from "../expected.js";
import { type Errand, type Question, type Ruling, STATE_QUERIES } from "./question.js";

const RDF_TYPE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>";

function respelling(spelling: Question["spelling"]): ((term: Term) => Term) | undefined {
  if (spelling === undefined) return undefined;
  if (spelling === "values" || spelling === "numbers") return spelling === "values" ? canonical : byValue;
  const familyOf = (kind?: string): string => (kind === "integer" ? "integers" : kind ? "fractions" : "others");
  return (term) => (spelling.includes(familyOf(numericOf(term)?.kind)) ? canonical(term) : term);
}

/** The predicates and classes that a query names and no graph has. */
function lacking(query: Query, dataset: Dataset): string[] {
  const graphs = [dataset.default, ...dataset.named.values()];
  const lacks = (predicate: Term, object?: Term): boolean => {
    const { dictionary } = dataset.default;
    return graphs.every((graph) => !graph.match(0, dictionary.find(predicate), object ? dictionary.find(object) : 0));
  };
  const notes = within(query.select).flatMap((part) => {
    if (typeof part !== "object" || (part.type !== "triple" && part.type !== "path")) return [];
    if (part.type === "triple" && part.predicate === RDF_TYPE && typeof part.object === "string") {
      return lacks(RDF_TYPE, part.object) ? `the data has no instance of the class ${part.object}` : [];
    }
    const predicates = part.type === "path" ? predicatesOf(part.path) : [part.predicate];
    return predicates.flatMap((one) =>
      typeof one === "string" && lacks(one) ? `the data has no triple with the predicate ${one}` : [],
    );
  });
  return [...new Set(notes)];
}

const sizeOfAll = ({ default: first, named }: Dataset): number =>
  [first, ...named.values()].reduce((sum, { size }) => sum + size, 0);

/** Whether an update would change other stored triples if its WHERE saw the entailed ones. */
function seesEntailments(update: Update, dataset: Dataset, entailed: Dataset): boolean {
  if (update.type !== "modify") return false;
  const outcomes = [update, { ...update, insert: [] }].flatMap((part) =>
    [dataset, entailed].map((seen) => sizeOfAll(modify(part, { dataset }, indexed, seen).dataset)),
  );
  return outcomes[0] !== outcomes[1] || outcomes[2] !== outcomes[3];
}

/** The reference on one dataset, in each of the ways in which a store may keep it. */
export class Evaluator {
  /** By id. The data as loaded has none. */
  readonly #states = new Map<string | undefined, Errand["states"][number]>();
  /** The states that were asked about, by spelling and id. They share most of their triples. */
  readonly #stores = new Map<string, Store>();
  /** The stores that came of updates with a literal that some way respells. */
  readonly #spelt = new WeakSet<Store>();
  /** The latest for each spelling and set of rules. */
  readonly #closures = new Map<string, { readonly of: Dataset; readonly is: Dataset }>();

  constructor(
    private readonly loaded: Dataset,
    private readonly gear: Gear = indexed,
  ) {}

  learn(state: Errand["states"][number]): void {
    this.#states.set(state.id, state);
  }

  /** @param state the id of one that it has learnt */
  rule(question: Question, state?: string): Ruling {
    try {
      return this.#rule(question, state);
    } catch (error) {
      if (error instanceof Unanswerable) return { refusal: error.message };
      // A string, a list or the stack has reached the size that JavaScript allows.
      if (error instanceof RangeError) return { refusal: `the request is too large for it (${error.message})` };
      throw error;
    }
  }

  #rule({ text, after, spelling, rdfs, owl, version, whole }: Question, state?: string): Ruling {
    if (version && rdfs) throw new Unanswerable("it knows the entailments of RDF 1.1 only");
    if (owl && after !== undefined) throw new Unanswerable("it knows OWL's entailments only for a query");
    const options = { spelling: respelling(spelling), version };
    const current = this.#storeAt(state, spelling, version);
    const updates = after === undefined ? [] : parseUpdate(after, options);
    const store = rdfs
      ? this.#entailedAfter(updates, current, { spelling, owl })
      : applyUpdates(updates, current, this.gear);
    const graphs = (["default", "named"] as const).find((one) => STATE_QUERIES[one] === text);
    const query = graphs && after !== undefined ? undefined : parseQuery(text, options);
    const allowed: Allowed = query
      ? answerQuery(query, store.dataset, this.gear, doubtsOf(store))
      : stateOf(store, graphs ?? "default");
    // A digest does not look into triple terms.
    const expected = whole || version ? allowed : condensed(allowed, true);
    if (expected === allowed && poolSizeOf(allowed) > KEPT_ROWS.most) {
      return { refusal: `over ${KEPT_ROWS.most.toLocaleString("en-US")} rows would have to be kept` };
    }
    return { expected, notes: query && sizeOf(allowed) === 0 ? lacking(query, store.dataset) : [] };
  }

  #storeAt(id: string | undefined, spelling: Question["spelling"], version: Question["version"]): Store {
    const respell = respelling(spelling);
    const keyOf = (state?: string): string => `${spelling} ${version} ${state}`;
    if (!this.#stores.has(keyOf())) {
      this.#stores.set(keyOf(), { dataset: respell ? respelt(this.loaded, respell) : this.loaded });
    }
    // Where nothing is respelt, the updates need not be applied again.
    if (spelling && this.#stores.get(keyOf())?.dataset === this.loaded) {
      const written = this.#storeAt(id, undefined, version);
      if (!this.#spelt.has(written)) return written;
    }
    const updates: string[] = [];
    let known = id;
    while (!this.#stores.has(keyOf(known))) {
      const { before, update } = this.#states.get(known) as Errand["states"][number];
      updates.push(update);
      known = before;
    }
    const from = this.#stores.get(keyOf(known)) as Store;
    let spelt = this.#spelt.has(from);
    const noting = (term: Term): Term => {
      spelt ||= byValue(term) !== term;
      return respell?.(term) ?? term;
    };
    const store = updates.reduceRight(
      (before, update) => applyUpdates(parseUpdate(update, { spelling: noting, version }), before, this.gear),
      from,
    );
    if (spelt) this.#spelt.add(store);
    this.#stores.set(keyOf(id), store);
    return store;
  }

  #entailedAfter(
    updates: readonly Update[],
    before: Store,
    { spelling, owl }: Pick<Question, "spelling" | "owl">,
  ): Store {
    const key = `${spelling} ${owl}`;
    const latest = this.#closures.get(key);
    const closure = (graph: Graph): Graph =>
      owl && graph === before.dataset.default ? owlClosure(graph) : rdfsClosure(graph);
    const entailed = latest?.of === before.dataset ? latest.is : mapGraphs(before.dataset, closure);
    this.#closures.set(key, { of: before.dataset, is: entailed });
    if (updates.length === 0) return { ...before, dataset: entailed };
    const sees = updates.some((update) => seesEntailments(update, before.dataset, entailed));
    const doubt = sees ? "an update may or may not see entailed triples" : before.doubt;
    const { dataset, touched, ...store } = applyUpdates(updates, { ...before, doubt, touched: new Set() }, this.gear);
    if (!touched || dataset.named !== before.dataset.named)
      return { ...store, dataset: mapGraphs(dataset, rdfsClosure) };
    return {
      ...store,
      dataset: { ...entailed, default: rdfsClosureAfter(entailed.default, dataset.default, touched) },
    };
  }
}
