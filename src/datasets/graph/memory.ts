import { BATCH_ROWS, BatchBuilder, sliceBatch } from "./batches.js";
import { fieldOf } from "./columns.js";
import type { EdgeBatch, RawGraph, Vertices } from "./graph.js";

/** A graph over edges that are all in memory. */
export function graphOfBatch(directed: boolean, vertices: Vertices, all: EdgeBatch): RawGraph {
  return {
    directed,
    vertices,
    edgeFields: all.columns.map(fieldOf),
    edgeCount: all.sources.length,
    async *edges(): AsyncGenerator<EdgeBatch> {
      for (let start = 0; start < all.sources.length; start += BATCH_ROWS) {
        yield sliceBatch(all, start, start + BATCH_ROWS);
      }
    },
  };
}

/** All edges, in memory of their own. */
export async function collect(graph: RawGraph): Promise<EdgeBatch> {
  const builder = new BatchBuilder(graph.edgeFields, Math.ceil(graph.edgeCount));
  for await (const batch of graph.edges()) builder.append(batch);
  return builder.take();
}
