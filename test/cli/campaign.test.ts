import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { Catalogue } from "../../src/evidence/catalogue.js";
import { experimentsOf } from "../../src/evidence/experiments.js";
import { Ledger } from "../../src/evidence/ledger.js";
import { readCampaign } from "../../src/experiments/campaign/file.js";
import { withInputs } from "../../src/experiments/campaign/inputs.js";
import { planCampaign } from "../../src/experiments/campaign/plan.js";
import { loadConfig } from "../../src/systems/config.js";
import { releasedWorkplace } from "../pins/released.js";
import { callAssay } from "../support/call.js";
import { runAssay, scratch, startAssay } from "../support/cli.js";
import { startEndpoint } from "../support/endpoint.js";
import { isSelect, when } from "../support/endpoint-faults.js";
import { folderOf } from "../support/ldbc.js";

const SMALL = "options: { scale: 0.01, samples: 1, only: coauthors }";

function written(text: string, cwd = scratch()) {
  writeFileSync(join(cwd, "nightly.yaml"), text);
  return cwd;
}

async function plan(text: string, parts?: number) {
  return planCampaign(await readCampaign(join(written(text), "nightly.yaml")), parts);
}

async function campaign(cwd: string, ...args: string[]) {
  const start = args.includes("--plan") ? callAssay : runAssay;
  const ended = await start(["run", "campaign", "nightly.yaml", "--json", ...args], { cwd });
  expect(ended.stdout, ended.stderr).not.toBe("");
  const { cells, runs } = JSON.parse(ended.stdout);
  return { ...ended, runs, states: cells.map(({ state }) => state) };
}

const standing = async (cwd: string) => (await Catalogue.open(new Ledger(join(cwd, "assay-ledger")))).runs();

async function endpoint() {
  const started = await startEndpoint();
  onTestFinished(() => started.close());
  return started;
}

it("multiplies out the matrix, and never splits a comparison", async () => {
  const cells = await plan(
    `runs:
      - { suite: ReMark, systems: [a, b], matrix: { seed: [1, 2], quick: [true, false] }, options: { only: [x, y] } }
      - { suite: analytics, systems: [a, b], data: [my graph.txt], options: { --directed: true } }
      - { suite: queries, systems: a, options: { dir: -odd } }
      - { suite: remark, systems: b, options: { seed: 2, only: [x, y] }, matrix: {} }`,
    2,
  );
  expect(cells.slice(0, 10).map(({ part, command }) => `${part} ${command}`)).toEqual([
    "1 assay run remark --only x --only y --quick --seed 1 --system a",
    "1 assay run remark --only x --only y --quick --seed 1 --system b",
    "2 assay run remark --only x --only y --quick --seed 2 --system a",
    "2 assay run remark --only x --only y --quick --seed 2 --system b",
    "1 assay run remark --only x --only y --seed 1 --system a",
    "1 assay run remark --only x --only y --seed 1 --system b",
    "2 assay run remark --only x --only y --seed 2 --system a",
    "2 assay run remark --only x --only y --seed 2 --system b",
    "1 assay run analytics --data 'my graph.txt' --directed --system a --system b",
    "2 assay run queries ./-odd --system a",
  ]);
  expect(cells).toHaveLength(10);
});

it("makes a recipe of each cell, with the method that its options ask for", async () => {
  const cells = await plan(`runs:
    - { suite: remark, systems: [a, b], options: { clients: [1, 2], write-share: 0.1, label: next } }
    - { suite: analytics, systems: [a, b], data: g.txt, matrix: { baseline: [true, false] }, options: { pr-rounds: 3, in-turn: true } }`);
  const methodOptions = { clients: [1, 2], writeShare: 0.1 };
  expect(cells).toMatchObject([
    { recipe: { method: "load", methodOptions, systems: [{ name: "a", label: "next" }] }, whole: [{}, { name: "b" }] },
    { recipe: { systems: [{ name: "b" }] }, batch: cells[0]?.batch },
    {
      recipe: { method: "in-turn", options: { baseline: true, prRounds: 3 }, systems: [{ name: "a" }, { name: "b" }] },
    },
    { recipe: { options: { baseline: false } }, command: expect.stringContaining("--no-baseline") },
  ]);
});

