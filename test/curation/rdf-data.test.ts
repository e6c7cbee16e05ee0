import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { recordGenerated } from "../../src/curation/generated-data.js";
import { recordRdfData } from "../../src/curation/rdf-data.js";
import { storedDataset } from "../../src/curation/stored-datasets.js";
import { writeCopy } from "../../src/datasets/rdf/copy.js";
import { hashSources } from "../../src/datasets/rdf/files.js";
import { remarkGenerator } from "../../src/datasets/remark/generate.js";
import { loadModel } from "../../src/datasets/remark/model.js";
import { remarkData } from "../../src/datasets/remark/remark-data.js";
import { activityRecord } from "../../src/evidence/build.js";
import { importPath } from "../../src/evidence/bundle/import.js";
import { Catalogue } from "../../src/evidence/catalogue.js";
import { Ledger } from "../../src/evidence/ledger.js";
import { named } from "../../src/evidence/rdf.js";
import { sha256 } from "../../src/evidence/record.js";
import { originOf } from "../../src/evidence/records/dataset.js";
import { importEvidence } from "../../src/evidence/records/import.js";
import { byValue } from "../../src/reference/sparql/literals.js";
import { indexOf } from "../../src/reporting/local.js";
import { runAssay, scratch } from "../support/cli.js";

const TURTLE = "<urn:a> a <urn:C>, <urn:uuid:1> ; <urn:p> 1, 01 . <urn:b> a <urn:C> .";

function saved(name: string, content: string | Uint8Array): string {
  const path = join(scratch(), name);
  writeFileSync(path, content);
  return path;
}

it("gives each VoID count once, however often the content is imported, in records that verify", async () => {
  const ledger = new Ledger(scratch());
  const first = await recordRdfData(ledger, saved("a.ttl", TURTLE), { sha256: sha256(TURTLE).toUpperCase() });
  const second = await recordRdfData(ledger, saved("b.ttl.gz", gzipSync(TURTLE)));
  expect(second.json).toMatchObject({ id: first.json.id, title: "a.ttl", contentHash: `rdf1:${sha256(TURTLE)}` });
  expect(second.file).toMatchObject({ triples: 5, fewestTriples: 4 });
  expect(second.warnings).toEqual([expect.stringContaining("from 4 to 5 triples")]);
  const { results } = await indexOf(await Catalogue.open(ledger)).select(`PREFIX void: <http://rdfs.org/ns/void#>
    SELECT * { ?data void:distinctSubjects ?subjects ; void:classPartition [ void:class ?class ; void:entities ?n ] }`);
  const rows = results.bindings.map((row) => [row.subjects?.value, row.class?.value, row.n?.value]);
  expect(rows).toEqual([["2", "urn:C", "2"]]);
  expect((await importPath(new Ledger(scratch()), ledger.directory)).added).toBe(5);
});

it("gives one dataset and one set of figures beside an import that merged the graphs", async () => {
  const trig = "<urn:a> <urn:p> 1 . <urn:g> { <urn:a> <urn:p> 1, 2 }";
  const [ledger, path] = [new Ledger(scratch()), saved("a.trig", trig)];
  // The dataset and profile of a merging import are those of the same triples in one graph.
  const flat = await hashSources([saved("flat.ttl", "<urn:a> <urn:p> 1, 2 .")]);
  const copy = await writeCopy(flat, { out: scratch(), byValue });
  const [files, then] = [(await hashSources([path])).files.map(({ file }) => file), new Date(0)];
  const old = importEvidence({ contentHash: `rdf1:${sha256(trig)}`, files, copy, started: then, ended: then });
  const origin = activityRecord({
    "rdf:type": named("assay:Import"),
    ...originOf(old.dataset, files, then, then),
    "assay:duplicatesRemoved": 1,
    "assay:graphsMerged": 1,
  });
  await ledger.create();
  await ledger.append({ records: [...old.records.slice(0, 2), origin] });

  const data = await recordRdfData(ledger, path);
  expect(data.file).toMatchObject({ triples: 1, named: { quads: 2, graphs: ["<urn:g>"] } });
  const catalogue = await Catalogue.open(ledger);
  const { results } = await indexOf(catalogue).select(`PREFIX void: <http://rdfs.org/ns/void#>
    SELECT * { ?data void:triples ?triples ; void:distinctObjects ?objects }`);
  expect(results.bindings.map((row) => [row.triples?.value, row.objects?.value])).toEqual([["2", "2"]]);
  const figures = { triples: 2, duplicates: 0, namedGraphs: 1, defaultGraphTriples: 1, namedGraphTriples: 2 };
  expect([data.json, await storedDataset(catalogue, old.dataset.node)]).toMatchObject([figures, figures]);
});

it("leaves nothing when the checksum is wrong", async () => {
  const ledger = new Ledger(join(scratch(), "ledger"));
  const refused = recordRdfData(ledger, saved("a.ttl", TURTLE), { sha256: "0".repeat(64) });
  await expect(refused).rejects.toThrow(`has the SHA-256 ${sha256(TURTLE)}`);
  expect(existsSync(ledger.directory)).toBe(false);
});

it("warns when a title or DOI stands for other content too", async () => {
  const ledger = new Ledger(scratch());
  const names = { title: 'The "A" data', doi: "10.5281/zenodo.1" };
  await recordRdfData(ledger, saved("a.nt", "<urn:a> <urn:p> <urn:b> ."), names);
  const other = saved("b.nt", "<urn:a> <urn:p> <urn:c> .");
  await expect(recordRdfData(ledger, other, names)).rejects.toThrow("whose content differs");
  const { warnings } = await recordRdfData(ledger, other, { ...names, sharedDoi: true });
  expect(warnings).toEqual([expect.stringContaining(names.title), expect.stringContaining(names.doi)]);
});

it("knows an exported ReMark file for the dataset that was generated", async () => {
  const [ledger, model] = [new Ledger(scratch()), await loadModel(undefined)];
  const data = remarkData(model, { scale: 0.01, seed: "1" });
  const made = await recordGenerated(ledger, remarkGenerator(data, model), {
    out: scratch(),
    formats: ["ntriples"],
    gzip: true,
  });
  const { json } = await recordRdfData(ledger, made.written.files[0]?.path ?? "");
  expect(json).toMatchObject({ id: made.json.id, title: made.json.title, duplicates: 0 });
});

it("imports, lists and shows from the command line", async () => {
  const [cwd, path] = [scratch(), saved("a.ttl", TURTLE)];
  const json = async (...args: string[]) =>
    JSON.parse((await runAssay(["dataset", ...args, "--json"], { cwd })).stdout);
  const { dataset } = await json("import", path, "--doi", "https://doi.org/10.5281/Zenodo.1", "--license", "cc0-1.0");
  const dois = ["10.5281/zenodo.1"];
  expect((await json("list")).datasets).toMatchObject([{ id: dataset.id, triples: 5, dois }]);
  expect((await json("show", dataset.id.slice(0, 6))).dataset).toMatchObject({
    ...dataset,
    dois,
    license: "https://spdx.org/licenses/CC0-1.0",
  });
}, 60_000);
