import { compareText } from "../../../reference/sparql/compare.js";
import type { Graph } from "../../../reference/sparql/graph.js";
import type { Term } from "../../../terms.js";

/** A predicate's triples, as ids, sorted by object. */
export interface Predicate {
  readonly term: Term;
  readonly id: number;
  readonly size: number;
  readonly subjects: Int32Array;
  readonly objects: Int32Array;
}

/** What every rule looks at. */
export interface Census {
  readonly graph: Graph;
  /** The largest comes first, and of two that tie, the one whose IRI does. */
  readonly predicates: readonly Predicate[];
  /** The first of them, which alone are tried in combination. That keeps the work in proportion to the data. */
  readonly leading: readonly Predicate[];
  /** No join or path that is chosen has more rows. */
  readonly mostRows: number;
}

const LEADING = 48;

export function censusOf(graph: Graph): Census {
  const ids = new Set<number>();
  graph.match(0, 0, 0, (_, predicate) => ids.add(predicate));
  const [subjects, objects] = [new Int32Array(graph.size), new Int32Array(graph.size)];
  let end = 0;
  const predicates = [...ids].map((id): Predicate => {
    const size = graph.match(0, id, 0, (subject, _, object) => {
      subjects[end] = subject;
      objects[end++] = object;
    });
    const own = (column: Int32Array): Int32Array => column.subarray(end - size, end);
    return { term: graph.dictionary.term(id), id, size, subjects: own(subjects), objects: own(objects) };
  });
  predicates.sort((a, b) => b.size - a.size || compareText(a.term, b.term));
  return { graph, predicates, leading: predicates.slice(0, LEADING), mostRows: Math.max(graph.size, 10_000) };
}

/** The item with the highest score. Of those that tie, the first. */
export function best<Item>(items: readonly Item[], score: (item: Item) => number): Item | undefined {
  return items.reduce<Item | undefined>((top, item) => (top && score(top) >= score(item) ? top : item), undefined);
}

/** The sum of the weights of some nodes. */
export function weightOf(nodes: Int32Array, weights: Float64Array): number {
  let sum = 0;
  for (let at = 0; at < nodes.length; at++) sum += weights[nodes[at] as number] as number;
  return sum;
}

/** Gives each node of `to` the weights of the nodes beside it in `from`. Without `weights`, it counts them. */
export function carried({ graph }: Census, from: Int32Array, to: Int32Array, weights?: Float64Array): Float64Array {
  const sums = new Float64Array(graph.dictionary.size);
  for (let at = 0; at < to.length; at++) {
    (sums[to[at] as number] as number) += weights ? (weights[from[at] as number] as number) : 1;
  }
  return sums;
}
