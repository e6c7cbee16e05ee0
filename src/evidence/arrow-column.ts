import type * as Arrow from "apache-arrow";
import { EncodedTexts } from "../datasets/graph/encoded-texts.js";

export type ColumnType = "Utf8" | "Int32" | "Float64" | "Bool";

/** Arrow counts a byte's bits from the lowest. */
function bitsOf(values: readonly unknown[], isSet: (value: unknown) => boolean): Uint8Array {
  const bits = new Uint8Array(Math.ceil(values.length / 8));
  for (let at = 0; at < values.length; at++) if (isSet(values[at])) (bits[at >> 3] as number) |= 1 << (at & 7);
  return bits;
}

function textsOf(values: readonly unknown[]): { data: Uint8Array; valueOffsets: Int32Array } {
  const { bytes, offsets } = EncodedTexts.of(values.map((value) => String(value ?? "")));
  return { data: bytes, valueOffsets: new Int32Array(offsets.buffer) };
}

/** What `vectorFromArray` gives, in a fraction of its time: it makes several calls for each value, and an array for each text. */
export function columnOf(arrow: typeof Arrow, type: ColumnType, values: readonly unknown[]): Arrow.Vector {
  const nulls = { length: values.length, nullBitmap: bitsOf(values, (value) => value != null) };
  const numbers = values as readonly number[];
  const data = {
    Utf8: () => arrow.makeData({ type: new arrow.Utf8(), ...nulls, ...textsOf(values) }),
    Int32: () => arrow.makeData({ type: new arrow.Int32(), ...nulls, data: new Int32Array(numbers) }),
    Float64: () => arrow.makeData({ type: new arrow.Float64(), ...nulls, data: new Float64Array(numbers) }),
    Bool: () => arrow.makeData({ type: new arrow.Bool(), ...nulls, data: bitsOf(values, Boolean) }),
  };
  return new arrow.Vector<Arrow.DataType>([data[type]()]);
}
