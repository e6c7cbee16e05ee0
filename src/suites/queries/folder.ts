import { closeSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { extname, join } from "node:path";
import { InputError } from "../../errors.js";
import type { Request } from "../../operations/operation.js";
import { formOf, sendable } from "./lexical.js";
import { Listing, stemOf } from "./listing.js";
import { valuesQuery, withVariables } from "./placeholders.js";
import { membersOf, QUERY_EXTENSIONS, SET_EXTENSIONS } from "./sets.js";
import { opensRequest } from "./split.js";
import { extensionOf, MOST_TEXT_BYTES, readText } from "./text.js";

export const ANSWER_TYPES = new Map([
  [".srj", "application/sparql-results+json"],
  [".srx", "application/sparql-results+xml"],
  [".ttl", "text/turtle"],
  [".nt", "application/n-triples"],
  [".json", "application/sparql-results+json"],
  [".xml", "application/sparql-results+xml"],
]);
/** A file with one of these is an answer only if it begins like one. */
const LOOSE_ANSWERS = [".json", ".xml"];
const ANSWERS = [...ANSWER_TYPES.keys()].filter((extension) => !LOOSE_ANSWERS.includes(extension));
const RESULTS = /^\s*\{\s*"(?:head|results)"\s*:\s*\{|^\s*\{\s*"boolean"|www\.w3\.org\/2005\/sparql-results#/;
const TABLES = [".csv", ".tsv"];

export interface QueryFile {
  /** For messages. In a file of several, the query's name follows it. */
  readonly path: string;
  /** The path of its file alone. */
  readonly file: string;
  readonly text: string;
  readonly form: Request["form"];
  /** The variables that were written as `%name%`, and so must be filled. */
  readonly placeholders?: readonly string[];
  /** The expected answer's file: for the parameter row with this number, or else for the query as it stands. */
  expected(row?: number): string | undefined;
}

/** An operation's files. */
export interface Entry extends QueryFile {
  readonly name: string;
  readonly table?: string;
  readonly parameterQuery?: QueryFile;
  readonly check?: QueryFile;
}

function isResults(path: string): boolean {
  const [file, head] = [openSync(path, "r"), Buffer.alloc(1024)];
  try {
    return RESULTS.test(head.toString("utf8", 0, readSync(file, head)));
  } finally {
    closeSync(file);
  }
}

function queryOf(listing: Listing, stem: string, file: string, template: string, member?: string): QueryFile {
  const path = member === undefined ? file : `${file} (${member})`;
  const { text, placeholders } = withVariables(template, path);
  const form = formOf(text);
  if (!form) throw new InputError(`${path} holds no query or update`, "write one in it, or move it out of the folder");
  const expected = (row?: number): string | undefined => {
    const own = row ? `${stem}.${row}` : stem;
    const loose = listing.named(own, LOOSE_ANSWERS).filter((name) => isResults(join(listing.directory, name)));
    return listing.take(listing.named(own, ANSWERS)) ?? listing.take(loose);
  };
  return { path, file, text, form: /\.ru( \(.*\))?$/i.test(path) ? "update" : form, placeholders, expected };
}

function companionOf(listing: Listing, stem: string): QueryFile | undefined {
  const path = listing.take(listing.named(stem, QUERY_EXTENSIONS));
  if (!path) return undefined;
  const content = readText(path);
  if (membersOf(content, path).length > 1) throw new InputError(`${path} holds several queries`, "keep one");
  return queryOf(listing, stem, path, sendable(content));
}

function entryOf(listing: Listing, name: string, query: QueryFile, table: string | undefined): Entry {
  const [given, check] = [companionOf(listing, `${name}.params`), companionOf(listing, `${name}.check`)];
  const { path, file, form, placeholders = [] } = query;
  if (table || given || placeholders.length === 0)
    return checked({ ...query, name, table, parameterQuery: given, check });
  const text = form === "update" ? undefined : valuesQuery(query.text, placeholders);
  if (!text)
    throw new InputError(`${path}: nothing fills %${placeholders.join("%, %")}%`, `list the values in ${name}.csv`);
  return checked({
    ...query,
    name,
    parameterQuery: { path, file, text, form: "select", expected: () => undefined },
    check,
  });
}

/** A file that may hold anything is not refused for its encoding or size unless it begins like a query. */
function contentOf(path: string, sure: boolean): string {
  try {
    return readText(path);
  } catch (error) {
    const small = (statSync(path, { throwIfNoEntry: false })?.size ?? Number.POSITIVE_INFINITY) <= MOST_TEXT_BYTES;
    if (sure || (small && opensRequest(readFileSync(path, "latin1")))) throw error;
    return "";
  }
}

function entriesOf(listing: Listing, file: string): Entry[] {
  const [stem, path] = [stemOf(file), join(listing.directory, file)];
  const isQuery = QUERY_EXTENSIONS.includes(extensionOf(file));
  const members = membersOf(contentOf(path, isQuery || file === listing.only), path);
  if (members.length > 0) listing.take(isQuery && !listing.only ? listing.named(stem, QUERY_EXTENSIONS) : [file]);
  return members.map(({ name: own, text }) => {
    const name = own === undefined ? stem : `${stem}/${own}`;
    const query = queryOf(listing, name, path, text, own);
    return entryOf(listing, name, query, listing.take(listing.named(name, TABLES)));
  });
}

/** Counts as used the answers that a run can ask for. */
function takeAnswers({ form, table, check, ...query }: Entry, rows: readonly number[]): void {
  const answered = form === "update" ? check : query;
  for (const row of [undefined, ...(table ? rows : [])]) answered?.expected(row);
}

export interface Folder {
  /** In the order of their files' names, and then of the file. */
  readonly entries: Entry[];
  /** The paths of the files that play a part, and of the others. */
  readonly used: string[];
  readonly unused: string[];
}

/**
 * Finds the operations in a folder, or in one file.
 * @param ledger a folder that is left out
 */
export function readQueries(path: string, ledger?: string): Folder {
  const listing = new Listing(path, ledger);
  const ownerOf = (file: string): string | undefined => /^(.*)\.(?:params|check)$/i.exec(stemOf(file))?.[1];
  const withExtension = (extensions: readonly string[]): string[] =>
    listing.files.filter((file) => extensions.includes(extensionOf(file)));
  const found = new Map<string, Entry[]>();
  const sources = listing.only
    ? [listing.only]
    : [
        ...withExtension(QUERY_EXTENSIONS).filter((file) => !ownerOf(file)),
        ...SET_EXTENSIONS.flatMap((one) => withExtension([one])),
      ];
  for (const file of sources) {
    // What is named after a query is its table or its notes.
    if (!listing.isUsed(file) && !found.get(stemOf(file))?.length) found.set(stemOf(file), entriesOf(listing, file));
  }
  const entries = [...found].sort(([a], [b]) => (a < b ? -1 : 1)).flatMap(([, own]) => own);
  const orphan = listing.only ? undefined : withExtension(QUERY_EXTENSIONS).find((file) => !listing.isUsed(file));
  if (orphan) {
    const owner = ownerOf(orphan);
    throw new InputError(`${join(path, orphan)} belongs to no query`, `add ${owner}.rq or ${owner}.ru, or rename it`);
  }
  if (entries.length === 0) {
    throw new InputError(`${path} holds no queries`, "put them in files that end in .rq, .ru or .sparql");
  }
  const byName = new Map(entries.map((entry) => [entry.name, entry]));
  const clash = entries.find((entry) => byName.get(entry.name) !== entry);
  if (clash) throw new InputError(`${clash.path} and another query are both named ${clash.name}`, "rename a file");
  const rows = [...new Set(listing.files.map((file) => Number(/\.(\d+)$/.exec(stemOf(file))?.[1])))].filter(Boolean);
  for (const entry of entries) takeAnswers(entry, rows);
  return { entries, used: listing.paths(true), unused: listing.paths(false) };
}

function checked(entry: Entry): Entry {
  const { path, name, form, table, parameterQuery, check } = entry;
  if (table && parameterQuery) throw new InputError(`${path} has both ${table} and ${parameterQuery.path}`, "keep one");
  if (parameterQuery && parameterQuery.form !== "select") {
    throw new InputError(`${parameterQuery.path} is not a SELECT query`, "select one column for each parameter");
  }
  if (check && (form !== "update" || check.form === "update")) {
    throw new InputError(`${check.path} cannot check ${path}`, "a check is a query, and belongs to an update");
  }
  const forAllRows = (table || parameterQuery) && form !== "update" && entry.expected();
  if (forAllRows) {
    const fix = `list the parameters in ${name}.csv, and name the answer to its first row ${name}.1${extname(forAllRows)}`;
    throw new InputError(`${forAllRows} does not say which parameters it answers`, fix);
  }
  return entry;
}
