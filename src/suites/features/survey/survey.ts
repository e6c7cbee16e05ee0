import { compareText } from "../../../reference/sparql/compare.js";
import type { Dataset } from "../../../reference/sparql/dataset.js";
import type { Term } from "../../../terms.js";
import { type Joins, joinsOf } from "./joins.js";
import { type Paths, pathsOf } from "./paths.js";
import { best, censusOf } from "./predicates.js";
import { type Values, valuesOf } from "./values.js";

/** What the rules chose. Each is missing where the data has nothing for it. */
export interface Findings extends Joins, Paths, Values {
  readonly largest?: Term;
  readonly twoLargest?: readonly [Term, Term];
  /** The largest predicate that is not too large to be fetched whole, and the same if it has over 1,000 triples. */
  readonly exported?: Term;
  readonly thousands?: Term;
}

/** The same triples give the same survey, in whatever order they come. */
export interface Survey extends Findings {
  /** The named graph that was surveyed, since it is larger than the default graph. */
  readonly graph?: Term;
}

export const MOST_EXPORTED = 1_000_000;

export function surveyOf(dataset: Dataset): Survey {
  const named = [...dataset.named].filter(([name]) => name.startsWith("<")).sort(([a], [b]) => compareText(a, b));
  const [name, graph = dataset.default] = best(named, ([, { size }]) => size) ?? [];
  const inNamed = graph.size > dataset.default.size;
  const census = censusOf(inNamed ? graph : dataset.default);
  const [first, second] = census.predicates;
  const exported = census.predicates.find(({ size }) => size <= MOST_EXPORTED);
  return {
    graph: inNamed ? name : undefined,
    largest: first?.term,
    twoLargest: first && second && [first.term, second.term],
    exported: exported?.term,
    thousands: exported && exported.size > 1000 ? exported.term : undefined,
    ...joinsOf(census),
    ...pathsOf(census),
    ...valuesOf(census),
  };
}
