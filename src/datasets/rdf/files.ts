import { createHash } from "node:crypto";
import { stat } from "node:fs/promises";
import { basename, dirname, extname, join, resolve } from "node:path";
import { InputError, someOf } from "../../errors.js";
import type { OnBytes } from "../checksum.js";
import { checkNotPacked } from "../file-bytes.js";
import { listFolder } from "../tables/layout.js";
import { formatNamedBy } from "./formats.js";
import { hashSource, type Source } from "./source.js";

/** The files of one dataset. */
export interface Sources {
  /** For messages, and as a title. */
  readonly name: string;
  /** Each content once, in the order of the hashes, so that neither names nor the order given matter. */
  readonly files: readonly Source[];
  /** What follows `rdf1:`. */
  readonly sha256: string;
  readonly warnings: readonly string[];
}

export const isFolder = async (path: string): Promise<boolean> =>
  (await stat(path).catch(() => undefined))?.isDirectory() ?? false;

/** The paths of the files below a folder, less those in `apart`. */
export async function filesBelow(
  folder: string,
  apart: readonly string[],
): Promise<{ rdf: string[]; others: string[] }> {
  const left = new Set(apart.map((path) => resolve(path)));
  const isApart = (path: string): boolean => left.has(path) || (path !== resolve(folder) && isApart(dirname(path)));
  const paths = (await listFolder(folder)).names
    .map((name) => join(folder, name))
    .filter((path) => !isApart(resolve(path)));
  return { rdf: paths.filter(formatNamedBy), others: paths.filter((path) => !formatNamedBy(path)) };
}

async function rdfBelow(folder: string, apart: readonly string[], warnings: string[]): Promise<string[]> {
  const { rdf, others } = await filesBelow(folder, apart);
  const found = new Set(rdf);
  for (const path of others) {
    const unpacked = path.slice(0, path.length - extname(path).length);
    if (rdf.length === 0 || (formatNamedBy(unpacked) && !found.has(unpacked))) checkNotPacked(path);
  }
  if (rdf.length === 0)
    throw new InputError(`${folder} holds no RDF files`, "name files that end in .nt, .ttl or the like");
  if (others.length > 0) warnings.push(`not loaded, since not named as RDF: ${someOf(others)}`);
  return rdf;
}

/**
 * Hashes some files, and those in some folders. The hash of one file is its own, and that of several is the hash of
 * theirs, sorted and each on a line.
 * @param apart paths that a folder's data does not include, such as the ledger
 */
export async function hashSources(
  paths: readonly string[],
  {
    signal,
    onProgress,
    apart = [],
  }: { readonly signal?: AbortSignal; readonly onProgress?: OnBytes; readonly apart?: readonly string[] } = {},
): Promise<Sources> {
  const warnings: string[] = [];
  const byHash = new Map<string, Source>();
  for (const given of paths) {
    for (const path of (await isFolder(given)) ? await rdfBelow(given, apart, warnings) : [given]) {
      const source = await hashSource(path, signal, onProgress);
      const twin = byHash.get(source.plainSha256);
      if (!twin) byHash.set(source.plainSha256, source);
      else if (twin.file.path !== source.file.path)
        warnings.push(`${path} is the same as ${twin.name}, and is loaded once`);
    }
  }
  const hashes = [...byHash.keys()].sort();
  const list = hashes.map((hash) => `${hash}\n`).join("");
  return {
    name: someOf(paths.map((path) => basename(resolve(path))).sort(), 3),
    files: hashes.map((hash) => byHash.get(hash) as Source),
    sha256: hashes.length === 1 ? list.trim() : createHash("sha256").update(list).digest("hex"),
    warnings,
  };
}
