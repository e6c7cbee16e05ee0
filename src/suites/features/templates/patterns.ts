/* The features that combine triples. */
import type { Term } from "../../../terms.js";
import { count, one, type Template, template } from "./template.js";

const star = (predicates: readonly Term[]): string[] => predicates.map((one, at) => `?s ${one} ?o${at + 1} .`);
const chain = (predicates: readonly Term[]): string[] => predicates.map((one, at) => `?n${at} ${one} ?n${at + 1} .`);

type Operator = (left: string, right: string) => string;

/** The count of some triple patterns, of which those from `cut` on are the operator's right side. */
const split = (operator: Operator, patterns: readonly string[], cut = 1): string =>
  count(operator(patterns.slice(0, cut).join(" "), patterns.slice(cut).join(" ")));

/** The shapes in which every operator is tried. */
function pairings(name: string, title: string, operator: Operator): Template[] {
  const pair = (predicates: readonly Term[]): string => split(operator, star(predicates));
  return [
    template(`${name}-small-large`, `${title} of a small predicate and a large one`, "skewed", pair),
    template(`${name}-large-small`, `${title} of a large predicate and a small one`, "skewed", (found) =>
      pair(found.toReversed()),
    ),
    template(`${name}-large-large`, `${title} of two large predicates`, "large", pair),
    template(`${name}-few-matches`, `${title} of two predicates that match least for their size`, "sparse", pair),
    template(`${name}-star`, `${title} of a star of two predicates and a third`, "star", (found) =>
      split(operator, star(found), 2),
    ),
    template(`${name}-chain`, `${title} of a chain of two predicates and a third`, "chain", (found) =>
      split(operator, chain(found), 2),
    ),
  ];
}

/** For an operator whose right side is a group of its own. */
function nestings(name: string, keyword: string): Template[] {
  const operator: Operator = (left, right) => `${left} ${keyword} { ${right} }`;
  return [
    ...pairings(name, keyword, operator),
    template(`${name}-inner-star`, `${keyword} of a predicate and a star of two`, "star", (found) =>
      split(operator, star(found)),
    ),
    template(`${name}-inner-chain`, `${keyword} of a predicate and a chain of two`, "chain", (found) =>
      split(operator, chain(found)),
    ),
  ];
}

const all = (patterns: readonly string[]): string => count(patterns.join(" "));

export const JOINS: readonly Template[] = [
  ...pairings("join", "a join", (left, right) => `${left} ${right}`),
  template("join-many-matches", "a join of two predicates with many rows", "fertile", (found) => all(star(found))),
  template("join-long-star", "a star of four to eight predicates", "longStar", (found) => all(star(found))),
  template("join-long-chain", "a chain of four to six predicates", "longChain", (found) => all(chain(found))),
  template("join-objects", "a join on objects", "sharedObjects", ([p, q]) => count(`?a ${p} ?o . ?b ${q} ?o`)),
  template("join-two-columns", "a join on subject and object", "parallel", ([p, q]) =>
    count(`?s ${p} ?o . ?s ${q} ?o`),
  ),
  template("join-triangle", "a cycle of three triples", "triangle", ([p, q, r]) =>
    count(`?a ${p} ?b . ?b ${q} ?c . ?a ${r} ?c`),
  ),
];

export const OPTIONALS: readonly Template[] = nestings("optional", "OPTIONAL");
export const MINUSES: readonly Template[] = nestings("minus", "MINUS");

export const EXISTENCE: readonly Template[] = [
  ...nestings("exists", "FILTER EXISTS"),
  template("not-exists", "FILTER NOT EXISTS of a large predicate and a small one", "skewed", ([small, large]) =>
    count(`?s ${large} ?o1 FILTER NOT EXISTS { ?s ${small} ?o2 }`),
  ),
];

const union = (p: Term, q: Term): string => `{ ?s ${p} ?o } UNION { ?s ${q} ?o }`;

export const UNIONS: readonly Template[] = [
  template("union-plain", "the union of the two largest predicates", "twoLargest", ([p, q]) => count(union(p, q))),
  template("union-filtered", "a union, and a filter that few rows pass", "twoLargest", ([p, q]) =>
    count(`${union(p, q)} FILTER (?s = ?o)`),
  ),
  template("union-joined", "a union, joined with a large predicate", "star", ([p, q, r]) =>
    count(`${union(p, q)} ?s ${r} ?other`),
  ),
  template("union-distinct", "the distinct subjects of a union", "twoLargest", ([p, q]) =>
    one("COUNT(DISTINCT ?s)", union(p, q)),
  ),
];

export const PATHS: readonly Template[] = [
  template("path-sequence", "a path of two predicates", "steps", ([p, q]) => count(`?s ${p}/${q} ?o`)),
  template("path-inverse", "a path with a step backward", "sharedObjects", ([p, q]) => count(`?s ${p}/^${q} ?o`)),
  template("path-alternative", "a choice of two predicates", "twoLargest", ([p, q]) => count(`?s ${p}|${q} ?o`)),
  template("path-closure", "all pairs that a repeated predicate links", "closure", (p) => count(`?s ${p}+ ?o`)),
  template("path-into-closure", "a step, and then a repeated predicate", "intoClosure", ([p, q]) =>
    count(`?s ${p}/${q}+ ?o`),
  ),
  template("path-from-node", "one or more steps from a node", "source", ({ predicate, node }) =>
    count(`${node} ${predicate}+ ?o`),
  ),
  template("path-to-node", "any number of steps to a node", "target", ({ predicate, node }) =>
    count(`?s ${predicate}* ${node}`),
  ),
];
