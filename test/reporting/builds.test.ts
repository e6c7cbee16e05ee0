import { expect, it } from "vitest";
import { Catalogue } from "../../src/evidence/catalogue.js";
import { idOf, newUuid } from "../../src/evidence/record.js";
import { runsToCompare } from "../../src/reporting/builds.js";
import { chooseRuns } from "../../src/reporting/choose-runs.js";
import { chooseExperiments } from "../../src/reporting/parameters.js";
import { runAssay } from "../support/cli.js";
import { ledgerWith } from "../support/evidence.js";

const both = newUuid();
const made = (label: string, commit: string, seconds: number, more = {}) => ({
  label,
  commit,
  times: { a: seconds },
  batch: newUuid(),
  ...more,
});
const { ledger, nodes } = await ledgerWith(
  made("v1", "abcd1111ffff", 0.008),
  made("v1", "abcd1111ffff", 0.001),
  made("v2", "abcd2222ffff", 0.002),
  made("v2", "abcd2222ffff", 0.5, { scale: 2 }),
  made("pair", "9999999fffff", 0.003, { batch: both }),
  made("pair", "9999999fffff", 0.004, { batch: both, system: "beta" }),
  made("abcd2222ffff", "8888888fffff", 0.001, { system: "gamma" }),
);
const catalogue = await Catalogue.open(ledger);
const places = (runs: readonly { node: string }[]) => runs.map(({ node }) => nodes.indexOf(node));
const compared = (...words: string[]) => places(runsToCompare(catalogue, words));

it("compares each build's latest run on the data and of the system that they share", () => {
  expect(compared("v1", "v2")).toEqual([1, 2]);
  expect(compared("ABCD2222", "abcd1111ffff")).toEqual([2, 1]);
  expect(compared(idOf(nodes[0]), "pair")).toEqual([0, 4]);
  expect(compared("pair")).toEqual([4, 5]);
});

it("reports on a build's latest experiment", () => {
  expect(places(chooseRuns(catalogue, ["v2", "pair"], { suites: [] }))).toEqual([3, 4, 5]);
  expect(chooseExperiments(catalogue, ["9999999f"]).map(({ node }) => node)).toEqual([both]);
});

it("names the candidates of an ambiguous word", () => {
  expect(() => compared("abcd", "v1")).toThrow(/commit abcd1111ffff .* or the commit abcd2222ffff/);
  expect(() => compared("abcd2222ffff", "v1")).toThrow(/the label abcd2222ffff .* or the commit abcd2222ffff/);
  expect(() => compared("pair", "8888888f")).toThrow(/run \w{8} of alpha, or run \w{8} of beta/);
  expect(() => compared("v3", "v1")).toThrow(/"v3", or that label or commit/);
});

it("is taken by the command, in the order given", async () => {
  const { stdout } = await runAssay(["compare", "v2", "abcd1111", "--json", "--ledger", ledger.directory]);
  expect(JSON.parse(stdout).runs).toMatchObject([{ geometricMean: expect.closeTo(0.5), method: "in-turn", low: null }]);
});
