import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { importDataset } from "../../../src/curation/dataset-import.js";
import { recordRdfData } from "../../../src/curation/rdf-data.js";
import { Ledger } from "../../../src/evidence/ledger.js";
import { sha256 } from "../../../src/evidence/record.js";
import { runAssay, scratch } from "../../support/cli.js";
import { ledger, named, run, serve, trialOf } from "../../support/queries-run.js";
import { folderOf } from "./files.js";

const [BOOKS, SHOPS] = ['_:x <urn:title> "Tides" . <urn:b> <urn:title> "Sands" .', "_:x <urn:sells> <urn:b> ."];

it("gives several files one hash and one copy, whatever their names and order, with their blank nodes apart", async () => {
  const folder = folderOf({ "a/d.ttl": BOOKS, "b/d.ttl": SHOPS, "b/again.ttl.gz": gzipSync(SHOPS), "NOTES.md": "" });
  const other = folderOf({ "z.ttl": BOOKS, "y.ttl": SHOPS });
  const given = await recordRdfData(ledger, [join(other, "z.ttl"), join(other, "y.ttl")]);
  const text = readFileSync(given.file.path, "utf8");
  const found = await importDataset(new Ledger(join(folder, "ledger")), folder);
  const hash = `rdf1:${sha256(
    `${[BOOKS, SHOPS]
      .map((each) => sha256(each))
      .sort()
      .join("\n")}\n`,
  )}`;
  expect([given.json.contentHash, found.json.contentHash]).toEqual([hash, hash]);
  expect(new Set(text.match(/_:\w+/g)).size).toBe(2);
  expect(found.warnings).toEqual([expect.stringContaining("NOTES.md"), expect.stringContaining("is loaded once")]);
  const again = await recordRdfData(new Ledger(join(folder, "ledger")), [
    join(folder, "b/d.ttl"),
    join(folder, "a"),
    folder,
  ]);
  expect([again.json.contentHash, readFileSync(again.file.path, "utf8")]).toEqual([hash, text]);
  expect((await recordRdfData(ledger, join(folder, "a"))).json.contentHash).toBe(`rdf1:${sha256(BOOKS)}`);
});

it("refuses a folder of which a part is packed", async () => {
  await expect(recordRdfData(ledger, folderOf({ "a.ttl": BOOKS, "b.ttl.xz": "" }))).rejects.toThrow(/packed as \.xz/);
});

it("loads what N-Triples allows into the built-in stores", async () => {
  const data = folderOf({
    "d.nt": '<urn:a> <urn:p> <http://e/?t[]=%zz> .\n<urn:a> <urn:p> "\\t"@zh-classical .\n<urn:a> <urn:q> "x"@en-GB .',
  });
  const files = { "q.rq": 'SELECT * { ?s ?p ?o }\nCONSTRUCT WHERE { ?s ?p ?o }\nSELECT * { ?s ?p "x"@en-GB }' };
  for (const operations of await run(files, { data, systems: [await named("oxigraph"), await named("comunica")] })) {
    expect(Object.values(operations).map(({ outcome, rows }) => `${outcome} ${rows}`)).toEqual([
      "correct 3",
      "correct 3",
      "correct 1",
    ]);
  }
});

it("draws the values of a template from the data", async () => {
  const data = folderOf({ "d.ttl": "<urn:a> <urn:p> 1 . <urn:b> <urn:p> 2 . <urn:c> <urn:q> 3 ." });
  const [system] = await serve();
  const [operations] = await run({ "t.txt": "SELECT * WHERE { ?s <urn:p> %%var1%% }" }, { data, systems: [system] });
  expect(operations?.t).toMatchObject({ outcome: "correct", rows: 1 });
});

it("warns of an answer to a row that the table does not have", async () => {
  const [yes, [system]] = ['{ "head": {}, "boolean": true }', await serve()];
  const files = { "q.rq": "ASK { ?s ?p ?o }", "q.csv": "o\n1", "q.1.srj": yes, "q.2.srj": yes };
  expect((await trialOf(files, { systems: [system] })).warnings).toEqual([expect.stringMatching(/: \S+q\.2\.srj$/)]);
});

it("runs one file on all the data that --data names", async () => {
  const folder = folderOf({ "a.ttl": BOOKS, "b.ttl": SHOPS, "q.rq": "SELECT * { ?s <urn:sells>/<urn:title> ?t }" });
  const [a = "", b = "", query = ""] = ["a.ttl", "b.ttl", "q.rq"].map((name) => join(folder, name));
  const options = ["--system", "oxigraph", "--samples", "1", "--json", "--ledger", scratch()];
  const { stdout } = await runAssay(["run", "queries", "--data", a, "--data", b, query, ...options]);
  expect(JSON.parse(stdout).runs[0].operations).toMatchObject([{ name: "q", outcome: "correct", rows: 1 }]);
});