it("resumes a campaign that the last release began", async () => {
  const { cwd, ledger } = releasedWorkplace();
  const options = "{ scale: [0.01, 0.02], samples: 6, only: coauthors }";
  written(`{ name: campaign, runs: [{ suite: remark, systems: [oxigraph, comunica], options: ${options} }] }`, cwd);
  expect((await campaign(cwd, "--plan", "--ledger", ledger)).states).toEqual(["passed", "to-do"]);
});

it.each([
  ["", /runs is not a list/],
  ["runs: [{ suite: remark }]", /runs.0.systems is missing/],
  ["runs: [{ suite: remark, sytems: a }]", /sytems is not a known key/],
  ["runs: [{ suite: campaign, systems: a }]", /runs.0: there is no suite "campaign"/],
  [
    "runs:\n- { suite: remark, systems: a, options: { scael: 1 } }",
    /nightly.yaml:2: runs.0.options.scael is not a known/,
  ],
  ["runs: [{ suite: remark, systems: a, matrix: { scale: [1, big] } }]", /runs.0.matrix.scale is not valid/],
  ["runs: [{ suite: scale, systems: a }]", /runs.0: --track is missing/],
  ["runs: [{ suite: remark, systems: a, options: { ledger: other } }]", /ledger is not a known key/],
  ["runs: [{ suite: inva, systems: a, options: { clients: 2 } }]", /runs.0: inva cannot be run under load/],
  [
    `runs: [{ suite: remark, systems: a, matrix: { seed: &n [${[...Array(102).keys()].slice(1)}], samples: *n } }]`,
    /10,000/,
  ],
])("refuses %j before anything runs", async (text, message) => {
  await expect(plan(text)).rejects.toThrow(message);
});

it("resumes after it is killed, with nothing doubled or lost and no secret kept", async () => {
  const store = await endpoint();
  const url = store.urlOf("/sparql", "me:hunter2hunter2");
  const cwd = written(
    `runs: [{ suite: remark, systems: "${url}", options: { scale: [0.01, 0.02], samples: 1, only: coauthors } }]`,
  );
  const first = startAssay(["run", "campaign", "nightly.yaml"], { cwd });
  store.fault = when(isSelect, async ({ honest }) => {
    if ((await standing(cwd)).length === 0) return honest();
    first.child.kill("SIGKILL");
    await new Promise((resolve) => setTimeout(resolve, 200));
    return honest();
  });
  const { stderr } = await first.ended;
  expect(stderr).toMatch(/1 of 1 left to do[\s\S]*cell 1: assay run remark/);
  await vi.waitFor(() => expect(store.quads()).toEqual([]), { timeout: 20_000 });
  const [orphan] = await standing(cwd);
  store.fault = undefined;

  const second = await campaign(cwd);
  expect([second.code, second.states]).toEqual([0, ["passed"]]);
  const runs = await standing(cwd);
  expect(runs).toHaveLength(2);
  expect(runs.map(({ node }) => node)).not.toContain(orphan?.node);
  expect(await campaign(cwd)).toMatchObject({ code: 0, runs: [], states: ["passed"] });

  const folder = join(cwd, "assay-ledger", "records");
  const records = readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
  expect([stderr, second.stderr, second.stdout, ...records].join()).not.toContain("hunter2");
});

it("goes on past a store that is down, and does its cell next time", async () => {
  const store = await endpoint();
  const cwd = written(`runs: [{ suite: remark, systems: ["${store.url}", oxigraph], ${SMALL} }]`);
  await store.close();
  expect(await campaign(cwd)).toMatchObject({ code: 1, states: ["to-do", "passed"] });
  const experiments = async () => experimentsOf(await Catalogue.open(new Ledger(join(cwd, "assay-ledger"))));
  const recipe = { method: "in-turn", systems: [{ name: store.url }, { name: "oxigraph" }] };
  expect(await experiments()).toMatchObject([{ verdict: "interrupted", recipe }]);
  await store.listen();
  expect(await campaign(cwd)).toMatchObject({ code: 0, states: ["passed", "passed"], runs: [{ system: store.url }] });
  const runs = await standing(cwd);
  expect(runs.map(({ systemName }) => systemName)).toEqual(["oxigraph", store.url]);
  expect(await experiments()).toMatchObject([{ verdict: "pass", recipe, runs }]);
  expect((await callAssay(["verify"], { cwd })).code).toBe(0);
});

