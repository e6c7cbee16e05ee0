import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { zipSync } from "fflate";
import { Parser } from "n3";
import { Store } from "oxigraph";
import { beforeAll, expect, it } from "vitest";
import { importArchive, importPath } from "../../../src/evidence/bundle/import.js";
import { readEvidence } from "../../../src/evidence/bundle/read.js";
import { shaclReport } from "../../../src/evidence/bundle/shacl-report.js";
import { Catalogue } from "../../../src/evidence/catalogue.js";
import { Ledger } from "../../../src/evidence/ledger.js";
import { verifyPath } from "../../../src/evidence/verify/verify.js";
import { storedRuns } from "../../../src/reporting/stored-runs.js";
import { scratch } from "../../support/cli.js";
import { ledgerWith } from "../../support/evidence.js";
import { htmlReport } from "../../support/reports.js";
import { bundleOf, copyOf, EXAMPLE, filesUnder, rewrite } from "./fixtures.js";

const ZIP = "application/zip";
const fresh = (): Ledger => new Ledger(join(scratch(), "ledger"));
const turtle = (ledger: Ledger, text: string) => importArchive(ledger, Buffer.from(text), "text/turtle; charset=utf-8");

let source: Ledger;
let nodes: string[];
let bundle: string;

beforeAll(async () => {
  ({ ledger: source, nodes } = await ledgerWith({ times: { fast: 0.5 } }));
  bundle = (await bundleOf(source)).out;
});

it("merges a bundle once, also when someone has zipped its folder", async () => {
  const ledger = fresh();
  const count = source.recordHashes().length;
  expect(await importPath(ledger, bundle)).toMatchObject({ added: count, present: 0, runs: nodes });
  expect(await verifyPath(ledger.directory)).toMatchObject({ verified: true, recomputed: 1 });
  const zipped = zipSync({ bundle: filesUnder(bundle) });
  expect(await importArchive(ledger, zipped, ZIP)).toMatchObject({ added: 0, present: count });
});

it("refuses a different record of a run that it holds, and changes nothing", async () => {
  const [ledger, other] = [fresh(), copyOf(source.directory)];
  await importPath(ledger, bundle);
  const before = filesUnder(ledger.directory);
  rewrite(other, "ns#Run> .", (text) => text.replace('loadSeconds> "2"', 'loadSeconds> "1"'));
  await expect(importPath(ledger, other)).rejects.toThrow("one-record");
  expect(filesUnder(ledger.directory)).toEqual(before);
});

it("refuses archives that climb out, are cut short or claim too much", async () => {
  const ledger = fresh();
  const climbing = zipSync({ ...filesUnder(bundle), "../outside": Buffer.from("x") });
  await expect(importArchive(ledger, climbing, ZIP)).rejects.toThrow("../outside");
  await expect(importArchive(ledger, climbing.subarray(0, 900), ZIP)).rejects.toThrow("not a sound ZIP");
  const huge = Buffer.from(zipSync({ FORMAT: Buffer.from("1\n") }));
  // The inflated size, in the central directory's entry.
  huge.writeUInt32LE(2 ** 31, huge.indexOf("PK\x01\x02") + 24);
  await expect(importArchive(ledger, huge, ZIP)).rejects.toThrow("more than 1 GB");
  expect(filesUnder(join(ledger.directory, ".."))).toEqual({});
});

it("imports the manual's example as the same records, however it was saved", async () => {
  const ledger = fresh();
  const { runs } = await turtle(ledger, EXAMPLE);
  expect(await storedRuns(await Catalogue.open(ledger), runs)).toMatchObject([
    {
      suite: "catalogue",
      pass: false,
      dataset: { title: "Library catalogue" },
      operations: expect.arrayContaining([
        expect.objectContaining({ name: "lookup", outcome: "correct", samples: 100, medianSeconds: 0.0021 }),
      ]),
    },
  ]);
  expect(await verifyPath(ledger.directory)).toMatchObject({ verified: true, runs: 1, recomputed: 0 });

  const store = new Store();
  store.load(EXAMPLE, { format: "ttl" });
  const jsonLd = store.query("CONSTRUCT WHERE { ?s ?p ?o }", { results_format: "application/ld+json" }) as string;
  expect(await importArchive(ledger, Buffer.from(jsonLd), "application/ld+json")).toMatchObject({ added: 0, runs });
  const respelt = `\uFEFF${EXAMPLE.replace(/lab:(store|join)/g, "_:$1").replace("0.0021", "2.1e-3")}`;
  expect(await turtle(ledger, respelt.replaceAll("\n", "\r\n"))).toMatchObject({ added: 0, runs });
});

