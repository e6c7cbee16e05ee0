import { Bytes } from "../bytes.js";
import type { Text } from "./entities.js";

/** A list of words, from which texts are copied. */
export class WordTable {
  private readonly view: DataView;
  private readonly starts: Int32Array;

  /** @param list with a line feed after each word */
  constructor(list: Buffer, count: number) {
    const spaced = new Bytes(list.length + 16);
    this.view = spaced.view;
    this.starts = new Int32Array(count + 1);
    for (let at = 0, word = 0; at < list.length; at++) {
      spaced.appendByte(list[at] === 10 ? 32 : (list[at] as number));
      if (list[at] === 10) this.starts[++word] = at + 1;
    }
  }

  /** At least one word. Nearly all fit in 16 bytes, which are copied whatever its length, to spare a branch. */
  write(out: Bytes, text: Text): void {
    const { starts, view: from } = this;
    const to = out.view;
    let end = out.length;
    for (let at = 0; at < text.length; at++) {
      const word = text[at] as number;
      const start = starts[word] as number;
      const length = (starts[word + 1] as number) - start;
      to.setFloat64(end, from.getFloat64(start, true), true);
      to.setFloat64(end + 8, from.getFloat64(start + 8, true), true);
      for (let more = 16; more < length; more++) to.setUint8(end + more, from.getUint8(start + more));
      end += length;
    }
    out.length = end - 1;
  }
}
