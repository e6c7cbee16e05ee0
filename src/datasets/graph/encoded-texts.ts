import { valueIn } from "../../grouped.js";

/** Texts are copied a word at a time, so this many bytes past their end may be read and written. */
export const SLACK_BYTES = 3;

/** Texts as UTF-8, one after another. A text id is written once for each of its edges, and encoding costs more than copying. */
export class EncodedTexts {
  private readonly view: DataView;

  /** @param offsets text n is `bytes` from `offsets[n]` up to `offsets[n + 1]` */
  private constructor(
    readonly bytes: Buffer,
    readonly offsets: Uint32Array,
  ) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset);
  }

  static of(texts: readonly string[]): EncodedTexts {
    const size = texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0);
    const encoded = EncodedTexts.blank(texts.length, size);
    for (let at = 0, end = 0; at < texts.length; at++) {
      end += encoded.bytes.write(texts[at] as string, end);
      encoded.offsets[at + 1] = end;
    }
    return encoded;
  }

  private static blank(count: number, size: number): EncodedTexts {
    return new EncodedTexts(Buffer.allocUnsafeSlow(size + SLACK_BYTES).subarray(0, size), new Uint32Array(count + 1));
  }

  lengthOf(text: number): number {
    return (this.offsets[text + 1] as number) - (this.offsets[text] as number);
  }

  copy(text: number, to: DataView, at: number): void {
    const { view, offsets } = this;
    const end = offsets[text + 1] as number;
    for (let from = offsets[text] as number, place = at; from < end; from += 4, place += 4) {
      to.setInt32(place, view.getInt32(from, true), true);
    }
  }

  /** Text `i` of the result is text `rows[i]` of these. */
  gather(rows: Uint32Array): EncodedTexts {
    let size = 0;
    for (let row = 0; row < rows.length; row++) size += this.lengthOf(rows[row] as number);
    const gathered = EncodedTexts.blank(rows.length, size);
    for (let row = 0, end = 0; row < rows.length; row++) {
      this.copy(rows[row] as number, gathered.view, end);
      end += this.lengthOf(rows[row] as number);
      gathered.offsets[row + 1] = end;
    }
    return gathered;
  }
}

const encoded = new WeakMap<readonly string[], EncodedTexts>();

/** A graph's text ids, which are encoded once for all who write them. */
export function encodedIds({ values }: { readonly values: readonly string[] }): EncodedTexts {
  return valueIn(encoded, values, () => EncodedTexts.of(values));
}
