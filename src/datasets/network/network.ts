import { InputError } from "../../errors.js";
import { drawBlocks, type GraphGenerator, partRange, tuplesOf } from "../generator.js";
import { fieldOf } from "../graph/columns.js";
import type { Vertices } from "../graph/graph.js";
import { canonicalSeed } from "../random.js";
import { type AttributeTable, checkRanges, columnsDrawer, rowBytes } from "./attributes.js";
import { linkJob } from "./link-blocks.js";
import type { NetworkModel } from "./model.js";
import { STAND_INS } from "./presets.js";
import { topologyOf } from "./topology.js";

export { loadNetworkModel, type NetworkModel, parseNetworkModel } from "./model.js";

/** Raise it whenever the same model, scale and seed would give another network. The golden tests tell. */
export const NETWORK_VERSION = "1";

/** Links are streamed, but a graph holds the attributes of its nodes in memory. */
const MAX_NODE_BYTES = 2e9;

/** The network that a model gives. The scale multiplies its nodes. */
export function network(model: NetworkModel, options: { seed: string; scale?: number | undefined }): GraphGenerator {
  const { scale = 1 } = options;
  if (!(scale > 0 && Number.isFinite(scale))) {
    throw new InputError(`the scale ${scale} is out of range`, "give a --scale above 0; it multiplies the nodes");
  }
  const seed = canonicalSeed(options.seed);
  const topology = topologyOf(model, scale, seed);
  const nodes: AttributeTable = { seed, owner: "node", rows: topology.nodes, attributes: model.nodeAttributes };
  const links: AttributeTable = { seed, owner: "link", rows: topology.links, attributes: model.linkAttributes };
  checkRanges(nodes);
  checkRanges(links);
  return {
    title: titleOf(model, scale, seed),
    recipe: {
      generator: "network",
      version: NETWORK_VERSION,
      seed,
      parameters: { ...(model.preset && { preset: model.preset }), scale: String(scale) },
      model: { turtle: model.turtle, sha256: model.sha256, departures: [] },
    },
    directed: model.directed,
    vertexCount: topology.nodes,
    tupleCount: topology.links,
    graph(drawing) {
      const { start, end } = partRange(topology.links, drawing?.part);
      return {
        directed: model.directed,
        vertices: verticesOf(nodes),
        edgeFields: links.attributes.map(fieldOf),
        edgeCount: end - start,
        edges: () => drawBlocks(linkJob({ topology, table: links }), drawing),
      };
    },
    tuples: (drawing) => tuplesOf(drawBlocks(linkJob({ topology, table: { ...links, attributes: [] } }), drawing)),
  };
}

function verticesOf(table: AttributeTable): Vertices {
  const bytes = table.rows * rowBytes(table);
  if (bytes > MAX_NODE_BYTES) {
    throw new InputError(
      `the attributes of the nodes could take ${(bytes / 1e9).toFixed(1)} GB of memory, and the limit is 2 GB`,
      "use a smaller --scale, or give the nodes fewer or shorter attributes",
    );
  }
  return { count: table.rows, ids: { kind: "range" }, columns: columnsDrawer(table)({ start: 0, end: table.rows }) };
}

/** Different data never shares a title, which the audit would take for one name with two contents. */
function titleOf({ preset, sha256 }: NetworkModel, scale: number, seed: string): string {
  const standIn = preset && STAND_INS.includes(preset) ? " stand-in" : "";
  const name = preset ? `Network ${preset.toUpperCase()}${standIn}` : `Network, model ${sha256.slice(0, 8)}`;
  return `${name}${scale === 1 ? "" : `, scale ${scale}`}${seed === "1" ? "" : `, seed ${seed}`}`;
}
