import { execFile } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, it } from "vitest";
import { packageFile } from "../../src/package.js";
import { SHORT_LIVED, scratch } from "../support/cli.js";
import { startEndpoint } from "../support/endpoint.js";
import { blocks } from "../support/manual.js";

const examples = blocks("docs/contributing/development.md", "ts");
const [files, [line]] = [examples.slice(0, -1), examples.slice(-1)];
const [copy, cwd] = [scratch(), scratch()];
const [endpoint, other] = [await startEndpoint(), await startEndpoint()];

async function node(...args: string[]): Promise<string> {
  const env = { ...process.env, ASSAY_LEDGER: undefined };
  const ended = await promisify(execFile)(process.execPath, args, { cwd, env }).catch((error) => error);
  expect(ended.code, `${ended.stdout}${ended.stderr}`).toBeUndefined();
  return ended.stdout;
}
const assay = (words: string) => node(SHORT_LIVED, join(copy, "dist/src/cli/main.js"), ...words.split(" "));
const json = async (words: string) => JSON.parse(await assay(`${words} --json`));
const outcomes = ({ operations }) => operations.map(({ name, outcome }) => `${name} ${outcome}`);
const CORRECT = ["two-steps correct", "round-trip correct", "links correct"];

// The built package, with the guide's files compiled into it and its line in the registry.
beforeAll(async () => {
  for (const name of ["package.json", "dist/src", "dist/server", "dist/bundled"])
    cpSync(packageFile(name), join(copy, name), { recursive: true });
  for (const name of ["node_modules", "ontologies", "shapes", "reports", "schemas", "server", "src"])
    symlinkSync(packageFile(name), join(copy, name));
  const paths = files.map((code) => join(copy, "dist", /^\/\/ (\S+)/.exec(code)?.[1] ?? ""));
  for (const [at, path] of paths.entries()) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, files[at]);
  }
  const { compilerOptions } = JSON.parse(readFileSync(packageFile("tsconfig.json"), "utf8"));
  const inPlace = { compilerOptions: { ...compilerOptions, outDir: undefined }, files: paths };
  writeFileSync(join(copy, "tsconfig.json"), JSON.stringify(inPlace));
  await node(packageFile("node_modules/.bin/tsc"), "--project", copy);
  const registry = join(copy, "dist/src/suites/registry.js");
  writeFileSync(registry, readFileSync(registry, "utf8").replace("SUITES = {\n", `$&${line}`));
}, 120_000);
afterAll(() => Promise.all([endpoint.close(), other.close()]));

it("is under 100 lines, in one folder and one line of the registry", () => {
  expect(examples.join("").split("\n").length).toBeLessThan(100);
  expect(files.map((code) => dirname(code.split("\n")[0]))).toEqual(["// src/suites/ring", "// src/suites/ring"]);
  expect(line.trim()).not.toContain("\n");
});

it("has flags, a page, a bundle and reproduce", async () => {
  expect(await assay("run ring --help")).toMatch(/--nodes <n> +the nodes in the ring \(default: 100\)/);
  const { experiment, runs } = await json(`run ring --system ${endpoint.url} --nodes 7 --samples 2`);
  expect(runs).toMatchObject([{ suite: "ring", pass: true, dataset: { triples: 7 } }]);
  expect(outcomes(runs[0])).toEqual(CORRECT);
  expect(await assay(`report --experiment ${experiment.id} --format html`)).toMatch(/<html[\s\S]*round-trip/);

  await assay(`export ${experiment.id} --out ring.zip`);
  const { repeats } = await json(`reproduce ring.zip --system ${endpoint.url} --ledger elsewhere`);
  expect(repeats).toMatchObject([{ original: runs[0].id, data: { same: true } }]);
  expect(repeats[0].operations.map(({ sameOutcome }) => sameOutcome)).toEqual([true, true, true]);
});

it("has a campaign key", async () => {
  const runs = [{ suite: "ring", systems: endpoint.url, matrix: { nodes: [5] }, options: { samples: 1 } }];
  writeFileSync(join(cwd, "rings.yaml"), JSON.stringify({ runs }));
  await assay("run campaign rings.yaml --ledger campaign");
  expect((await json("dataset list --ledger campaign")).datasets).toMatchObject([{ triples: 5, runs: 1 }]);
});

it("has load", async () => {
  const { experiment, runs } = await json(`run ring --system ${endpoint.url} --nodes 7 --rate 50 --duration 0.2`);
  expect([experiment.method, outcomes(runs[0])]).toEqual(["load", CORRECT]);
  expect(runs[0].load).toMatchObject({ requests: 10, correct: 10 });
});

it("has the gate", async () => {
  const pair = `--baseline ${endpoint.url} --candidate ${other.url}`;
  const { operations } = await json(`gate --suite ring ${pair} --nodes 7 --samples 2 --budget 1 --threshold 1000`);
  expect(operations).toMatchObject(CORRECT.map((one) => ({ name: one.split(" ")[0], ratio: expect.any(Number) })));
});