it("is whole once the ledgers of its parts are merged", async () => {
  const cwd = written(`runs:
    - { suite: remark, systems: oxigraph, ${SMALL} }
    - { suite: scale, systems: oxigraph, options: { track: official, scales: 6 } }`);
  for (const part of [1, 2]) {
    const { states } = await campaign(cwd, "--part", `${part}/2`, "--ledger", `part${part}`);
    expect(states).toEqual(["passed"]);
    expect((await callAssay(["import", `part${part}`], { cwd })).code).toBe(0);
  }
  expect(await campaign(cwd)).toMatchObject({ code: 0, runs: [], states: ["passed", "passed"] });
  expect((await campaign(cwd, "--plan", "--name", "weekly")).states).toEqual(["to-do", "to-do"]);
});

it.each([
  ["queries/deep/a.rq", [true, true, false, false]],
  ["data.nt", [true, true, false, false]],
  ["graph.v", [false, false, true, false]],
  ["driver/data/query1.txt", [false, false, false, true]],
  ["assay.yaml", [false, true, false, false]],
  ["queries/notes.md", [false, false, false, false]],
  ["logs/1", [false, false, false, false]],
  ["queries/ledger/records/a.nt", [false, false, false, false]],
])("takes a cell for another once %s is edited only if it reads that", async (edited, changed) => {
  const names = ["queries/notes.md", "data.nt", "graph.e", "graph.v", "driver/spb.jar", "driver/data/query1.txt"];
  const files = {
    ...Object.fromEntries([...names, "logs/1", "queries/ledger/records/a.nt"].map((name) => [name, "1"])),
    "queries/deep/a.rq": "ASK { <urn:a/1> ?p ?o }",
    "assay.yaml": "systems: { mine: { queryUrl: 'http://127.0.0.1/1' } }",
    "nightly.yaml": `runs:
      - { suite: queries, systems: [oxigraph, mine], data: data.nt, options: { dir: queries } }
      - { suite: analytics, systems: reference, data: graph.e }
      - { suite: spb, systems: oxigraph, options: { driver: driver/spb.jar, logs: logs } }`,
  };
  const keysIn = async (cwd: string) => {
    const [file, config] = [await readCampaign(join(cwd, "nightly.yaml")), await loadConfig(join(cwd, "assay.yaml"))];
    const read = await withInputs(file, config, [join(cwd, "queries/ledger")], new AbortController().signal);
    return planCampaign(read).map(({ key }) => key);
  };
  const before = await keysIn(folderOf(files));
  const after = await keysIn(folderOf({ ...files, [edited]: files[edited].replace("/1", "/2").replace(/^1$/, "2") }));
  expect(after.map((key, at) => key !== before[at])).toEqual(changed);
});

it("runs a cell again after its query was edited, and keeps the earlier run", async () => {
  const cwd = folderOf({ "q/all.rq": "ASK {}", "data.nt": "<urn:a> <urn:b> <urn:c> .\n" });
  written("runs: [{ suite: queries, systems: oxigraph, data: data.nt, options: { dir: q, samples: 1 } }]", cwd);
  expect((await campaign(cwd)).states).toEqual(["passed"]);
  writeFileSync(join(cwd, "q/all.rq"), "ASK { ?s ?p ?o }");
  expect(await campaign(cwd)).toMatchObject({ states: ["passed"], runs: [{ system: "oxigraph" }] });
  expect(new Set((await standing(cwd)).map(({ batch }) => batch)).size).toBe(2);
});
