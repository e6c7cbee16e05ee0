import { readdirSync, rmSync } from "node:fs";
import { afterAll, expect, it } from "vitest";
import type { Vertices } from "../../src/datasets/graph/graph.js";
import { compareKernel } from "../../src/operations/kernel-check.js";
import type { Task } from "../../src/reference/task.js";
import { readAnswer } from "../../src/suites/graphalytics/answers.js";
import { experiment } from "../support/experiment.js";
import { command } from "../support/kernel-systems.js";
import { testData } from "./data.js";

const given = command();
afterAll(() => rmSync(given.folder, { recursive: true }));

const files = readdirSync(testData("graphalytics"));

it("reproduces all 24 official answers through the suite", { timeout: 240_000 }, async () => {
  const matched: string[] = [];
  for (const file of files.filter((name) => name.endsWith(".properties"))) {
    const options = { data: testData("graphalytics", file), samples: 1 };
    const [run] = (await experiment("graphalytics", options, ["reference"], { ledger: given.ledger })).runs;
    expect(run?.json.evidence?.pass, file).toBe(true);
    expect(run?.json.evidence?.notes, file).toMatch(file.startsWith("example") ? /^Complete/ : /^Partial/);
    matched.push(...(run?.json.operations.map(({ checking }) => checking?.[0]?.split(" ")[2] ?? "") ?? []));
  }
  expect(matched).toHaveLength(24);
  expect(matched.sort()).toEqual(files.filter((name) => /-[A-Z]+$/.test(name)).sort());
});

it.each<[string, Task, number]>([
  ["exact", { kernel: "bfs", source: 0 }, 5],
  ["equivalence", { kernel: "wcc" }, 6],
  ["epsilon", { kernel: "sssp", source: 0 }, 6],
])("agrees with the validator's examples of the %s rule", async (rule, task, count) => {
  const values = BigInt64Array.from({ length: count }, (_, at) => BigInt(at + 1));
  const vertices: Vertices = { count, ids: { kind: "integer", values }, columns: [] };
  const read = (name: string) =>
    readAnswer(testData("graphalytics", "validator-examples", `${rule}_${name}.csv`), task.kernel, vertices);
  const expected = await read("expected");
  expect(compareKernel(task, expected, { values: await read("actual1") }).outcome).toBe("correct");
  expect(compareKernel(task, expected, { values: await read("actual2") }).outcome).toBe("wrong");
});
