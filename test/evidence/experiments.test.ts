import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { exportBundle } from "../../src/evidence/bundle/export.js";
import { importPath } from "../../src/evidence/bundle/import.js";
import { selectEvidence } from "../../src/evidence/bundle/select.js";
import { Catalogue } from "../../src/evidence/catalogue.js";
import { experimentsOf, findExperiment } from "../../src/evidence/experiments.js";
import { Ledger } from "../../src/evidence/ledger.js";
import { open } from "../../src/evidence/rdf.js";
import { idOf, newUuid, sha256 } from "../../src/evidence/record.js";
import { annotationRecord } from "../../src/evidence/records/annotation.js";
import { recipeOf, recipeRecord, verdictNamed, verdictRecord } from "../../src/evidence/records/experiment.js";
import { verifyPath } from "../../src/evidence/verify/verify.js";
import { PROLOGUE } from "../../src/evidence/vocabulary.js";
import { indexOf } from "../../src/reporting/local.js";
import { withhold } from "../../src/secrets/scrub.js";
import { secretNamed } from "../../src/secrets/secret.js";
import { scratch } from "../support/cli.js";
import { addExperiment, QUERY, RECIPE } from "../support/experiments.js";
import { fixtureLedger } from "../support/fixture-ledger.js";
import { htmlReport } from "../support/reports.js";

const GOOD = { system: "alpha", times: { a: 0.01 } };
const BAD = { system: "beta", times: { a: "wrong" } } as const;

