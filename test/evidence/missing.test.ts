import { mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { Catalogue } from "../../src/evidence/catalogue.js";
import type { Ledger } from "../../src/evidence/ledger.js";
import { verifyPath } from "../../src/evidence/verify/verify.js";
import { csvRows } from "../../src/reporting/render/csv.js";
import { markdownTables } from "../../src/reporting/render/markdown.js";
import { runAssay } from "../support/cli.js";
import { ledgerWith } from "../support/evidence.js";
import { htmlReport, localReport } from "../support/reports.js";

const times = { fine: 0.001, "a b/c": "wrong" } as const;

function pathOf(ledger: Ledger, holding: string): string {
  return ledger.recordPath(ledger.recordHashes().find((hash) => ledger.readRecord(hash).text.includes(holding)) ?? "");
}

async function markdown(ledger: Ledger): Promise<string> {
  const sections = await localReport(await Catalogue.open(ledger), "summary");
  return markdownTables(sections.flatMap(({ tables }) => tables));
}

it("names an operation whose record is missing, with its outcome, in every format", async () => {
  const { ledger } = await ledgerWith({ times });
  expect(await markdown(ledger)).not.toContain("Missing");
  rmSync(pathOf(ledger, 'identifier> "a b/c"'));
  const named = /of alpha lacks the record of its operation \S*a b\/c\S*, whose outcome was wrong/;
  expect(await markdown(ledger)).toMatch(named);
  expect(await htmlReport(await Catalogue.open(ledger), "summary", {})).toMatch(named);
  expect((await runAssay(["report", "--format", "csv", "--ledger", ledger.directory])).stderr).toMatch(named);
});

it.each(["System", "Machine", "Dataset", "Workload"])("names a run's missing %s", async (kind) => {
  const { ledger } = await ledgerWith({ times });
  rmSync(pathOf(ledger, `ns#${kind}> .`));
  const named = `lacks the record of its ${kind.toLowerCase()}`;
  expect(await markdown(ledger)).toContain(named);
  expect(await htmlReport(await Catalogue.open(ledger), "summary", {})).toContain(named);
});

it("does not verify a ledger that has lost a run, and names what is left of it", async () => {
  const { ledger } = await ledgerWith({ times: { fine: 0.002 } }, { times, system: "beta" });
  rmSync(pathOf(ledger, 'systemName> "beta"'));
  const { verified, findings } = await verifyPath(ledger.directory);
  expect([verified, ...findings.map(({ rule }) => rule)]).toEqual([false, "run-missing", "run-missing"]);
  expect(findings[0]?.message).toMatch(/raw samples of a run whose record is missing. It asked fine/);
  for (const { file } of findings) rmSync(file);
  expect(await verifyPath(ledger.directory)).toMatchObject({ verified: true, runs: 1 });
});

it("finishes recording a run whose writer was killed between its samples and its record", async () => {
  const { ledger } = await ledgerWith({ times });
  const [path, ready] = [pathOf(ledger, "ns#Run> ."), ledger.path(".pending", "2147483646-a.ready")];
  mkdirSync(ready);
  renameSync(path, join(ready, `9-records-${path.slice(-67)}`));
  expect(await ledger.sweep()).toEqual([{ leftover: ready, result: "recorded" }]);
  expect(await verifyPath(ledger.directory)).toMatchObject({ verified: true, runs: 1 });
  expect(readdirSync(ledger.path(".pending"))).toEqual([]);
});

it("lets no control character of a name into Markdown or CSV", async () => {
  const name = "a\u001b[2J\u0007\u0000\u009b\rb";
  const { ledger } = await ledgerWith({ times: { [name]: "wrong", fine: 0.001 }, system: name });
  const [section] = await localReport(await Catalogue.open(ledger), "side-by-side");
  for (const text of [await markdown(ledger), csvRows(section.results)]) {
    expect(text).toContain("2J���");
    expect(text).not.toMatch(/[^\P{Cc}\n]/u);
  }
});
