import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { digestOf } from "../../src/datasets/checksum.js";
import { exportBundle } from "../../src/evidence/bundle/export.js";
import { selectEvidence } from "../../src/evidence/bundle/select.js";
import { Catalogue } from "../../src/evidence/catalogue.js";
import { findExperiment } from "../../src/evidence/experiments.js";
import { Ledger } from "../../src/evidence/ledger.js";
import { sha256 } from "../../src/evidence/record.js";
import { type RecordedRecipe, recipeRecord } from "../../src/evidence/records/experiment.js";
import { withData } from "../../src/experiments/enclose.js";
import { recordedOptions } from "../../src/experiments/inputs.js";
import { reproduce } from "../../src/experiments/library.js";
import { inputOptions } from "../../src/experiments/reproduce/files.js";
import { planReproduction } from "../../src/experiments/reproduce/plan.js";
import { withhold } from "../../src/secrets/scrub.js";
import { findSuite } from "../../src/suites/registry.js";
import { GRAPH, SNB } from "../pins/inputs.js";
import { BATCHES, RELEASED } from "../pins/released.js";
import { scratch } from "../support/cli.js";
import { experiment } from "../support/experiment.js";
import { folderOf } from "../support/ldbc.js";
import { SPB_CHOICES, standInDriver } from "../support/spb.js";

const DATA = "<urn:a> <urn:p> <urn:b> .\n<urn:b> <urn:p> <urn:c> .\n";
const EDGES = "0 1\n1 2\n2 0\n2 3\n3 4\n4 5\n5 3\n1 5\n";
const { signal } = new AbortController();

async function ownQueries(options = {}, systems = ["oxigraph"], method?: "gate") {
  const folder = folderOf({
    "q/deep/from.rq": "SELECT ?o { ?s <urn:p> ?o }",
    "q/deep/from.csv": "s\nurn:a\nurn:b\n",
    "q/private.md": "not for others",
    "one/data.nt": DATA,
    "two/data.nt": "<urn:c> <urn:q> <urn:d> .\n",
  });
  const data = ["one", "two"].map((name) => join(folder, name, "data.nt"));
  return {
    folder,
    ...(await experiment("queries", { dir: join(folder, "q"), data, ...options }, systems, { method })),
  };
}

const stored = async (ledger: Ledger, id: string) => findExperiment(await Catalogue.open(ledger), id);

async function bundleOf(ledger: Ledger, data = false): Promise<string> {
  const catalogue = await Catalogue.open(ledger);
  const selection = await selectEvidence(catalogue, []);
  const out = join(scratch(), "bundle.zip");
  const whole = data ? await withData(catalogue, selection, signal, expect.unreachable) : selection;
  await exportBundle(whole, { out, report: "" });
  return out;
}