/** The experiments of a ledger, which the index must derive just as the catalogue does. */
async function listed(ledger: Ledger) {
  const catalogue = await Catalogue.open(ledger);
  const stored = experimentsOf(catalogue).map(({ node, suite, method, verdict, runs }) => [
    node,
    suite,
    method,
    verdict,
    runs.length,
  ]);
  const { results } = await indexOf(catalogue).select(`${PROLOGUE}
    SELECT ?e ?suite ?method ?verdict (COUNT(?run) AS ?runs) {
      ?e a assay:Experiment ; assay:suite ?suite ; assay:method ?method ; assay:verdict ?verdict
      OPTIONAL { ?e assay:hasRun ?run FILTER NOT EXISTS { ?run assay:retracted true } }
    } GROUP BY ?e ?suite ?method ?verdict`);
  const derived = results.bindings.map(({ e, suite, method, verdict, runs }) => [
    e?.value,
    suite?.value,
    method?.value,
    verdictNamed(verdict?.value) ?? verdict?.value.replace(/.*#/, "").toLowerCase(),
    Number(runs?.value),
  ]);
  expect(derived.sort()).toEqual([...stored].sort());
  return stored.map((row) => row.slice(1));
}

async function bundleOf(ledger: Ledger, ids: string[]) {
  const out = join(scratch(), "bundle");
  await exportBundle(await selectEvidence(await Catalogue.open(ledger), ids), { out, report: "" });
  return out;
}

const rulesIn = async (path: string) =>
  (await verifyPath(path)).findings.map(({ severity, rule }) => `${severity} ${rule}`);

describe("an experiment", () => {
  it("gives its recipe back, and is found by its id or a run's", async () => {
    const ledger = new Ledger(scratch());
    const { node, runs } = await addExperiment(ledger, [GOOD, BAD], "fail");
    const catalogue = await Catalogue.open(ledger);
    const found = findExperiment(catalogue, idOf(node).slice(0, 8));
    expect(found.recipe).toEqual(RECIPE);
    expect(found.runs.map((run) => run.node)).toEqual(runs);
    expect(findExperiment(catalogue, idOf(runs[1]).slice(0, 8)).node).toBe(node);
    expect(() => findExperiment(catalogue, "zz")).toThrow(/no experiment .* has the id "zz"/);
    const ask = `${PROLOGUE} SELECT ?e { ?e assay:latestRecipe/assay:option [ dcterms:identifier "seed" ; rdf:value 7 ] }`;
    expect((await indexOf(catalogue).select(ask)).results.bindings).toHaveLength(1);
    expect(await rulesIn(ledger.directory)).toEqual([]);
  });

  it("is interrupted while its latest recipe has no verdict", async () => {
    const ledger = new Ledger(scratch());
    const { node } = await addExperiment(ledger, [BAD], "fail");
    expect(await listed(ledger)).toEqual([["test", "in-turn", "fail", 1]]);
    const again = recipeRecord(node, { ...RECIPE, started: new Date(RECIPE.started.getTime() + 1) });
    await ledger.append({ records: [again] });
    expect(await listed(ledger)).toEqual([["test", "in-turn", "interrupted", 1]]);
    await ledger.append({
      records: [verdictRecord(again, node, { verdict: "pass", pass: true, runs: [], ended: new Date() })],
    });
    expect(await listed(ledger)).toEqual([["test", "in-turn", "pass", 1]]);
    // Of two in one millisecond, the catalogue and the index take the same.
    await ledger.append({
      records: [recipeRecord(node, { ...RECIPE, method: "load", started: recipeOf(open(again)).started })],
    });
    expect(await listed(ledger)).toHaveLength(1);
  });

  it("is listed before its first run, and not once all its runs are retracted", async () => {
    const ledger = new Ledger(scratch());
    const { node } = await addExperiment(ledger, []);
    const { runs } = await addExperiment(ledger, [GOOD], "pass");
    await ledger.append({ records: [annotationRecord(runs[0], { retractionReason: "noise" })] });
    expect(experimentsOf(await Catalogue.open(ledger))).toMatchObject([{ node, verdict: "interrupted", runs: [] }]);
  });

  it("records no secret, even deep in an option, and no name that leaves its folder", async () => {
    withhold(secretNamed("password", "c0rrect-horse-battery"));
    const options = { flat: "c0rrect-horse-battery", deep: [{ key: "c0rrect-horse-battery" }] };
    expect(recipeRecord(newUuid(), { ...RECIPE, options }).text).not.toContain("horse");
    for (const name of ["../q.rq", "/q.rq", "a/../../q.rq"]) {
      const record = recipeRecord(newUuid(), { ...RECIPE, inputs: [{ ...RECIPE.inputs[0], name }] });
      await expect(new Ledger(scratch()).append({ records: [record] })).rejects.toThrow(/stays in its folder/);
    }
  });
});

it.each(["ledger-1", "release-98085e4/ledger"])("the batches of %s are experiments", async (name) => {
  const rows = await listed(fixtureLedger(name));
  expect(rows.map(([, method]) => method)).toEqual(expect.arrayContaining(["in-turn", "gate"]));
  for (const [, method, verdict] of rows) {
    expect(verdict).toMatch(method === "gate" ? /^(regression|improvement|no-change|inconclusive)$/ : /^(pass|fail)$/);
  }
});

it("a ladder whose only step that did not pass was skipped has passed", async () => {
  const ledger = fixtureLedger("release-98085e4/ledger");
  const catalogue = await Catalogue.open(ledger);
  const skipped = catalogue.runs().find(({ errorClass }) => errorClass === "out_of_envelope_skip");
  const { node, runs, verdict } = findExperiment(catalogue, skipped?.node ?? "");
  expect([skipped?.pass, verdict]).toEqual(["false", "pass"]);
  const recipe = recipeRecord(node, { ...RECIPE, inputs: [] });
  const ending = { verdict: "pass", pass: true, runs: runs.map((run) => run.node), ended: new Date() } as const;
  await ledger.append({ records: [recipe, verdictRecord(recipe, node, ending)] });
  expect(await rulesIn(await bundleOf(ledger, [node]))).toEqual([]);
});

describe("a bundle", () => {
  it("of an experiment holds its runs, records and kept inputs, and no other experiment", async () => {
    const ledger = new Ledger(scratch());
    const { node } = await addExperiment(ledger, [GOOD, BAD], "fail");
    await addExperiment(ledger, [GOOD], "pass");
    const bundle = await bundleOf(ledger, [idOf(node).slice(0, 8)]);
    expect(await rulesIn(bundle)).toEqual([]);
    expect(await listed(new Ledger(bundle))).toEqual([["test", "in-turn", "fail", 2]]);
    expect(new Ledger(bundle).readBlob(sha256(QUERY))).toEqual(QUERY);
  });

  it("of one run keeps the verdict of all, says that it is partial, and is completed by the rest", async () => {
    const ledger = new Ledger(scratch());
    const { runs } = await addExperiment(ledger, [GOOD, BAD], "fail");
    const bundle = await bundleOf(ledger, [runs[0]]);
    expect(await rulesIn(bundle)).toEqual(["warning experiment-partial"]);
    expect(await listed(new Ledger(bundle))).toEqual([["test", "in-turn", "fail", 1]]);
    const other = new Ledger(scratch());
    for (const path of [bundle, await bundleOf(ledger, [runs[1]])]) await importPath(other, path);
    expect(await rulesIn(other.directory)).toEqual([]);
  });
});

it("an HTML report carries its experiment to another ledger, though not the blobs", async () => {
  const [ledger, other] = [new Ledger(scratch()), new Ledger(scratch())];
  const { node } = await addExperiment(ledger, [GOOD, BAD], "fail");
  const file = join(scratch(), "report.html");
  writeFileSync(file, await htmlReport(await Catalogue.open(ledger), "summary", { experiment: [node] }));
  await importPath(other, file);
  expect(await rulesIn(other.directory)).toEqual([]);
  const { verdict, runs, recipe } = findExperiment(await Catalogue.open(other), node);
  expect([verdict, runs.length, recipe?.inputs.map(({ kept }) => kept)]).toEqual(["fail", 2, [false, false]]);
});

describe("verify refuses", () => {
  it.each([
    ["pass", BAD],
    ["fail", GOOD],
    ["no-change", GOOD],
  ] as const)("a verdict of %s that its runs and gates do not give", async (verdict, run) => {
    const ledger = new Ledger(scratch());
    await addExperiment(ledger, [run], verdict);
    expect(await rulesIn(ledger.directory)).toEqual(["violation verdict-agrees"]);
  });

  it("a verdict that rests on another experiment's run", async () => {
    const ledger = new Ledger(scratch());
    const [{ node, recipe }, { runs }] = [await addExperiment(ledger, [BAD]), await addExperiment(ledger, [GOOD])];
    await ledger.append({
      records: [verdictRecord(recipe, node, { verdict: "pass", pass: true, runs, ended: new Date() })],
    });
    expect(await rulesIn(ledger.directory)).toEqual(["violation verdict-agrees"]);
  });

  it("a recipe without the input that it keeps", async () => {
    const ledger = new Ledger(scratch());
    await ledger.append({ records: [recipeRecord(newUuid(), RECIPE)] });
    expect(await rulesIn(ledger.directory)).toEqual(["violation link-resolves"]);
  });
});
