import { isUtf8 } from "node:buffer";
import { chunksOf, errorAt, notText, type Place } from "../graph/read/file.js";
import { grown } from "../grow.js";

const LF = 10;
const CR = 13;
const QUOTE = 34;
const BACKSLASH = 92;
const PIPE = 124;
const BOM = Buffer.from("\ufeff");
const MAX_LINE_BYTES = 16 << 20;

/**
 * A cursor over a file of fields between pipes, as LDBC's generators write them. Unlike the rows of a graph file, these
 * have no comments, and blanks belong to their field: the texts of messages often end in one.
 */
export class PipeLines implements Place {
  bytes: Buffer = Buffer.alloc(0);
  line = 0;
  count = 0;
  starts = new Int32Array(32);
  ends = new Int32Array(32);
  private at = 0;
  /** Just after the last line end in `bytes`. */
  private limit = 0;

  constructor(readonly path: string) {}

  /** Yields whenever `next` has more lines to give, with the number of their bytes. */
  async *blocks(signal?: AbortSignal): AsyncGenerator<number> {
    for await (const chunk of chunksOf(this.path)) {
      signal?.throwIfAborted();
      yield this.append(chunk);
      if (this.bytes.length - this.at > MAX_LINE_BYTES) {
        throw errorAt(this, "the next line does not end within 16 MB", "end each line with LF or CRLF");
      }
    }
    if (this.line === 0 && this.bytes.subarray(this.at, -1).includes(CR)) {
      throw errorAt({ path: this.path, line: 1 }, "the lines end with CR alone", "end each line with LF or CRLF");
    }
    if (this.at < this.bytes.length) yield this.append(Buffer.of(LF));
  }

  /** Moves to the block's next line that is not empty, if there is one. */
  next(): boolean {
    const { bytes } = this;
    while (this.at < this.limit) {
      let at = this.at;
      let count = 0;
      let byte = PIPE;
      for (; byte === PIPE; count++, at++) {
        if (count === this.starts.length) [this.starts, this.ends] = [grown(this.starts, 0), grown(this.ends, 0)];
        const after = bytes[at] === QUOTE ? this.unquote(count, at) : -1;
        this.starts[count] = at;
        if (after >= 0) at = after;
        for (byte = bytes[at] as number; byte !== PIPE && byte !== LF; ) byte = bytes[++at] as number;
        if (after < 0) this.ends[count] = byte === LF && bytes[at - 1] === CR ? at - 1 : at;
      }
      this.at = at;
      this.count = count;
      this.line++;
      if (count > 1 || this.ends[0] !== this.starts[0]) return true;
    }
    return false;
  }

  text(field: number): string {
    return this.bytes.toString("utf8", this.starts[field], this.ends[field]);
  }

  texts(): string[] {
    return Array.from({ length: this.count }, (_, field) => this.text(field));
  }

  private append(chunk: Buffer): number {
    const skipped = this.bytes.length === 0 && BOM.equals(chunk.subarray(0, 3)) ? 3 : 0;
    this.bytes = Buffer.concat([this.bytes.subarray(this.at), chunk.subarray(skipped)]);
    this.limit = this.bytes.lastIndexOf(LF) + 1;
    this.at = 0;
    if (!isUtf8(this.bytes.subarray(0, this.limit)) || chunk.includes(0)) throw notText(this.path);
    return this.limit;
  }

  /** Takes off, in place, the quotes round a whole field. Returns where they end, or -1 if they are part of its text. */
  private unquote(field: number, start: number): number {
    const { bytes } = this;
    const isEscape = (at: number): boolean =>
      (bytes[at] === QUOTE || bytes[at] === BACKSLASH) && bytes[at + 1] === QUOTE;
    let close = start + 1;
    for (; bytes[close] !== QUOTE || isEscape(close); close += isEscape(close) ? 2 : 1) {
      if (bytes[close] === LF) return -1;
    }
    if (![PIPE, CR, LF].includes(bytes[close + 1] as number)) return -1;
    let to = start;
    for (let from = start + 1; from < close; from++) bytes[to++] = bytes[isEscape(from) ? ++from : from] as number;
    this.ends[field] = to;
    return close + 1;
  }
}

/** The fields of each line as text, for parameters and update streams. */
export async function* pipeRows(path: string): AsyncGenerator<Place & { readonly fields: string[] }> {
  const lines = new PipeLines(path);
  for await (const _ of lines.blocks()) {
    while (lines.next()) yield { path, line: lines.line, fields: lines.texts() };
  }
}

/** A header's names in lower case. The second of two alike, as in `Person.id|Person.id`, has `#2` added. */
export function headerOf(fields: readonly string[]): string[] {
  const names = fields.map((field) => field.trim().toLowerCase());
  return names.map((name, at) => (names.indexOf(name) < at ? `${name}#2` : name));
}
