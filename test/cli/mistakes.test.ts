import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { packageFile } from "../../src/package.js";
import { GRAPH, SNB } from "../pins/inputs.js";
import { BIRDS, folderOf } from "../suites/w3c/suite.js";
import { callAssay } from "../support/call.js";
import { scratch } from "../support/cli.js";

it.each([
  ["remark", "--scale", "0.01"],
  ["bsbm", "--products", "12", "--mixes", "1"],
  ["w3c", folderOf(BIRDS)],
])("%s does not pass on a system without SPARQL, and says why", async (...suite) => {
  const { code, stdout } = await callAssay(["run", ...suite, "--system", "reference", "--json"]);
  const [{ pass, checks }] = JSON.parse(stdout).runs;
  expect([code, pass]).toEqual([1, false]);
  expect(checks).toMatchObject([{ name: "load", message: expect.stringContaining("has no SPARQL") }]);
});

it("does not call the harness a bottleneck when its clients had nothing to send", async () => {
  const mixes = ["--products", "12", "--mixes", "2", "--clients", "2"];
  const { stdout } = await callAssay(["run", "bsbm", ...mixes, "--system", "reference"]);
  expect(stdout).toContain("has no SPARQL");
  expect(stdout).not.toContain("harness-bottleneck");
});

it("an oracle without SPARQL is refused", async () => {
  const args = "run queries . --data data.nt --system oxigraph --oracle reference".split(" ");
  const cwd = folderOf({ "a.rq": "SELECT ?x { BIND (<urn:vendor>() AS ?x) }", "data.nt": "<urn:a> <urn:p> <urn:b> ." });
  const { code, stderr } = await callAssay(args, { cwd });
  expect([code, stderr]).toEqual([2, expect.stringContaining("has no SPARQL")]);
});

it.each([
  "analytics --system oxigraph --data small.properties --threads 1 --samples 1 --kernels wcc --no-baseline",
  "graphalytics --system oxigraph --data small.properties --samples 1",
  "snb-interactive --system reference --data snb",
  "remark --system oxigraph --scale 0.01 --only instances-by-entailment",
])("`run %s` does not pass, since it measures nothing", async (command) => {
  const cwd = folderOf({ ...GRAPH, ...SNB });
  const { code, stdout } = await callAssay(["run", ...command.split(" "), "--json"], { cwd });
  const [{ pass, checks }] = JSON.parse(stdout).runs;
  expect([code, pass]).toEqual([1, false]);
  expect(checks.at(-1)).toMatchObject({ name: "support", message: expect.stringContaining("nothing was measured") });
  expect((await callAssay(["verify"], { cwd })).code).toBe(0);
});

it("a system that supports nothing does not keep another from being measured", async () => {
  const args = "run analytics --system oxigraph --system reference --data small.properties --kernels wcc --threads 1";
  const { code, stdout } = await callAssay([...args.split(" "), "--samples", "1", "--json"], { cwd: folderOf(GRAPH) });
  const ends = JSON.parse(stdout).runs.map(
    ({ system, pass, operations }) => `${system} ${pass} ${operations[0].outcome}`,
  );
  expect([code, ...new Set(ends)]).toEqual([1, "oxigraph false unsupported", "reference true correct"]);
});

it.each<[string[], RegExp]>([
  [["run", "inva", "--system", "reference", "--data", "d9"], /no preset "d9"\n.*d7, d8\n/],
  [["run", "spb", "--system", "oxigraph", "--driver", "spb.jar"], /as a jar: there is no such file\n/],
  [["run", "finbench", "--system", "reference", "--data", packageFile("reports")], /layouts: [^;]* or [^;]*\n/],
  [["report", "runs", "--store", "mine"], /mine is a system to measure/],
])("%j is refused with a fix that applies", async (args, message) => {
  const cwd = scratch();
  writeFileSync(join(cwd, "assay.yaml"), "systems: { mine: { builtin: oxigraph } }");
  const { code, stderr } = await callAssay(args, { cwd });
  expect(stderr).toMatch(message);
  expect(code).toBe(2);
});
