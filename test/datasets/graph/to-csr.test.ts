import fc from "fast-check";
import { expect, it } from "vitest";
import type { Column, Graph } from "../../../src/datasets/graph/graph.js";
import { requireRoom, toCsr } from "../../../src/datasets/graph/to-csr.js";
import { buildCsr } from "../../../src/reference/build-csr.js";
import { randomEdges } from "../../reference/graphs.js";
import { graphOf } from "./literals.js";
import { simpleGraph } from "./simple-graph.js";

const oneEdge = (...edgeColumns: Column[]): Graph => ({
  ...graphOf({ directed: true, ids: ["a", "b"], edges: [["a", "b"]], edgeColumns }),
  simple: true,
});

it("gives what buildCsr does", async () => {
  const property = fc.asyncProperty(randomEdges(40), async (edges) => {
    expect(await toCsr(simpleGraph(edges), { weights: true })).toEqual(buildCsr(edges));
    expect(await toCsr(simpleGraph(edges))).toEqual(buildCsr({ ...edges, weights: undefined }));
  });
  await fc.assert(property, { seed: 7, numRuns: 100 });
});

it("takes integers of another attribute for weights", async () => {
  const graph = oneEdge({ name: "metres", type: "integer", values: BigInt64Array.of(12n) });
  expect((await toCsr(graph, { weights: "metres" })).outgoing.weights).toEqual(Float64Array.of(12));
});

it.each<[string, Column]>([
  ['no attribute "weight"', { name: "metres", type: "float", values: Float64Array.of(1) }],
  ["holds strings", { name: "weight", type: "string", values: ["heavy"] }],
  ["from a to b has the weight -3", { name: "weight", type: "integer", values: BigInt64Array.of(-3n) }],
  ["has the weight NaN", { name: "weight", type: "float", values: Float64Array.of(Number.NaN) }],
  ["has no weight", { name: "weight", type: "float", values: Float64Array.of(0), missing: Uint8Array.of(1) }],
])("refuses weights, and only if asked for them: %s", async (message, column) => {
  await expect(toCsr(oneEdge(column), { weights: true })).rejects.toThrow(message);
  expect((await toCsr(oneEdge(column))).outgoing.targets).toEqual(Uint32Array.of(1));
});

it("refuses what cannot fit", async () => {
  await expect(toCsr({ ...oneEdge(), edgeCount: 2 ** 31 })).rejects.toThrow("2,147,483,648 edges is too large");
  expect(() => requireRoom(oneEdge(), 1, 1e15)).toThrow("needs 1,000,000 GB of memory");
});
