import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tableFromIPC } from "apache-arrow";
import { parse } from "csv-parse/sync";
import { readParquet } from "parquet-wasm/node";
import { expect, it, vi } from "vitest";
import { Catalogue } from "../../src/evidence/catalogue.js";
import { idOf } from "../../src/evidence/record.js";
import { samplesTable } from "../../src/reporting/samples.js";
import { callAssay } from "../support/call.js";
import { scratch } from "../support/cli.js";
import { ledgerWith } from "../support/evidence.js";

it("runs several datasets, and writes each of their samples as a row", async () => {
  const cwd = scratch();
  writeFileSync(join(cwd, "=ring.txt"), "a b\nb c\nc d\nd a\nx y\n");
  writeFileSync(join(cwd, "path.txt"), "0 1\n1 2\n2 0\n");
  const run = ["run", "analytics", "--system", "reference", "--data", "=ring.txt", "path.txt", "--directed"];
  const small = ["--kernels", "bfs,pr", "--orderings", "default,degree", "--threads", "1", "--samples", "3"];
  expect((await callAssay([...run, "--samples-out", "x.xlsx"], { cwd })).stderr).toContain(".csv or .parquet");
  const done = await callAssay([...run, ...small, "--samples-out", "samples.csv", "--json"], { cwd });
  expect(done.code, done.stderr).toBe(0);

  const rows = parse(readFileSync(join(cwd, "samples.csv")), { columns: true }) as Record<string, string>[];
  const timed = rows.filter(({ phase }) => phase === "timed");
  expect(timed).toHaveLength(2 * 2 * 2 * 3);
  const searches = timed.filter(({ kernel }) => kernel === "bfs");
  expect(new Set(searches.map((row) => `${row.dataset} ${row.ordering} ${row.vertices_reached}`))).toEqual(
    new Set(["'=ring.txt default 4", "'=ring.txt degree 4", "path.txt default 3", "path.txt degree 3"]),
  );
  const [{ id, operations }] = JSON.parse(done.stdout).runs;
  const own = searches.filter((row) => row.run === id);
  expect(own.map((row) => row.start_vertex)).toEqual(operations[0].startVertices.slice(0, 3).map(({ id }) => id));
  expect(own.map((row) => Number(row.wall_seconds)).sort((a, b) => a - b)[1]).toBe(operations[0].medianSeconds);
  expect(timed.every((row) => Number(row.edges_traversed) > 0 && row.cpu_seconds !== "")).toBe(true);

  await callAssay(["retract", id, "--reason", "a test"], { cwd });
  expect((await callAssay(["samples", "--out", "all.parquet"], { cwd })).code).toBe(0);
  const table = tableFromIPC(readParquet(readFileSync(join(cwd, "all.parquet"))).intoIPCStream());
  expect(table.schema.fields.map(({ name }) => name)).toEqual(Object.keys(rows[0]));
  expect(table.numRows).toBe(rows.filter((row) => row.run !== id).length);
  expect(table.get(0)?.dataset).toBe("=ring.txt");
});

it("reads the samples of one run at a time, the oldest first", async () => {
  const { ledger, nodes } = await ledgerWith(...Array.from({ length: 45 }, () => ({ times: { a: 1 }, samples: 2 })));
  const read = vi.spyOn(ledger, "readBlob");
  const given: unknown[] = [];
  for await (const piece of samplesTable(await Catalogue.open(ledger), nodes.toReversed(), "csv"))
    given.push([read.mock.calls.length, ...parse(piece).map(([, run]) => run)]);
  expect(given).toEqual([[0, "run"], ...nodes.map((node, at) => [at + 1, ...new Array(3).fill(idOf(node))])]);
});

it("keeps the earlier file if some samples are damaged, and gives a table without rows its columns", async () => {
  const { ledger } = await ledgerWith({ times: { a: 1 } });
  const cwd = scratch();
  expect((await callAssay(["samples", "--out", "all.parquet"], { cwd })).code).toBe(0);
  const empty = readFileSync(join(cwd, "all.parquet"));
  expect(tableFromIPC(readParquet(empty).intoIPCStream())).toMatchObject({ numRows: 0, numCols: 28 });

  for (const name of readdirSync(ledger.path("blobs"))) writeFileSync(ledger.path("blobs", name), "damaged");
  const { code, stderr } = await callAssay(["samples", "--out", "all.parquet", "--ledger", ledger.directory], { cwd });
  expect([code, stderr]).toEqual([2, expect.stringMatching(/^error: \S*blobs.* has changed.*\n {2}fix: restore/)]);
  expect([readdirSync(cwd), readFileSync(join(cwd, "all.parquet"))]).toEqual([["all.parquet"], empty]);
});
