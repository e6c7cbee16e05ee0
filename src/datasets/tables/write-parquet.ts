import * as arrow from "apache-arrow";
import { bitmapOf, tableOfData } from "../graph/arrow-columns.js";
import { parquetChunks } from "../parquet.js";
import { BATCH_ROWS, type Batch, type Cells, ITEM_SEPARATOR } from "./batch.js";
import { keyCount, type Table } from "./schema.js";

const GROUP_ROWS = 4 * BATCH_ROWS;
const GROUP_BYTES = 32 << 20;

function listsOf(cells: Cells, length: number): arrow.Data {
  const valueOffsets = new Int32Array(length + 1);
  const items: string[] = [];
  for (let row = 0; row < length; row++) {
    valueOffsets[row + 1] = items.push(...cells.textAt(row).split(ITEM_SEPARATOR).filter(Boolean));
  }
  const child = arrow.vectorFromArray(items, new arrow.Utf8()).data[0] as arrow.Data<arrow.Utf8>;
  const type = new arrow.List(new arrow.Field("item", new arrow.Utf8(), true));
  return arrow.makeData({ type, length, valueOffsets, child });
}

function dataOf(cells: Cells, length: number): arrow.Data {
  if (cells.type === "strings") return listsOf(cells, length);
  const missing = cells.missing.subarray(0, length);
  const shape = { length, ...(missing.includes(1) && { nullBitmap: bitmapOf(missing, 0) }) };
  if (cells.isText) {
    const valueOffsets = cells.offsets.subarray(0, length + 1);
    return arrow.makeData({
      ...shape,
      type: new arrow.Utf8(),
      valueOffsets,
      data: cells.text.subarray(0, valueOffsets[length]),
    });
  }
  const floats = cells.floats.subarray(0, length);
  if (cells.type === "float") return arrow.makeData({ ...shape, type: new arrow.Float64(), data: floats });
  if (cells.type === "boolean") {
    return arrow.makeData({ ...shape, type: new arrow.Bool(), data: bitmapOf(Uint8Array.from(floats), 1) });
  }
  return arrow.makeData({ ...shape, type: new arrow.Int64(), data: cells.integers.subarray(0, length) });
}

function arrowOf({ table, columns, rows }: Batch): arrow.Table {
  const named = table.columns.map(({ name }, at) => [name, dataOf(columns[at] as Cells, rows)] as const);
  return tableOfData(named, keyCount(table));
}

/** A table as Parquet. A time is a 64-bit integer, so that no reader's time zone can change it. */
export function tableChunks(table: Table, batches: AsyncIterable<Batch>): AsyncGenerator<Uint8Array> {
  async function* tables(): AsyncGenerator<arrow.Table> {
    for await (const batch of batches) yield arrowOf(batch);
  }
  const names = table.columns.map(({ name }) => name);
  const deltaColumns = table.columns.filter(({ type }) => type === "time").map(({ name }) => name);
  return parquetChunks(tables(), GROUP_ROWS, {
    groupBytes: GROUP_BYTES,
    unsortedColumns: names.slice(1),
    plainColumns: names.slice(0, keyCount(table)),
    deltaColumns,
  });
}
