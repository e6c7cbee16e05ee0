/* An id or a file that a user names costs no pass over all the others. It is counted, not timed. */
import { randomUUID } from "node:crypto";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { recordDataset } from "../../src/curation/dataset-names.js";
import { digestOf } from "../../src/datasets/checksum.js";
import { hashSources } from "../../src/datasets/rdf/files.js";
import { nodesNamed } from "../../src/evidence/bundle/select.js";
import { Catalogue, type Entry } from "../../src/evidence/catalogue.js";
import { findExperiment } from "../../src/evidence/experiments.js";
import { Ledger } from "../../src/evidence/ledger.js";
import { sha256 } from "../../src/evidence/record.js";
import { datasetRecord } from "../../src/evidence/records/dataset.js";
import { concludeComparisons, doCell } from "../../src/experiments/campaign/cell.js";
import { inputOptions, locate } from "../../src/experiments/reproduce/files.js";
import { runsNamed } from "../../src/reporting/builds.js";
import { chooseExperiments } from "../../src/reporting/parameters.js";
import { reachingFiles } from "../../src/suites/queries/files.js";
import { findSuite } from "../../src/suites/registry.js";
import { arrayStepsIn } from "../support/array-steps.js";
import { scratch } from "../support/cli.js";
import { folderOf } from "../support/ldbc.js";

vi.mock("../../src/datasets/checksum.js", { spy: true });
vi.mock("node:fs/promises", { spy: true });

const { signal } = new AbortController();
const upTo = (length: number) => Array.from({ length }, (_, at) => at);

/** What grows as the square would take up to a hundred times the steps. */
async function expectLinear(stepsFor: (count: number) => Promise<number>, count = 30): Promise<void> {
  const few = await stepsFor(count);
  expect((await stepsFor(10 * count)) / few).toBeLessThan(13);
}

const hex = (kind: string, at: number) => sha256(`${kind} ${at}`);

/** Each run has its own experiment, build and dataset. */
function entriesOf(at: number): Entry[] {
  const [run, system, batch, named] = ["run", "system", "batch", "name"].map((kind) => `urn:uuid:${hex(kind, at)}`);
  const data = `urn:dataset:data-${hex("run", at)}`;
  return [
    { kind: "Run", hash: run, node: run, system, batch, dataset: data, time: new Date(at).toISOString() },
    { kind: "Dataset", hash: data, node: data },
    { kind: "Annotation", hash: named, node: named, about: data, title: `graph ${at}` },
    { kind: "System", hash: system, node: system, label: `build-${at}`, commit: hex("commit", at) },
  ];
}

const short = (kind: string) => (at: number) => hex(kind, at).slice(0, 8);

it.each<[string, (catalogue: Catalogue, word: string) => unknown, (at: number) => string]>([
  ["runs to export", nodesNamed, short("run")],
  ["experiments to export", nodesNamed, short("batch")],
  ["runs to report on", runsNamed, short("run")],
  ["labels", runsNamed, (at) => `build-${at}`],
  ["commits", runsNamed, short("commit")],
  ["the experiments of runs", findExperiment, short("run")],
  ["the namesakes of datasets", (catalogue, run) => catalogue.namesakes([run]), (at) => `urn:uuid:${hex("run", at)}`],
  ["experiments to report on", (catalogue, word) => chooseExperiments(catalogue, [word]), short("batch")],
])("finds %s without going through the ledger for each", (_, find, wordOf) =>
  expectLinear(async (count) => {
    let reads = 0;
    const counting = { get: (entry, key) => ++reads && entry[key] };
    const previous = upTo(count)
      .flatMap(entriesOf)
      .map((entry) => new Proxy(entry, counting));
    const ledger = Object.assign(new Ledger(scratch()), { recordHashes: () => previous.map(({ hash }) => hash) });
    const catalogue = await Catalogue.open(ledger, { previous });
    const found: unknown[] = [];
    const steps = await arrayStepsIn(() => found.push(...upTo(count).map((at) => find(catalogue, wordOf(at)))));
    const work = steps + reads;
    for (const [at, one] of found.entries()) expect(JSON.stringify(one)).toContain(hex("run", at));
    return work;
  }),
);

/** Files of one size. */
const parts = (count: number, nameOf: (at: number) => string) =>
  Object.fromEntries(upTo(count).map((at) => [nameOf(at), `<urn:s:${1000 + at}> <urn:p> <urn:o> .\n`]));

it.each([
  ["in one folder", (at: number) => `part-${at}.nt`],
  ["each in its own folder", (at: number) => `${at}/data.nt`],
])("finds the data of a reproduction among files %s, and hashes each once", (_, nameOf) =>
  expectLinear(async (count) => {
    const files = parts(count, nameOf);
    const folder = folderOf(files);
    const inputs = Object.entries(files).map(([name, text]) => {
      return { option: "data", name, bytes: text.length, sha256: sha256(text), kept: false };
    });
    const data = inputs.map(({ name }) => join(folder, name)).reverse();
    const search = { ledger: new Ledger(scratch()), signal, data, used: new Set<string>() };
    const [suite, recorded] = [await findSuite("queries"), { options: { data: Object.keys(files) }, inputs }];
    vi.mocked(digestOf).mockClear();
    const steps = await arrayStepsIn(() => inputOptions(suite, recorded, [], search));
    // One that is not used is refused as holding none of the files.
    expect([vi.mocked(digestOf).mock.calls.length, search.used.size]).toEqual([count, count]);
    return steps;
  }),
);

