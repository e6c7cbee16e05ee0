import { isUtf8 } from "node:buffer";
import { grown } from "../../grow.js";
import type { Work } from "../graph.js";
import { viewOf } from "./byte-keys.js";
import { chunksOf, errorAt, notText, type Place } from "./file.js";
import { smallInteger } from "./numerals.js";

/** A space stands for any run of spaces and tabs; `any` for a run of those, commas and semicolons. */
export type Separator = " " | "any" | "\t" | "," | ";" | "|";

const LF = 10;
const CR = 13;
export const QUOTE = 34;
const ZERO = 48;
const HASH = 35;
const PERCENT = 37;
const SLASH = 47;
const BOM = Buffer.from("\ufeff");
const MAX_LINE_BYTES = 128 << 20;

// The roles of a byte, as bits.
const BLANK = 1;
const ENDS_FIELD = 2;
const ENDS_LINE = 4;

/** A cursor over the lines of a file, which splits each into fields and allocates nothing. */
export class Rows implements Place {
  bytes: Buffer = Buffer.alloc(0);
  view = viewOf(this.bytes);
  /** Where the row starts. A quoted field may go on over more lines. */
  line = 0;
  /** The number of fields, less empty ones at the end: 0 for an empty row and for a comment. */
  count = 0;
  /** The number of fields, with empty ones at the end. */
  cells = 0;
  comment = false;
  starts = new Int32Array(16);
  ends = new Int32Array(16);
  /** Each field's `smallInteger`. */
  integers = new Int32Array(16);
  private readonly roles = new Uint8Array(256);
  private runs = false;
  private at = 0;
  private rowStart = 0;
  /** Just after the last line end in `bytes`. */
  private limit = 0;
  private nextLine = 1;
  private quotes = false;

  constructor(
    readonly path: string,
    private readonly separator: Separator,
  ) {
    this.splitAt(separator);
  }

  /** Yields itself whenever `next` has more rows to give. */
  async *blocks(work?: Work): AsyncGenerator<this> {
    for await (const chunk of chunksOf(this.path, work)) {
      this.append(chunk);
      yield this;
      if (this.bytes.length - this.at > MAX_LINE_BYTES) throw this.unended("within 128 MB");
    }
    if (this.at === this.bytes.length) return;
    this.append(Buffer.of(LF));
    yield this;
    if (this.at < this.limit) throw this.unended("before the file does");
  }

  /** Moves to the next row of the block, if there is one. */
  next(): boolean {
    const { bytes, roles, runs } = this;
    let at = this.at;
    if (at >= this.limit) return false;
    this.rowStart = at;
    this.line = this.nextLine;
    let cells = 0;
    let count = 0;
    let byte = bytes[at] as number;
    while ((roles[byte] as number) & BLANK) byte = bytes[++at] as number;
    this.comment = byte === HASH || byte === PERCENT || (byte === SLASH && bytes[at + 1] === SLASH);
    if (this.comment) while (!((roles[byte] as number) & ENDS_LINE)) byte = bytes[++at] as number;
    while (!((roles[byte] as number) & ENDS_LINE)) {
      if (cells + 1 >= this.starts.length) this.widen();
      const start = at;
      let value = 0;
      for (; (byte - ZERO) >>> 0 <= 9; byte = bytes[++at] as number) value = (value * 10 + byte - ZERO) | 0;
      if ((roles[byte] as number) & ENDS_FIELD) {
        const length = at - start;
        this.starts[cells] = start;
        this.ends[cells] = at;
        this.integers[cells] = length === 1 || (length > 1 && length <= 9 && bytes[start] !== ZERO) ? value : -1;
        if (length > 0) count = cells + 1;
      } else {
        // Text goes on to the field's end at once, unless quotes or blanks need more care.
        while (roles[byte] === 0) byte = bytes[++at] as number;
        if ((roles[byte] as number) & ENDS_FIELD && bytes[start] !== QUOTE) {
          this.starts[cells] = start;
          this.ends[cells] = at;
          this.integers[cells] = -1;
        } else at = this.otherField(cells, start);
        if (at < 0) return false;
        if (this.ends[cells] !== this.starts[cells]) count = cells + 1;
        byte = bytes[at] as number;
      }
      cells++;
      if ((roles[byte] as number) & ENDS_LINE) break;
      do byte = bytes[++at] as number;
      while ((roles[byte] as number) & BLANK);
      if (!runs && (roles[byte] as number) & ENDS_LINE) this.setField(cells++, at, at);
    }
    this.count = count;
    this.cells = cells;
    if (this.quotes) this.unquote();
    this.at = byte === CR && bytes[at + 1] === LF ? at + 2 : at + 1;
    this.nextLine++;
    return true;
  }

