import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, parse } from "node:path";
import { parse as parseYaml } from "yaml";
import { unreadable } from "../../datasets/file-bytes.js";
import { listFolder } from "../../datasets/tables/layout.js";
import { InputError } from "../../errors.js";
import { DIALECTS, type Dialect, type Language, languageOf } from "../../operations/request.js";
import type { OperationLabel } from "../../operations/workload.js";
import { requestsOf } from "./placeholders.js";
import type { LdbcOperation, LdbcWorkload, Procedure, Reading } from "./workload.js";

/** Statements that follow the load, such as those that make indexes. */
export const SETUP = "setup";
/** Goes before every other file of its folder, as SPARQL's prefixes must. */
const PROLOGUE = "prologue";
/** In a dialect's folder. A key lists operations or their groups, and its value says what the dialect lacks for them. */
const GAPS = "unsupported.yaml";
/** In a flavour's folder. A key is a regular expression, and its value replaces what that finds in our queries. */
const SPELLINGS = "spellings.yaml";

const EXTENSIONS: Readonly<Record<Language, readonly string[]>> = {
  sparql: [".rq", ".ru", ".sparql"],
  cypher: [".cypher"],
  sql: [".sql"],
};

function readText(path: string): string {
  const bytes = readFileSync(path);
  const wide = bytes[0] === 0xff && bytes[1] === 0xfe;
  return new TextDecoder(wide ? "utf-16le" : "utf-8", { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
}

/** A folder's files in a dialect, by their names in lower case and without the extension. */
function readFolder(folder: string, dialect: Dialect): Map<string, string> {
  const files = new Map<string, string>();
  let path = folder;
  try {
    for (const file of readdirSync(folder).sort()) {
      const { name, ext } = parse(file);
      path = join(folder, file);
      if (EXTENSIONS[languageOf(dialect)].includes(ext.toLowerCase()) && !name.startsWith("."))
        files.set(name.toLowerCase(), readText(path));
    }
  } catch (error) {
    throw unreadable(path, error);
  }
  return files;
}

/** The files below a user's folder that may be queries. */
export async function queryFiles(folder: string): Promise<string[]> {
  const isQuery = (name: string): boolean => Object.values(EXTENSIONS).flat().includes(parse(name).ext.toLowerCase());
  return (await listFolder(folder)).names.filter(isQuery).map((name) => join(folder, name));
}

/** A later folder's files replace an earlier one's. */
function readFolders(folders: readonly string[], dialect: Dialect): Map<string, string> {
  const files = new Map(folders.flatMap((folder) => [...readFolder(folder, dialect)]));
  const prologue = files.get(PROLOGUE) ?? "";
  return new Map([...files].map(([name, text]) => [name, prologue + text]));
}

function entriesIn(path: string): [key: string, value: string][] {
  return existsSync(path) ? Object.entries(parseYaml(readText(path))) : [];
}

/** What a dialect cannot express: the reasons, by the names of operations. */
function gapsIn(folder: string): Map<string, string> {
  const reasons = entriesIn(join(folder, GAPS));
  return new Map(reasons.flatMap(([names, why]) => names.split(/,\s*/).map((name) => [name, why])));
}

function respelt(files: ReadonlyMap<string, string>, folder: string): Map<string, string> {
  const spellings = entriesIn(join(folder, SPELLINGS));
  const spell = (text: string): string =>
    spellings.reduce((spelt, [pattern, own]) => spelt.replace(new RegExp(pattern, "gm"), own), text);
  return new Map([...files].map(([name, text]) => [name, spell(text)]));
}

/**
 * A workload's queries in one dialect: the user's where there are any, and ours for the rest. A flavour's folder holds
 * only what differs from its language's.
 */
export class QueryPack {
  private readonly ours: ReadonlyMap<string, string>;
  private readonly theirs: ReadonlyMap<string, string>;
  private readonly gaps: ReadonlyMap<string, string>;

  /** @param alone the user loaded the data, so our queries may not fit it */
  constructor(
    workload: LdbcWorkload,
    readonly dialect: Dialect,
    folder?: string,
    alone = false,
    reading?: Reading,
  ) {
    const roots = folder && alone ? [] : [workload, reading].flatMap((each) => each?.queries ?? []);
    const own = roots.flatMap((root) => [...new Set([languageOf(dialect), dialect])].map((name) => join(root, name)));
    this.ours = respelt(readFolders(own.filter(existsSync), dialect), join(workload.queries, dialect));
    this.theirs = readFolders(folder ? [folder] : [], dialect);
    this.gaps = gapsIn(join(workload.queries, dialect));
  }

  text(file: string): string | undefined {
    return this.theirs.get(file.toLowerCase()) ?? this.ours.get(file.toLowerCase());
  }

  isTheirs(file: string): boolean {
    return this.theirs.has(file.toLowerCase());
  }

  /** In the files that a procedure may send. */
  statementsOf({ files }: Procedure): number {
    return files.flatMap((file) => requestsOf(this.text(file) ?? "", this.dialect, "update", {})).length;
  }

  /** What leaves the data as a write would that the dialect lacks, if anything does. */
  standIn({ standIn }: LdbcOperation): Procedure | undefined {
    return standIn?.files.every((file) => this.text(file) !== undefined) ? standIn : undefined;
  }

  /** How an operation is carried out, or why it cannot be. */
  procedure(operation: LdbcOperation): Procedure | string {
    const { name, file, aliases = [], kind, result, procedures } = operation;
    const theirs = [name, ...aliases, file].find((each) => this.isTheirs(each));
    const gap = this.gaps.get(name) ?? this.gaps.get(operation.group);
    if (gap !== undefined && theirs === undefined) return gap;
    const procedure = procedures?.[this.dialect] ?? procedures?.[languageOf(this.dialect)];
    const replaced = theirs !== undefined && !procedure?.files.includes(theirs);
    if (!replaced && procedure?.files.every((each) => this.text(each) !== undefined)) return procedure;
    const only = theirs ?? file;
    if (this.text(only) === undefined) return `there is no query for it in ${this.dialect}`;
    return {
      files: [only],
      run: (client, values) =>
        kind === "read" && result
          ? client.select(only, values, result.columns)
          : client.update(only, values).then(() => []),
    };
  }
}

export type QueryPacks = Readonly<Record<Dialect, QueryPack>>;

export function queryPacks(workload: LdbcWorkload, folder?: string, alone = false, reading?: Reading): QueryPacks {
  const packs = DIALECTS.map((dialect) => new QueryPack(workload, dialect, folder, alone, reading));
  const names = workload.operations.flatMap(({ name, file, aliases = [] }) => [name, file, ...aliases]);
  const parts = workload.operations.flatMap(({ procedures = {} }) =>
    Object.values(procedures).flatMap(({ files }) => files),
  );
  if (folder && !packs.some((pack) => [SETUP, ...names, ...parts].some((name) => pack.isTheirs(name)))) {
    const { file } = workload.operations[0] as LdbcOperation;
    throw new InputError(
      `--queries: no file in ${folder} is named for an operation`,
      `name them as ${file}.rq, ${file}.cypher or ${file}.sql`,
    );
  }
  return Object.fromEntries(packs.map((pack) => [pack.dialect, pack])) as QueryPacks;
}

/** An operation is the same in the ledger whichever system ran it, so its template has every dialect's own text. */
export function labelOf(operation: LdbcOperation, packs: QueryPacks): OperationLabel {
  const filesOf = (pack: QueryPack): string[] => {
    const procedure = pack.procedure(operation);
    return typeof procedure === "string" ? [] : procedure.files.map((file) => `${file}\n${pack.text(file)}`);
  };
  const texts = Object.values(packs).flatMap((pack) => {
    const base = packs[languageOf(pack.dialect)];
    const inherited = base === pack ? [] : filesOf(base);
    return filesOf(pack).flatMap((file) => (inherited.includes(file) ? [] : `# ${pack.dialect}: ${file}`));
  });
  const { name, group, description } = operation;
  return { name, group, description, template: texts.join("\n") || description };
}
