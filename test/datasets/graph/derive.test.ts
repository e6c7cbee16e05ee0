import fc from "fast-check";
import { expect, it } from "vitest";
import { clean } from "../../../src/datasets/graph/clean.js";
import { type Derivation, derive } from "../../../src/datasets/graph/derive.js";
import type { Graph } from "../../../src/datasets/graph/graph.js";
import { collect } from "../../../src/datasets/graph/memory.js";
import { ORDERINGS } from "../../../src/datasets/graph/orderings.js";
import { InputError } from "../../../src/errors.js";
import { literals, type PlainGraph, plain, simpleGraph, skewedGraph, workshop } from "./arbitrary-graphs.js";
import { columnOf, type GraphLiteral } from "./literals.js";

const work = workshop()();
const derived = async (literal: GraphLiteral, derivation: Derivation) =>
  derive(await simpleGraph(literal, work), derivation, work);

const STAR: GraphLiteral = {
  directed: true,
  ids: [2, 3, 5, 7, 9],
  edges: [
    [3, 2],
    [7, 3],
    [3, 9],
    [9, 3],
  ],
};

/** The parent under new ids, sorted as a simple graph is. */
function relabelled({ directed, vertices, edges }: PlainGraph, newIndexOf: ArrayLike<number>): PlainGraph {
  const indexes = new Map(vertices.map(([id], vertex) => [id, newIndexOf[vertex] as number]));
  const indexOf = (id: string) => indexes.get(id) as number;
  return {
    directed,
    vertices: vertices
      .filter(([id]) => indexOf(id) >= 0)
      .sort(([a], [b]) => indexOf(a) - indexOf(b))
      .map(([id, values]) => [String(indexOf(id)), values]),
    edges: edges
      .map(([source, target, values]) => ({ a: indexOf(source), b: indexOf(target), values }))
      .map((edge) => (directed || edge.a < edge.b ? edge : { ...edge, a: edge.b, b: edge.a }))
      .sort((x, y) => x.a - y.a || x.b - y.b)
      .map(({ a, b, values }) => [String(a), String(b), values]),
  };
}

it.each<Derivation>([
  ...ORDERINGS.map((ordering) => ({ kind: "order", ordering, seed: "7" }) as const),
  { kind: "pack" },
])("%o is an isomorphism that attributes follow", async (derivation) => {
  const holds = fc.asyncProperty(literals, async (literal) => {
    const parent = await simpleGraph(literal, work);
    const { graph, newIndexOf = [] } = await derive(parent, derivation, work);
    expect(await plain(graph)).toEqual(relabelled(await plain(parent), newIndexOf));
    expect(graph.edgeCount).toBe(parent.edgeCount);
  });
  await fc.assert(holds, { seed: 1, numRuns: 40 });
});

it.each<[Derivation, number[]]>([
  [{ kind: "order", ordering: "default" }, [0, 1, 2, 3, 4]],
  [{ kind: "order", ordering: "degree" }, [1, 4, 0, 2, 3]],
  [{ kind: "order", ordering: "reverse-degree" }, [2, 0, 4, 3, 1]],
  [{ kind: "pack" }, [0, 1, -1, 2, 3]],
  [{ kind: "unpack" }, [2, 3, 5, 7, 9]],
])("%o numbers the vertices %j", async (derivation, expected) => {
  expect([...((await derived(STAR, derivation)).newIndexOf ?? [])]).toEqual(expected);
});

it("shuffles by the seed", async () => {
  const shuffle = async (seed: string) =>
    (await derived({ directed: true, count: 50, edges: [] }, { kind: "order", ordering: "random", seed })).newIndexOf;
  expect(await shuffle("007")).toEqual(await shuffle("7"));
  expect(await shuffle("8")).not.toEqual(await shuffle("7"));
  expect([...((await shuffle("7")) ?? [])].slice(0, 5)).toMatchInlineSnapshot(`
    [
      0,
      28,
      45,
      38,
      12,
    ]
  `);
});

it("unpacks unused ids into isolated vertices without values", async () => {
  const vertexColumns = [columnOf({ name: "name", type: "string" }, ["b", "d"])];
  const { graph, steps } = await derived(
    { directed: true, ids: [1, 3], edges: [[3, 1]], vertexColumns },
    { kind: "unpack" },
  );
  const { vertices, edges } = await plain(graph);
  expect(vertices.map(([, values]) => values.get("name"))).toEqual([undefined, "b", undefined, "d"]);
  expect(edges).toEqual([["3", "1", new Map()]]);
  expect(steps).toMatchObject([{ name: "add-unused-ids", count: 2 }]);
});

it.each([
  ["a", /ids are text/],
  [-1, /negative id -1/],
  [2 ** 32, /limit of 4294967296 vertices/],
])("refuses to unpack the id %s", async (id, message) => {
  const unpacked = derived({ directed: true, ids: [id], edges: [] }, { kind: "unpack" });
  await expect(unpacked).rejects.toThrow(message);
  await expect(unpacked).rejects.toThrow(InputError);
});

it("merges opposite edges when it symmetrises", async () => {
  const edgeColumns = [columnOf({ name: "weight", type: "float" }, [1, 2, 4, 3])];
  const { graph, steps } = await derived({ ...STAR, edgeColumns }, { kind: "symmetrise" });
  const { directed, edges } = await plain(graph);
  expect(directed).toBe(false);
  expect(edges.map(([a, b, values]) => `${a}-${b} ${values.get("weight")}`)).toEqual(["2-3 1", "3-7 2", "3-9 3"]);
  expect(steps).toMatchObject([{ name: "symmetrise", count: 1 }]);
});

async function weightsOf(graph: Graph, distribution: "uniform" | "integer", seed = "1"): Promise<number[]> {
  const { columns } = await collect((await derive(graph, { kind: "weights", seed, distribution }, work)).graph);
  expect(columns.map(({ name }) => name)).toEqual(["weight"]);
  return [...(columns[0]?.values ?? [])].map(Number);
}

it("draws a weight from the seed and the ids alone", async () => {
  const edgeColumns = [columnOf({ name: "weight", type: "string" }, ["old"])];
  const alone = await simpleGraph({ directed: true, count: 8, edges: [[7, 3]], edgeColumns }, work);
  const [weight] = await weightsOf(alone, "uniform");
  expect((await weightsOf(await simpleGraph(STAR, work), "uniform"))[2]).toBe(weight);
  expect(await weightsOf(alone, "uniform", "2")).not.toEqual([weight]);
  expect(weight).toMatchInlineSnapshot(`0.8627616860937032`);
});

it("spreads weights evenly", async () => {
  const { graph } = await clean(skewedGraph(100_000, 30_000, false), work);
  const uniform = (await weightsOf(graph, "uniform")).sort((a, b) => a - b);
  expect(uniform.every((weight) => weight > 0 && weight <= 1)).toBe(true);
  // The Kolmogorov-Smirnov bound at the level 0.001.
  const gap = uniform.reduce((most, weight, rank) => Math.max(most, Math.abs(weight - rank / uniform.length)), 0);
  expect(gap).toBeLessThan(1.95 / Math.sqrt(uniform.length));
  expect(new Set(await weightsOf(graph, "integer"))).toEqual(new Set(Array.from({ length: 255 }, (_, n) => n + 1)));
});
