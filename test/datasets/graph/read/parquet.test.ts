import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import * as arrow from "apache-arrow";
import { Table, writeParquet } from "parquet-wasm";
import { expect, it } from "vitest";
import { writeGraph } from "../../../../src/datasets/graph/write.js";
import { scratch } from "../../../support/cli.js";
import { columnOf, graphOf } from "../literals.js";
import { read, refusal } from "./reading.js";

const parquet = (columns: Record<string, arrow.Vector>): Uint8Array =>
  writeParquet(Table.fromIPCStream(arrow.tableToIPC(new arrow.Table(columns), "stream")));
const vector = arrow.vectorFromArray;

it("reads our own pair of tables from either, with names and empty strings as they were", async () => {
  const out = scratch();
  const graph = graphOf({
    directed: false,
    ids: ["a", "b", "lone"],
    edges: [["a", "b"]],
    vertexColumns: [columnOf({ name: "ID", type: "string" }, ["", undefined, "x"])],
    edgeColumns: [columnOf({ name: "weight", type: "integer" }, [3])],
  });
  await writeGraph(graph, { out, name: "g", format: "parquet" }, { scratch: out });
  const [edges, nodes] = ["edges", "nodes"].map((table) => {
    const name = `g.${table}.parquet`;
    return { [name]: readFileSync(join(out, name)) };
  });
  const expected = { directed: false, vertices: ['a ID=""', "b", 'lone ID="x"'], edges: ["a>b weight=3"] };
  expect(await read({ ...edges, ...nodes })).toMatchObject({
    ...expected,
    paths: ["g.edges.parquet", "g.nodes.parquet"],
  });
  expect(await read({ ...nodes, ...edges })).toMatchObject(expected);
  expect(await refusal({ ...edges })).toContain("NAME.nodes.parquet");
});

it("reads a user's tables, of other types", async () => {
  const edges = parquet({
    Weight: vector([0.5, null], new arrow.Float32()),
    dst: vector([2n ** 64n - 1n, 1n], new arrow.Uint64()),
    src: vector([1, -2], new arrow.Int32()),
    kind: vector(["x", "x"], new arrow.Dictionary(new arrow.Utf8(), new arrow.Int32())),
    day: vector([new Date("2020-02-03"), null], new arrow.DateDay()),
    blob: vector([Uint8Array.of(1), null], new arrow.Binary()),
  });
  const found = await read(
    { "e.parquet.gz": gzipSync(edges), "n.csv": "id,n\n1,5" },
    { directed: true, nodes: "n.csv" },
  );
  expect(found.edges).toEqual(['1>18446744073709551615 weight=0.5 kind="x" day="2020-02-03"', '-2>1 kind="x"']);
  expect(found.vertices).toEqual(["-2", "1 n=5", "18446744073709551615"]);
  expect(found.warnings).toContain('skipped the column "blob"');
  expect(await refusal({ download: edges })).toContain("--directed or --undirected");
});

it("names what is wrong with a table", async () => {
  const files = { "e.parquet": parquet({ a: vector([1n, null], new arrow.Int64()), b: vector([1n, 2n]) }) };
  expect(await refusal(files, { directed: true })).toMatch(/"a", "b".*--columns/);
  expect(await refusal(files, { directed: true, columns: ["a", "b"] })).toContain('row 2: "a" is null');
  expect(await refusal({ "e.parquet": "1 2\n" })).toContain("not a Parquet file");
});
