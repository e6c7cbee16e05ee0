import { cpSync, readdirSync, readFileSync, rmSync, statSync, truncateSync, watch, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, it, onTestFinished, vi } from "vitest";
import { annotateNode } from "../../src/evidence/bundle/annotate.js";
import { Catalogue } from "../../src/evidence/catalogue.js";
import { Graphs } from "../../src/evidence/index/graphs.js";
import { needsOf } from "../../src/evidence/index/needs.js";
import { Ledger } from "../../src/evidence/ledger.js";
import { LedgerIndex } from "../../src/evidence/ledger-index.js";
import { newUuid, sha256 } from "../../src/evidence/record.js";
import { PROLOGUE } from "../../src/evidence/vocabulary.js";
import { planReport } from "../../src/reporting/report.js";
import { serve } from "../server/client.js";
import { runAssay, scratch, startAssay } from "../support/cli.js";
import { ledgerWith, madeUpRun } from "../support/evidence.js";
import { fixtureLedger } from "../support/fixture-ledger.js";
import { REPORTS } from "../support/reports.js";

vi.mock("../../src/evidence/index/needs.js", { spy: true });

const NAMES = "SELECT ?name { ?run a assay:Run ; assay:systemName ?name }";
const TSV = { format: "text/tab-separated-values" };

/** One that takes from the disk what each query needs, however small the ledger. */
function partial(catalogue: Catalogue): LedgerIndex {
  const index = new LedgerIndex(0);
  index.update(catalogue);
  return index;
}

const whole = (catalogue: Catalogue) => LedgerIndex.of(catalogue.readEach(catalogue.entries));
const rows = (index: LedgerIndex, query: string, options = TSV) =>
  index.query(`${PROLOGUE} ${query}`, options).trim().split("\n").sort();
const names = async (ledger: Ledger) =>
  rows(partial(await Catalogue.open(ledger)), NAMES)
    .filter((row) => row !== "?name")
    .join();
const twoRuns = async () => (await ledgerWith({ times: { a: 0.5 } }, { system: "beta", times: { a: 0.25 } })).ledger;
const filesOf = (ledger: Ledger) =>
  readdirSync(ledger.path("cache", "index"), { recursive: true })
    .map((name) => ledger.path("cache", "index", String(name)))
    .filter((path) => statSync(path).isFile());

async function annotatedFixture(): Promise<Catalogue> {
  const before = await Catalogue.open(fixtureLedger());
  const [first, last] = [before.runs()[0], before.runs().at(-1)];
  await annotateNode(before, first.dataset, { doi: "10.5555/fixture", sharedDoi: true, title: "Netflix" });
  await annotateNode(before, last.node, { retractionReason: "a test" });
  return Catalogue.open(before.ledger);
}

const fixture = await annotatedFixture();
const reference = whole(fixture);

/** On a store that holds nothing from earlier queries. */
function expectAsWhole(query: string, options = TSV): string[] {
  const index = partial(fixture);
  const expected = rows(reference, query, options);
  expect(rows(index, query, options), query).toEqual(expected);
  index.free();
  return expected;
}

