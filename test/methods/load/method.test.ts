import { afterAll, beforeAll, expect, it } from "vitest";
import { loadModel } from "../../../src/datasets/remark/model.js";
import { remarkData } from "../../../src/datasets/remark/remark-data.js";
import { Catalogue } from "../../../src/evidence/catalogue.js";
import { Ledger } from "../../../src/evidence/ledger.js";
import { open } from "../../../src/evidence/rdf.js";
import { hashOfNiUri } from "../../../src/evidence/record.js";
import type { Level } from "../../../src/evidence/run.js";
import { decodeSamples } from "../../../src/evidence/samples.js";
import { checkLoad } from "../../../src/evidence/verify/load.js";
import { inventoryOf, verifyInventory, verifyPath } from "../../../src/evidence/verify/verify.js";
import { mixedOperations } from "../../../src/methods/load/method.js";
import { levelsOf } from "../../../src/methods/load/options.js";
import type { RecordedRun, Trial } from "../../../src/runner/trial.js";
import { remarkTrial } from "../../../src/suites/remark/conduct.js";
import { resolveSystem } from "../../../src/systems/resolve.js";
import { copyOf, rewrite } from "../../evidence/bundle/fixtures.js";
import { scratch } from "../../support/cli.js";
import { startEndpoint, type TestEndpoint } from "../../support/endpoint.js";
import { acknowledge, when } from "../../support/endpoint-faults.js";
import { measured, quietly } from "../../support/experiment.js";
import { htmlReport, localReport } from "../../support/reports.js";

const ledger = new Ledger(scratch());
const mixed = { durationSeconds: 0.5, writeShare: 0.25 };
let endpoint: TestEndpoint;
let trial: Trial;
let runs: RecordedRun[];

async function run(levels: Level[]): Promise<RecordedRun[]> {
  const system = await resolveSystem(endpoint.url, { systems: new Map() });
  const [{ durationSeconds: duration, writeShare }] = levels;
  const [clients, rate] = (["clients", "rate"] as const).map((key) => levels.flatMap((level) => level[key] ?? []));
  return [...(await measured(trial, [system], { ledger }, { clients, rate, duration, writeShare })).runs];
}

beforeAll(async () => {
  endpoint = await startEndpoint();
  const model = await loadModel();
  trial = await remarkTrial(model, remarkData(model, { scale: 0.01, seed: "1" }), { timeout: 30 }, quietly(ledger));
  runs = await run([
    { ...mixed, clients: 3 },
    { ...mixed, rate: 80 },
  ]);
}, 120_000);
afterAll(() => endpoint.close());

it("keeps every ReMark answer right while updates are under way, and leaves nothing behind", () => {
  for (const { json } of runs) {
    expect(json.operations.filter(({ outcome }) => outcome !== "correct" && outcome !== "unsupported")).toEqual([]);
    expect(json.operations.map(({ name }) => name).filter((name) => /^(add|remove|replace)-/.test(name))).toEqual([
      "add-author",
    ]);
    expect(json.checks).toContainEqual({ name: "count-after-updates", outcome: "correct" });
  }
  expect(runs[1]?.json.load).toMatchObject({ rate: 80, requests: 40, correct: 40, failed: 0 });
  expect(endpoint.quads()).toEqual([]);
});

it("gives each level a workload of its own, and reports them in one table and one chart", async () => {
  const catalogue = await Catalogue.open(ledger);
  const nodes = runs.map(({ node }) => node);
  expect(new Set(nodes.map((node) => catalogue.entry(node)?.workload)).size).toBe(2);
  const [section] = await localReport(catalogue, "load", { run: nodes });
  expect(section?.tables.map(({ rows }) => rows.map((cells) => [cells[1]?.text, cells[2]?.value]))).toEqual([
    [
      ["3 clients", runs[0]?.json.load?.throughput],
      ["80/s", runs[1]?.json.load?.throughput],
    ],
  ]);
  for (const name of ["load", "summary"]) {
    expect(await htmlReport(catalogue, name, { run: nodes })).toContain("answers a second");
  }
});

