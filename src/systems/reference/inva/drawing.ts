import { createRequire } from "node:module";
import type { UndirectedGraph } from "graphology";
import type { InvaAnswer } from "../../../operations/inva/requests.js";
import type { EdgeArrays } from "../../../reference/csr.js";

/** Their types describe a default export, which Node does not give a CommonJS package. */
const require = createRequire(import.meta.url);
const graphology: typeof import("graphology") = require("#bundled/graphology");
const louvain: typeof import("graphology-communities-louvain").default = require("#bundled/graphology-communities-louvain");
const forceAtlas2: typeof import("graphology-layout-forceatlas2").default = require("#bundled/graphology-layout-forceatlas2");

const LAYOUT_ROUNDS = 10;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** Its nodes start on a sunflower spiral, so that no two coincide. */
function graphOf({ vertices, sources, targets }: EdgeArrays): UndirectedGraph {
  const graph = new graphology.UndirectedGraph();
  for (let vertex = 0; vertex < vertices; vertex++) {
    const [radius, angle] = [10 * Math.sqrt(vertex + 1), vertex * GOLDEN_ANGLE];
    graph.addNode(vertex, { x: radius * Math.cos(angle), y: radius * Math.sin(angle) });
  }
  for (const [link, source] of sources.entries()) graph.mergeEdge(source, targets[link]);
  return graph;
}

export function communities(edges: EdgeArrays): InvaAnswer {
  const labels = louvain(graphOf(edges));
  return { values: Int32Array.from({ length: edges.vertices }, (_, vertex) => labels[vertex] as number) };
}

export function positions(edges: EdgeArrays): InvaAnswer {
  const graph = graphOf(edges);
  const points = forceAtlas2(graph, { iterations: LAYOUT_ROUNDS, settings: forceAtlas2.inferSettings(graph) });
  const along = (axis: "x" | "y"): Float64Array =>
    Float64Array.from({ length: edges.vertices }, (_, vertex) => points[vertex]?.[axis] ?? NaN);
  return { x: along("x"), y: along("y") };
}
