import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { derivedGraph, openGraph, writeGraphData } from "../../src/curation/graph-data.js";
import { idOfVertex } from "../../src/datasets/graph/graph.js";
import { Ledger } from "../../src/evidence/ledger.js";
import { scratch } from "../support/cli.js";
import { testData } from "./data.js";

/** What igraph, NetworkX, SciPy and SQLite found in a file. */
type Expected = { format: string; directed: boolean; sha256: string } & Record<string, number>;

const { graphs } = JSON.parse(readFileSync(testData("graphs", "expected.json"), "utf8")) as {
  graphs: Record<string, Expected>;
};
const ledger = new Ledger(scratch());

/** The other formats say themselves whether a graph is directed. */
const SILENT = ["snap", "csv"];

it("has an answer for every file", () => {
  const files = readdirSync(testData("graphs")).filter((name) => !["expected.json", "SOURCE.md"].includes(name));
  expect(files.sort()).toEqual(Object.keys(graphs).sort());
});

it.each(Object.entries(graphs))("%s gives the expected counts", async (name, expected) => {
  const directed = SILENT.includes(expected.format) ? expected.directed : undefined;
  const data = await openGraph(ledger, testData("graphs", name), { directed, sha256: expected.sha256 });
  const { vertices } = data.graph;
  expect(data.json).toMatchObject({
    directed: expected.directed,
    rawEdges: expected.edgeRecords,
    selfLoops: expected.selfLoops,
    duplicates: expected.duplicates,
    edges: expected.uniqueEdges,
    vertices: expected.vertices,
    isolatedVertices: expected.isolatedVertices,
    files: [{ bytes: expected.bytes, sha256: expected.sha256 }],
    profile: {
      unusedIds: expected.idGaps,
      components: expected.weakComponents,
      largestComponent: expected.largestComponentVertices,
      triangles: expected.undirectedTriangles,
      diameterAtLeast: expected.diameterLargestComponentUndirectedHops,
      diameterAtMost: expected.diameterLargestComponentUndirectedHops,
      ...(expected.directed && { trustTriangles: expected.trustTriangles, cycleTriangles: expected.cycleTriangles }),
    },
  });
  const ends = [0, vertices.count - 1].map((vertex) => Number(idOfVertex(vertices, vertex)));
  expect(ends).toEqual([expected.minId, expected.maxId]);
  expect((await derivedGraph(ledger, data, { symmetrise: true })).json.edges).toBe(expected.uniqueUndirectedPairs);

  const { files } = await writeGraphData(ledger, data, { out: scratch() });
  expect((await openGraph(ledger, files[1]?.path ?? "")).json.contentHash).toBe(data.json.contentHash);
});
