import { type Dirent, lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { unreadable } from "../../datasets/file-bytes.js";

/** The version of the ledger format that bundles are in. */
export const FORMAT = "1";

export const CHECKSUMS_FILE = "SHA256SUMS";
export const CRATE_FILE = "ro-crate-metadata.json";
export const REPORT_FILE = "report.html";
export const ZENODO_FILE = "zenodo.json";

/** Holds the scale contract's JSON object for each step. */
export const STEPS_FOLDER = "evidence";

/** The largest record, blob or results file that is read. */
export const MAX_FILE_BYTES = 256 * 2 ** 20;

/** The files of a ledger or bundle, in a folder or an archive. Names are relative, with forward slashes. */
export interface Files {
  /** What messages call the whole. */
  readonly source: string;
  readonly names: readonly string[];
  /** @throws if it is no regular file, or cannot be read */
  read(name: string): Buffer;
  /** In bytes, where that is known without reading it. */
  size?(name: string): number;
}

/** What is no part of the evidence: the ledger's working folders, and what file managers leave behind. */
export function isIgnored(name: string): boolean {
  return /^(cache|\.pending|\.leftovers|\.git|__MACOSX)(\/|$)|(^|\/)(\.DS_Store|Thumbs\.db|desktop\.ini)$/.test(name);
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    throw unreadable(folder, error);
  }
}

function isBundleFolder(name: string): boolean {
  return ["records", "blobs", STEPS_FOLDER].includes(name);
}

/** The top of a folder, with its records, blobs and steps, or the folders in it that `enter` names. No link is followed. */
export function folderFiles(folder: string, enter: (name: string) => boolean = isBundleFolder): Files {
  const namesIn = (prefix: string): string[] =>
    entriesOf(join(folder, prefix)).flatMap((entry) => {
      const name = prefix + entry.name;
      return entry.isDirectory() && enter(name) ? namesIn(`${name}/`) : [name];
    });
  const names = namesIn("");
  return {
    source: folder,
    names: names.filter((name) => !isIgnored(name)).sort(),
    size: (name) => lstatSync(join(folder, name)).size,
    read(name) {
      const stats = lstatSync(join(folder, name));
      if (!stats.isFile()) throw new Error("it is not a regular file, and links are not followed");
      if (stats.size > MAX_FILE_BYTES) throw new Error(`it is larger than ${MAX_FILE_BYTES / 2 ** 20} MB`);
      return readFileSync(join(folder, name));
    },
  };
}

/** @param path what a message calls it */
export function bytesIn(files: Files, name: string, path: string): Buffer {
  try {
    return files.read(name);
  } catch (error) {
    throw unreadable(path, error);
  }
}