describe("own queries", () => {
  it("records the files that were read, under relative names, and finds them again", async () => {
    const { ledger, node, folder, runs } = await ownQueries({ samples: 1 });
    const { options, inputs = [] } = (await stored(ledger, node)).recipe ?? {};
    expect(options).toMatchObject({ dir: "q", data: ["1/data.nt", "2/data.nt"] });
    expect(inputs.map(({ name, kept }) => `${name} ${kept}`)).toEqual([
      "q/deep/from.csv true",
      "q/deep/from.rq true",
      "1/data.nt false",
      "2/data.nt false",
    ]);
    expect(inputs[2]).toMatchObject({ bytes: DATA.length, sha256: sha256(DATA) });
    for (const hash of ledger.recordHashes()) expect(ledger.readRecord(hash).text).not.toContain(folder);

    writeFileSync(join(folder, "q/deep/from.rq"), "ASK {}");
    const again = await reproduce(node, { ledger: ledger.directory });
    expect(again).toMatchObject({ pass: true, repeats: [{ original: runs[0]?.json.id, data: { same: true } }] });
    expect((await stored(ledger, again.runs[0]?.id ?? "")).recipe).toMatchObject({ reproduces: node, options, inputs });

    writeFileSync(join(folder, "one/data.nt"), DATA.replace("urn:a", "urn:z"));
    await expect(reproduce(node, { ledger: ledger.directory })).rejects.toMatchObject({
      message: expect.stringContaining(`1/data.nt (SHA-256 ${sha256(DATA)})`),
      fix: expect.stringContaining("--data"),
    });
    const data = folderOf({ "moved/renamed.nt": DATA });
    expect(await reproduce(node, { ledger: ledger.directory, data })).toMatchObject({ pass: true });
  });

  it("repeats a bundle in an empty ledger, which needs --data unless it carries the data", async () => {
    const { ledger, folder } = await ownQueries({ samples: 1 });
    const [bare, whole] = [await bundleOf(ledger), await bundleOf(ledger, true)];
    rmSync(folder, { recursive: true });
    await expect(bundleOf(ledger, true)).rejects.toThrow("has moved or changed");
    await expect(reproduce(bare, { ledger: scratch() })).rejects.toThrow("is not at hand");
    const other = new Ledger(scratch());
    expect(await reproduce(whole, { ledger: other.directory })).toMatchObject({ pass: true, runs: [{ pass: true }] });
    const { blobs } = await selectEvidence(await Catalogue.open(other), []);
    expect(blobs.map(String)).not.toContain(DATA);
  });

  it("repeats an interleaved comparison on other systems, or one of its runs alone", async () => {
    const { ledger, node, runs } = await ownQueries({ samples: 2 }, ["oxigraph", "comunica"]);
    const swapped = await reproduce(node, { ledger: ledger.directory, system: ["comunica", "oxigraph"] });
    expect(swapped).toMatchObject({ pass: true, experiments: [{ experiment: { method: "interleaved" } }] });
    const first = swapped.repeats.find(({ original }) => original === runs[0]?.json.id);
    expect(swapped.runs.find(({ id }) => id === first?.run)?.system).toBe("comunica");
    const one = await reproduce(runs[0]?.json.id ?? "", { ledger: ledger.directory });
    expect(one).toMatchObject({ pass: true, runs: [{ system: "oxigraph" }] });
    expect(one.experiments[0]?.experiment?.method).toBe("in-turn");
  });

  it("repeats one level of a load test, or all", async () => {
    const { ledger, node, runs } = await ownQueries({ clients: [1, 2], duration: 0.1 });
    const one = await reproduce(runs[1]?.json.id ?? "", { ledger: ledger.directory });
    expect(one).toMatchObject({ original: runs[1]?.json.id, pass: true, runs: [{ load: { clients: 2 } }] });
    const all = await reproduce(node, { ledger: ledger.directory });
    expect(all.repeats.map(({ run }) => run)).toEqual(all.runs.map(({ id }) => id));
    expect(all).toMatchObject({ pass: true, experiments: [{ experiment: { method: "load" } }], runs: [{}, {}] });
  });

  it("repeats a load test with the user's own updates", async () => {
    const folder = folderOf({ "q/all.rq": "SELECT * { ?s <urn:p> ?o }", "q/add.ru": "INSERT DATA { [] <urn:q> 1 }" });
    const { ledger, node } = await ownQueries({ dir: join(folder, "q"), clients: 2, duration: 0.1, writeShare: 0.2 });
    expect(await reproduce(node, { ledger: ledger.directory })).toMatchObject({ reproduced: true, pass: true });
  });

  it("repeats a gate from either of its runs", async () => {
    const { ledger, runs } = await ownQueries(
      { samples: 2, budget: 1, threshold: 50 },
      ["oxigraph", "oxigraph"],
      "gate",
    );
    const again = await reproduce(runs[1]?.json.id ?? "", { ledger: ledger.directory });
    expect(again).toMatchObject({ reproduced: true, experiments: [{ experiment: { method: "gate" } }] });
    expect(again.repeats.map(({ original, run }) => [original, run])).toEqual(
      runs.map(({ json }, at) => [json.id, again.runs[at]?.id]),
    );
    expect((await stored(ledger, again.run ?? "")).recipe?.methodOptions).toMatchObject({ threshold: 50, samples: 2 });
  });
});

it("repeats analytics from the cached graph once its file is gone, and one of its runs alone", async () => {
  const folder = folderOf({ "g.txt": EDGES, "secret-g.txt": "not read" });
  const options = { undirected: true, kernels: "bfs", orderings: "default,degree", ids: "packed", samples: 1 };
  const { ledger, node, runs } = await experiment("analytics", { ...options, data: join(folder, "g.txt") }, [
    "reference",
  ]);
  expect((await stored(ledger, node)).recipe?.inputs).toMatchObject([{ name: "g.txt", kept: false }]);
  const bundle = await bundleOf(ledger, true);
  renameSync(join(folder, "g.txt"), join(folder, "gone.txt"));
  const one = await reproduce(runs.at(-1)?.json.id ?? "", { ledger: ledger.directory });
  expect(one).toMatchObject({
    pass: true,
    runs: [{ dataset: { contentHash: runs.at(-1)?.json.dataset.contentHash } }],
  });
  const all = await reproduce(bundle, { ledger: scratch() });
  expect([all.pass, all.runs.length]).toEqual([true, runs.length]);

  const other = join(folderOf({ "g.txt": `${EDGES}0 4\n` }), "g.txt");
  const differing = await reproduce(node, { ledger: ledger.directory, data: other });
  expect(differing).toMatchObject({
    reproduced: false,
    runs: [],
    repeats: runs.map(() => ({ data: { same: false } })),
  });
});

