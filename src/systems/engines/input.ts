import type { GraphShape } from "../../operations/session.js";
import { type Adjacency, type Csr, degreeOf } from "../../reference/csr.js";
import { neighboursOf } from "../../reference/undirected.js";

/**
 * Which arcs a program reads. Only `weighted` has weights; `symmetric` has both directions even of a directed graph's arcs;
 * `once` has each pair of neighbours in one direction, for a program that ignores directions.
 */
export type Arcs = "outgoing" | "incoming" | "weighted" | "symmetric" | "once";

/** What decides whether an engine's definition is the task's. */
export interface GraphFacts extends Pick<GraphShape, "directed" | "vertices" | "weighted"> {
  /** An undirected edge is two. */
  readonly arcs: number;
  readonly isolated: number;
  /** Vertices with incoming arcs and no outgoing ones. */
  readonly sinks: number;
  readonly wholeWeights: boolean;
  readonly heaviest: number;
}

export function factsOf({ directed, vertices, outgoing, incoming }: Csr): GraphFacts {
  let [isolated, sinks, heaviest] = [0, 0, 0];
  for (let vertex = 0; vertex < vertices; vertex++) {
    if (degreeOf(outgoing, vertex) > 0) continue;
    if (degreeOf(incoming, vertex) > 0) sinks++;
    else isolated++;
  }
  const { weights } = outgoing;
  for (const weight of weights ?? []) heaviest = Math.max(heaviest, weight);
  const wholeWeights = weights?.every((weight) => Number.isInteger(weight) && weight >= 0) ?? false;
  const arcs = outgoing.targets.length;
  return { directed, vertices, arcs, weighted: weights !== undefined, isolated, sinks, wholeWeights, heaviest };
}

/** The name of the file with these arcs. In an undirected graph, three kinds are the same file. */
export function fileOf(arcs: Arcs, directed: boolean): string {
  return `graph-${!directed && (arcs === "outgoing" || arcs === "incoming") ? "symmetric" : arcs}`;
}

/** The incoming arcs that go with a directed graph's outgoing ones. */
export function reversedOf(arcs: Arcs, csr: Csr): Adjacency | undefined {
  if (!csr.directed) return undefined;
  if (arcs === "weighted") return csr.incoming;
  return arcs === "outgoing" ? rowsOf("incoming", csr) : undefined;
}

export function rowsOf(arcs: Arcs, csr: Csr): Adjacency {
  if (arcs === "weighted") return csr.outgoing;
  if (arcs === "once") return upperHalf(neighboursOf(csr));
  const { offsets, targets } = arcs === "symmetric" ? neighboursOf(csr) : csr[arcs];
  return { offsets, targets };
}

function upperHalf(all: Adjacency): Adjacency {
  const offsets = new Uint32Array(all.offsets.length);
  const targets = new Uint32Array(all.targets.length / 2);
  for (let vertex = 0, arc = 0, kept = 0; vertex < offsets.length - 1; vertex++) {
    for (const end = all.offsets[vertex + 1] as number; arc < end; arc++) {
      if ((all.targets[arc] as number) > vertex) targets[kept++] = all.targets[arc] as number;
    }
    offsets[vertex + 1] = kept;
  }
  return { offsets, targets };
}
