import { cpSync } from "node:fs";
import { join } from "node:path";
import type { Catalogue } from "../../src/evidence/catalogue.js";
import { Ledger } from "../../src/evidence/ledger.js";
import type { Select } from "../../src/evidence/results.js";
import { packageFile } from "../../src/package.js";
import { planReport } from "../../src/reporting/report.js";
import { scratch } from "./cli.js";
import { REPORTS } from "./reports.js";

/** A copy of a ledger that a release made. */
export function fixtureLedger(name = "ledger-1"): Ledger {
  const directory = join(scratch(), "ledger");
  cpSync(packageFile("test", "fixtures", name), directory, { recursive: true });
  return new Ledger(directory);
}

/** The rows of every named report. Those that take runs are given all of them, unless they range over the ledger. */
export async function rowsOfEveryReport(catalogue: Catalogue, selectFor: (scope?: readonly string[]) => Select) {
  const run = catalogue.runs().map(({ node }) => node);
  const data = [catalogue.entries.find(({ kind }) => kind === "Derivation")?.generated ?? ""];
  const selects = new Map<string, Select>();
  const rows: Record<string, unknown[]> = {};
  for (const [name, { parameters }] of REPORTS) {
    const given = {
      ...(parameters.run?.default && { run }),
      ...(parameters.data && { data }),
      ...(parameters.of && { of: ["10.5555/fixture"] }),
    };
    const plan = planReport(REPORTS, name, given, catalogue, true);
    const key = String(plan.scope && [...new Set(plan.scope)].sort());
    selects.set(key, selects.get(key) ?? selectFor(plan.scope));
    rows[name] = [...(await selects.get(key)(plan.reports[0].query)).results.bindings];
  }
  return rows;
}
