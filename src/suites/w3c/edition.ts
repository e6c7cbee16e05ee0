/* Says which suite was run: by the hash of its files, and by its commit where git vouches for them. */
import { execFile } from "node:child_process";
import { hash } from "node:crypto";
import { mkdir } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { promisify } from "node:util";
import { type RdfData, recordRdfData } from "../../curation/rdf-data.js";
import { sha256 } from "../../evidence/record.js";
import type { Setting } from "../../runner/trial.js";
import type { Term } from "../../terms.js";
import { writeWhole } from "../../write-whole.js";
import type { Checkout } from "./checkout.js";

const CHECKSUM = "<http://spdx.org/rdf/terms#checksumValue>";

/** The commit, if each file is as it is there. Neither command runs a hook or a filter that the folder may define. */
async function commitOf(checkout: Checkout, files: readonly Term[], signal: AbortSignal): Promise<string | undefined> {
  const git = (...words: string[]): Promise<string> =>
    promisify(execFile)("git", words, { cwd: checkout.folder, signal, maxBuffer: 2 ** 26 }).then(
      ({ stdout }) => stdout,
      () => "",
    );
  const commit = (await git("rev-parse", "--verify", "HEAD")).trim();
  if (!commit) return undefined;
  const entries = new Set(
    (await git("ls-tree", "-r", "-z", commit)).split("\0").map((line) => line.replace(/^\d+ blob /, "")),
  );
  const committed = (file: Term): boolean => {
    const bytes = checkout.bytesOf(file);
    const blob = hash(
      commit.length > 40 ? "sha256" : "sha1",
      Buffer.concat([Buffer.from(`blob ${bytes.length}\0`), bytes]),
    );
    return entries.has(`${blob}\t${relative(checkout.folder, checkout.pathOf(file) ?? "").replaceAll(sep, "/")}`);
  };
  return files.every(committed) ? commit : undefined;
}

/** Records the suite as a dataset: a triple for each file, with its SHA-256. */
export async function recordEdition(
  checkout: Checkout,
  files: readonly Term[],
  { ledger, signal }: Setting,
): Promise<RdfData> {
  const listing = Buffer.from(
    files.map((file) => `${file} ${CHECKSUM} "${sha256(checkout.bytesOf(file))}" .\n`).join(""),
  );
  const commit = await commitOf(checkout, files, signal);
  const title = `SPARQL tests ${sha256(listing).slice(0, 12)}${commit ? `, at commit ${commit}` : ""}`;
  await ledger.create();
  const folder = ledger.path("cache", "data", sha256(listing));
  await mkdir(folder, { recursive: true });
  writeWhole(join(folder, "test-files.nt"), listing, false);
  return recordRdfData(ledger, join(folder, "test-files.nt"), { signal, title });
}
