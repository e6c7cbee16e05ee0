import { type Query, Unanswerable, type Update } from "../../reference/sparql/algebra.js";
import { type Allowed, sizeOf } from "../../reference/sparql/allowed.js";
import { type Dataset, mapGraphs, respelt } from "../../reference/sparql/dataset.js";
import { indexed } from "../../reference/sparql/indexed.js";
import { byValue, canonical } from "../../reference/sparql/literals.js";
import { parseQuery, parseUpdate } from "../../reference/sparql/parser/parse.js";
import { predicatesOf } from "../../reference/sparql/paths.js";
import { answerQuery } from "../../reference/sparql/query.js";
import { rdfsClosure, rdfsClosureAfter } from "../../reference/sparql/rdfs.js";
import { applyUpdates, doubtsOf, modify, type Store, stateOf } from "../../reference/sparql/update.js";
import { within } from "../../reference/sparql/variables.js";
import type { Term } from "../../terms.js";
import { condensed, KEPT_ROWS, poolSizeOf } from "../expected.js";
import { type Question, type Ruling, STATE_QUERIES } from "./question.js";

const SPELLINGS = { values: canonical, numbers: byValue };
const RDF_TYPE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>";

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

/** The indexed gear on one dataset, in each of the ways in which a store may keep it. */
export class Evaluator {
  /** The updates whose changes remain. */
  readonly history: string[] = [];
  readonly #stores = new Map<Question["spelling"], { store: Store; applied: number }>();
  readonly #closures = new WeakMap<Dataset, Dataset>();

  constructor(private readonly loaded: Dataset) {}

  rule(question: Question): Ruling {
    try {
      return this.#rule(question);
    } catch (error) {
      if (error instanceof Unanswerable) return { refusal: error.message };
      // A string, a list or the stack has reached the size that JavaScript allows.
      if (error instanceof RangeError) return { refusal: `the request is too large for it (${error.message})` };
      throw error;
    }
  }

  #rule({ text, after, spelling, rdfs, whole }: Question): Ruling {
    const options = { spelling: spelling && SPELLINGS[spelling] };
    const current = this.#current(spelling);
    const updates = after === undefined ? [] : parseUpdate(after, options);
    const store = rdfs ? this.#entailedAfter(updates, current) : applyUpdates(updates, current, indexed);
    const graphs = (["default", "named"] as const).find((one) => STATE_QUERIES[one] === text);
    const query = graphs && after !== undefined ? undefined : parseQuery(text, options);
    const allowed: Allowed = query
      ? answerQuery(query, store.dataset, indexed, doubtsOf(store))
      : stateOf(store, graphs ?? "default");
    const expected = whole ? allowed : condensed(allowed);
    if (expected === allowed && poolSizeOf(allowed) > KEPT_ROWS.most) {
      return { refusal: `over ${KEPT_ROWS.most.toLocaleString("en-US")} rows would have to be kept` };
    }
    return { expected, notes: query && sizeOf(allowed) === 0 ? lacking(query, store.dataset) : [] };
  }

  #current(spelling: Question["spelling"]): Store {
    const respell = spelling && SPELLINGS[spelling];
    const held = this.#stores.get(spelling) ?? {
      store: { dataset: respell ? respelt(this.loaded, respell) : this.loaded },
      applied: 0,
    };
    this.#stores.set(spelling, held);
    for (; held.applied < this.history.length; held.applied++) {
      held.store = applyUpdates(
        parseUpdate(this.history[held.applied] as string, { spelling: respell }),
        held.store,
        indexed,
      );
    }
    return held.store;
  }

  #entailedAfter(updates: readonly Update[], before: Store): Store {
    const entailed = this.#closures.get(before.dataset) ?? mapGraphs(before.dataset, rdfsClosure);
    this.#closures.set(before.dataset, entailed);
    if (updates.length === 0) return { ...before, dataset: entailed };
    const sees = updates.some((update) => seesEntailments(update, before.dataset, entailed));
    const doubt = sees ? "an update may or may not see entailed triples" : before.doubt;
    const { dataset, touched, ...store } = applyUpdates(updates, { ...before, doubt, touched: new Set() }, indexed);
    if (!touched || dataset.named !== before.dataset.named)
      return { ...store, dataset: mapGraphs(dataset, rdfsClosure) };
    return {
      ...store,
      dataset: { ...entailed, default: rdfsClosureAfter(entailed.default, dataset.default, touched) },
    };
  }
}
