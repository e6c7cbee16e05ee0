import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { gzipSync } from "node:zlib";
import { afterAll, describe, expect, it } from "vitest";
import { importDataset } from "../../src/curation/dataset-import.js";
import { openGraph, writeGraphData } from "../../src/curation/graph-data.js";
import { findDataset, storedDataset } from "../../src/curation/stored-datasets.js";
import { Catalogue } from "../../src/evidence/catalogue.js";
import { Ledger } from "../../src/evidence/ledger.js";
import { sha256 } from "../../src/evidence/record.js";
import { plain } from "../datasets/graph/arbitrary-graphs.js";
import { scratch } from "../support/cli.js";
import { EDGES, filesLeftIn, saved } from "../support/graph-files.js";

const directed = true;
const newLedger = () => new Ledger(scratch());

it("counts each cleaning step, and shows later what it printed at first", async () => {
  const ledger = newLedger();
  const given = { directed, doi: "10.1234/a", domain: "social" };
  const { json, warnings } = await importDataset(ledger, saved("a.txt", EDGES), given);
  expect(warnings).toEqual([]);
  expect(json).toMatchObject({ vertices: 5, rawEdges: 7, edges: 5, selfLoops: 1, duplicates: 1, isolatedVertices: 1 });
  expect(json.profile).toMatchObject({ components: 2, triangles: 1, trustTriangles: 1, cycleTriangles: 1 });
  expect(json.steps).toContainEqual({ name: "remove-duplicates", count: 1, seconds: expect.any(Number) });
  const catalogue = await Catalogue.open(ledger);
  const { node } = findDataset(catalogue, json.id.slice(0, 6));
  expect(await storedDataset(catalogue, node)).toMatchObject({ ...json, dois: ["10.1234/a"], domain: "social" });
  expect(findDataset(catalogue, json.contentHash?.slice(0, 14) ?? "").node).toBe(node);
  expect(() => findDataset(catalogue, "")).toThrow("no dataset");
});

it("warns of a title or DOI that stands for other content, and not of the same content in another form", async () => {
  const ledger = newLedger();
  const given = { directed, doi: "10.1234/a" };
  const first = await importDataset(ledger, saved("a.txt", EDGES), given);
  const csv = `\ufeffSource;Target\r\n${EDGES.trim().split("\n").reverse().join("\r\n").replaceAll(" ", ";")}`;
  const same = await importDataset(ledger, saved("A.CSV.gz", gzipSync(csv)), given);
  expect(same).toMatchObject({ json: { id: first.json.id, title: "a.txt" }, warnings: [] });
  const before = ledger.recordHashes();
  await expect(importDataset(ledger, saved("a.txt", "1 2\n"), given)).rejects.toThrow("10.1234/a stands for dataset");
  expect(ledger.recordHashes()).toEqual(before);
  const other = await importDataset(ledger, saved("a.txt", "1 2\n"), { ...given, sharedDoi: true });
  expect(other.warnings).toEqual([expect.stringContaining('title "a.txt"'), expect.stringContaining("DOI 10.1234/a")]);
});

it("keeps ids beyond 2^53 apart, also through Parquet", async () => {
  const ledger = newLedger();
  const ids = ["9007199254740992", "9007199254740993", "9223372036854775807"];
  const data = await openGraph(ledger, saved("a.txt", `${ids[0]} ${ids[1]}\n${ids[1]} ${ids[2]}\n`), { directed });
  expect((await plain(data.graph)).vertices.map(([id]) => id)).toEqual(ids);
  expect(data.json.profile?.unusedIds).toBe("9214364837600034813");
  const { files } = await writeGraphData(ledger, data, { out: scratch() });
  expect((await openGraph(ledger, files[0]?.path ?? "")).json.id).toBe(data.json.id);
});

it("skips parts of the profile, and measures them when a later import wants them", async () => {
  const [ledger, path] = [newLedger(), saved("a.txt", EDGES)];
  const { json } = await importDataset(ledger, path, { directed, skipProfile: ["triangles", "diameter"] });
  expect(json.profile).toMatchObject({ components: 2, triangles: null });
  expect(json.profile).not.toHaveProperty("diameterAtLeast");
  expect((await importDataset(ledger, path, { directed })).json).toMatchObject({
    id: json.id,
    profile: { triangles: 1, diameterAtLeast: 2 },
  });
});

