import { expect, test } from "vitest";
import { buildCsr } from "../../../src/reference/build-csr.js";
import {
  adjacencyText,
  binaryArcs,
  edgeListText,
  galoisGraph,
  gapGraph,
} from "../../../src/systems/engines/formats.js";
import { factsOf, reversedOf, rowsOf } from "../../../src/systems/engines/input.js";

/** 0 ⇄ 1 and 3 → 2, with 4 isolated. */
const csr = buildCsr({
  directed: true,
  vertices: 5,
  sources: Uint32Array.of(3, 0, 1),
  targets: Uint32Array.of(2, 1, 0),
  weights: Float64Array.of(9, 7, 8),
});
const text = (chunks: Iterable<string>): string => [...chunks].join("").replaceAll("\n", ",");
const words = (chunks: Iterable<Uint8Array>): number[] => [
  ...new Uint32Array(new Uint8Array(Buffer.concat([...chunks])).buffer),
];

test("knows what decides a definition", () => {
  expect(factsOf(csr)).toMatchObject({ isolated: 1, sinks: 1, wholeWeights: true, heaviest: 9 });
});

test("writes Ligra's adjacency text", () => {
  expect(text(adjacencyText(rowsOf("symmetric", csr)))).toBe("AdjacencyGraph,5,4,0,1,2,3,4,1,0,3,2,");
  expect(text(adjacencyText(rowsOf("weighted", csr)))).toBe("WeightedAdjacencyGraph,5,3,0,1,2,2,3,1,0,2,7,8,9,");
});

test("writes Gemini's records", () => {
  expect(words(binaryArcs(rowsOf("outgoing", csr)))).toEqual([0, 1, 1, 0, 3, 2]);
  expect(words(binaryArcs(rowsOf("weighted", csr))).slice(3, 6)).toEqual([1, 0, 0x41000000]);
});

test("writes GAP's .wsg, with the incoming arcs of a directed graph", () => {
  const [directed, ...rest] = gapGraph(rowsOf("weighted", csr), reversedOf("weighted", csr));
  const wide = (...numbers: number[]): number[] => numbers.flatMap((number) => [number, 0]);
  const outgoing = [...wide(0, 1, 2, 2, 3, 3), 1, 7, 0, 8, 2, 9];
  const incoming = [...wide(0, 1, 2, 3, 3, 3), 1, 8, 0, 7, 3, 9];
  expect([...(directed ?? []), ...words(rest)]).toEqual([1, ...wide(3, 5), ...outgoing, ...incoming]);
});

test("writes Galois's .gr, padded before its weights", () => {
  const wide = (...numbers: number[]): number[] => numbers.flatMap((number) => [number, 0]);
  expect(words(galoisGraph(rowsOf("incoming", csr)))).toEqual([...wide(1, 0, 5, 3, 1, 2, 3, 3, 3), 1, 0, 3, 0]);
  expect(words(galoisGraph(rowsOf("weighted", csr)))).toEqual([
    ...wide(1, 4, 5, 3, 1, 2, 2, 3, 3),
    1,
    0,
    2,
    0,
    7,
    8,
    9,
  ]);
});

test("writes each pair once for GraphChi, across chunks", () => {
  expect(text(edgeListText(rowsOf("once", csr)))).toBe("0 1,2 3,");
  const sources = new Uint32Array(70_000).map((_, edge) => 2 * edge);
  const long = buildCsr({ directed: false, vertices: 140_000, sources, targets: sources.map((source) => source + 1) });
  expect(text(edgeListText(rowsOf("once", long)))).toBe([...sources].map((end) => `${end} ${end + 1},`).join(""));
});
