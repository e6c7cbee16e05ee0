import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { importPath } from "../../../src/evidence/bundle/import.js";
import { Catalogue } from "../../../src/evidence/catalogue.js";
import { Ledger } from "../../../src/evidence/ledger.js";
import type { Stated } from "../../../src/evidence/peers/peer-run.js";
import { scratch } from "../../support/cli.js";
import { localReport } from "../../support/reports.js";

/** Imports a file into a new ledger, which verifies it, and gives the plain values of reports on its runs. */
export async function imported(name: string, content: string, stated?: Stated) {
  const [path, ledger] = [join(scratch(), name), new Ledger(scratch())];
  writeFileSync(path, content);
  const result = await importPath(ledger, path, stated);
  const rows = async (report: string): Promise<Record<string, string | undefined>[]> => {
    const [section] = await localReport(await Catalogue.open(ledger), report, { run: result.runs });
    return (section?.results.results.bindings ?? []).map((row) =>
      Object.fromEntries(Object.entries(row).map(([key, term]) => [key, term?.value.replace(/^http.*#/, "")])),
    );
  };
  return { ...result, path, ledger, rows };
}
