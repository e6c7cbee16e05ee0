import { Bytes } from "../bytes.js";
import type { Text } from "./entities.js";

/** A list of words, from which texts are copied. */
export class WordTable {
  private readonly view: DataView;
  private readonly starts: Int32Array;

  /** @param list with a line feed after each word */
  constructor(list: Buffer, count: number) {
    const spaced = new Bytes(list.length);
    this.view = spaced.view;
    this.starts = new Int32Array(count + 1);
    for (let at = 0, word = 0; at < list.length; at++) {
      spaced.appendByte(list[at] === 10 ? 32 : (list[at] as number));
      if (list[at] === 10) this.starts[++word] = at + 1;
    }
  }

  /** At least one word. */
  write(out: Bytes, text: Text): void {
    const { starts, view } = this;
    for (let at = 0; at < text.length; at++) {
      const word = text[at] as number;
      const start = starts[word] as number;
      out.appendRange(view, start, (starts[word + 1] as number) - start);
    }
    out.length--;
  }
}
