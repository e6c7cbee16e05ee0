import { readdir, realpath, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { InputError } from "../../errors.js";
import { grouped } from "../../grouped.js";
import { unreadable } from "../file-bytes.js";
import { headerOf, pipeRows } from "./lines.js";
import type { Schema, Table } from "./schema.js";

/** A name in the file's header, a constant, or the second fields of other files' lines that begin with the row's id. */
export type Origin = string | { readonly constant: string } | { readonly listedIn: string };

/** Files that give rows of a table. */
export interface Source {
  /** Below the layout's root. `#` stands for a number and `*` for any text in a name. Each file may be gzipped. */
  readonly files: string;
  /** For the columns that the header does not call as the schema does. */
  readonly columns?: Readonly<Record<string, Origin>>;
  /** A row without a target is no edge, as where a foreign key may be empty. */
  readonly sparse?: boolean;
}

export const ABSENT: Origin = { constant: "" };

/** One way in which a generator lays out its CSV files. */
export interface Layout {
  /** As the generator's manual calls it. */
  readonly name: string;
  readonly generator: { readonly name: string; readonly source: string };
  readonly tables: Readonly<Record<string, readonly Source[]>>;
}

/** The files below a folder, by their paths from it with forward slashes. */
export interface Listing {
  readonly folder: string;
  readonly names: readonly string[];
}

/** A layout in a folder that holds all its files. */
export interface FoundLayout extends Listing {
  readonly layout: Layout;
}

const MAX_DEPTH = 9;
const inOrder = new Intl.Collator("en", { numeric: true }).compare;

export async function listFolder(folder: string): Promise<Listing> {
  const names: string[] = [];
  async function walk(below: string, above: readonly string[]): Promise<void> {
    const real = await realpath(join(folder, below));
    if (above.includes(real) || above.length > MAX_DEPTH) return;
    for (const entry of await readdir(real, { withFileTypes: true })) {
      if (entry.name.startsWith(".") || entry.name === "__MACOSX") continue;
      const kind = entry.isSymbolicLink() ? await stat(join(real, entry.name)).catch(() => entry) : entry;
      if (kind.isDirectory()) await walk(`${below}${entry.name}/`, [...above, real]);
      else names.push(below + entry.name);
    }
  }
  const found = await stat(folder).catch((error) => Promise.reject(unreadable(folder, error)));
  if (!found.isDirectory()) {
    throw new InputError(
      `${folder} is not a folder`,
      "name the folder that the generator wrote; unpack an archive first",
    );
  }
  await walk("", []).catch((error) => Promise.reject(unreadable(folder, error)));
  return { folder: resolve(folder), names: names.sort(inOrder) };
}

function patternOf(files: string): string {
  const literal = files.replace(/[.+?^${}()|[\]\\]/g, "\\$&");
  return `${literal.replaceAll("#", "\\d+").replaceAll("*", "[^/]*")}(?:\\.gz)?$`;
}

/** The paths of the files that match a pattern. Of a file that is there both packed and unpacked, the latter. */
export function filesLike({ folder, names }: Listing, files: string): string[] {
  const pattern = new RegExp(`^${patternOf(files)}`, "i");
  const matching = new Set(names.filter((name) => pattern.test(name)));
  const unique = [...matching].filter((name) => !name.endsWith(".gz") || !matching.has(name.slice(0, -3)));
  return unique.map((name) => join(folder, name));
}

/** The folders, at any depth, from which a pattern matches a file. */
export function foldersWith({ folder, names }: Listing, files: string): Listing[] {
  const pattern = new RegExp(`^(|.*/)${patternOf(files)}`, "i");
  return [...new Set(names.flatMap((name) => pattern.exec(name)?.[1] ?? []))].map((root) => ({
    folder: resolve(folder, root),
    names: names.filter((name) => name.startsWith(root)).map((name) => name.slice(root.length)),
  }));
}

export function originsOf(table: Table, source: Source): Origin[] {
  return table.columns.map(({ name }) => source.columns?.[name] ?? name);
}

/** The patterns of all files that a source reads. */
export function patternsOf(source: Source): string[] {
  const listed = Object.values(source.columns ?? {}).map((origin) => Object(origin).listedIn as string | undefined);
  return [source.files, ...listed.filter((files) => files !== undefined)];
}

async function faultsOf(root: Listing, table: Table, source: Source): Promise<string[]> {
  const absent = patternsOf(source).filter((files) => filesLike(root, files).length === 0);
  if (absent.length > 0) return absent.map((files) => `${join(root.folder, files)} is missing`);
  for (const path of filesLike(root, source.files)) {
    for await (const { fields } of pipeRows(path)) {
      const header = headerOf(fields);
      const lacks = originsOf(table, source).find(
        (name) => typeof name === "string" && !header.includes(name.toLowerCase()),
      );
      return lacks ? [`${path} has no column ${lacks}`] : [];
    }
  }
  return [`${join(root.folder, source.files)} is empty, without even a header`];
}

/** The first of the layouts that is whole somewhere in the folder. */
export async function findLayout(listing: Listing, schema: Schema, layouts: readonly Layout[]): Promise<FoundLayout> {
  let nearest: { layout: Layout; faults: string[] } | undefined;
  for (const layout of layouts) {
    const sources = schema.tables.flatMap((table) =>
      (layout.tables[table.name] ?? []).map((source) => ({ table, source })),
    );
    const roots = new Map(
      sources.flatMap(({ source }) => foldersWith(listing, source.files)).map((root) => [root.folder, root]),
    );
    const whole: Listing[] = [];
    for (const root of roots.values()) {
      const faults: string[] = [];
      for (const { table, source } of sources) faults.push(...(await faultsOf(root, table, source)));
      if (faults.length === 0) whole.push(root);
      else if (!nearest || faults.length < nearest.faults.length) nearest = { layout, faults };
    }
    if (whole.length > 1) {
      const folders = whole.map(({ folder }) => folder).join(", ");
      throw new InputError(
        `${listing.folder} holds several data sets: ${folders}`,
        "name a folder that holds only one",
      );
    }
    if (whole[0]) return { ...whole[0], layout };
  }
  const known = [
    ...grouped(layouts, ({ generator, tables }) => `${generator.name} (${Object.values(tables)[0]?.[0]?.files}, …)`),
  ].map(([origin, alike]) => `${alike.map(({ name }) => name).join(" or ")} of ${origin}`);
  throw new InputError(
    nearest
      ? `${listing.folder} is in no layout that can be read. The nearest is ${nearest.layout.name}, but ${nearest.faults[0]}`
      : `${listing.folder} holds no files of a layout that can be read`,
    `give the whole folder, with headers and | between fields, in one of these layouts: ${known.join("; ")}`,
  );
}
