import { mapLeaves } from "../../rdf12-terms.js";
import type { Term } from "../../terms.js";
import type { DatasetClause } from "./algebra.js";
import { Dictionary } from "./dictionary.js";
import { Graph } from "./graph.js";

/** An RDF dataset that never changes. Its graphs share one dictionary, and none of the named ones is empty. */
export interface Dataset {
  readonly default: Graph;
  readonly named: ReadonlyMap<Term, Graph>;
}

export type Quad = readonly [subject: Term, predicate: Term, object: Term, graph?: Term];

export const DEFAULT = "default";

export const emptyDataset = (): Dataset => ({ default: new Graph(new Dictionary()), named: new Map() });

export function graphOf(dataset: Dataset, name: Term): Graph {
  return name === DEFAULT ? dataset.default : (dataset.named.get(name) ?? new Graph(dataset.default.dictionary));
}

/** The dataset with these graphs in the place of those of their names. */
export function withGraphs(dataset: Dataset, graphs: readonly (readonly [name: Term, graph: Graph])[]): Dataset {
  const others = graphs.filter(([name]) => name !== DEFAULT);
  const named =
    others.length > 0
      ? new Map([...new Map([...dataset.named, ...others])].filter(([, { size }]) => size > 0))
      : dataset.named;
  return { default: graphs.findLast(([name]) => name === DEFAULT)?.[1] ?? dataset.default, named };
}

export function changed(dataset: Dataset, change: "plus" | "minus", quads: Iterable<Quad>): Dataset {
  const { dictionary } = dataset.default;
  const byGraph = new Map<Term, number[]>();
  for (const [subject, predicate, object, name = DEFAULT] of quads) {
    const ids = byGraph.get(name) ?? [];
    ids.push(dictionary.add(subject), dictionary.add(predicate), dictionary.add(object));
    byGraph.set(name, ids);
  }
  return withGraphs(
    dataset,
    [...byGraph].map(([name, ids]) => [name, graphOf(dataset, name)[change](ids)]),
  );
}

export function mapGraphs(dataset: Dataset, map: (graph: Graph) => Graph): Dataset {
  return {
    default: map(dataset.default),
    named: new Map([...dataset.named].map(([name, graph]) => [name, map(graph)])),
  };
}

/** The dataset as a store has it that keeps each literal in this spelling. */
export function respelt(dataset: Dataset, spelling: (term: Term) => Term): Dataset {
  const { dictionary } = dataset.default;
  const ids = Int32Array.from({ length: dictionary.size }, (_, id) =>
    id && dictionary.isTyped(id) ? dictionary.add(mapLeaves(dictionary.term(id), spelling)) : id,
  );
  if (ids.every((to, from) => to === from)) return dataset;
  return mapGraphs(dataset, (graph) => new Graph(dictionary).plus(graph.ids().map((id) => ids[id] as number)));
}

/** The dataset that FROM and FROM NAMED describe: https://www.w3.org/TR/sparql11-query/#specifyingDataset */
export function described(dataset: Dataset, clause: DatasetClause): Dataset {
  const [first, ...more] = clause.default.map((name) => graphOf(dataset, name));
  const merged = more.reduce((all, graph) => all.plus(graph.ids()), first ?? new Graph(dataset.default.dictionary));
  const optional = [first, ...more].flatMap((graph) => [...(graph?.optional?.ids() ?? [])]);
  return {
    default:
      optional.length > 0
        ? merged.withOptional(new Graph(merged.dictionary).plus(optional).minus(merged.ids()))
        : merged,
    named: new Map(clause.named.flatMap((name) => (dataset.named.has(name) ? [[name, graphOf(dataset, name)]] : []))),
  };
}