it.each([1, 2])("repeats a run of INVA on %i graphs with the draw that all its systems' offers gave", async (count) => {
  const folder = folderOf({ "a.txt": EDGES, "b.txt": `${EDGES}0 4\n` });
  const data = ["a.txt", "b.txt"].slice(0, count).map((name) => join(folder, name));
  const options = { data, undirected: true, workflows: 1, samples: 1, only: "attribute" };
  const { ledger, node, runs } = await experiment("inva", options, ["reference"]);
  // Without `only`, the recipe would draw otherwise, as it would without a system that offers less.
  const recipe = (await stored(ledger, node)).recipe as RecordedRecipe;
  const wider = { ...recipe, options: { ...recipe.options, only: undefined }, started: new Date() };
  await ledger.append({ records: [recipeRecord(node, wider)] });
  const again = await reproduce(runs.at(-1)?.json.id ?? "", { ledger: ledger.directory });
  expect(again).toMatchObject({ pass: true, runs: [{}] });
  const catalogue = await Catalogue.open(ledger);
  expect(catalogue.resolve(again.run ?? "").workload).toBe(catalogue.resolve(again.original ?? "").workload);
});

it("climbs a ladder anew, as far as it went", async () => {
  const options = { track: "official", scales: "6,8", skip: "8=it is too large" };
  const { ledger, node, runs } = await experiment("scale", options, ["oxigraph"]);
  const again = await reproduce(node, { ledger: ledger.directory });
  expect(again).toMatchObject({ pass: true, runs: [{ scale: 6 }], repeats: [{ original: runs[0]?.json.id }] });
  expect(again.runs[0]).not.toHaveProperty("resumed");
  expect((await stored(ledger, node)).runs).toHaveLength(2);
});

it("keeps no file that holds a credential", async () => {
  withhold({ kind: "token", value: "t0k3n-0123456789" });
  const dir = folderOf({ "a.rq": 'ASK { ?s ?p "t0k3n-0123456789" }', "b.rq": "ASK {}" });
  const { inputs, blobs } = await recordedOptions(await findSuite("queries"), { dir }, new Ledger(scratch()), signal);
  expect([inputs.map(({ kept }) => kept), blobs.map(String)]).toEqual([[false, true], ["ASK {}"]]);
});

it("hashes a large file once, until it changes", async () => {
  const [path, bytes] = [join(scratch(), "large"), Buffer.alloc(8 * 2 ** 20)];
  writeFileSync(path, bytes);
  await digestOf(path);
  expect(await digestOf(path)).toBe(await digestOf(path));
  writeFileSync(path, bytes.fill(1));
  expect(await digestOf(path)).toEqual({ bytes: bytes.length, sha256: sha256(bytes) });
});