it("gives every report the rows that the whole ledger gives", () => {
  const run = fixture.runs().map(({ node }) => node);
  const data = [fixture.entries.find(({ kind }) => kind === "Derivation")?.generated ?? ""];
  const kept = partial(fixture);
  for (const [name, { parameters }] of REPORTS) {
    const given = {
      ...(parameters.run?.default && { run }),
      ...(parameters.data && { data }),
      ...(parameters.of && { of: ["10.5555/fixture"] }),
    };
    const { reports, scope } = planReport(REPORTS, name, given, fixture, true);
    const query = reports[0]?.query ?? "";
    if (!scope) expectAsWhole(query);
    // GROUP_CONCAT has no order.
    const words = (index: LedgerIndex) =>
      rows(index, query)
        .map((row) =>
          row
            .split("\t")
            .map((cell) => cell.split(/\\n|[ ,;"]+/).sort())
            .join("\t"),
        )
        .sort();
    expect(words(kept), name).toEqual(words(reference));
  }
});

it("loads the whole ledger for no report", () => {
  const index = partial(fixture);
  const needsAll = (query: string) => {
    vi.mocked(needsOf).mockClear();
    rows(index, query);
    return vi.mocked(needsOf).mock.results.some(({ value }) => value === undefined);
  };
  for (const [name, { parameters }] of REPORTS) {
    if (parameters.run?.default || parameters.data || parameters.of) continue;
    expect(needsAll(planReport(REPORTS, name, {}, fixture, true).reports[0].query), name).toBe(false);
  }
  expect(needsAll("SELECT * { ?data prov:wasDerivedFrom* ?root }")).toBe(true);
});

it("answers what may match anything, and derives the same triples", () => {
  const [{ node, dataset }] = fixture.runs();
  for (const query of [
    "SELECT * { ?run assay:finding [ assay:rule ?rule ; assay:message ?message ] }",
    "SELECT * { ?data a assay:Dataset ; ?p ?o }",
    `SELECT * { <${dataset}> ?p ?o }`,
    `SELECT * { <${node}> assay:dataset/dcterms:title ?title ; assay:measurement [ assay:operation/dcterms:identifier ?name ] }`,
    "SELECT (COUNT(*) AS ?n) { ?a prov:wasDerivedFrom* ?b }",
    "SELECT (COUNT(*) AS ?n) { { ?a assay:pass ?pass } UNION { ?a prov:wasDerivedFrom? ?b } }",
    `SELECT * { <${node}> prov:wasDerivedFrom* ?b }`,
    "SELECT * { ?run a assay:Run ; !assay:measurement ?o }",
    'SELECT * { ?o dcterms:identifier "bfs" . ?m assay:kernel ?k ; assay:operation ?o ; assay:medianSeconds ?s . ?run assay:measurement ?m }',
    "SELECT * { ?note assay:retractionReason ?why ; assay:about ?run . ?run assay:measurement ?m OPTIONAL { ?m assay:position|assay:outcome ?o ; assay:operation ?op } }",
    "SELECT ?g { GRAPH ?g {} }",
  ]) {
    expect(expectAsWhole(query).length, query).toBeGreaterThan(1);
  }
  for (const query of [`DESCRIBE <${node}>`, "DESCRIBE ?data { ?data a assay:Dataset }"]) {
    expect(expectAsWhole(query, { format: "application/n-triples" }).length).toBeGreaterThan(5);
  }
});

it("answers drawn queries as the whole ledger does", () => {
  const [{ node, dataset }] = fixture.runs();
  const triple = fc.constantFrom(
    ...["a assay:Run", "assay:dataset ?data", `assay:dataset <${dataset}>`, "assay:suite ?x", "assay:check ?m"].map(
      (rest) => `?run ${rest}`,
    ),
    ...["assay:outcome ?x", "assay:outcome assay:Correct", "dcterms:identifier ?y", "a ?y"].map((rest) => `?m ${rest}`),
    ...["dcterms:title ?y", "assay:doi ?x", "prov:wasDerivedFrom+ ?y", "assay:nothing ?x"].map(
      (rest) => `?data ${rest}`,
    ),
    `<${node}> assay:check ?m`,
    `<${node}> assay:dataset ?data`,
    `VALUES ?run { <${node}> }`,
    "?run assay:retracted true",
    "?note assay:retractionReason ?why . ?note assay:about ?run",
    "?run assay:measurement ?m",
  );
  const { group } = fc.letrec<{ group: string; part: string }>((tie) => ({
    group: fc.array(tie("part"), { minLength: 1, maxLength: 3 }).map((parts) => `{ ${parts.join(" . ")} }`),
    part: fc.oneof(
      { maxDepth: 2 },
      { arbitrary: triple, weight: 5 },
      fc
        .tuple(fc.constantFrom("OPTIONAL", "MINUS", "FILTER EXISTS", "FILTER NOT EXISTS"), tie("group"))
        .map((words) => words.join(" ")),
      fc
        .tuple(fc.constantFrom("OPTIONAL", ""), tie("group"), tie("group"))
        .map(([word, a, b]) => `${word} { ${a} UNION ${b} }`),
      tie("group").map((inner) => `{ SELECT ?run (COUNT(*) AS ?x) ${inner} GROUP BY ?run }`),
    ),
  }));
  // Without a product of unrelated patterns, whose rows would take long to compare.
  const small = group.filter(
    (text) => (text.match(/\?(run|m|data) [a-z]/g) ?? []).length <= 4 && (text.match(/\?m [a-z]/g) ?? []).length <= 1,
  );
  fc.assert(
    fc.property(
      small,
      (where) =>
        void expectAsWhole(
          `SELECT ?run ?data ?x (COUNT(?m) AS ?ms) (COUNT(?y) AS ?ys) ${where} GROUP BY ?run ?data ?x`,
        ),
    ),
    { seed: 1, numRuns: Number(process.env.ASSAY_SEEDS ?? 40) },
  );
});

it("loads only the triples that a query can match, and reads only the records that are new", async () => {
  const ledger = await twoRuns();
  await names(ledger);
  const gamma = await madeUpRun({ system: "gamma", times: { a: 1 } });
  const before = new Set(ledger.recordHashes());
  await ledger.append(gamma);
  const [read, loaded] = [vi.spyOn(ledger, "readRecord"), vi.spyOn(Graphs.prototype, "addQuads")];
  expect(await names(ledger)).toBe('"alpha","beta","gamma"');
  expect(read.mock.calls.filter(([hash]) => before.has(hash))).toEqual([]);
  expect(loaded.mock.calls.join("")).not.toMatch(/Measurement|medianSeconds/);
  read.mockClear();
  expect(await names(ledger)).toBe('"alpha","beta","gamma"');
  expect(read).not.toHaveBeenCalled();
  loaded.mockRestore();
});

it("picks from a large column the triples that a small one leads to", async () => {
  const times = Object.fromEntries(Array.from({ length: 20 }, (_, at) => [`q${at}`, 1]));
  const { ledger } = await ledgerWith(...Array.from({ length: 10 }, (_, at) => ({ system: `s${at}`, times })));
  const before = await Catalogue.open(ledger);
  await annotateNode(before, before.runs()[0].node, { retractionReason: "a test" });
  const loaded = vi.spyOn(Graphs.prototype, "addQuads");
  const query =
    "SELECT ?m { [] assay:retractionReason ?why ; assay:about/assay:measurement ?m . ?m assay:cacheState assay:Warm }";
  expect(rows(partial(await Catalogue.open(ledger)), query)).toHaveLength(21);
  expect(loaded.mock.calls.join("").match(/#measurement>/g)).toHaveLength(20);
  loaded.mockRestore();
});

it("follows records that come, go and are merged in, and keeps its files few", async () => {
  const ledger = await twoRuns();
  const index = partial(await Catalogue.open(ledger));
  const standing =
    "SELECT ?name ?experiment { ?run assay:systemName ?name . ?experiment assay:hasRun ?run MINUS { ?run assay:retracted true } }";
  const expectCurrent = async (count: number) => {
    const catalogue = await Catalogue.open(ledger);
    index.update(catalogue);
    const expected = rows(whole(catalogue), standing);
    expect(expected).toHaveLength(count + 1);
    for (const one of [index, partial(catalogue)]) expect(rows(one, standing)).toEqual(expected);
    return catalogue;
  };
  const catalogue = await expectCurrent(2);
  cpSync((await twoRuns()).directory, ledger.directory, { recursive: true });
  await expectCurrent(4);
  rmSync(ledger.recordPath(catalogue.runs()[0].hash));
  await expectCurrent(3);
  await annotateNode(catalogue, catalogue.runs()[1].node, { retractionReason: "a test" });
  await expectCurrent(2);
  for (let count = 0; count < 12; count++) {
    await annotateNode(catalogue, catalogue.runs()[1].dataset, { title: `title ${count}` });
    await names(ledger);
  }
  expect(filesOf(ledger).length).toBeLessThanOrEqual(10);
  await expectCurrent(2);
});

it("is made again if any of it is lost, cut short or changed, even while it is open", async () => {
  const ledger = await twoRuns();
  const harms = [
    (path: string) => rmSync(path),
    (path: string) => truncateSync(path, 0),
    (path: string) => truncateSync(path, statSync(path).size >> 1),
    (path: string) =>
      writeFileSync(
        path,
        readFileSync(path).map((byte, at) => (at === 100 ? byte ^ 1 : byte)),
      ),
    (path: string) =>
      writeFileSync(
        path,
        readFileSync(path).map((byte, at, all) => (at > all.length * 0.6 ? byte ^ 1 : byte)),
      ),
  ];
  for (const harm of harms) {
    await names(ledger);
    const open = partial(await Catalogue.open(ledger));
    rows(open, "SELECT * { ?run assay:pass ?pass }");
    filesOf(ledger).forEach(harm);
    expect(rows(open, NAMES)).toEqual(['"alpha"', '"beta"', "?name"]);
    filesOf(ledger).forEach(harm);
    expect(await names(ledger)).toBe('"alpha","beta"');
  }
});

it("leaves out and names a record that was changed after it was indexed, until it is repaired", async () => {
  const ledger = await twoRuns();
  await names(ledger);
  const catalogue = await Catalogue.open(ledger);
  const path = ledger.recordPath(catalogue.runs().find(({ systemName }) => systemName === "beta").hash);
  const text = readFileSync(path, "utf8");
  writeFileSync(path, text.replace('"beta"', '"zeta"'));
  expect(rows(partial(catalogue), NAMES)).toEqual(['"alpha"', "?name"]);
  expect(catalogue.damaged.map((file) => file.path)).toEqual([path]);
  writeFileSync(path, text);
  expect(await names(ledger)).toBe('"alpha","beta"');
});

it("does not believe an index that came from another folder, and needs none that it can write", async () => {
  const original = await twoRuns();
  await names(original);
  const ledger = new Ledger(join(scratch(), "copy"));
  cpSync(original.directory, ledger.directory, { recursive: true });
  const read = vi.spyOn(ledger, "readRecord");
  await Catalogue.open(ledger);
  expect(read).toHaveBeenCalledTimes(ledger.recordHashes().length);

  // Permissions do not stop root, and a file in the folder's place does.
  rmSync(ledger.path("cache"), { recursive: true });
  writeFileSync(ledger.path("cache"), "");
  expect(await names(ledger)).toBe('"alpha","beta"');
});

it("serves commands and a service that make it at once, after one was killed at it", async () => {
  const ledger = await twoRuns();
  const catalogue = await Catalogue.open(ledger);
  const { node, text } = catalogue.read(catalogue.runs()[0]);
  // More than is loaded whole.
  const copies = Math.ceil(5e6 / text.length);
  const copy = () => {
    const record = text.replaceAll(node, newUuid());
    writeFileSync(ledger.recordPath(sha256(record)), record);
  };
  for (let count = 0; count < copies; count++) copy();
  const args = [
    "query",
    "SELECT (COUNT(*) AS ?n) { ?run a assay:Run }",
    "--format",
    "csv",
    "--ledger",
    ledger.directory,
  ];
  const killed = startAssay(args);
  const watcher = watch(ledger.path("cache", "index"), () => killed.child.kill("SIGKILL"));
  await killed.ended;
  watcher.close();

  const served = await serve(ledger);
  onTestFinished(() => served.close());
  const [count, ...commands] = await Promise.all([served.countRuns(), runAssay(args), runAssay(args)]);
  expect([count, ...commands.map(({ stdout }) => stdout)]).toEqual([
    copies + 2,
    ...Array(2).fill(`n\n${copies + 2}\n`),
  ]);
  copy();
  expect(await served.countRuns()).toBe(copies + 3);
  expect(readdirSync(ledger.path("cache", "index", "columns"))).not.toEqual([]);
});
