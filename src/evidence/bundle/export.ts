import { lstatSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { InputError, messageOf } from "../../errors.js";
import { sweepPartials } from "../../partial-files.js";
import { isOccupied, writePieces, writeWholeFolder } from "../../write-whole.js";
import { sha256 } from "../record.js";
import { printJson } from "../scale/json-text.js";
import { stepOfRecord } from "../scale/stored.js";
import { type OnProgress, stepping } from "../stepping.js";
import { CHECKSUMS_FILE, CRATE_FILE, FORMAT, REPORT_FILE, ZENODO_FILE } from "../verify/files.js";
import { stepFileName } from "../verify/steps.js";
import { MAX_ENTRIES, MAX_INFLATED_BYTES } from "../verify/zip.js";
import { zipped } from "./archive.js";
import { type Contents, crateMetadata } from "./crate.js";
import { type Details, type PublishedRun, publicationOf } from "./publication.js";
import type { Selection } from "./select.js";
import { zenodoMetadata, zenodoNeeds } from "./zenodo.js";

export interface ExportOptions extends Details {
  /** A folder that is empty or missing, or a new file whose name ends in .zip. */
  readonly out: string;
  /** The HTML report of the runs. */
  readonly report: string;
  readonly signal?: AbortSignal;
  readonly onProgress?: OnProgress;
}

export interface Exported {
  readonly files: number;
  /** The SHA-256 of the list of checksums. `assay verify` prints it too. */
  readonly digest: string;
  readonly zenodoNeeds: readonly string[];
}

function isArchive(out: string): boolean {
  return /\.zip$/i.test(out);
}

function unwritable(out: string, error: unknown): InputError {
  return new InputError(`cannot write ${out}: ${messageOf(error)}`, "choose another --out, or free some space");
}

/** @throws InputError if a bundle there would replace or mix with something */
export async function checkDestination(out: string): Promise<void> {
  let taken: boolean;
  try {
    taken = isArchive(out) ? Boolean(lstatSync(out, { throwIfNoEntry: false })) : await isOccupied(out);
  } catch (error) {
    throw unwritable(out, error);
  }
  if (taken)
    throw new InputError(`${out} ${isArchive(out) ? "exists" : "is not empty"}`, "remove it, or choose a new --out");
}

function json(document: unknown): Buffer {
  return Buffer.from(`${JSON.stringify(document, null, 2)}\n`);
}

function stepFile({ node, retracted, record }: PublishedRun): [string, Buffer][] {
  const step = stepOfRecord(record);
  return step ? [[stepFileName(node, retracted), Buffer.from(printJson(step.evidence))]] : [];
}

function writeFolder(contents: Contents, { out, signal, onProgress }: ExportOptions): Promise<void> {
  return writeWholeFolder(out, async (folder) => {
    for (const [name, bytes] of stepping([...contents], "writing files", onProgress)) {
      signal?.throwIfAborted();
      await mkdir(dirname(join(folder, name)), { recursive: true });
      await writeFile(join(folder, name), bytes);
    }
  });
}

async function writeArchive(contents: Contents, { out, signal, onProgress }: ExportOptions): Promise<void> {
  const size = [...contents.values()].reduce((sum, { length }) => sum + length, 0);
  if (contents.size > MAX_ENTRIES || size > MAX_INFLATED_BYTES) {
    throw new Error(`an archive holds at most ${MAX_ENTRIES} files and 1 GB; a folder has no limit`);
  }
  await mkdir(dirname(out), { recursive: true });
  await sweepPartials(dirname(out));
  await writePieces(out, zipped(stepping([...contents], "packing files", onProgress)), signal);
}

/** Writes evidence as an RO-Crate that also opens as a ledger. */
export async function exportBundle(selection: Selection, options: ExportOptions): Promise<Exported> {
  const { out, signal } = options;
  await checkDestination(out);
  const publication = publicationOf(selection, options);
  const described: Contents = new Map<string, Uint8Array>([
    [REPORT_FILE, Buffer.from(options.report)],
    [ZENODO_FILE, json(zenodoMetadata(publication))],
    [".gitattributes", Buffer.from("* -text\n")],
    ["FORMAT", Buffer.from(`${FORMAT}\n`)],
    ...publication.runs.flatMap(stepFile),
    ...selection.blobs.map((blob) => [`blobs/${sha256(blob)}`, blob] as const),
    ...selection.records.map(({ hash, text }) => [`records/${hash}.nt`, Buffer.from(text)] as const),
  ]);
  const contents = new Map([[CRATE_FILE, json(crateMetadata(publication, described))], ...described]);
  const checksums = [...contents].map(([name, bytes]) => `${sha256(bytes)}  ${name}\n`).join("");
  contents.set(CHECKSUMS_FILE, Buffer.from(checksums));

  await (isArchive(out) ? writeArchive : writeFolder)(contents, options).catch((error) => {
    throw signal?.aborted ? signal.reason : unwritable(out, error);
  });
  return { files: contents.size, digest: sha256(checksums), zenodoNeeds: zenodoNeeds(publication) };
}
