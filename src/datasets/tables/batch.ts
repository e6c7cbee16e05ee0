import { grown } from "../grow.js";
import type { ColumnType, Table } from "./schema.js";
import { timeAt } from "./time.js";

export const BATCH_ROWS = 1 << 15;
/** Separates the items of a list in a field. */
export const ITEM_SEPARATOR = ";";

const WORD = 2 ** 32;
/** Readers of `text` copy eight bytes at a time. */
const SLACK = 8;
/** So many digits always fit a double. */
const SAFE_DIGITS = 15;
const FLOAT = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** One column of a batch of rows. Text stays UTF-8, and a list stays its field's text. */
export class Cells {
  readonly missing = new Uint8Array(BATCH_ROWS);
  /** Of integers and times. It shares its memory with `words` and `floats`. */
  readonly integers = new BigInt64Array(BATCH_ROWS);
  readonly words = new Int32Array(this.integers.buffer);
  /** Of floats, and of booleans as 0 and 1. */
  readonly floats = new Float64Array(this.integers.buffer);
  readonly offsets = new Int32Array(BATCH_ROWS + 1);
  text = new Uint8Array(1 << 10);
  readonly isText: boolean;

  constructor(readonly type: ColumnType) {
    this.isText = type === "string" || type === "class" || type === "strings";
  }

  /** An empty field is a missing value. @returns false if the field is not of the column's type */
  set(row: number, bytes: Buffer, start: number, end: number): boolean {
    this.missing[row] = start === end ? 1 : 0;
    if (this.isText) return this.setText(row, bytes, start, end);
    if (start === end) return this.setWhole(row, 0);
    if (this.type === "integer") return this.setInteger(row, bytes, start, end);
    if (this.type === "time") return this.setWhole(row, timeAt(bytes, start, end));
    const text = bytes.toString("latin1", start, end);
    const value = this.type === "float" ? Number(text) : ["false", "true"].indexOf(text.toLowerCase());
    this.floats[row] = value;
    return this.type === "float" ? FLOAT.test(text) && Number.isFinite(value) : value >= 0;
  }

  /** An integer or a time as a double, which is exact if it is a safe integer. */
  numberAt(row: number): number {
    return (this.words[2 * row + 1] as number) * WORD + ((this.words[2 * row] as number) >>> 0);
  }

  textAt(row: number): string {
    return Buffer.from(this.text.buffer).toString("utf8", this.offsets[row], this.offsets[row + 1]);
  }

  private setWhole(row: number, value: number): boolean {
    this.words[2 * row] = value | 0;
    this.words[2 * row + 1] = Math.floor(value / WORD);
    return !Number.isNaN(value);
  }

  private setInteger(row: number, bytes: Buffer, start: number, end: number): boolean {
    const first = bytes[start] === 45 ? start + 1 : start;
    let value = 0;
    for (let at = first; at < end; at++) {
      const digit = (bytes[at] as number) - 48;
      if (digit >>> 0 > 9) return false;
      value = value * 10 + digit;
    }
    if (end - first <= SAFE_DIGITS) return first < end && this.setWhole(row, first > start ? -value : value);
    const long = BigInt(bytes.toString("latin1", start, end));
    this.integers[row] = long;
    return this.integers[row] === long;
  }

  private setText(row: number, bytes: Buffer, start: number, end: number): boolean {
    const first = this.offsets[row] as number;
    while (first + end - start + SLACK > this.text.length) this.text = grown(this.text, 0);
    const { text } = this;
    for (let from = start, to = first; from < end; ) text[to++] = bytes[from++] as number;
    this.offsets[row + 1] = first + end - start;
    if (this.type !== "class") return true;
    // A class becomes part of an IRI.
    for (let at = first; at < first + end - start; at++)
      if ((((text[at] as number) | 32) - 97) >>> 0 > 25) return false;
    (text[first] as number) &= ~32;
    return true;
  }
}

/** Some rows of a table. Its memory is used again for the next. */
export interface Batch {
  readonly table: Table;
  readonly columns: readonly Cells[];
  readonly rows: number;
}

/** An integer is a bigint, and a float a number. */
export type TableValue = null | bigint | number | boolean | string | Date | readonly string[];
export type TableRow = Readonly<Record<string, TableValue>>;

function valueAt(cells: Cells, row: number): TableValue {
  if (cells.type === "strings") return cells.textAt(row).split(ITEM_SEPARATOR).filter(Boolean);
  if (cells.missing[row]) return null;
  if (cells.isText) return cells.textAt(row);
  if (cells.type === "integer") return cells.integers[row] as bigint;
  if (cells.type === "time") return new Date(cells.numberAt(row));
  return cells.type === "float" ? (cells.floats[row] as number) : cells.floats[row] === 1;
}

export function rowsOf({ table, columns, rows }: Batch): TableRow[] {
  return Array.from({ length: rows }, (_, row) =>
    Object.fromEntries(table.columns.map(({ name }, at) => [name, valueAt(columns[at] as Cells, row)])),
  );
}

const spare = new WeakMap<Table, Cells[]>();

/** A few rows as a batch, which lasts until the next call for that table. A column that a row leaves out is missing. */
export function batchOf(table: Table, rows: readonly TableRow[]): Batch {
  const columns = spare.get(table) ?? table.columns.map(({ type }) => new Cells(type));
  spare.set(table, columns);
  if (rows.length > BATCH_ROWS) throw new RangeError(`${rows.length} rows are more than a batch holds`);
  for (const [row, values] of rows.entries()) {
    for (const [at, { name }] of table.columns.entries()) {
      const value = values[name] ?? "";
      const text = Array.isArray(value) ? value.join(ITEM_SEPARATOR) : String(value instanceof Date ? +value : value);
      const bytes = Buffer.from(text);
      if (!columns[at]?.set(row, bytes, 0, bytes.length))
        throw new TypeError(`${table.name}.${name} cannot be ${text}`);
    }
  }
  return { table, columns, rows: rows.length };
}
