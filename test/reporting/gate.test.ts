import { expect, it } from "vitest";
import { Catalogue } from "../../src/evidence/catalogue.js";
import { WHOLE } from "../../src/evidence/gate.js";
import { gateEvidence } from "../../src/evidence/records/gate.js";
import type { Solution } from "../../src/evidence/results.js";
import { markdownTables } from "../../src/reporting/render/markdown.js";
import { terminalTables } from "../../src/reporting/render/terminal.js";
import type { Table } from "../../src/reporting/table.js";
import { gate } from "../../src/reporting/views/gate.js";
import { ledgerWith } from "../support/evidence.js";
import { localReport } from "../support/reports.js";

type Row = Record<string, string | number>;

const other: Table = {
  title: "Experiment",
  columns: [{ label: "a", kind: "text" }],
  rows: [[{ text: "b" }]],
  notes: [],
};

function tables(about: Row, ...rows: Row[]): Table[] {
  const usual = { gate: "g", baseline: "old", candidate: "new", conclusion: "so it is", threshold: 0.05, margin: 0.15 };
  const bindings = rows.map((row): Solution => {
    const all = Object.entries({ ...usual, confidence: 0.95, allRounds: 4, rounds: 4, rank: 1, ...about, ...row });
    return Object.fromEntries(all.map(([name, value]) => [name, { type: "literal", value: String(value) }]));
  });
  return [other, ...gate({ head: { vars: [] }, results: { bindings } }, {} as never, {})];
}

const steady = { name: "steady", verdict: "#NoChange", ratio: 1, baselineCpu: 2, candidateCpu: 3 };

it("shows the verdict, its sentence and what changed, and folds the rest away", () => {
  const all = tables({ overall: "#Regression" }, { name: "slow", verdict: "#Regression", ratio: 2 }, steady);
  const [seen, folded] = markdownTables(all).split("<details>");
  expect(seen).toBe(
    "### Gate: regression (new against old)\n\nIn short: so it is.\n\n" +
      "| operation | ratio | verdict |\n| :- | -: | :- |\n| slow | 2.00× | **regression** |\n\n",
  );
  expect(folded).toMatch(
    /\| steady \| 1.00× \| 4 \| 1.50× \| no-change \|[\s\S]*### Experiment[\s\S]*\n\n<\/details>\n$/,
  );
  expect(terminalTables(all, false)).toMatch(
    /^Gate: regression \(new against old\)\n\nIn short: so it is.\n\noperation/,
  );
});

it.each([
  [{ baselineCommit: "35c54c1460", candidateCommit: "89dcc0643e" }, "mine 89dcc06 against mine 35c54c1"],
  [{ candidateLabel: "patched" }, "mine patched against mine 1.0"],
  [{ candidateVersion: "1.1" }, "mine 1.1 against mine 1.0"],
  [{}, "mine against mine"],
  [{ baseline: "theirs", candidateLabel: "patched" }, "mine against theirs"],
])("tells two builds of one system apart, given %j", (builds, sides) => {
  const same = { baseline: "mine", candidate: "mine", baselineVersion: "1.0", candidateVersion: "1.0" };
  expect(tables({ overall: "#NoChange", ...same, ...builds }, steady)[1]?.title).toBe(`Gate: no-change (${sides})`);
});

it("has no table for a pass, and names what is unstable with its budget", () => {
  const seen = (about: Row, ...rows: Row[]) => markdownTables(tables(about, ...rows)).split("<details>")[0];
  expect(seen({ overall: "#NoChange" }, steady)).toBe(
    "### Gate: no-change (new against old)\n\nIn short: so it is.\n\n",
  );
  const open = { verdict: "#Inconclusive", ratio: 1.1 };
  expect(
    seen(
      { overall: "#Inconclusive", secondsNeeded: 90 },
      { ...open, name: "a", roundsNeeded: 9 },
      { ...open, name: "b" },
    ),
  ).toMatch(/so it is.\n\nUnstable: a. A budget of about 90 s would decide what is unstable.\nUndecided: b.\n\n$/);
});

it("puts the gravest of several gates first", () => {
  const slow = { gate: "h", overall: "#Regression", name: "slow", verdict: "#Regression", dataset: "large" };
  expect(markdownTables(tables({ overall: "#NoChange" }, steady, slow))).toMatch(
    /^### Gate: regression .*, on large\)/,
  );
});

it("keeps names and messages as text", () => {
  const text = "</details>\n\n/close @all #1 [a](b) | <img>";
  const about = { overall: "#Regression", candidate: text, conclusion: text };
  const markdown = markdownTables(tables(about, { name: text, verdict: "#Regression", message: text }));
  expect(markdown.match(/(?<!\\)<(?!br>)[^>]*>/g)).toEqual(["<details>", "<summary>", "</summary>", "</details>"]);
  expect(markdown).not.toMatch(/^\/|@all|#1|(?<!\\)\[/m);
});

it("fits a comment, however much has changed", () => {
  const rows = Array.from({ length: 500 }, (_, at) => ({
    name: `q${at}`,
    verdict: "#Regression",
    message: "語<".repeat(2000),
  }));
  const markdown = markdownTables(tables({ overall: "#Regression" }, ...rows));
  expect(Buffer.byteLength(markdown)).toBeLessThan(61_000);
  expect(markdown).toMatch(/And 488 more.\n\n<details>[\s\S]*Some rows are left out[\s\S]*q0[\s\S]*<\/details>\n$/);
});

it.each([
  [["old", "new"], "old, new"],
  [["new", "old"], "new, old"],
  [["twin", "twin"], "twin"],
])("lists the baseline of a gate of %j before its candidate", async (systems, listed) => {
  const { ledger, nodes } = await ledgerWith(...systems.map((system) => ({ system, times: { a: 1 } })));
  const result = {
    ...{ verdict: "no-change", summary: "no change", threshold: 0.05, margin: 0.15, floorSeconds: 0, confidence: 0.95 },
    ...{ rounds: 4, logRatios: {}, started: new Date(), ended: new Date(), operations: [], figures: [] },
    overall: { name: WHOLE, verdict: "no-change", ratio: 1, low: 0.9, high: 1.1, rounds: 4 },
  };
  await ledger.append(gateEvidence(result, { baseline: nodes[0], candidate: nodes[1] }));
  const [{ results }] = await localReport(await Catalogue.open(ledger), "experiments");
  expect(results.results.bindings.map(({ builds }) => builds.value)).toEqual([listed]);
});