it("verifies, and does not once a figure or the window is edited", async () => {
  const node = runs[1]?.node ?? "";
  const records = (await Catalogue.open(ledger)).closure([node]);
  const record = records.find((one) => one.node === node) as (typeof records)[number];
  const blobs = ["assay:samples", "assay:model"]
    .flatMap((link) => records.flatMap((one) => hashOfNiUri(open(one).at(link as "assay:samples") ?? "") ?? []))
    .map((hash) => ledger.readBlob(hash));
  const verification = await verifyInventory(
    inventoryOf({ records, blobs }, ({ hash }) => hash),
    "test",
  );
  expect(verification).toMatchObject({ verified: true, recomputed: 1 });

  const samples = await decodeSamples(blobs[0] as Buffer);
  const edits = { throughput: "9000", latencyP50Seconds: "1e-9", windowSeconds: "0.1" };
  for (const [term, value] of Object.entries(edits)) {
    const text = record.text.replace(new RegExp(`(#${term}> ")[^"]*`), `$1${value}`);
    expect(checkLoad(open({ ...record, text }), samples)).toMatchObject([{ path: `assay:${term}` }]);
  }
});

it.each([
  [0, "clients", "7"],
  [0, "clients", "1"],
  [0, "durationSeconds", "5"],
  [0, "writeShare", "0.5"],
  [1, "offeredRate", "4000"],
  [1, "durationSeconds", "0.499"],
])("refuses level %i with %s edited to %s, though the record's hash fits", async (level, term, value) => {
  const copy = copyOf(ledger.directory);
  const node = runs[level]?.node ?? "";
  rewrite(copy, `<${node}> <https://w3id.org/graph-assay/ns#writeShare>`, (text) =>
    text.replace(new RegExp(`(#${term}> ")[^"]*`), `$1${value}`),
  );
  const { findings } = await verifyPath(copy);
  expect(findings).toMatchObject([{ rule: "samples-agree", focus: node }]);
});

it("finds updates that were acknowledged and not applied", async () => {
  const isNewAuthor = ({ kind, text }: { kind: string; text: string }): boolean =>
    kind === "update" && text.includes("givenName") && text.length < 4000;
  endpoint.fault = when(isNewAuthor, acknowledge);
  const [lossy] = await run([{ rate: 20, durationSeconds: 0.5, writeShare: 1 }]);
  expect(lossy?.newFailures).toEqual(["add-author"]);
  expect(lossy?.json.operations).toMatchObject([{ outcome: "wrong", medianSeconds: null }]);
  expect(lossy?.json.load).toMatchObject({ requests: 10, correct: 0 });
  expect(lossy?.json.load?.throughput).toBeUndefined();
});

it("refuses what could not be checked or held, before a store is started", () => {
  const level = { ...mixed, clients: 1 };
  const operations = trial.choice.workload.operations.filter(({ isolated }) => !isolated);
  const workload = { suite: "queries", suiteVersion: "1", operations };
  expect(() => mixedOperations({ ...trial, choice: { ...trial.choice, workload } }, [level])).toThrow(
    /could change the answer to a query under way/,
  );
  expect(() => mixedOperations({ ...trial, preloaded: true }, [level])).toThrow(/nothing is written/);
  expect(() => mixedOperations(trial, [{ rate: 1e5, durationSeconds: 60, writeShare: 0 }])).toThrow(
    /6,000,000 requests/,
  );
  expect(() => mixedOperations(trial, [{ rate: 1e3, durationSeconds: 20, writeShare: 1 }])).toThrow(/20,000 updates/);
  expect(() => levelsOf({ duration: 5 })).toThrow(/--duration is for a run under load/);
  expect(() => levelsOf({ clients: [1], samples: 5 })).toThrow(/--samples/);
});
