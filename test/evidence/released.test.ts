import { readdirSync } from "node:fs";
import { expect, it } from "vitest";
import { Catalogue } from "../../src/evidence/catalogue.js";
import { sha256 } from "../../src/evidence/record.js";
import { packageFile } from "../../src/package.js";
import { indexOf } from "../../src/reporting/local.js";
import { runAssay } from "../support/cli.js";
import { fixtureLedger, rowsOfEveryReport } from "../support/fixture-ledger.js";

/** Each ledger with the hash of the names of its files. Neither may ever change. */
const RELEASED = { "ledger-1": "19e8aa0bfe8476c0056a6699ca92026e664ecfccc8859d915bac16459e9abf21" };

it("has an entry for every fixture", () => {
  expect(readdirSync(packageFile("test", "fixtures")).filter((name) => name.startsWith("ledger-"))).toEqual(
    Object.keys(RELEASED),
  );
});

it.each(Object.entries(RELEASED))("opens %s whole", async (name, names) => {
  const ledger = fixtureLedger(name);
  expect(sha256([...ledger.recordHashes(), ...readdirSync(ledger.path("blobs")).sort()].join())).toBe(names);
  const verified = await runAssay(["verify", ledger.directory]);
  expect(verified.code, verified.stdout + verified.stderr).toBe(0);

  const catalogue = await Catalogue.open(ledger);
  const triples = ledger
    .recordHashes()
    .reduce((sum, hash) => sum + ledger.readRecord(hash).text.split("\n").length - 1, 0);
  const stored = "SELECT (COUNT(*) AS ?n) { GRAPH ?g { ?s ?p ?o } FILTER STRSTARTS(STR(?g), 'ni:') }";
  expect((await indexOf(catalogue).select(stored)).results.bindings[0]?.n?.value).toBe(String(triples));
  const rows = await rowsOfEveryReport(catalogue, (scope) => indexOf(catalogue, scope).select);
  expect(rows.runs).toHaveLength(catalogue.entries.filter(({ kind }) => kind === "Run").length);
  // Runs of this format have no record of their comparison, which the report `relative` makes for them,
  // and were not warmed until their times settled. The other empty reports are of suites that its release lacked.
  const later = [
    "bsbm",
    "faults",
    "features",
    "features-left-out",
    "hunt",
    "lubm",
    "variants",
    "w3c",
    "w3c-failures",
    "w3c-undecided",
    "watdiv",
  ];
  const empty = Object.keys(rows).filter((report) => rows[report].length === 0);
  expect(empty.sort()).toEqual(["comparison", "warming", ...later].sort());
  expect(catalogue.damaged).toEqual([]);
});
