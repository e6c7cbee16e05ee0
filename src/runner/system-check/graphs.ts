import { RandomStream } from "../../datasets/random.js";
import type { EdgeArrays } from "../../reference/csr.js";

type Edge = readonly [source: number, target: number];

/** A small graph on which an adapter is tried. */
export interface SmallGraph {
  readonly name: string;
  readonly edges: EdgeArrays;
  /** With loops and duplicates, in either direction. */
  readonly raw: boolean;
  /** Where searches start. The last reaches nothing, or little. */
  readonly sources: readonly number[];
}

const CORE = 24;
/** Longer than the depths and rounds at which systems stop by default. */
const TAIL = 110;

function tuples(label: string, count: number): Edge[] {
  const random = new RandomStream("1", label);
  return Array.from({ length: count }, (_, at) => [random.below(CORE, at, 0), random.below(CORE, at, 1)]);
}

function simple(directed: boolean, edges: readonly Edge[]): Edge[] {
  const turned = edges.map(([a, b]): Edge => (directed || a < b ? [a, b] : [b, a])).filter(([a, b]) => a !== b);
  return [...new Map(turned.map((edge) => [edge.join(), edge])).values()].sort(([a, b], [c, d]) => a - c || b - d);
}

function path(first: number, length: number): Edge[] {
  return Array.from({ length }, (_, at) => [first + at, first + at + 1]);
}

function arrays(directed: boolean, vertices: number, edges: readonly Edge[], weighted: boolean): EdgeArrays {
  const random = new RandomStream("1", "weights");
  return {
    directed,
    vertices,
    sources: Uint32Array.from(edges, ([source]) => source),
    targets: Uint32Array.from(edges, ([, target]) => target),
    // Odd eighths are exact in any precision, and none could be taken for an integer.
    weights: weighted ? Float64Array.from(edges, (_, at) => (2 * random.below(16, at) + 1) / 8) : undefined,
  };
}

/** A dense core, a long tail, an isolated vertex, a second component, and an isolated vertex above every edge. */
function awkward(name: string, directed: boolean): SmallGraph {
  const end = CORE - 1 + TAIL;
  const edges = simple(directed, [...tuples(name, 110), ...path(CORE - 1, TAIL), ...path(end + 2, 2)]);
  return { name, edges: arrays(directed, end + 6, edges, true), raw: false, sources: [3, end + 4] };
}

/** A ring with chords. Every vertex has an outgoing arc, no arc has its reverse, and there are no weights. */
function ring(name: string, directed: boolean): SmallGraph {
  const chords = simple(false, tuples(name, 50)).filter(([a, b]) => b - a < CORE - 1);
  const edges = simple(directed, [...chords, ...path(0, CORE - 1), [CORE - 1, 0]]);
  return { name, edges: arrays(directed, CORE, edges, false), raw: false, sources: [5] };
}

export function smallGraphs(): SmallGraph[] {
  return [
    awkward("directed", true),
    awkward("undirected", false),
    ring("directed-ring", true),
    ring("undirected-ring", false),
    { name: "raw-tuples", edges: arrays(false, CORE + 2, tuples("raw", 120), true), raw: true, sources: [3] },
  ];
}
