import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import fc from "fast-check";
import { afterAll, expect, it } from "vitest";
import { clean } from "../../../src/datasets/graph/clean.js";
import type { RawGraph } from "../../../src/datasets/graph/graph.js";
import { contentHash } from "../../../src/datasets/graph/hash.js";
import { collect } from "../../../src/datasets/graph/memory.js";
import { openParquet } from "../../../src/datasets/graph/read-parquet.js";
import { writeGraph } from "../../../src/datasets/graph/write.js";
import { parquetRows } from "../../../src/datasets/parquet-rows.js";
import { InputError } from "../../../src/errors.js";
import { literals, plain, simpleGraph, skewedGraph, workshop } from "./arbitrary-graphs.js";
import { columnOf, graphOf } from "./literals.js";

const newWork = workshop();
const work = newWork();
const duck = await (await DuckDBInstance.create(":memory:", { autoinstall_known_extensions: "false" })).connect();
afterAll(() => duck.closeSync());

const select = async (sql: string, path: string) => (await duck.runAndReadAll(sql, [path])).getRows();

async function written(graph: RawGraph): Promise<{ nodes: string; edges: string }> {
  const { files } = await writeGraph(graph, { out: newWork().scratch, name: "g", format: "parquet" }, work);
  return { nodes: files[0]?.path ?? "", edges: files[1]?.path ?? "" };
}

it("keeps a graph and its hash, and DuckDB reads the same rows", async () => {
  const kept = fc.asyncProperty(literals, async (literal) => {
    const graph = await simpleGraph(literal, work);
    const paths = await written(graph);
    const [back, expected] = [await openParquet(paths, work), await plain(graph)];
    expect(await plain(back)).toEqual(expected);
    expect(await contentHash(back, work)).toBe(await contentHash(graph, work));
    const cells = (values: Map<string, unknown>) => [...values.values()].map((value) => value ?? null);
    const key = (id: string) => (graph.vertices.ids.kind === "text" ? id : BigInt(id));
    expect(await select("FROM read_parquet(?)", paths.nodes)).toEqual(
      expected.vertices.map(([id, values]) => [key(id), ...cells(values)]),
    );
    expect(await select("FROM read_parquet(?)", paths.edges)).toEqual(
      expected.edges.map(([source, target, values]) => [key(source), key(target), ...cells(values)]),
    );
  });
  await fc.assert(kept, { seed: 1, numRuns: 50, examples: [[{ directed: true, edges: [] }]] });
});

it("streams several row groups, and writes the same bytes again from what it read", async () => {
  const { graph } = await clean(skewedGraph(200_000, 1_300_000, false), work);
  const paths = await written(graph);
  const back = await openParquet(paths, work);
  expect(back.vertices).toEqual(graph.vertices);
  expect(await contentHash(back, work)).toBe(await contentHash(graph, work));
  expect(readFileSync((await written(back)).edges).equals(readFileSync(paths.edges))).toBe(true);
  const { sources, targets } = await collect(graph);
  const sums = [sources, targets].map((ends) => BigInt(ends.reduce((sum, end) => sum + end, 0)));
  expect(await select("SELECT sum(source), sum(target) FROM read_parquet(?)", paths.edges)).toEqual([sums]);
  expect(await select("SELECT num_row_groups FROM parquet_file_metadata(?)", paths.edges)).toEqual([[2n]]);
});

it("keeps ids that count up from 0 for a long while, and then skip", async () => {
  const ids = [...Array(70_000).keys(), 80_000];
  const graph = await simpleGraph({ directed: true, ids, edges: [[80_000, 5]] }, work);
  expect(await contentHash(await openParquet(await written(graph), work), work)).toBe(await contentHash(graph, work));
});

it("says in its footer what it holds, and keeps attributes off the keys' names", async () => {
  const edgeColumns = [columnOf({ name: "Source", type: "string" }, ["survey"])];
  const { edges } = await written(await simpleGraph({ directed: true, count: 3, edges: [[1, 0]], edgeColumns }, work));
  const { metadata, schema } = await parquetRows(edges);
  expect(schema.names).toEqual(["source", "target", "Source_"]);
  expect(JSON.parse(metadata.get("graph-assay") ?? "")).toEqual({
    version: 1,
    table: "edges",
    directed: true,
    simple: true,
    vertices: 3,
    edges: 1,
    attributes: ["Source"],
  });
});

it("streams another program's table, but does not take it for a graph of ours", async () => {
  const path = join(work.scratch, "theirs.parquet");
  const rows = "SELECT range::INT AS n, 'x' || range AS s FROM range(150000)";
  await duck.run(`COPY (${rows}) TO '${path}' (COMPRESSION zstd, KV_METADATA {origin: 'duck'})`);
  const table = await parquetRows(path);
  expect([table.rowCount, table.metadata.get("origin")]).toEqual([150_000, "duck"]);
  for await (const batch of table.batches()) if (batch.numRows > 0) break;
  const texts: string[] = [];
  for await (const batch of table.batches()) texts.push(...(batch.getChild("s") ?? []));
  expect(texts.join()).toBe(Array.from({ length: 150_000 }, (_, n) => `x${n}`).join());
  await expect(openParquet({ nodes: path, edges: path }, work)).rejects.toThrow("is not a table of nodes");
});

it.each<[string, (bytes: Buffer) => Buffer]>([
  ["empty", () => Buffer.alloc(0)],
  ["cut off", (bytes) => bytes.subarray(0, 1000)],
  ["overwritten in a page's header", (bytes) => bytes.fill(255, 4, 2000)],
  ["overwritten within a page", (bytes) => bytes.fill(255, 200, 2000)],
])("names a file that is %s", async (_, damage) => {
  const paths = await written((await clean(skewedGraph(5000, 20_000, true), work)).graph);
  writeFileSync(paths.edges, damage(readFileSync(paths.edges)));
  const read = openParquet(paths, work).then(collect);
  await expect(read).rejects.toThrow(InputError);
  await expect(read).rejects.toThrow(paths.edges);
});

it("refuses files that are not those of one simple graph", async () => {
  const raw = graphOf({
    directed: true,
    edges: [
      [1, 0],
      [0, 1],
    ],
  });
  const open = async (paths: { nodes: string; edges: string }) => collect(await openParquet(paths, work));
  const between = async (a: number, b: number, directed = true) =>
    written(await simpleGraph({ directed, ids: [a, b], edges: [[a, b]] }, work));
  const { nodes } = await between(1, 2);
  await expect(open(await written(raw))).rejects.toThrow("duplicates have not been removed");
  await expect(open(await written(Object.assign(raw, { simple: true })))).rejects.toThrow("out of order at row 2");
  await expect(open({ ...(await between(1, 2, false)), nodes })).rejects.toThrow("are of different graphs");
  await expect(open({ ...(await between(1, 3)), nodes })).rejects.toThrow("ends at no vertex");
  await expect(open({ nodes, edges: join(work.scratch, "absent") })).rejects.toThrow(InputError);
  await expect(open({ nodes, edges: work.scratch })).rejects.toThrow(InputError);
});

it("leaves no file when the edges fail", async () => {
  const graph = skewedGraph(5000, 70_000, true);
  async function* edges() {
    yield* graph.edges();
    throw new Error("broken");
  }
  const out = newWork().scratch;
  await expect(writeGraph({ ...graph, edges }, { out, name: "g", format: "parquet" }, work)).rejects.toThrow("broken");
  expect(readdirSync(out)).toEqual([]);
});
