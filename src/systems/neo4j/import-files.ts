/* Our graphs as the CSV files of `neo4j-admin database import`. */
import { createWriteStream } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { WEIGHT } from "../../datasets/graph/graph.js";
import { ITEM_SEPARATOR } from "../../datasets/tables/batch.js";
import { type ColumnType, edgeTable, nodeTable, type Table } from "../../datasets/tables/schema.js";
import { inBatches } from "../../grouped.js";
import { cellOf, type Network } from "../../operations/inva/network.js";
import { ID, LABEL, RELATIONSHIP } from "../database/cypher.js";
import type { TableFiles } from "../database/tables.js";
import { type PairFiles, readPairs } from "../line/pairs.js";

type Batches = AsyncIterable<readonly (readonly unknown[])[]> | Iterable<readonly (readonly unknown[])[]>;

/** A label's nodes or a type's relationships, with its rows in batches. */
export interface Source {
  readonly table: Table;
  readonly batches: Batches;
}

const BATCH_ROWS = 1 << 14;
const TYPES: Readonly<Record<ColumnType, string>> = {
  integer: "long",
  time: "long",
  float: "double",
  boolean: "boolean",
  string: "string",
  class: "string",
  strings: "string[]",
};

const batchesOf = (count: number, rowAt: (row: number) => unknown[]): Iterable<unknown[][]> =>
  inBatches(count, BATCH_ROWS, rowAt);

export function sourcesOfPairs(files: PairFiles): Source[] {
  async function* links(): AsyncGenerator<unknown[][]> {
    for await (const { count, ends, weights } of readPairs(files, BATCH_ROWS)) {
      yield* batchesOf(count, (row) => [ends[2 * row], ends[2 * row + 1], ...(weights ? [weights[row]] : [])]);
    }
  }
  return [
    { table: nodeTable(LABEL, {}), batches: batchesOf(files.graph.vertices, (row) => [row]) },
    { table: edgeTable(LABEL, RELATIONSHIP, LABEL, files.weightsPath ? { [WEIGHT]: "float" } : {}), batches: links() },
  ];
}

export function sourcesOfNetwork({ nodes, sources, targets, columns }: Network): Source[] {
  return (["nodes", "links"] as const).map((of) => {
    const own = columns.filter((column) => column.of === of);
    const properties = Object.fromEntries(
      own.map(({ name, type }) => [name, type === "number" ? "float" : type] as const),
    );
    const keys = of === "nodes" ? [nodes] : [sources, targets];
    const rowAt = (row: number): unknown[] => [...keys.map((ids) => ids[row]), ...own.map((each) => cellOf(each, row))];
    return {
      table: of === "nodes" ? nodeTable(LABEL, properties) : edgeTable(LABEL, RELATIONSHIP, LABEL, properties),
      batches: batchesOf(keys[0]?.length ?? 0, rowAt),
    };
  });
}

export function sourcesOfTables({ tables }: TableFiles): Source[] {
  async function* read(path: string): AsyncGenerator<unknown[][]> {
    const { parquetRows } = await import("../../datasets/parquet-rows.js");
    for await (const batch of (await parquetRows(path)).batches()) {
      const vectors = batch.schema.fields.map((_, at) => batch.getChildAt(at));
      yield* batchesOf(batch.numRows, (row) => vectors.map((vector) => vector?.get(row)));
    }
  }
  return tables.map((table) => ({ table, batches: read(table.path) }));
}

/** Each label's ids are a space of their own. */
function headerOf({ name, ends, columns }: Table): string {
  const keys = ends ? [`:START_ID(${ends[0]})`, `:END_ID(${ends[1]})`] : [`${ID}:ID(${name})`];
  return [...keys, ...columns.slice(keys.length).map((column) => `${column.name}:${TYPES[column.type]}`)].join();
}

/** An empty field is no property, and an empty text is in quotes. */
function fieldOf(cell: unknown): string {
  if (cell === null || cell === undefined) return "";
  if (typeof cell === "string") return `"${cell.replaceAll('"', '""')}"`;
  if (typeof cell !== "object") return String(cell);
  const items = [...(cell as Iterable<string>)];
  return items.length > 0 ? fieldOf(items.join(ITEM_SEPARATOR)) : "";
}

/** @returns the importer's options, which name the files from that folder, since it takes a path for a pattern */
export async function writeImportFiles(sources: readonly Source[], folder: string): Promise<string[]> {
  // Allowing a line end in a field makes the importer read with one thread.
  let multiline = false;
  async function* textOf({ table, batches }: Source): AsyncGenerator<string> {
    yield `${headerOf(table)}\n`;
    for await (const rows of batches) {
      const lines = rows.map((row) => row.map(fieldOf).join());
      multiline ||= lines.some((line) => /[\r\n]/.test(line));
      yield `${lines.join("\n")}\n`;
    }
  }
  for (const [at, source] of sources.entries())
    await pipeline(textOf(source), createWriteStream(join(folder, `${at}.csv`)));
  return [
    "--id-type=integer",
    `--array-delimiter=${ITEM_SEPARATOR}`,
    `--multiline-fields=${multiline}`,
    ...sources.map(({ table }, at) => `--${table.ends ? "relationships" : "nodes"}=${table.name}=${at}.csv`),
  ];
}
