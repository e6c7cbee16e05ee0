import { InputError } from "../../errors.js";
import { type DrawOptions, type GraphGenerator, partRange, refuseOversizedGraph, tuplesOf } from "../generator.js";
import type { EdgeBatch, RawGraph } from "../graph/graph.js";

/** Graph500's chances of the quadrants (0,0), (0,1), (1,0) and (1,1), at each level. */
export const INITIATOR = [0.57, 0.19, 0.19, 0.05] as const;

export const DEFAULT_EDGEFACTOR = 16;

/** Tuples are counted in doubles. */
const MAX_TUPLES = 2 ** 52;

export function checkScale(generator: string, scale: number, most: number): void {
  if (Number.isInteger(scale) && scale >= 1 && scale <= most) return;
  throw new InputError(
    `${generator} has no scale ${scale}`,
    `give a whole number from 1 to ${most}: the base-2 logarithm of the number of vertices`,
  );
}

export function countTuples(vertexCount: number, edgefactor: number): number {
  if (!(edgefactor > 0)) {
    throw new InputError(`${edgefactor} is not an edgefactor`, "give the tuples for each vertex, above 0, such as 16");
  }
  const count = Math.round(edgefactor * vertexCount);
  if (count > MAX_TUPLES) {
    throw new InputError(`edgefactor ${edgefactor} gives more than 2^52 tuples`, "lower the edgefactor or the scale");
  }
  return count;
}

/** An undirected graph on the vertices 0..vertexCount-1. */
export function kroneckerGraph(
  size: Pick<GraphGenerator, "title" | "vertexCount" | "tupleCount">,
  options: DrawOptions | undefined,
  { edgeFields, edges }: Pick<RawGraph, "edgeFields" | "edges">,
): RawGraph {
  refuseOversizedGraph(size);
  const { start, end } = partRange(size.tupleCount, options?.part);
  return {
    directed: false,
    vertices: { count: size.vertexCount, ids: { kind: "range" }, columns: [] },
    edgeFields,
    edgeCount: end - start,
    edges,
  };
}

/** A generator of edges without attributes. */
export function kroneckerGenerator(
  about: Omit<GraphGenerator, "graph" | "tuples">,
  edges: (draw?: DrawOptions) => AsyncIterable<EdgeBatch>,
): GraphGenerator {
  return {
    ...about,
    graph: (draw) => ({
      ...kroneckerGraph(about, draw, { edgeFields: [], edges: () => edges(draw) }),
      directed: about.directed,
    }),
    tuples: (draw) => tuplesOf(edges(draw)),
  };
}