it("keeps statements in other vocabularies", async () => {
  const file = join(scratch(), "own.TTL");
  writeFileSync(file, `${EXAMPLE} lab:run-1 dcterms:publisher lab:team . lab:team dcterms:title "The team" .`);
  const text = (await readEvidence(file)).records.map((record) => record.text).join("");
  for (const kept of ['"The team"', "<https://example.org/lab/team>", "lab/run-1"]) expect(text).toContain(kept);
});

it.each([
  ['assay:version "2.4.1" ;', "", "RecordRefused", "system-disclosed"],
  ["assay:Correct", "assay:Wrong", "RecordRefused", "timed-answer"],
  ["assay:loadSeconds 41.5", "assay:pass true", "RecordRefused", "did not pass"],
  [
    "assay:machine lab:server",
    "assay:machine lab:none ; dcterms:relation lab:server",
    "RecordRefused",
    "link-resolves",
  ],
  ["assay:medianSeconds", "assay:medianSecond", "InputError", "no assay:medianSecond"],
  ["41.5", '"41.5 s"', "InputError", "assay:loadSeconds"],
  ['"mystore" ;', '"mystore', "InputError", "line 11"],
  ["lab:store a", 'lab:x dcterms:title "x" . lab:store a', "InputError", "lab/x> belongs to no run"],
  ["lab:store a", "lab:store dcterms:relation lab:run-1 ; a", "InputError", "circle"],
])("refuses the example when %s becomes %s, and makes no ledger", async (from, to, name, message) => {
  const ledger = fresh();
  const refusal = { name, message: expect.stringContaining(message) };
  await expect(turtle(ledger, EXAMPLE.replace(from, to))).rejects.toMatchObject(refusal);
  expect(existsSync(ledger.directory)).toBe(false);
});

it("fetches no context, and drops no key in silence", async () => {
  let requests = 0;
  const server = createServer((_, response) => response.end(`{"@context":{},"n":${++requests}}`));
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const send = (text: string) => importArchive(fresh(), Buffer.from(text), "application/ld+json");
  try {
    for (const context of [url, { "@version": 1.1, "@import": url }]) {
      await expect(send(JSON.stringify({ "@context": context, "@id": "urn:x" }))).rejects.toThrow("never fetched");
    }
  } finally {
    server.close();
  }
  expect(requests).toBe(0);
  await expect(send('{"@id": "urn:x", "median": 1}')).rejects.toThrow("median");
  await expect(send('{\n"a": 1,\n}')).rejects.toThrow("line 3");
});

it("reads an HTML report as the same records, and imports it as a copy if the samples are missing", async () => {
  const file = join(scratch(), "report.html");
  writeFileSync(file, await htmlReport(await Catalogue.open(source), "summary", { run: nodes }));
  expect((await readEvidence(file)).records.map(({ hash }) => hash).sort()).toEqual(source.recordHashes());
  expect(await importPath(source, file)).toMatchObject({ added: 0, runs: nodes, notes: [] });

  const ledger = fresh();
  const { runs, notes } = await importPath(ledger, file);
  expect(runs).not.toEqual(nodes);
  expect(notes).toEqual([expect.stringContaining("without its assay:samples")]);
  const { hash } = (await Catalogue.open(ledger)).resolve(runs[0] as string);
  expect(readFileSync(ledger.recordPath(hash), "utf8")).toContain('ns#imported> "true"');
});

it("writes findings as a SHACL report in which text stays text", () => {
  const message = '" ] . <urn:x> a "y';
  const findings = [{ rule: "r", severity: "violation", message, focus: "a b.nt", path: "assay:version" } as const];
  const objects = new Parser().parse(shaclReport(findings)).map(({ object }) => object.value);
  expect(objects).toEqual(expect.arrayContaining([message, "false", "https://w3id.org/graph-assay/ns#version"]));
});
