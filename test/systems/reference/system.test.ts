import { truncateSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { KERNELS } from "../../../src/reference/task.js";
import { reference } from "../../../src/systems/reference/system.js";
import type { Connection } from "../../../src/systems/system.js";
import { columnOf, graphOf } from "../../datasets/graph/literals.js";
import { filesFor } from "../graph-contract.js";
import { failureOf, send, Yard } from "../managed.js";

/** A triangle with a loop and a duplicate, and two isolated vertices above it. */
const GRAPH = graphOf({
  directed: false,
  count: 5,
  edges: [
    [1, 0],
    [1, 2],
    [2, 2],
    [0, 2],
    [0, 1],
  ],
  edgeColumns: [columnOf({ name: "weight", type: "float" }, [0.5, 0.25, 1, 4, 3])],
});

let yard: Yard;
let connection: Connection;
beforeAll(async () => {
  yard = new Yard();
  connection = await yard.start(reference("reference"));
  await connection.load(await filesFor(yard, connection, GRAPH), 60);
});
afterAll(() => yard.close());

test("declares every kernel, no dialect and no persistence", async () => {
  expect(connection.kernels?.filter(({ variant }) => !variant).map(({ kernel }) => kernel)).toEqual(KERNELS);
  expect([connection.capabilities, connection.reopen]).toEqual([[], undefined]);
  expect(await failureOf(send(connection, "ask", "ASK {}"))).toMatchObject({ outcome: "unsupported" });
});

test("gives a value for every vertex, and its own clock within the round trip", async () => {
  const reply = await connection.runTask?.({ kernel: "sssp", source: 0, tree: true }, 60);
  expect(reply?.result.values).toEqual(Float64Array.of(0, 0.5, 0.75, Infinity, Infinity));
  expect([...(reply?.result.parents ?? [])]).toEqual([0, 0, 1, -1, -1]);
  expect(reply?.ownSeconds).toBeGreaterThan(0);
  expect(reply?.ownSeconds).toBeLessThan(reply?.seconds ?? 0);
  const isolated = await connection.runTask?.({ kernel: "bfs", source: 4 }, 60);
  expect([...(isolated?.result.values ?? [])]).toEqual([-1, -1, -1, -1, 0]);
  const triangles = await connection.runTask?.({ kernel: "tc", definition: "undirected" }, 60);
  expect([...(triangles?.result.values ?? [])]).toEqual([1]);
});

test("refuses a source that is no vertex, and a file that is cut short", async () => {
  const outside = await failureOf(Promise.resolve(connection.runTask?.({ kernel: "bfs", source: 5 }, 60)));
  expect(outside).toMatchObject({ outcome: "error", state: "ready" });
  const files = await filesFor(yard, connection, GRAPH);
  truncateSync(files.path, 20);
  const fault = { name: "HarnessFault", message: expect.stringContaining("ends before its last edge") };
  await expect(connection.load(files, 60)).rejects.toMatchObject(fault);
});
