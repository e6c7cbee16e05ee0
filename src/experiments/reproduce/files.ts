/* Finds the files that a recorded recipe read, by their hashes, and lays them out under their recorded names. */
import { constants } from "node:fs";
import { copyFile, mkdir, mkdtemp, realpath, stat, symlink } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { cachedTables } from "../../curation/graph-cache.js";
import { rememberedPath } from "../../curation/stored-datasets.js";
import { isUrl } from "../../datasets/download.js";
import { publishedName } from "../../datasets/published/names.js";
import { InputError, messageOf, someOf } from "../../errors.js";
import type { Ledger } from "../../evidence/ledger.js";
import { valueIn } from "../../grouped.js";
import { type Field, fieldsOf, flagName, type Given } from "../../options/schema.js";
import type { Recorded, SuiteManifest } from "../../suites/suite.js";
import { digestOfInput, type Input, isWithin, valuesNaming } from "../inputs.js";
import { Holdings } from "./holdings.js";

export interface Search {
  readonly ledger: Ledger;
  readonly signal: AbortSignal;
  /** The files and folders that the user gave, and those of them that have been of use. */
  readonly data: readonly string[];
  readonly used: Set<string>;
}

export interface Found {
  readonly path: string;
  /** It is the user's, and did not come with a record. */
  readonly own: boolean;
}

async function holds(path: string, { sha256, bytes }: Input, signal: AbortSignal): Promise<boolean> {
  const found = await stat(path).catch(() => undefined);
  if (!found?.isFile() || (bytes > 0 && found.size !== bytes)) return false;
  return (await digestOfInput(path, signal)).sha256 === sha256;
}

const holdings = new WeakMap<Search, Promise<Holdings>>();

export async function locate(input: Input, search: Search): Promise<Found | undefined> {
  const { ledger, signal } = search;
  const given = await (await valueIn(holdings, search, () => Holdings.of(search.data, ledger))).find(input, signal);
  if (given) search.used.add(given.given);
  if (given?.own) return { path: resolve(given.path), own: true };
  for (const place of [await rememberedPath(ledger, input.sha256), ledger.blobPath(basename(input.sha256))]) {
    if (!(await holds(place, input, signal))) continue;
    const path = await realpath(place);
    return { path, own: !isWithin(await realpath(ledger.directory), path) };
  }
  return given && { path: resolve(given.path), own: false };
}

function described(inputs: readonly Input[]): string {
  return someOf(inputs.map(({ name, sha256 }) => `${name} (SHA-256 ${sha256})`));
}

/** A program is run only from where the user says that it is. */
async function ownProgram(value: string, inputs: readonly Input[], search: Search): Promise<string> {
  const program = inputs.find(({ name }) => name === value);
  for (const given of search.data) {
    if (!program || !(await holds(given, program, search.signal))) continue;
    search.used.add(given);
    for (const input of inputs.filter((each) => each !== program)) {
      if (await holds(join(dirname(given), input.name), input, search.signal)) continue;
      throw new InputError(`there is no ${described([input])} beside ${given}`, "give a copy that has all its files");
    }
    return given;
  }
  const cause = `it ran the program ${program ? described([program]) : value}, which is never taken from a record`;
  throw new InputError(cause, "give your own copy of it with --data");
}

/** Links the files under their names in a new folder of the cache, where they stay, since results name their paths. */
async function laidOut(found: ReadonlyMap<Input, Found>, ledger: Ledger): Promise<string> {
  await mkdir(ledger.path("cache", "inputs"), { recursive: true });
  const folder = await mkdtemp(ledger.path("cache", "inputs", "_"));
  for (const [{ name }, { path }] of found) {
    const place = join(folder, name);
    try {
      await mkdir(dirname(place), { recursive: true });
      // Windows lets few users make a symbolic link.
      await symlink(path, place).catch(() => copyFile(path, place, constants.COPYFILE_EXCL));
    } catch (error) {
      throw new InputError(`${name} cannot be put in ${folder}: ${messageOf(error)}`, "choose another --ledger");
    }
  }
  return folder;
}

