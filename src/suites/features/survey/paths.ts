/* Chooses a predicate that can be followed again and again. */
import { compareText } from "../../../reference/sparql/compare.js";
import type { Term } from "../../../terms.js";
import type { Pair } from "./joins.js";
import { best, type Census, carried, type Predicate, weightOf } from "./predicates.js";

/** A predicate, and a node that it leads far from or to. */
export interface Anchored {
  readonly predicate: Term;
  readonly node: Term;
}

export interface Paths {
  /** Of the predicates whose closure is not too large, the one that gains most by it. */
  readonly closure?: Term;
  /** The largest other predicate that leads into that one, and that one. */
  readonly intoClosure?: Pair;
  readonly source?: Anchored;
  readonly target?: Anchored;
}

/** A closure is given up after following this many times `mostRows` links. */
const EFFORT = 4;

/** How many nodes each subject reaches, unless that is too many in all. */
function reachOf({ graph, mostRows }: Census, { id, subjects }: Predicate): Float64Array | undefined {
  const reach = new Float64Array(graph.dictionary.size);
  let [rows, links] = [0, 0];
  for (const start of new Set(subjects)) {
    const reached = new Set<number>();
    const step = (from: number): number => graph.match(from, id, 0, (_s, _p, to) => reached.add(to));
    links += step(start);
    for (const node of reached) links += step(node);
    reach[start] = reached.size;
    rows += reached.size;
    if (rows > mostRows || links > EFFORT * mostRows) return undefined;
  }
  return reach;
}

/** The IRI among `near` with the most paths of two steps. */
function anchor(census: Census, { term }: Predicate, near: Int32Array, far: Int32Array): Anchored | undefined {
  const paths = carried(census, far, near, carried(census, far, near));
  let [node, most] = ["", 1];
  for (const id of near) {
    const count = paths[id] as number;
    if (count < most) continue;
    const name = census.graph.dictionary.term(id);
    if (name.startsWith("<") && (!node || count > most || compareText(name, node) < 0)) [node, most] = [name, count];
  }
  return node ? { predicate: term, node } : undefined;
}

export function pathsOf(census: Census): Paths {
  const { leading, mostRows } = census;
  const repeatable = leading.filter(
    ({ subjects, objects }) => weightOf(objects, carried(census, objects, subjects)) > 0,
  );
  const closures = repeatable.map((predicate) => {
    const reach = reachOf(census, predicate);
    const rowsFrom = ({ objects }: Predicate): number => (reach ? weightOf(objects, reach) : 0);
    const into = leading.find((other) => other !== predicate && rowsFrom(other) > 0 && rowsFrom(other) <= mostRows);
    return { predicate, into, gain: reach && reach.reduce((sum, nodes) => sum + nodes) - predicate.size };
  });
  const closed = best(
    closures.filter(({ gain }) => gain),
    ({ gain = 0 }) => gain,
  );
  // One whose closure is too large can still be followed from one node, and goes further.
  const deep = (closures.find(({ gain }) => gain === undefined) ?? closed)?.predicate;
  return {
    closure: closed?.predicate.term,
    intoClosure: closed?.into && [closed.into.term, closed.predicate.term],
    source: deep && anchor(census, deep, deep.subjects, deep.objects),
    target: deep && anchor(census, deep, deep.objects, deep.subjects),
  };
}