it("finds the files beside those that were given without looking beside each for each", () =>
  expectLinear(async (count) => {
    const files = parts(count, (at) => `${at}/queries/${at}.nt`);
    const folder = folderOf({ ...files, ...Object.fromEntries(upTo(count).map((at) => [`${at}/given`, "given"])) });
    const data = upTo(count).map((at) => join(folder, `${at}/given`));
    const search = { ledger: new Ledger(scratch()), signal, data, used: new Set<string>() };
    const found: unknown[] = [];
    const looks = [vi.mocked(stat).mockClear(), vi.mocked(readdir).mockClear()];
    for (const [path, text] of Object.entries(files)) {
      const input = { option: "data", name: path.replace(/^\d+\//, ""), bytes: text.length, sha256: sha256(text) };
      found.push((await locate({ ...input, kept: false }, search))?.path);
    }
    expect(found).toEqual(Object.keys(files).map((path) => join(folder, path)));
    return looks.flatMap(({ mock }) => mock.calls).length;
  }));

it("does a campaign's cell without reading the record of every other", async () => {
  const ledger = new Ledger(scratch());
  const readRecord = vi.spyOn(ledger, "readRecord");
  const reads: number[] = [];
  for (const at of upTo(12)) {
    const cell = { number: at, campaign: "c", key: hex("cell", at), batch: `urn:uuid:${randomUUID()}`, command: "c" };
    readRecord.mockClear();
    await doCell(ledger, cell, async () => ({ runs: [{ id: randomUUID() }], found: false }));
    await concludeComparisons(ledger, [cell]);
    reads.push(readRecord.mock.calls.length);
  }
  expect((await Catalogue.open(ledger)).where("kind", "CampaignCell")).toHaveLength(12);
  expect(reads.at(-1)).toBe(reads[1]);
});

it("reads the list of records from the cache once, however often a command opens it, and keeps it up to date", async () => {
  const ledger = new Ledger(scratch());
  const append = (at: number) =>
    ledger.append({ records: [datasetRecord({ contentHash: `rdf1:${hex("data", at)}`, triples: 1 })] });
  await append(0);
  const first = await Catalogue.open(ledger);
  await append(1);
  expect((await Catalogue.open(ledger)).entries).toContain(first.entries[0]);
  const other = new Ledger(ledger.directory);
  const readRecord = vi.spyOn(other, "readRecord");
  expect((await Catalogue.open(other)).entries).toHaveLength(2);
  expect(readRecord).not.toHaveBeenCalled();
});

it("passes over the archives beside a folder's files without a search for each", () =>
  expectLinear((count) => {
    const folder = folderOf({ ...parts(count, (at) => `${at}.nt`), ...parts(count, (at) => `${at}.nt.bz2`) });
    return arrayStepsIn(() => hashSources([folder]));
  }));

it("records a dataset without reading the title of every other", async () => {
  const ledger = new Ledger(scratch());
  const readRecord = vi.spyOn(ledger, "readRecord");
  const reads: number[] = [];
  for (const at of upTo(12)) {
    const dataset = datasetRecord({ contentHash: `rdf1:${hex("data", at)}`, triples: 1 });
    readRecord.mockClear();
    await recordDataset(ledger, { dataset, records: [dataset] }, [], `part ${at}`);
    reads.push(readRecord.mock.calls.length);
  }
  expect(reads.at(-1)).toBe(reads[1]);
});

it("tells which files have SERVICE or LOAD without a search for each", () =>
  expectLinear((count) => {
    const texts = ["ASK { SERVICE <urn:service> {} }", "LOAD <urn:data>", "ASK {}"];
    const folder = folderOf(Object.fromEntries(upTo(count).map((at) => [`${at}.rq`, texts[at % 3]])));
    const reaching = upTo(count).flatMap((at) => (at % 3 < 2 ? join(folder, `${at}.rq`) : []));
    expect(reachingFiles(folder).sort()).toEqual(reaching.sort());
    return arrayStepsIn(() => reachingFiles(folder));
  }, 200));

it("names the file of a query with SERVICE that is one of several, or gives another's parameters", () => {
  const service = "SELECT ?s { SERVICE <urn:service> { ?s ?p ?o } }";
  const folder = folderOf({ "a.rq": "ASK { ?s ?p ?o }", "a.params.rq": service, "b.rq": `ASK {}\n\n${service}` });
  expect(reachingFiles(folder)).toEqual(["a.params.rq", "b.rq"].map((name) => join(folder, name)));
});
