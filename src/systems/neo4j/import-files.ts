/* Our graphs as the CSV files of `neo4j-admin database import`. */
import { createWriteStream } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { ITEM_SEPARATOR } from "../../datasets/tables/batch.js";
import type { ColumnType, Table } from "../../datasets/tables/schema.js";
import { ID } from "../database/cypher.js";
import type { Source } from "../database/sources.js";

const TYPES: Readonly<Record<ColumnType, string>> = {
  integer: "long",
  time: "long",
  float: "double",
  boolean: "boolean",
  string: "string",
  class: "string",
  strings: "string[]",
};

/** The importer refuses to look up others as integers. It does so as text, which is slower, and still stores a long. */
const INTEGER_IDS = 2 ** 56;

/** Each label's ids are a space of their own. */
function headerOf({ name, ends, columns }: Table): string {
  const keys = ends ? [`:START_ID(${ends[0]})`, `:END_ID(${ends[1]})`] : [`${ID}:ID(${name}){id-type:long}`];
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
  let wide = false;
  async function* textOf({ table, batches }: Source): AsyncGenerator<string> {
    yield `${headerOf(table)}\n`;
    for await (const rows of batches) {
      const lines = rows.map((row) => row.map(fieldOf).join());
      multiline ||= lines.some((line) => /[\r\n]/.test(line));
      wide ||= !table.ends && rows.some(([id]) => (id as bigint) < 0 || (id as bigint) >= INTEGER_IDS);
      yield `${lines.join("\n")}\n`;
    }
  }
  for (const [at, source] of sources.entries())
    await pipeline(textOf(source), createWriteStream(join(folder, `${at}.csv`)));
  return [
    `--id-type=${wide ? "string" : "integer"}`,
    `--array-delimiter=${ITEM_SEPARATOR}`,
    `--multiline-fields=${multiline}`,
    ...sources.map(({ table }, at) => `--${table.ends ? "relationships" : "nodes"}=${table.name}=${at}.csv`),
  ];
}
