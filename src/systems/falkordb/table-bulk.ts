import { KeyTable } from "../../datasets/rdf/key-table.js";
import { type ColumnType, keyCount, type Table } from "../../datasets/tables/schema.js";
import type { Source } from "../database/sources.js";
import { unsupported } from "../database/tasks.js";
import { blobFor, DOUBLE, ENDS_BYTES, LONG, PROPERTY_BYTES } from "./bulk.js";
import type { Server } from "./server.js";

const [NULL, BOOLEAN, STRING, ARRAY] = [0, 1, 3, 5];
/** The rows of one command, but for its last. */
const BLOB_BYTES = 32 * 2 ** 20;

type Row = readonly unknown[];

function itemsOf(cell: unknown): string[] {
  return [...(cell as Iterable<string>)];
}

/** An empty list is no property, as an empty field is none. */
function isMissing(type: ColumnType, cell: unknown): boolean {
  return cell === null || cell === undefined || (type === "strings" && itemsOf(cell).length === 0);
}

function cellBytes(type: ColumnType, cell: unknown): number {
  if (isMissing(type, cell)) return 1;
  if (type === "strings") return itemsOf(cell).reduce((sum, item) => sum + cellBytes("string", item), PROPERTY_BYTES);
  if (typeof cell !== "string") return type === "boolean" ? 2 : PROPERTY_BYTES;
  if (cell.includes("\0")) unsupported("FalkorDB ends a string at a NUL, and a value holds one");
  return Buffer.byteLength(cell) + 2;
}

/** @returns where the next cell starts */
function writeCell(blob: Buffer, at: number, type: ColumnType, cell: unknown): number {
  if (isMissing(type, cell)) return blob.writeUInt8(NULL, at);
  if (typeof cell === "string") return at + 2 + blob.write(cell, blob.writeUInt8(STRING, at));
  if (type === "boolean") return blob.writeUInt8(Number(cell), blob.writeUInt8(BOOLEAN, at));
  if (type === "float") return blob.writeDoubleLE(cell as number, blob.writeUInt8(DOUBLE, at));
  if (type !== "strings") return blob.writeBigInt64LE(BigInt(cell as bigint), blob.writeUInt8(LONG, at));
  const items = itemsOf(cell);
  const first = blob.writeBigInt64LE(BigInt(items.length), blob.writeUInt8(ARRAY, at));
  return items.reduce((next, item) => writeCell(blob, next, "string", item), first);
}

/** FalkorDB numbers nodes as they are made, and an edge names its ends by those numbers. */
class Numbering {
  private readonly keys = new KeyTable();
  private count = 0;

  constructor(private readonly labels: readonly string[]) {}

  add(label: string, id: unknown): void {
    if (this.numberOf(label, id) !== this.count++) throw new Error(`two rows of ${label} have the id ${id}`);
  }

  find(label: string, id: unknown): number {
    const number = this.numberOf(label, id);
    if (number >= this.count) throw new Error(`an edge ends at ${label} ${id}, which the data does not have`);
    return number;
  }

  private numberOf(label: string, id: unknown): number {
    const whole = BigInt(id as bigint);
    return this.keys.numberOf(Number(BigInt.asIntN(32, whole)), Number(whole >> 32n), this.labels.indexOf(label));
  }
}

function* blobsOf(table: Table, rows: readonly Row[], numbering: Numbering): Generator<[rows: number, blob: Buffer]> {
  const { name, ends } = table;
  const skipped = ends ? keyCount(table) : 0;
  const columns = table.columns.slice(skipped);
  const names = columns.map((column) => column.name);
  for (let first = 0, end = 0; first < rows.length; first = end) {
    let bytes = 0;
    for (; end < rows.length && bytes < BLOB_BYTES; end++) {
      if (ends) bytes += ENDS_BYTES;
      for (const [place, { type }] of columns.entries()) bytes += cellBytes(type, rows[end]?.[skipped + place]);
    }
    const [blob] = blobFor(name, names, bytes);
    let at = blob.length - bytes;
    for (const row of rows.slice(first, end)) {
      if (!ends) numbering.add(name, row[0]);
      for (const [place, label] of (ends ?? []).entries())
        at = blob.writeBigInt64LE(BigInt(numbering.find(label, row[place])), at);
      for (const [place, { type }] of columns.entries()) at = writeCell(blob, at, type, row[skipped + place]);
    }
    yield [end - first, blob];
  }
}

/** Makes a new graph, as `bulkLoad` does. The tables of nodes come first. */
export async function bulkLoadTables(server: Server, key: string, sources: readonly Source[]): Promise<void> {
  const numbering = new Numbering(sources.map(({ table }) => table.name));
  let begin = ["BEGIN"];
  for (const { table, batches } of sources) {
    for await (const batch of batches) {
      for (const [rows, blob] of blobsOf(table, batch, numbering)) {
        await server.call("GRAPH.BULK", key, ...begin, ...(table.ends ? [0, rows, 0, 1] : [rows, 0, 1, 0]), blob);
        begin = [];
      }
    }
  }
}
