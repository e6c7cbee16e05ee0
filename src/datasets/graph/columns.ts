import type { Column, Field } from "./graph.js";

/** One cell: a `bigint` in an integer column, and `undefined` where it is missing. */
export type Value = bigint | number | boolean | string | undefined;

export function fieldOf({ name, type }: Field): Field {
  return { name, type };
}

/** A column of zeros, falses or empty strings. */
export function blankColumn({ name, type }: Field, rows: number): Column {
  if (type === "integer") return { name, type, values: new BigInt64Array(rows) };
  if (type === "float") return { name, type, values: new Float64Array(rows) };
  if (type === "boolean") return { name, type, values: new Uint8Array(rows) };
  return { name, type, values: new Array<string>(rows).fill("") };
}

export function valueAt(column: Column, row: number): Value {
  if (column.missing?.[row]) return undefined;
  return column.type === "boolean" ? column.values[row] === 1 : column.values[row];
}

/** The low and high halves of 64-bit values, in turn. Hot loops read these, since each `bigint` is an allocation. */
export function wordsOf(values: BigInt64Array | Float64Array): Int32Array {
  return new Int32Array(values.buffer, values.byteOffset, 2 * values.length);
}

/** The rows from `start` up to `end`. Numbers share their memory with `column`. */
export function sliceColumn(column: Column, start: number, end: number): Column {
  const values = column.type === "string" ? column.values.slice(start, end) : column.values.subarray(start, end);
  return { ...column, values, ...(column.missing && { missing: column.missing.subarray(start, end) }) } as Column;
}

/** A new column whose row `i` is row `rows[i]` of `column`, or is missing where that is negative. */
export function gather(column: Column, rows: ArrayLike<number>): Column {
  const result = blankColumn(column, rows.length);
  if (column.type === "integer" || column.type === "float") {
    gatherWords(wordsOf(column.values), wordsOf(result.values as Float64Array), rows);
  } else {
    const to = result.values as Value[];
    for (let at = 0; at < rows.length; at++) to[at] = column.values[rows[at] as number] ?? to[at];
  }
  const missing = new Uint8Array(rows.length);
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at] as number;
    if (row < 0 || column.missing?.[row]) missing[at] = 1;
  }
  return missing.includes(1) ? { ...result, missing } : result;
}

function gatherWords(from: Int32Array, to: Int32Array, rows: ArrayLike<number>): void {
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at] as number;
    if (row < 0) continue;
    to[2 * at] = from[2 * row] as number;
    to[2 * at + 1] = from[2 * row + 1] as number;
  }
}

/** A column that grows. */
export class ColumnBuilder {
  length = 0;
  private column: Column;
  private missing: Uint8Array | undefined;

  constructor(
    readonly field: Field,
    capacity = 16,
  ) {
    this.column = blankColumn(field, capacity);
  }

  /** An integer column takes whole numbers too, and a float column takes `bigint`s. */
  push(value: Value | null): void {
    this.reserve(1);
    const { column } = this;
    const row = this.length++;
    if (value === undefined || value === null) this.marks()[row] = 1;
    else if (column.type === "integer") column.values[row] = BigInt(value);
    else if (column.type === "string") (column.values as string[])[row] = String(value);
    else column.values[row] = Number(value);
  }

  /** Copies all rows of a column of the same type. */
  append(source: Column): void {
    this.reserve(source.values.length);
    copyValues(source, this.column, this.length);
    if (source.missing?.includes(1)) this.marks().set(source.missing, this.length);
    this.length += source.values.length;
  }

  /** The rows so far. Rows that are added later leave it as it is. */
  finish(): Column {
    return sliceColumn({ ...this.column, ...(this.missing && { missing: this.missing }) }, 0, this.length);
  }

  private marks(): Uint8Array {
    this.missing ??= new Uint8Array(this.column.values.length);
    return this.missing;
  }

  private reserve(rows: number): void {
    const { column, missing } = this;
    if (this.length + rows <= column.values.length) return;
    this.column = blankColumn(this.field, Math.max(this.length + rows, 2 * column.values.length));
    copyValues(column, this.column, 0);
    this.missing = undefined;
    if (missing) this.marks().set(missing);
  }
}

function copyValues(from: Column, to: Column, start: number): void {
  if (from.type !== to.type) throw new TypeError(`${from.name} holds ${from.type} values where ${to.type} are due`);
  if (from.type !== "string") {
    (to.values as Float64Array).set(from.values as Float64Array, start);
    return;
  }
  const texts = to.values as string[];
  for (let row = 0; row < from.values.length; row++) texts[start + row] = from.values[row] as string;
}

/** Orders text as its UTF-8 bytes are ordered. `<` differs: it puts surrogate pairs before U+E000 to U+FFFF. */
export function compareText(a: string, b: string): number {
  const rank = (unit: number): number => (unit >= 0xd800 && unit < 0xe000 ? unit + 0x10000 : unit);
  const shared = Math.min(a.length, b.length);
  for (let at = 0; at < shared; at++) {
    if (a.charCodeAt(at) !== b.charCodeAt(at)) return rank(a.charCodeAt(at)) - rank(b.charCodeAt(at));
  }
  return a.length - b.length;
}

/** Orders two values of one column. NaN comes after all numbers, and a missing value last. */
export function compareValues(a: Value, b: Value): number {
  if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
  if (typeof a === "string") return compareText(a, b as string);
  if (a < b) return -1;
  return a > b ? 1 : Number(Number.isNaN(a)) - Number(Number.isNaN(b));
}

export function sortedByName<Named extends Field>(fields: readonly Named[]): Named[] {
  return fields.toSorted((a, b) => compareText(a.name, b.name));
}
