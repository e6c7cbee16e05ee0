import { cpSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type ExportOptions, exportBundle } from "../../../src/evidence/bundle/export.js";
import { selectEvidence } from "../../../src/evidence/bundle/select.js";
import { Catalogue } from "../../../src/evidence/catalogue.js";
import type { Ledger } from "../../../src/evidence/ledger.js";
import { sha256 } from "../../../src/evidence/record.js";
import { packageFile } from "../../../src/package.js";
import { scratch } from "../../support/cli.js";

/** The manual's example of one's own results. */
export const EXAMPLE =
  /```turtle\n(.*?)```/s.exec(readFileSync(packageFile("docs/guides/publishing.md"), "utf8"))?.[1] ?? "";

export async function bundleOf(ledger: Ledger, ids: string[] = [], options: Partial<ExportOptions> = {}) {
  const out = options.out ?? join(scratch(), "bundle");
  const selection = await selectEvidence(await Catalogue.open(ledger), ids);
  return { out, ...(await exportBundle(selection, { report: "<p>report</p>", ...options, out })) };
}

export function copyOf(folder: string): string {
  const copy = scratch();
  cpSync(folder, copy, { recursive: true });
  return copy;
}

/** The content of every file under a folder. */
export function filesUnder(folder: string): Record<string, Buffer> {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return Object.fromEntries(
    names
      .filter((name) => statSync(join(folder, name)).isFile())
      .map((name) => [name, readFileSync(join(folder, name))]),
  );
}

/** Edits the record that holds some text, and gives it the name of its new hash. Returns the new path. */
export function rewrite(folder: string, holding: string, edit: (text: string) => string, keep = false): string {
  const records = join(folder, "records");
  const path = readdirSync(records)
    .map((name) => join(records, name))
    .find((file) => readFileSync(file, "utf8").includes(holding)) as string;
  const text = edit(readFileSync(path, "utf8"));
  if (!keep) rmSync(path);
  const renamed = join(records, `${sha256(text)}.nt`);
  writeFileSync(renamed, text);
  return renamed;
}