it("reuses an import until its file changes, and refuses a cache that has changed", async () => {
  const [ledger, path] = [newLedger(), saved("a.txt", EDGES)];
  const first = await openGraph(ledger, path, { directed });
  expect((await openGraph(ledger, path, { directed })).evidence.origin?.node).toBe(first.evidence.origin?.node);
  await expect(openGraph(ledger, first.json.id, { directed: false })).rejects.toThrow("is directed");
  writeFileSync(path, "1 2\n");
  expect((await openGraph(ledger, path, { directed })).json.edges).toBe(1);
  rmSync(first.tables[1]?.path ?? "");
  await expect(openGraph(ledger, first.json.id)).rejects.toThrow("cache lacks the files");
});

it.each([
  ["a.txt", EDGES, {}, "does not say whether its edges are directed"],
  ["a.txt", EDGES, { directed, sha256: "0".repeat(64) }, `has the SHA-256 ${sha256(EDGES)}`],
  ["a.txt", `${EDGES}7\n`, { directed }, "line 8"],
  ["a.nt", "<urn:a> <urn:p> <urn:b> .\n", {}, "is RDF, not a graph file"],
  ["a.nt", "<urn:a> <urn:p> <urn:b> .\n", { directed }, "is named as RDF"],
])("refuses %s with %j and %j, and leaves nothing", async (name, content, options, message) => {
  const ledger = newLedger();
  await expect(openGraph(ledger, saved(name, content), options)).rejects.toThrow(message);
  expect(filesLeftIn(ledger.directory)).toEqual([]);
});

describe("from a URL", async () => {
  const body = gzipSync(EDGES);
  const asked: string[] = [];
  const server = createServer(({ url = "" }, response) => {
    asked.push(url);
    if (url.startsWith("/moved")) response.writeHead(302, { location: "/a.txt.gz" }).end();
    else if (url === "/a.txt.gz") response.end(body);
    else if (url === "/page.txt") response.writeHead(200, { "content-type": "text/html" }).end("<p>1 2");
    else if (url === "/huge.txt") response.writeHead(200, { "content-length": 1e15 }).write(EDGES);
    else if (url === "/stalled.txt") response.write(EDGES);
    else if (url === "/cut.txt")
      response.writeHead(200, { "content-length": 99 }).write(EDGES, () => response.destroy());
    else response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  afterAll(() => void server.close().closeAllConnections());

  it("records the source without its query, and asks once for a file whose checksum is given", async () => {
    const ledger = newLedger();
    const options = { directed, sha256: sha256(body) };
    const { json, warnings } = await importDataset(ledger, `${origin}/moved.txt.gz?token=hush`, options);
    expect(json.edges).toBe(5);
    expect(warnings).toEqual([expect.stringContaining("may hold a secret")]);
    const catalogue = await Catalogue.open(ledger);
    const stored = await storedDataset(catalogue, findDataset(catalogue, json.id).node);
    expect(stored.source).toBe(`${origin}/moved.txt.gz`);
    expect(catalogue.entries.map((entry) => catalogue.read(entry)?.text).join()).not.toContain("hush");
    await importDataset(ledger, `${origin}/moved.txt.gz`, options);
    expect(asked).toEqual(["/moved.txt.gz?token=hush", "/a.txt.gz"]);
  });

  it.each([
    ["a.txt.gz", { sha256: "0".repeat(64) }, /^http:.*a\.txt\.gz has the SHA-256/],
    ["absent.txt", {}, /HTTP 404/],
    ["page.txt", {}, /is a web page/],
    ["huge.txt", {}, /has room for a download of/],
    ["stalled.txt", { timeoutSeconds: 0.05 }, /stalled/],
    ["cut.txt", {}, /cut off|cannot download/],
  ])("refuses %s with %j, and leaves nothing", async (name, options, message) => {
    const ledger = newLedger();
    await expect(importDataset(ledger, `${origin}/${name}`, { directed, ...options })).rejects.toThrow(message);
    expect(filesLeftIn(ledger.directory)).toEqual([]);
  });
});
