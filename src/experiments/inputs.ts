/* The files that a recipe reads, and how its record tells of them. */
import { readFileSync, statSync } from "node:fs";
import { stat } from "node:fs/promises";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { rememberPath } from "../curation/stored-datasets.js";
import { type Digest, digestOf } from "../datasets/checksum.js";
import { isUrl } from "../datasets/download.js";
import { unreadable } from "../datasets/file-bytes.js";
import { listFolder } from "../datasets/tables/layout.js";
import type { Ledger } from "../evidence/ledger.js";
import { sha256 } from "../evidence/record.js";
import type { RecordedRecipe } from "../evidence/records/experiment.js";
import { type Field, type Files, fieldsOf, type Given } from "../options/schema.js";
import { scrub } from "../secrets/scrub.js";
import { publicArgument } from "../secrets/urls.js";
import type { SuiteManifest } from "../suites/suite.js";

export type Input = RecordedRecipe["inputs"][number];

/** The most that is kept of the files that define a workload. Larger ones are recorded as data is. */
export const KEPT_BYTES = { file: 16 * 2 ** 20, all: 128 * 2 ** 20 };

export function isWithin(folder: string, path: string): boolean {
  return `${resolve(path)}${sep}`.startsWith(join(resolve(folder), sep));
}

/** The absolute paths of the files that a value stands for. An id, a URL or a missing file gives none. */
export async function filesOf(path: string, ledger: string, own?: Files): Promise<string[]> {
  const found = await stat(path).catch(() => undefined);
  if (!found) return [];
  const usual = async (): Promise<string[]> =>
    found.isDirectory() ? (await listFolder(path)).names.map((name) => join(path, name)) : [path];
  const files: string[] = [];
  for (const file of (await own?.(path, ledger)) ?? (await usual())) {
    const inLedger = isWithin(ledger, file) && !isWithin(ledger, path);
    if (!inLedger && (await stat(file).catch(() => undefined))?.isFile()) files.push(resolve(file));
  }
  return files;
}

/** The values that some inputs are recorded under: each one's name, and the folders that lead to it. */
export function valuesNaming(inputs: readonly Input[]): Set<string> {
  return new Set(inputs.flatMap(({ name }) => name.split("/").map((_, at, parts) => parts.slice(0, at + 1).join("/"))));
}

export function digestOfInput(path: string, signal: AbortSignal): Promise<Digest> {
  return digestOf(path, signal).catch((error) => Promise.reject(signal.reason ?? unreadable(path, error)));
}

/** An option's values and their files, each named from the folder that the value is in. Names that clash are numbered. */
async function namedFiles(
  { files: own }: Field,
  values: readonly string[],
  ledger: Ledger,
): Promise<{ names: string[]; files: Map<string, string> }> {
  const found: { name: string; files: (readonly [name: string, path: string])[] }[] = [];
  for (const value of values) {
    const root = dirname(resolve(value));
    const paths = (await filesOf(value, ledger.directory, own)).filter((path) => isWithin(root, path));
    const files = paths.map((path) => [relative(root, path).replaceAll(sep, "/"), path] as const);
    found.push({ name: isUrl(value) ? publicArgument(value) : basename(resolve(value)), files });
  }
  const all = new Map(found.flatMap(({ files }) => files));
  const clash =
    new Set(found.map(({ name }) => name)).size < found.length ||
    found.some(({ files }) => files.some(([name, path]) => all.get(name) !== path));
  const lead = (at: number): string => (clash && found[at]?.files.length ? `${at + 1}/` : "");
  return {
    names: found.map(({ name }, at) => lead(at) + name),
    files: new Map(found.flatMap(({ files }, at) => files.map(([name, path]) => [lead(at) + name, path] as const))),
  };
}

/** A suite's options as they may be published: with names in place of paths, and without credentials. */
export async function recordedOptions(
  suite: SuiteManifest,
  given: Given,
  ledger: Ledger,
  signal: AbortSignal,
): Promise<Pick<RecordedRecipe, "options" | "inputs"> & { blobs: Buffer[] }> {
  const [options, inputs, blobs] = [{} as Record<string, unknown>, [] as Input[], [] as Buffer[]];
  let room = KEPT_BYTES.all;
  for (const field of fieldsOf(suite.options)) {
    const { key, input, system, unrecorded } = field;
    const value = given[key];
    if (unrecorded || value === undefined) continue;
    options[key] = system ? publicArgument(String(value)) : value;
    if (!input) continue;
    const { names, files } = await namedFiles(field, [value].flat() as string[], ledger);
    options[key] = Array.isArray(value) ? names : names[0];
    for (const [name, path] of files) {
      const small = input === "definition" && statSync(path).size <= Math.min(KEPT_BYTES.file, room);
      const blob = small ? readFileSync(path) : undefined;
      const digest = blob ? { bytes: blob.length, sha256: sha256(blob) } : await digestOfInput(path, signal);
      const kept = blob !== undefined && scrub(blob.toString(), "data") === blob.toString();
      if (kept) room -= blob.length;
      if (kept) blobs.push(blob);
      inputs.push({ option: key, name, ...digest, kept });
      await rememberPath(ledger, { path, ...digest });
    }
  }
  return { options, inputs, blobs };
}