  /** Splits the row again, at spaces as well as tabs. A row with quotes has been changed in place, and stays. */
  splitAtBlanks(): void {
    if (this.rowText().includes('"')) return;
    [this.at, this.nextLine] = [this.rowStart, this.line];
    this.splitAt(" ");
    this.next();
    this.splitAt(this.separator);
  }

  text(field: number): string {
    return field < this.cells ? this.bytes.toString("utf8", this.starts[field], this.ends[field]) : "";
  }

  texts(): string[] {
    return Array.from({ length: this.count }, (_, field) => this.text(field));
  }

  rowText(): string {
    return this.bytes.toString("utf8", this.rowStart, this.at).trim();
  }

  private isQuoted(field: number): boolean {
    return this.bytes[(this.starts[field] as number) - 1] === QUOTE;
  }

  private splitAt(separator: Separator): void {
    this.roles.fill(0);
    this.runs = separator === " " || separator === "any";
    for (const byte of Buffer.from(separator === "any" ? " \t,;" : " \t")) {
      this.roles[byte] = this.runs ? BLANK | ENDS_FIELD : BLANK;
    }
    if (!this.runs) this.roles[separator.charCodeAt(0)] = ENDS_FIELD;
    this.roles[LF] = this.roles[CR] = ENDS_FIELD | ENDS_LINE;
  }

  private append(chunk: Buffer): void {
    const skipped = this.nextLine === 1 && this.bytes.length === 0 && BOM.equals(chunk.subarray(0, 3)) ? 3 : 0;
    const bytes = Buffer.concat([this.bytes.subarray(this.at), chunk.subarray(skipped)]);
    // A CR at the very end may be half of a CRLF.
    this.limit = 1 + Math.max(bytes.lastIndexOf(LF), bytes.subarray(0, -1).lastIndexOf(CR));
    this.bytes = bytes;
    this.view = viewOf(bytes);
    this.at = 0;
    if (!isUtf8(bytes.subarray(0, this.limit)) || chunk.includes(0)) throw notText(this.path);
  }

  /** Reads a field with quotes or blanks. Returns where it stops, or -1 if that is in a later block. */
  private otherField(field: number, start: number): number {
    const { bytes, roles } = this;
    if (bytes[start] === QUOTE) {
      let close = start + 1;
      for (; bytes[close] !== QUOTE || bytes[close + 1] === QUOTE; close += bytes[close] === QUOTE ? 2 : 1) {
        if (close >= this.limit) return -1;
        if (this.runs && (roles[bytes[close] as number] as number) & ENDS_LINE) break;
      }
      let after = close + 1;
      while (roles[bytes[after] as number] === BLANK) after++;
      if (bytes[close] === QUOTE && after >= this.limit) return -1;
      if (bytes[close] === QUOTE && (roles[bytes[after] as number] as number) & ENDS_FIELD) {
        this.quotes = true;
        this.setField(field, start + 1, close);
        return after;
      }
    }
    let stop = start;
    while (!((roles[bytes[stop] as number] as number) & ENDS_FIELD)) stop++;
    let end = stop;
    while (roles[bytes[end - 1] as number] === BLANK) end--;
    this.setField(field, start, end);
    return stop;
  }

  private setField(field: number, start: number, end: number): void {
    this.starts[field] = start;
    this.ends[field] = end;
    this.integers[field] = smallInteger(this.bytes, start, end);
  }

  /** Undoes doubled quotes and CRLF in place, which must wait until the row is whole and will not be scanned again. */
  private unquote(): void {
    const { bytes } = this;
    this.quotes = false;
    for (let field = 0; field < this.count; field++) {
      if (!this.isQuoted(field)) continue;
      let to = this.starts[field] as number;
      for (let from = to; from < (this.ends[field] as number); from++) {
        if (bytes[from] === QUOTE || (bytes[from] === CR && bytes[from + 1] === LF)) from++;
        if (bytes[from] === LF) this.nextLine++;
        bytes[to++] = bytes[from] as number;
      }
      this.ends[field] = to;
    }
  }

  private widen(): void {
    this.starts = grown(this.starts, 0);
    this.ends = grown(this.ends, 0);
    this.integers = grown(this.integers, 0);
  }

  private unended(when: string): Error {
    const what = this.at < this.limit ? "a quoted field" : "the line";
    const fix = "close the quote, or check that the file is whole and of this format";
    return errorAt({ path: this.path, line: this.nextLine }, `${what} does not end ${when}`, fix);
  }
}

/** Calls `visit` for every line, empty ones and comments too. */
export async function eachRow(rows: Rows, work: Work | undefined, visit: (row: Rows) => void): Promise<void> {
  for await (const block of rows.blocks(work)) visitBlock(block, visit);
}

function visitBlock(rows: Rows, visit: (row: Rows) => void): void {
  while (rows.next()) visit(rows);
}
