import type { BlockJob, Range } from "../block-job.js";
import type { EdgeBatch } from "../graph/graph.js";
import { type AttributeTable, columnsDrawer, rowBytes } from "./attributes.js";
import { endsWriter, type Topology } from "./topology.js";

interface LinkSpec {
  readonly topology: Topology;
  readonly table: AttributeTable;
}

/** About the most memory that a block takes. */
const BLOCK_BYTES = 1 << 20;

export function linkJob(spec: LinkSpec): BlockJob<LinkSpec, EdgeBatch> {
  return {
    module: "dist/src/datasets/network/link-blocks.js",
    drawer: linkDrawer,
    spec,
    count: spec.topology.links,
    blockSize: Math.ceil(BLOCK_BYTES / (8 + rowBytes(spec.table))),
  };
}

export function linkDrawer({ topology, table }: LinkSpec): (range: Range) => EdgeBatch {
  const writeEnds = endsWriter(topology);
  const drawColumns = columnsDrawer(table);
  return (range) => {
    const sources = new Uint32Array(range.end - range.start);
    const targets = new Uint32Array(sources.length);
    for (let row = 0; row < sources.length; row++) writeEnds(range.start + row, row, sources, targets);
    return { sources, targets, columns: drawColumns(range) };
  };
}