describe("a record is not trusted", () => {
  const search = (ledger: Ledger, ...data: string[]) => ({ ledger, signal, data, used: new Set<string>() });

  async function holding(option: string, name: string, text: string) {
    const ledger = new Ledger(scratch());
    await ledger.append({ records: [], blobs: [Buffer.from(text)] });
    return { ledger, inputs: [{ option, name, sha256: sha256(text), bytes: text.length, kept: true }] };
  }

  it("with a permission, an oracle or a path", async () => {
    const { ledger, node } = await ownQueries({ samples: 1, allowUpdates: true });
    const catalogue = await Catalogue.open(ledger);
    const plan = (changed: object, choices = {}) => {
      const { recipe, ...rest } = findExperiment(catalogue, node);
      const experiment = { ...rest, recipe: recipe && { ...recipe, options: { ...recipe.options, ...changed } } };
      return planReproduction(
        catalogue,
        { experiment, runs: rest.runs },
        choices,
        { systems: new Map() },
        search(ledger),
      );
    };
    expect((await plan({})).recipe.options).not.toHaveProperty("allowUpdates");
    expect((await plan({}, { allowUpdates: true })).recipe.options.allowUpdates).toBe(true);
    await expect(plan({ oracle: "http://example.invalid/q" })).rejects.toHaveProperty(
      "fix",
      expect.stringContaining("--oracle"),
    );
    await expect(plan({ dir: "../q" })).rejects.toThrow("has no recorded files");
  });

  it("with a name that leaves its folder", async () => {
    const { ledger, inputs } = await holding("dir", "../../out.rq", "ASK {}");
    const recorded = { options: { dir: "../../out.rq" }, inputs };
    await expect(inputOptions(await findSuite("queries"), recorded, [], search(ledger))).rejects.toThrow(
      "relative name",
    );
    expect(existsSync(ledger.path("cache", "out.rq"))).toBe(false);
  });

  it("with an address to fetch", async () => {
    const recorded = { options: { data: "https://example.invalid/g.txt" }, inputs: [] };
    const found = inputOptions(await findSuite("analytics"), recorded, [], search(new Ledger(scratch())));
    await expect(found).rejects.toThrow("never fetched unasked");
  });

  it("with a query that calls a service, until the user hands it over", async () => {
    const text = "ASK { SERVICE <http://example.invalid/> {} }";
    const { ledger, inputs } = await holding("dir", "q/a.rq", text);
    const [suite, recorded] = [await findSuite("queries"), { options: { dir: "q" }, inputs }];
    await expect(inputOptions(suite, recorded, [], search(ledger))).rejects.toThrow("came with the record");
    const { dir } = await inputOptions(suite, recorded, [], search(ledger, ledger.path("blobs")));
    expect(readdirSync(String(dir)).map((name) => readFileSync(join(String(dir), name), "utf8"))).toEqual([text]);
  });

  it.each([
    ["in the folder that it came in", (name: string) => `bundle/blobs/${name}`, "mine.nt"],
    ["in the ledger, beside what the user gave", (name: string) => `ledger/blobs/${name}`, "mine.nt"],
    ["in the ledger, inside what the user gave", (name: string) => `any/ledger/blobs/${name}`, "."],
  ])("with such a query, which it names by its place %s", async (_, nameOf, given) => {
    const text = "ASK { SERVICE <http://example.invalid/> {} }";
    const hash = sha256(text);
    const folder = folderOf({ "mine.nt": "", [`ledger/blobs/${hash}`]: text });
    if (nameOf(hash).startsWith("bundle")) cpSync(join(folder, "ledger"), join(folder, "bundle"), { recursive: true });
    const inputs = [{ option: "dir", name: nameOf(hash), bytes: text.length, sha256: hash, kept: true }];
    const [suite, recorded] = [await findSuite("queries"), { options: { dir: nameOf(hash) }, inputs }];
    const found = inputOptions(suite, recorded, [], search(new Ledger(join(folder, "ledger")), join(folder, given)));
    await expect(found).rejects.toThrow("came with the record");
  });

  it("with a program", async () => {
    const { ledger, inputs } = await holding("driver", "spb.jar", "a jar");
    const [suite, recorded] = [await findSuite("spb"), { options: { driver: "spb.jar" }, inputs }];
    await expect(inputOptions(suite, recorded, [], search(ledger))).rejects.toThrow("never taken from a record");
    const driver = join(folderOf({ "mine.jar": "a jar" }), "mine.jar");
    expect(await inputOptions(suite, recorded, [], search(ledger, driver))).toEqual({ driver });
  });
});

it.each([
  ["graph500", "reference", { scale: 6, samples: 2 }],
  ["scale", "oxigraph", { track: "derived", scales: 6, densities: 0.2 }],
  ["graphalytics", "reference", { data: "small.properties", threads: 1, samples: 1 }],
  ["snb-interactive", "oxigraph", { data: "snb" }],
])("repeats %s from a bundle with its data", async (suite, system, options) => {
  const folder = folderOf({ ...GRAPH, ...SNB });
  const data = "data" in options ? join(folder, options.data) : undefined;
  const { ledger, runs } = await experiment(suite, { ...options, data }, [system]);
  const bundle = await bundleOf(ledger, true);
  rmSync(folder, { recursive: true });
  const repeats = runs.map(({ json }) => ({ original: json.id, data: { same: true } }));
  expect(await reproduce(bundle, { ledger: scratch() })).toMatchObject({ pass: true, repeats });
});

it("repeats the runs of the last release that need no recipe, and names the others", async () => {
  const { repeats, refused } = await reproduce(join(RELEASED, "bundle.zip"), { ledger: scratch() });
  expect(repeats.map(({ reproduced }) => reproduced)).toEqual(Array(6).fill(true));
  expect(refused.map(({ original }) => `urn:uuid:${original}`)).toContain(BATCHES.queries);
});

it.skipIf(process.platform === "win32")(
  "repeats SPB with the user's own driver, on data that has no hash",
  async () => {
    const driver = standInDriver();
    const { ledger, node } = await experiment("spb", { ...SPB_CHOICES, driver }, ["oxigraph"]);
    const again = await reproduce(node, { ledger: ledger.directory, data: driver });
    expect(again.repeats).toMatchObject([{ run: again.runs[0]?.id, data: { same: null } }]);
  },
);
