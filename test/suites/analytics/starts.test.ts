import fc from "fast-check";
import { expect, it } from "vitest";
import { buildCsr } from "../../../src/reference/build-csr.js";
import { runTask } from "../../../src/reference/run-task.js";
import { Reach } from "../../../src/suites/analytics/reach.js";
import { seededStarts } from "../../../src/suites/analytics/starts.js";

function csrOf(vertices: number, edges: number[][], directed = true) {
  const end = (at: number) => Uint32Array.from(edges, (edge) => edge[at]);
  return buildCsr({ directed, vertices, sources: end(0), targets: end(1) });
}

it("counts what a search reaches, in whatever order it is asked", () => {
  const vertex = fc.nat(11);
  const edges = fc.array(fc.tuple(vertex, vertex), { maxLength: 24 });
  const property = fc.property(edges, fc.boolean(), fc.array(vertex), (pairs, directed, asked) => {
    const csr = csrOf(12, pairs, directed);
    const reach = new Reach(csr);
    for (const source of asked) {
      const hops = [...runTask(csr, { kernel: "bfs", source }).values];
      expect(reach.of(source)).toBe(hops.filter((far) => far >= 0).length);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

it("draws no start from the many that lead nowhere, although a hub is among them", () => {
  const ring = Array.from({ length: 100 }, (_, at) => [at, (at + 1) % 100]);
  const pairs = Array.from({ length: 400 }, (_, at) => [100 + 2 * at, 101 + 2 * at]);
  const star = Array.from({ length: 20 }, (_, at) => [900, 101 + 2 * at]);
  const csr = csrOf(901, [...ring, ...pairs, ...star]);
  const starts = seededStarts({ count: 901, ids: { kind: "range" } } as never, csr, "1", 11);
  expect(new Set(starts.map(({ index }) => index)).size).toBe(11);
  expect(starts.map(({ verticesReached }) => verticesReached)).toEqual(Array(11).fill(100));
});
