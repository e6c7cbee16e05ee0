import { createWriteStream } from "node:fs";
import { copyFile, mkdir } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { SPARK_LAYOUT, sparkLayout } from "../../datasets/snb/layouts.js";
import { SNB_SCHEMA } from "../../datasets/snb/schema.js";
import { type Batch, rowsOf } from "../../datasets/tables/batch.js";
import { filesLike, type Listing } from "../../datasets/tables/layout.js";
import { readTable } from "../../datasets/tables/read.js";
import { keyCount, type Table, tableNamed } from "../../datasets/tables/schema.js";
import { TripleWriter } from "../../datasets/tables/write-ntriples.js";
import { tableChunks } from "../../datasets/tables/write-parquet.js";
import { InputError } from "../../errors.js";
import type { Cell, Cells } from "../../operations/cell.js";

/** One daily batch. An entity that does not change on a day has no folder for it. */
export interface Day {
  /** As in 2012-11-29. */
  readonly date: string;
  readonly inserts: Listing;
  readonly deletes: Listing;
}

const BATCH_FILE = /^(inserts|deletes)\/dynamic\/([^/]+)\/batch_id=(\d{4}-\d\d-\d\d)\/[^/]*\.csv(?:\.gz)?$/i;
const DATA_FILE = /^(inserts|deletes)\/.*\.(csv|parquet)(\.\w+)?$/i;

/** For a listing that holds one day's inserts, or its deletes. */
const DAY_LAYOUT = sparkLayout((kind, entity) => `*/${kind}/${entity}/*/*.csv`);

/** The tables that a batch may add to. */
export const DYNAMIC_TABLES = SNB_SCHEMA.tables.filter(({ name }) =>
  SPARK_LAYOUT.tables[name]?.[0]?.files.includes("dynamic"),
);

/** The lists of a day's deletes, each with its table. Posts and comments are messages, and so are their likes. */
const DELETED = {
  persons: "Person",
  forums: "Forum",
  messages: "Message",
  likes: "likes",
  memberships: "hasMember",
  friendships: "knows",
} as const;

function entitiesOf(tables: readonly string[]): string[] {
  return tables.flatMap((name) => DAY_LAYOUT.tables[name] ?? []).map(({ files }) => files.split("/")[2] as string);
}

const ENTITIES: Readonly<Record<string, readonly string[]>> = {
  inserts: entitiesOf(DYNAMIC_TABLES.map(({ name }) => name)),
  deletes: entitiesOf(Object.values(DELETED)),
};

/** The batches beside the snapshot, in their order. A file that none would read is refused, so that none is lost. */
export function findDays({ folder, names }: Listing): Day[] {
  const days = new Map<string, Record<string, string[]>>();
  for (const name of names.filter((each) => DATA_FILE.test(each))) {
    const [, kind = "", entity = "", date = ""] = BATCH_FILE.exec(name) ?? [];
    if (!ENTITIES[kind]?.includes(entity)) {
      throw new InputError(
        `${join(folder, name)} belongs to no batch of the layout ${DAY_LAYOUT.name}`,
        "give the batches as the generator wrote them, such as inserts/dynamic/Post/batch_id=2012-11-29/*.csv",
      );
    }
    const day = days.get(date) ?? { inserts: [], deletes: [] };
    days.set(date, day);
    day[kind]?.push(name);
  }
  return [...days.keys()].sort().map((date) => {
    const { inserts = [], deletes = [] } = days.get(date) ?? {};
    return { date, inserts: { folder, names: inserts }, deletes: { folder, names: deletes } };
  });
}

/** Reading a table takes megabytes of buffers, which is worth avoiding on the many days that leave it alone. */
function changes(files: Listing, table: Table): boolean {
  return DAY_LAYOUT.tables[table.name]?.some((source) => filesLike(files, source.files).length > 0) ?? false;
}

function batchesOf(files: Listing, table: Table, signal?: AbortSignal): AsyncGenerator<Batch> {
  return readTable(files, table, DAY_LAYOUT.tables[table.name] ?? [], signal);
}

/** Writes DATE/NAME.parquet for each day and each dynamic table, whether it gains rows or not. */
export async function writeInserts(days: readonly Day[], out: string, signal: AbortSignal): Promise<void> {
  for (const { date } of days) await mkdir(join(out, date));
  for (const table of DYNAMIC_TABLES) {
    let empty: string | undefined;
    for (const { date, inserts } of days) {
      const path = join(out, date, `${table.name}.parquet`);
      const unchanged = !changes(inserts, table);
      if (unchanged && empty) await copyFile(empty, path);
      else await pipeline(tableChunks(table, batchesOf(inserts, table, signal)), createWriteStream(path));
      if (unchanged) empty = path;
    }
  }
}

/** A day's inserts, with the nodes before the edges. */
export async function* insertedBatches(inserts: Listing): AsyncGenerator<Batch> {
  for (const table of DYNAMIC_TABLES.filter((each) => changes(inserts, each))) yield* batchesOf(inserts, table);
}

/** The lines of a day's inserts as N-Triples, some at a time. */
export async function* insertedTriples(inserts: Listing): AsyncGenerator<string[]> {
  for await (const batch of insertedBatches(inserts)) {
    for (const chunk of new TripleWriter(batch.table, SNB_SCHEMA.namespace).chunks(batch))
      yield chunk.toString().trimEnd().split("\n");
  }
}

/** The ids of a day's deleted nodes, and the ends of its deleted edges. The system finds what they take along. */
export async function readDeletes(deletes: Listing, signal: AbortSignal): Promise<Cells> {
  const lists: Record<string, Cell[]> = {};
  for (const [list, name] of Object.entries(DELETED)) {
    const table = tableNamed(SNB_SCHEMA, name);
    const keys = { ...table, columns: table.columns.slice(0, keyCount(table)) };
    const items: Cell[] = [];
    lists[list] = items;
    if (!changes(deletes, table)) continue;
    for await (const batch of batchesOf(deletes, keys, signal)) {
      for (const row of rowsOf(batch)) items.push(row.id ?? row);
    }
  }
  return lists;
}
