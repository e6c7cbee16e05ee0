import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { buildCsr } from "../../src/reference/build-csr.js";
import type { EdgeArrays } from "../../src/reference/csr.js";
import { runTask } from "../../src/reference/run-task.js";
import { plainResult } from "../../src/reference/verify/plain-result.js";
import { validateSearch } from "../../src/reference/verify/validate-search.js";

const VERTICES = 4000;
const EDGES = 30_000;
const TASK = { kernel: "sssp", source: 0 } as const;

const draws = (seed: number): Float64Array =>
  Float64Array.from(fc.sample(fc.noBias(fc.nat(2 ** 30 - 1)), { seed, numRuns: EDGES }), (drawn) => drawn / 2 ** 30);
const [FROM, TO, WEIGHTS] = [draws(1), draws(2), draws(3)] as const;

/** Large enough to fill the queue's buckets. With a skew, hubs hold most arcs, so that the rest pull. */
function graph(directed: boolean, skew: number, weightOf: (drawn: number) => number): EdgeArrays {
  const ends = (drawn: Float64Array): Uint32Array => Uint32Array.from(drawn, (each) => each ** skew * VERTICES);
  return { directed, vertices: VERTICES, sources: ends(FROM), targets: ends(TO), weights: WEIGHTS.map(weightOf) };
}

it("gives up its buckets where they would have it scan the same vertices again and again", () => {
  // One heavy arc makes a bucket hold all else, and each vertex is first reached by a long way round.
  const size = 300;
  const pairs = Array.from({ length: size * size }, (_, at) => [Math.floor(at / size), at % size] as const);
  const arcs = pairs.filter(([from, to]) => from < to).map(([from, to]) => [from && size - from, size - to] as const);
  const place = (vertex: number): number => vertex && size - vertex;
  const weights = Float64Array.from(arcs, ([from, to]) => (place(to) - place(from)) ** 2);
  weights[arcs.findIndex(([from, to]) => from === 0 && to === 1)] = 1e12;
  const [sources, targets] = [Uint32Array.from(arcs, ([from]) => from), Uint32Array.from(arcs, ([, to]) => to)];
  const edges = { directed: true, vertices: size, sources, targets, weights };
  const { values, edgesTraversed } = runTask(buildCsr(edges), TASK);
  expect(values).toEqual(plainResult(edges, TASK).values);
  expect(edgesTraversed).toBeLessThan(8 * arcs.length);
});

describe.each([
  [false, 1],
  [false, 6],
  [true, 6],
])("directed: %s, skew %d", (directed, skew) => {
  it.each<[string, (drawn: number) => number]>([
    ["real", (drawn) => drawn],
    ["whole, with zeros", (drawn) => Math.floor(drawn * 40)],
    ["of every magnitude", (drawn) => 2 ** (200 * drawn - 100)],
    ["far heavier than a sample shows", (drawn) => (drawn < 1e-4 ? 1e300 : drawn)],
  ])("finds the plain distances and a valid tree when weights are %s", (_, weightOf) => {
    const edges = graph(directed, skew, weightOf);
    const task = { ...TASK, tree: true };
    const result = runTask(buildCsr(edges), task);
    const expected = plainResult(edges, TASK).values;
    expect(result.values?.findIndex((distance, vertex) => distance !== expected?.[vertex])).toBe(-1);
    expect(validateSearch(edges, task, result)).toMatchObject({ valid: true });
  });

  it.each([-0.5, Number.NaN])("refuses a few weights of %d", (bad) => {
    const edges = graph(directed, skew, (drawn) => (drawn < 1e-3 ? bad : drawn));
    expect(() => runTask(buildCsr(edges), TASK)).toThrow(`met the weight ${bad}`);
  });
});
