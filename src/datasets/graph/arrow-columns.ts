import * as arrow from "apache-arrow";
import { blankColumn } from "./columns.js";
import { EncodedTexts } from "./encoded-texts.js";
import type { Column } from "./graph.js";

const ARROW_TYPES: Readonly<Record<Column["type"], arrow.DataType>> = {
  integer: new arrow.Int64(),
  float: new arrow.Float64(),
  boolean: new arrow.Bool(),
  string: new arrow.Utf8(),
};

/** A column, or one of texts that are encoded already. */
export type Writable = Column | { readonly name: string; readonly type: "string"; readonly texts: EncodedTexts };

/** Columns of one length as a table. The first `required` of them are declared to miss no value. */
export function arrowTable(columns: readonly Writable[], required: number): arrow.Table {
  const dataIn = (column: Writable): arrow.Data =>
    "texts" in column ? textData(column.texts, { length: column.texts.offsets.length - 1 }) : dataOf(column);
  return tableOfData(
    columns.map((column) => [column.name, dataIn(column)]),
    required,
  );
}

/** @param required how many columns, from the first, hold no null */
export function tableOfData(
  columns: readonly (readonly [name: string, data: arrow.Data])[],
  required = 0,
): arrow.Table {
  const fields = columns.map(([name, { type }], at) => new arrow.Field(name, type, at >= required));
  const children = columns.map(([, data]) => data);
  const data = arrow.makeData({ type: new arrow.Struct(fields), length: children[0]?.length ?? 0, children });
  return new arrow.Table(new arrow.RecordBatch(new arrow.Schema(fields), data));
}

function dataOf({ type, values, missing }: Column): arrow.Data {
  const shape = { length: values.length, ...(missing && { nullBitmap: bitmapOf(missing, 0) }) };
  if (type === "integer") return arrow.makeData({ ...shape, type: new arrow.Int64(), data: values });
  if (type === "float") return arrow.makeData({ ...shape, type: new arrow.Float64(), data: values });
  if (type === "boolean") return arrow.makeData({ ...shape, type: new arrow.Bool(), data: bitmapOf(values, 1) });
  return textData(EncodedTexts.of(values), shape);
}

function textData({ bytes, offsets }: EncodedTexts, shape: { length: number }): arrow.Data {
  return arrow.makeData({
    ...shape,
    type: new arrow.Utf8(),
    valueOffsets: new Int32Array(offsets.buffer),
    data: bytes,
  });
}

/** A bit for each row, set where its flag is `wanted`. */
export function bitmapOf(flags: Uint8Array, wanted: number): Uint8Array {
  const bits = new Uint8Array(Math.ceil(flags.length / 8));
  for (let row = 0; row < flags.length; row++) (bits[row >> 3] as number) |= Number(flags[row] === wanted) << (row & 7);
  return bits;
}

/** The type that `arrowTable` writes as this one, if any. */
export function columnTypeOf(type: arrow.DataType): Column["type"] | undefined {
  return (Object.keys(ARROW_TYPES) as Column["type"][]).find((name) => String(ARROW_TYPES[name]) === String(type));
}

/** @param data whole, and of a type that `columnTypeOf` knows. Numbers share their memory with it. */
export function columnOfArrow(name: string, data: arrow.Data): Column {
  const { length } = data;
  const missing = data.nullCount > 0 && { missing: flagsOf(data.nullBitmap, length, 0) };
  const type = columnTypeOf(data.type) as Column["type"];
  if (type === "boolean") return { name, type, values: flagsOf(data.values, length, 1), ...missing };
  if (type !== "string") return { name, type, values: data.values.subarray(0, length), ...missing };
  const column = blankColumn({ name, type }, length);
  const bytes = Buffer.from(data.values.buffer, data.values.byteOffset, data.values.byteLength);
  for (let row = 0; row < length; row++) {
    (column.values as string[])[row] = bytes.toString("utf8", data.valueOffsets[row], data.valueOffsets[row + 1]);
  }
  return { ...column, ...missing };
}

function flagsOf(bits: Uint8Array, length: number, wanted: number): Uint8Array {
  const flags = new Uint8Array(length);
  for (let row = 0; row < length; row++)
    flags[row] = Number((((bits[row >> 3] as number) >> (row & 7)) & 1) === wanted);
  return flags;
}
