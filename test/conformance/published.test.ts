import { copyFileSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { fetchPublished } from "../../src/datasets/published/fetch.js";
import { publishedGraph } from "../../src/datasets/published/list.js";
import { sha256 } from "../../src/evidence/record.js";
import { callAssay } from "../support/call.js";
import { scratch } from "../support/cli.js";
import { startMirror, tarOf } from "../support/mirror.js";
import { testData } from "./data.js";

const copyOf = (name: string) => readFileSync(testData("graphs", name), "utf8");
const ROADS = "out.subelj_euroroad_euroroad";

function roads(): Buffer {
  const folder = scratch();
  mkdirSync(join(folder, "subelj_euroroad"));
  copyFileSync(testData("graphs", ROADS), join(folder, "subelj_euroroad", ROADS));
  return tarOf("bzip2", folder, "subelj_euroroad");
}

it.each([
  ["snap:wiki-Vote", "wiki-Vote.txt.gz", () => gzipSync(copyOf("wiki-Vote.txt"))],
  ["snap:ego-Facebook", "facebook_combined.txt.gz", () => gzipSync(copyOf("facebook_combined.txt"))],
  // The copy has gained a blank line.
  ["snap:email-Eu-core", "email-Eu-core.txt.gz", () => gzipSync(copyOf("email-Eu-core.txt").replace(/^\n/m, ""))],
  ["konect:subelj_euroroad", "download.tsv.subelj_euroroad.tar.bz2", roads],
])("a copy of %s meets its pin, and has the published size", async (name, file, packed) => {
  const { publisher, vertices, edges, directed } = await publishedGraph(name);
  await startMirror({ [`/${publisher}/${file}`]: packed() });
  const { stdout } = await callAssay(["dataset", "import", name, "--skip-profile", "all", "--json"]);
  expect(JSON.parse(stdout).dataset).toMatchObject({ title: name, vertices, rawEdges: edges, directed });
});

it("runs on a name, cites it, and reproduces that in another ledger", async () => {
  const requested = await startMirror({ "/konect/download.tsv.subelj_euroroad.tar.bz2": roads() });
  const cwd = scratch();
  const assay = (line: string) => callAssay(line.split(" "), { cwd });
  expect(
    (await assay("run inva --system reference --data konect:subelj_euroroad --workflows 1 --samples 1")).code,
  ).toBe(0);
  expect((await assay("report provenance")).stdout).toContain("Koblenz Network Collection");
  await assay("export --out bundle.zip");
  expect((await assay("reproduce bundle.zip --ledger other")).code).toBe(0);
  expect(requested).toHaveLength(2);
});

it("unpacks a Graphalytics archive with its answers", async () => {
  const names = readdirSync(testData("graphalytics")).filter((name) => name.startsWith("example-directed"));
  const archive = tarOf("zstd", testData("graphalytics"), ...names);
  await startMirror({ "/graphalytics/example-directed.tar.zst": archive });
  // An archive made here is not LDBC's, byte for byte.
  const graph = await publishedGraph("graphalytics:example-directed", sha256(archive));
  const data = await fetchPublished(graph, { out: scratch() });
  const { code, stdout } = await callAssay([
    "run",
    "graphalytics",
    "--system",
    "reference",
    "--data",
    data,
    "--samples",
    "1",
  ]);
  expect([code, stdout]).toEqual([0, expect.stringContaining("checked against example-directed-BFS")]);
  const pinned = await callAssay(["run", "graphalytics", "--system", "reference", "--data", graph.name]);
  expect(pinned.stderr).toContain(`came with the SHA-256 ${sha256(archive)}`);
});
