import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import * as arrow from "apache-arrow";
import { Table, writeParquet } from "parquet-wasm";
import { describe, expect, it } from "vitest";
import { openGraph } from "../../../../src/curation/graph-data.js";
import { Ledger } from "../../../../src/evidence/ledger.js";
import { scratch } from "../../../support/cli.js";
import { type Files, folderWith, read, refusal } from "./reading.js";

const directed = { directed: true };
const parquet = (columns: Record<string, number[]>): Uint8Array => {
  const arrays = Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, Int32Array.from(values)]));
  return writeParquet(Table.fromIPCStream(arrow.tableToIPC(arrow.tableFromArrays(arrays), "stream")));
};
const parts = (ending: string, contents: Files[string][], folder = "t"): Files => ({
  ...Object.fromEntries(contents.map((content, at) => [`${folder}/part-0000${at}${ending}`, content])),
  [`${folder}/_SUCCESS`]: "",
  [`${folder}/._SUCCESS.crc`]: "crc",
});

describe.each([
  ["-7c1e-c000.snappy.parquet", [parquet({ src: [1], dst: [2] }), parquet({ src: [2, 3], dst: [3, 4] })]],
  ["-7c1e-c000.csv", ["src,dst\n", "src,dst\n1,2\n", "src,dst\n2,3\n3,4\n"]],
  ["-7c1e-c000.csv.gz", ["", "1,2\n2,3\n", "3,4\n"].map((text) => gzipSync(text))],
  ["", ["1\t2\n", "", "2\t3\n3\t4"]],
])("a table in parts named %j", (ending, contents) => {
  const files = parts(ending, contents);
  const edges = ["1>2", "2>3", "3>4"];

  it("is read from its folder", async () => {
    const found = await read({ "t/": "", ...files }, directed);
    expect(found).toMatchObject({ edges, warnings: "", paths: Object.keys(files).slice(0, -2) });
  });

  it("is read whole from one part", async () => {
    const found = await read({ [`t/part-00001${ending}`]: "", ...files }, directed);
    expect(found).toMatchObject({ edges, warnings: expect.stringContaining("all of them are read") });
  });
});

it("reads a table of nodes in parts", async () => {
  const files = { "e.txt": "1 2\n", ...parts(".csv", ["id,n\n1,5\n", "id,n\n2,6\n3,7\n"]) };
  expect((await read(files, { ...directed, nodes: "t" })).vertices).toEqual(["1 n=5", "2 n=6", "3 n=7"]);
});

it("tells of what may be missing, and of what it passes over", async () => {
  const { warnings } = await read({ "t/": "", "t/part-00000": "1 2\n", "t/more.txt": "2 3\n" }, directed);
  expect(warnings).toMatch(/no _SUCCESS.*\n.*"more.txt"/);
});

it.each([
  [parts(".csv", ["src,dst\n1,2\n", "dst,src\n2,3\n"]), /part-00001.csv, line 1: this part does not begin as/],
  [parts(".csv", ["who,whom\na,b\n", "who,whom\nb,c\n"]), /every part begins with "who,whom"/],
  [parts(".csv", ["1,2\n2,3\n", "3,4\n5\n"]), /part-00001.csv, line 2/],
  [parts(".parquet", [parquet({ src: [1], dst: [2] }), parquet({ src: [1], dst: [2], n: [3] })]), /other columns/],
  [{ ...parts(".csv", ["1,2\n"]), "t/part-00001.parquet": "" }, /two formats/],
  [{ ...parts(".csv", ["1,2\n"]), "t/_temporary/0": "" }, /has not finished/],
  [{ ...parts(".csv", ["1,2\n"]), "t/_delta_log/0.json": "" }, /Delta table/],
  [parts(".csv", ["1,2\n"], "t/year=2020"), /partitioned by a column/],
  [parts(".sif", ["a pp b\n", "b pp c\n"]), /only a table is read in parts/],
  [{ "t/g.txt": "1 2\n" }, /is not a file/],
])("refuses a folder that is not one whole table: %#", async (files, message) => {
  expect(await refusal({ "t/": "", ...files }, directed)).toMatch(message);
});

it("records every part, and notices a new one", async () => {
  const ledger = new Ledger(scratch());
  const folder = join(folderWith(parts(".csv", ["1,2\n", "2,3\n"])), "t");
  const { json } = await openGraph(ledger, folder, directed);
  expect(json).toMatchObject({ title: "t", edges: 2 });
  expect(json.files.map(({ path }) => basename(path))).toEqual(["part-00000.csv", "part-00001.csv"]);
  writeFileSync(join(folder, "part-00002.csv"), "3,4\n");
  expect((await openGraph(ledger, folder, directed)).json.edges).toBe(3);
});