/** @returns the paths that stand for an option's values, or else the error that names what is missing */
async function pathsFor(
  { key, input, takesIds, reaching }: Field,
  values: readonly string[],
  inputs: readonly Input[],
  search: Search,
): Promise<string[] | InputError> {
  if (input === "program") return [await ownProgram(values[0] ?? "", inputs, search)];
  const named = valuesNaming(inputs);
  // A record can name only a pinned graph at its publisher. A user who gives data has it at hand already.
  const needsNoFile = (value: string): boolean =>
    publishedName(value) ? input === "data" && search.data.length === 0 : Boolean(takesIds) && /^[\w:]+$/.test(value);
  const unnamed = values.find((value) => !named.has(value) && !needsNoFile(value));
  const fix = "give it, or a folder that holds it, with --data";
  if (unnamed !== undefined) {
    const why = isUrl(unnamed) ? "is never fetched unasked" : "has no recorded files";
    return new InputError(`${unnamed}, of ${flagName(key)}, ${why}`, "give it with --data");
  }
  const found = new Map<Input, Found>();
  for (const each of inputs) {
    const place = await locate(each, search);
    if (place) found.set(each, place);
  }
  const missing = inputs.filter((each) => !found.has(each));
  if (missing.length > 0) return new InputError(`${described(missing)} is not at hand, or has changed`, fix);
  if (found.size === 0) return [...values];
  const folder = await laidOut(found, search.ledger);
  const paths = values.map((value) => (named.has(value) ? join(folder, value) : value));
  const active = new Set((await Promise.all(paths.map((path) => reaching?.(path, search.ledger.directory)))).flat());
  for (const [{ name }, { path, own }] of found) {
    if (own || !active.has(join(folder, name))) continue;
    const cause = `${name} came with the record, and could make a system reach an address or a file`;
    throw new InputError(cause, `read ${path}; if you trust the record's files, add --data ${dirname(path)}`);
  }
  return paths;
}

/** A recorded name is joined to a folder, which it must not leave. */
export function checkNames(inputs: readonly Input[]): void {
  const stray = inputs.find(({ name }) => name.split(/[/\\]/).some((part) => /^(\.{0,2}|[a-z]:)$/i.test(part)));
  if (stray) throw new InputError(`its input ${stray.name} is not a relative name`, "`assay verify` lists the damage");
}

/**
 * The values of the options that name files.
 * @param graphs the datasets that the runs' data was derived from, for an option that takes ids
 */
export async function inputOptions(
  suite: SuiteManifest,
  { options, inputs }: Recorded,
  graphs: readonly { readonly id: string; readonly contentHash: string }[],
  search: Search,
): Promise<Given> {
  checkNames(inputs);
  const given: Record<string, unknown> = {};
  const missing = new Map<Field, InputError>();
  for (const field of fieldsOf(suite.options).filter(({ key, input }) => input && options[key] !== undefined)) {
    const own = inputs.filter(({ option }) => option === field.key);
    const paths = await pathsFor(field, [options[field.key]].flat().map(String), own, search);
    given[field.key] = paths instanceof InputError ? undefined : field.several ? paths : paths[0];
    if (paths instanceof InputError) missing.set(field, paths);
  }
  const [first] = missing.values();
  if (!first) return given;
  // The same graph may be at hand in another form. Its content's hash is checked before it is measured.
  const graph = fieldsOf(suite.options).find(({ takesIds }) => takesIds);
  if (!graph || [...missing.keys()].some(({ input }) => input !== "data")) throw first;
  const others = search.data.filter((each) => !search.used.has(each));
  for (const other of others) search.used.add(other);
  const cached = await Promise.all(
    graphs.map(({ contentHash }) => cachedTables(search.ledger, contentHash, { signal: search.signal })),
  );
  if (others.length === 0 && !(cached.length > 0 && cached.every(Boolean))) throw first;
  const values = others.length > 0 ? others : graphs.map(({ id }) => id);
  return { ...given, [graph.key]: graph.several ? values : values[0] };
}
