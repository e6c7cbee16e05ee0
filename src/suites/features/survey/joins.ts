/* Chooses predicates to join. The size of a star or chain follows from the degrees of its nodes, so none is carried out. */
import type { Term } from "../../../terms.js";
import { best, type Census, carried, type Predicate, weightOf } from "./predicates.js";

export type Pair = readonly [Term, Term];
export type Trio = readonly [Term, Term, Term];

export interface Joins {
  /** These share subjects: a small predicate and the largest, */
  readonly skewed?: Pair;
  /** the two largest, */
  readonly large?: Pair;
  /** another two with the most rows, */
  readonly fertile?: Pair;
  /** and another two with the fewest rows for their size. */
  readonly sparse?: Pair;
  readonly star?: Trio;
  readonly longStar?: readonly Term[];
  /** In these, the objects of each predicate are subjects of the next. */
  readonly steps?: Pair;
  readonly chain?: Trio;
  readonly longChain?: readonly Term[];
  readonly sharedObjects?: Pair;
  /** The second links the same nodes as the first. */
  readonly parallel?: Pair;
  /** The third links the ends of the chain of the others. */
  readonly triangle?: Trio;
}

interface Join {
  readonly predicates: readonly Predicate[];
  /** The triples of all its predicates. */
  readonly input: number;
  readonly rows: number;
}

type Shape = "star" | "chain";

const LONGEST = { star: 8, chain: 6 };
/** Of the largest joins of one length, so many are tried until so many could be made longer. */
const BEAM = { tried: 32, grown: 8 };
/** A small predicate is at most this share of the largest. */
const SMALL = 1 / 50;
/** The search for a triangle follows this many times `mostRows` paths. */
const TRIANGLE_EFFORT = 4;

function joinOf(predicates: readonly Predicate[], rows: number): Join {
  return { predicates, rows, input: predicates.reduce((sum, { size }) => sum + size, 0) };
}

const fits = ({ mostRows }: Census, { rows }: Join): boolean => rows > 0 && rows <= mostRows;
const byInput = (joins: readonly Join[]): Join[] => joins.toSorted((a, b) => b.input - a.input);

function termsOf<Terms extends readonly Term[]>(join: Pick<Join, "predicates"> | undefined): Terms | undefined {
  return join?.predicates.map(({ term }) => term) as Terms | undefined;
}

/** The joins of one more predicate, from among `next`, that are neither empty nor too large. */
function extensions(
  census: Census,
  shape: Shape,
  predicates: readonly Predicate[],
  next: readonly Predicate[],
): Join[] {
  let rows: Float64Array | undefined;
  for (const { subjects, objects } of predicates) {
    rows = carried(census, subjects, shape === "star" ? subjects : objects, rows);
  }
  return next
    .filter((predicate) => !predicates.includes(predicate))
    .map((predicate) => joinOf([...predicates, predicate], weightOf(predicate.subjects, rows as Float64Array)))
    .filter((join) => fits(census, join));
}

/** Joins of two predicates, then of three and so on, the largest first. Each pair that meets within one fits too. */
function grow(census: Census, shape: Shape): Join[][] {
  const { leading } = census;
  const pairs = leading.map((first, at) =>
    extensions(census, shape, [first], leading.slice(shape === "star" ? at : 0)),
  );
  const partners = new Map(leading.map((first, at) => [first, pairs[at]?.map(({ predicates }) => predicates[1])]));
  const levels = [byInput(pairs.flat())];
  while (levels.length + 1 < LONGEST[shape]) {
    const grown: Join[][] = [];
    for (const { predicates } of levels.at(-1)?.slice(0, BEAM.tried) ?? []) {
      const meeting = shape === "star" ? predicates : predicates.slice(-1);
      const next = leading.filter((one) => meeting.every((own) => partners.get(own)?.includes(one)));
      const longer = next.length > 0 ? extensions(census, shape, predicates, next) : [];
      if (longer.length > 0 && grown.push(longer) === BEAM.grown) break;
    }
    if (grown.length === 0) break;
    levels.push(byInput(grown.flat()));
  }
  return levels;
}

function skewed(census: Census): Pair | undefined {
  const [largest] = census.predicates;
  if (!largest) return undefined;
  const partners = extensions(census, "star", [largest], census.predicates).flatMap((join) => join.predicates.slice(1));
  const small = partners.find(({ size }) => size <= SMALL * largest.size) ?? partners.at(-1);
  return small && small.size < largest.size ? [small.term, largest.term] : undefined;
}

function sharedObjects(census: Census): Join | undefined {
  const pairs = census.leading.flatMap((first, at) => {
    const rows = carried(census, first.subjects, first.objects);
    return census.leading.slice(at + 1).map((second) => joinOf([first, second], weightOf(second.objects, rows)));
  });
  return byInput(pairs.filter((join) => fits(census, join)))[0];
}

/** A chain of one or two predicates, with the predicate that most often links its ends in another way. */
function closed({ graph, leading }: Census, predicates: readonly Predicate[]): Join | undefined {
  const [{ subjects, objects }, second] = predicates as [Predicate, Predicate?];
  const counts = new Map<number, number>();
  const count = (_: number, id: number): unknown => counts.set(id, (counts.get(id) ?? 0) + 1);
  for (const [at, start] of subjects.entries()) {
    const middle = objects[at] as number;
    if (start === middle) continue;
    if (second) graph.match(middle, second.id, 0, (_s, _p, end) => end !== middle && graph.match(start, 0, end, count));
    else graph.match(start, 0, middle, count);
  }
  const others = leading.filter((other) => counts.has(other.id) && (second || other !== predicates[0]));
  return best(
    others.map((other) => joinOf([...predicates, other], counts.get(other.id) ?? 0)),
    ({ rows }) => rows,
  );
}

function triangle(census: Census, steps: readonly Join[]): Join | undefined {
  const isLink = ({ objects }: Predicate): boolean => objects.some((id) => census.graph.match(id, 0, 0) > 0);
  const links = new Set(census.leading.filter(isLink));
  let effort = TRIANGLE_EFFORT * census.mostRows;
  const found = steps.flatMap(({ predicates, input, rows }) => {
    if (!predicates.every((one) => links.has(one)) || input + rows > effort) return [];
    effort -= input + rows;
    return closed(census, predicates) ?? [];
  });
  return best(found, ({ rows }) => rows);
}

export function joinsOf(census: Census): Joins {
  const [pairs = [], ...stars] = grow(census, "star");
  const [steps = [], ...chains] = grow(census, "chain");
  const [large, ...others] = pairs;
  const fertile = best(others, ({ rows }) => rows);
  const rest = others.filter((join) => join !== fertile);
  const parallels = census.leading.flatMap((predicate) => closed(census, [predicate]) ?? []);
  return {
    skewed: skewed(census),
    large: termsOf(large),
    fertile: termsOf(fertile),
    sparse: termsOf(best(rest, ({ predicates, rows }) => (predicates[1]?.size ?? 0) / rows)),
    star: termsOf(stars[0]?.[0]),
    longStar: termsOf(stars.slice(1).at(-1)?.[0]),
    steps: termsOf(steps[0]),
    chain: termsOf(chains[0]?.[0]),
    longChain: termsOf(chains.slice(1).at(-1)?.[0]),
    sharedObjects: termsOf(sharedObjects(census)),
    parallel: termsOf(best(parallels, ({ rows }) => rows)),
    triangle: termsOf(triangle(census, steps)),
  };
}
