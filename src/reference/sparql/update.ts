// https://www.w3.org/TR/sparql11-update/#formalModel
import type { Term } from "../../terms.js";
import { type Template, Unanswerable, type Update } from "./algebra.js";
import { type Allowed, type Cells, TRIPLE_COLUMNS } from "./allowed.js";
import { changed, type Dataset, DEFAULT, graphOf, type Quad, withGraphs } from "./dataset.js";
import { Graph } from "./graph.js";
import { isOpen, type Open, oursOf, type Value } from "./open.js";
import { instantiate, isStatement, OPTIONAL_ENTAILMENTS, scopeOf } from "./query.js";
import { ALWAYS, CHOSEN, Doubts, type Gear } from "./solution.js";

/** A graph store, with what earlier updates have left open in it. */
export interface Store {
  readonly dataset: Dataset;
  /** Why a right store may hold something else altogether. */
  readonly doubt?: string;
  /** Objects whose values are open, such as the time of an insert, by the key of their quad. */
  readonly open?: ReadonlyMap<string, Open>;
  /** If asked for with an empty set: the terms of the quads that were inserted or deleted, unless whole graphs were. */
  readonly touched?: Set<Term>;
}

export const quadKey = ([subject, predicate, object, graph = DEFAULT]: Quad): string =>
  `${subject} ${predicate} ${object} ${graph}`;

/** The doubts that a request on this store starts with. */
export function doubtsOf({ doubt, open }: Store): Doubts {
  const doubts = new Doubts();
  doubts.boundless = doubt ?? open?.values().next().value?.why;
  return doubts;
}

/** @param seen the dataset that WHERE is matched against */
export function modify(update: Update & { type: "modify" }, store: Store, gear: Gear, seen = store.dataset): Store {
  const doubts = doubtsOf(store);
  const scope = scopeOf(update, seen, gear, doubts);
  const graph = update.with === undefined || update.from ? scope.graph : graphOf(seen, update.with);
  const solutions = gear(update.where, { ...scope, graph });
  if (solutions.some(({ standing }) => standing < ALWAYS)) doubts.giveUp(doubts.why);
  const open = new Map<string, Open>();
  const quadsOf = (templates: readonly Template[]): Quad[] =>
    solutions
      .flatMap((one) => (one.standing >= CHOSEN ? instantiate(templates, one) : []))
      .filter((values) => isStatement(values, doubts))
      .map(([subject, predicate, object, name = update.with]: Value[]) => {
        const quad = [
          doubts.settle(subject),
          doubts.settle(predicate),
          oursOf(object),
          doubts.settle(name),
        ] as unknown as Quad;
        if (isOpen(object) && (templates === update.delete || open.has(quadKey(quad)))) doubts.settle(object);
        else if (isOpen(object)) open.set(quadKey(quad), object);
        return quad;
      });
  const [deleted, inserted] = [quadsOf(update.delete), quadsOf(update.insert)];
  const { touched } = store;
  if (touched)
    for (const quad of [...deleted, ...inserted]) for (const term of quad.slice(0, 3)) touched.add(term as Term);
  return {
    dataset: changed(changed(store.dataset, "minus", deleted), "plus", inserted),
    doubt: doubts.boundless,
    open,
    touched,
  };
}

function apply(update: Update, store: Store, gear: Gear): Store {
  if (update.type === "modify") return modify(update, store, gear);
  const { dataset } = store;
  const doubt = doubtsOf(store).boundless;
  // An empty graph and an absent one are alike.
  if (update.type === "create") return store;
  if (update.type === "load") {
    if (!update.silent) throw new Unanswerable("LOAD fetches data that the reference does not have");
    return { dataset, doubt: "LOAD may fetch data that the reference does not have" };
  }
  const none = new Graph(dataset.default.dictionary);
  if (update.type === "clear") {
    const named = [...dataset.named.keys()];
    const targets = { all: [DEFAULT, ...named], named }[update.target] ?? [update.target];
    return {
      dataset: withGraphs(
        dataset,
        targets.map((name: Term) => [name, none]),
      ),
      doubt,
    };
  }
  const { type, source, target } = update;
  if (source === target) return store;
  if (source !== DEFAULT && !dataset.named.has(source)) {
    return { dataset, doubt: `a store may take the absent graph ${source} for an empty one` };
  }
  const moved = graphOf(dataset, source);
  const filled = type === "add" ? graphOf(dataset, target).plus(moved.ids()) : moved;
  return {
    dataset: withGraphs(dataset, [
      [target, filled],
      [source, type === "move" ? none : moved],
    ]),
    doubt,
  };
}

/** All that a store holds in its default graph, or in its named ones. Spellings of one value count once. */
export function stateOf({ dataset, doubt, open }: Store, graphs: "default" | "named"): Allowed {
  const rowsOf = (pick: (graph: Graph) => Graph | undefined): Cells[] =>
    [...(graphs === "named" ? dataset.named : [[undefined, dataset.default] as const])].flatMap(([name, graph]) =>
      (pick(graph)?.triples() ?? []).map(([s, p, o]): Cells => {
        const object = (open?.size && open.get(quadKey([s, p, o, name]))) || o;
        return name === undefined ? [s, p, object] : [s, p, object, name];
      }),
    );
  const [pool, optional] = [rowsOf((graph) => graph), rowsOf((graph) => graph.optional)];
  const possible = optional.length > 0 ? pool.concat(optional) : undefined;
  const bounds = possible && { sure: pool, possible, least: 0, most: possible.length, exact: true };
  return {
    form: "select",
    variables: graphs === "named" ? [...TRIPLE_COLUMNS, "g"] : TRIPLE_COLUMNS,
    stretches: [{ size: pool.length, pool }],
    asSet: true,
    doubt: doubt === undefined ? bounds && { why: OPTIONAL_ENTAILMENTS, bounds } : { why: doubt },
  };
}

/** @throws Unanswerable */
export function applyUpdates(updates: readonly Update[], store: Store, gear: Gear): Store {
  return updates.reduce((before, update) => apply(update, before, gear), store);
}
