import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { packageFile } from "../../src/package.js";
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
