import { expect, it } from "vitest";
import type { Graph } from "../../../src/datasets/graph/graph.js";
import { inHilbertOrder } from "../../../src/datasets/graph/hilbert.js";
import { collect } from "../../../src/datasets/graph/memory.js";
import { RandomStream } from "../../../src/datasets/random.js";
import { workshop } from "./arbitrary-graphs.js";

const work = workshop()();
type Cell = readonly [number, number];

/** The edges in Hilbert order, each with the place that it had. */
async function sorted(count: number, cells: readonly Cell[], memoryBytes?: number) {
  const [sources, targets] = [0, 1].map((end) => Uint32Array.from(cells, (cell) => cell[end]));
  const column = { name: "was", type: "float", values: Float64Array.from(cells.keys()) } as const;
  const graph: Graph = {
    simple: true,
    directed: true,
    vertices: { count, ids: { kind: "range" }, columns: [] },
    edgeFields: [column],
    edgeCount: cells.length,
    async *edges() {
      yield { sources, targets, columns: [column] };
    },
  };
  const batch = await collect((await inHilbertOrder(graph, work, memoryBytes)).graph);
  const found = Array.from(batch.sources, (source, row): Cell => [source, batch.targets[row]]);
  expect(found).toEqual(Array.from(batch.columns[0].values as Float64Array, (was) => cells[was]));
  return found;
}

/** By the definition: four copies of the smaller curve, the first and last mirrored in a diagonal. */
function placeOf([x, y]: Cell, side = 2 ** 32): bigint {
  if (side === 1) return 0n;
  const half = side / 2;
  const within = (quarter: bigint, cell: Cell) => quarter * BigInt(half) ** 2n + placeOf(cell, half);
  if (x < half) return y < half ? within(0n, [y, x]) : within(1n, [x, y - half]);
  return y >= half ? within(2n, [x - half, y - half]) : within(3n, [half - 1 - y, side - 1 - x]);
}

it("walks a full matrix in single steps", async () => {
  const all = Array.from({ length: 32 * 32 }, (_, cell): Cell => [cell >> 5, cell & 31]);
  const walk = await sorted(32, all);
  const steps = walk.slice(1).map(([x, y], at) => Math.abs(x - walk[at][0]) + Math.abs(y - walk[at][1]));
  expect(steps).toEqual(Array(all.length - 1).fill(1));
});

it.each([2, 3, 1000, 70_000, 2 ** 32])("follows the curve on %d vertices, with little memory", async (count) => {
  const random = new RandomStream("1", "cells");
  const drawn = Array.from({ length: 3000 }, (_, at): Cell => [random.below(count, at), random.below(count, at, 1)]);
  const cells = [...new Map(drawn.map((cell) => [cell.join(), cell])).values()];
  const places = new Map(cells.map((cell) => [cell, placeOf(cell)]));
  expect(await sorted(count, cells, 20_000)).toEqual(cells.toSorted((a, b) => Number(places.get(a) - places.get(b))));
});
