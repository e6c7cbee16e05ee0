import { appendFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { Catalogue } from "../../src/evidence/catalogue.js";
import { Ledger } from "../../src/evidence/ledger.js";
import { reproduce } from "../../src/experiments/library.js";
import { localName } from "../../src/experiments/reproduce/plan.js";
import { copyOf, rewrite } from "../evidence/bundle/fixtures.js";
import { callAssay } from "../support/call.js";
import { scratch } from "../support/cli.js";

const cwd = scratch();
const ledger = join(cwd, "assay-ledger");
let id: string;

async function assay(...args: string[]) {
  const { code, stdout, stderr } = await callAssay([...args, "--json"], { cwd });
  expect(stdout, stderr).not.toBe("");
  return { code, ...JSON.parse(stdout) };
}

beforeAll(async () => {
  const small = ["--scale", "0.01", "--seed", "7", "--samples", "2", "--only", "title-of-document"];
  id = (await assay("run", "remark", "--system", "oxigraph", ...small)).runs[0].id;
}, 120_000);

it("takes a run from a DOI to a stranger's reproduction", { timeout: 240_000 }, async () => {
  expect(await assay("annotate", id, "--doi", "doi:10.5281/Zenodo.1")).toMatchObject({ doi: "10.5281/zenodo.1" });
  expect(await assay("export", "--out", "bundle")).toMatchObject({ code: 0, runs: [id] });
  expect(await assay("import", "bundle", "--ledger", "other")).toMatchObject({ code: 0, runs: [id] });
  const again = await assay("reproduce", id, "--ledger", "other");
  expect(again).toMatchObject({ code: 0, original: id, reproduced: true, data: { same: true } });
  const catalogue = await Catalogue.open(new Ledger(join(cwd, "other")));
  expect(catalogue.resolve(again.runs[0].id).workload).toBe(catalogue.resolve(id).workload);
  expect(catalogue.closure([catalogue.resolve(again.runs[0].id).node]).map(({ node }) => node)).toContain(
    `urn:uuid:${id}`,
  );

  const blob = readdirSync(join(cwd, "bundle", "blobs"))[0] as string;
  appendFileSync(join(cwd, "bundle", "blobs", blob), "x");
  const damaged = await callAssay(["verify"], { cwd: join(cwd, "bundle") });
  expect(damaged).toMatchObject({ code: 1, stdout: expect.stringContaining(blob) });
});

it("runs nothing when the recipe gives other data", { timeout: 120_000 }, async () => {
  const copy = copyOf(ledger);
  rewrite(copy, '"rdf1:', (text) => text.replace(/rdf1:\w+/, `rdf1:${"0".repeat(64)}`));
  expect(await assay("reproduce", id, "--ledger", copy)).toMatchObject({ code: 1, data: { same: false }, runs: [] });
});

it.each([
  ["ns#Generation>", "generatorVersion", "generator's version is 0"],
  ["ns#Workload>", "suiteVersion", "suite's version is 0"],
])("says so when the %s has another %s", async (holding, field, message) => {
  const copy = copyOf(ledger);
  rewrite(copy, holding, (text) => text.replace(new RegExp(`${field}> "[^"]*"`), `${field}> "0"`));
  await expect(reproduce(id, { ledger: copy })).rejects.toThrow(message);
});

it.each(["http://127.0.0.1/sparql", "./adapter"])("does not take %s from a record", async (name) => {
  await expect(localName(name, { systems: new Map() })).rejects.toMatchObject({
    fix: expect.stringContaining("--system"),
  });
});
