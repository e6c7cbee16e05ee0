import type { Findings } from "../survey/survey.js";

/** A query with holes for what a survey finds. */
export interface Template {
  readonly name: string;
  readonly description: string;
  /** Without it, it suits any data. */
  readonly needs?: keyof Findings;
  /** A query whose first ` WHERE ` is its own, and not a subquery's. */
  fill(findings: Findings): string;
}

export function template<Key extends keyof Findings>(
  name: string,
  description: string,
  needs: Key,
  fill: (found: NonNullable<Findings[Key]>) => string,
): Template {
  return { name, description, needs, fill: (findings) => fill(findings[needs] as NonNullable<Findings[Key]>) };
}

/** Most queries give one number, so that little of their time goes into sending it. */
export const one = (aggregate: string, pattern: string): string =>
  `SELECT (${aggregate} AS ?result) WHERE { ${pattern} }`;

export const count = (pattern: string): string => one("COUNT(*)", pattern);

/** What the data lacks, where a rule finds nothing. */
export const LACKING: Readonly<Record<keyof Findings, string>> = {
  largest: "there are no triples",
  twoLargest: "there are fewer than two predicates",
  exported: "no predicate has from one triple to a million",
  thousands: "no predicate has from 1,001 triples to a million",
  skewed: "no smaller predicate shares subjects with the largest",
  large: "no two predicates share subjects, in a join of a bearable size",
  fertile: "no second pair of predicates shares subjects",
  sparse: "no third pair of predicates shares subjects",
  star: "no three predicates were found that share subjects",
  longStar: "no four predicates were found that share subjects",
  steps: "no predicate leads to the subjects of another, in a join of a bearable size",
  chain: "no chain of three predicates was found",
  longChain: "no chain of four predicates was found",
  sharedObjects: "no two predicates share objects, in a join of a bearable size",
  parallel: "no two predicates link the same two nodes",
  triangle: "no triangle was found",
  closure: "no predicate leads further when it is repeated, to a closure of a bearable size",
  intoClosure: "no predicate leads into another that can be repeated, to a closure of a bearable size",
  source: "no predicate leads further from an IRI when it is repeated",
  target: "no predicate leads further to an IRI when it is repeated",
  fewObjects: "no large predicate has several objects, and one of them twice",
  manyObjects: "there is no second predicate to group by",
  numbers: "no predicate has only finite numbers as objects",
  instants: "no predicate has only xsd:dateTime values as objects, and SPARQL defines no functions of xsd:date",
  texts: "no predicate has only strings as objects",
  strings: "no predicate has only strings without a language tag as objects",
  tagged: "no predicate has only strings with a language tag as objects",
};
