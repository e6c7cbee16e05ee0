import { grown } from "../../grow.js";
import { blankColumn } from "../columns.js";
import type { Column, Field } from "../graph.js";
import { errorAt, type Place, quoted } from "./file.js";
import { floatOf, integerOf, Look, lookOf } from "./numerals.js";
import type { Rows } from "./rows.js";

export type ColumnType = Field["type"];

/** Some rows of a column, as they were written. An empty cell is a missing value, as is one beyond `ends`. */
export interface Cells {
  readonly bytes: Uint8Array;
  readonly ends: Uint32Array;
  /** Whether any may be a word for a missing value, such as NA. */
  readonly absences: boolean;
}

const COMMAS = Look.decimalComma | Look.doubtfulComma;
const NUMBERS = Look.integer | Look.decimal | COMMAS;
const ALLOWED: Readonly<Record<ColumnType, number>> = {
  integer: Look.integer | Look.digits,
  float: NUMBERS | Look.digits | Look.notFinite,
  boolean: Look.boolean | Look.integer,
  string: -1,
};
const ZERO = 48;
const POINT = 46;
const NOT_DIGIT = new Uint8Array(256)
  .fill(2)
  .fill(0, ZERO, ZERO + 10)
  .fill(1, POINT, POINT + 1);
const NOUNS = { integer: "a 64-bit integer", float: "a number", boolean: "true or false", string: "text" };

/** An attribute that arrives as text. It stays text until the last row has settled its type, so no spelling is lost. */
export class TextColumn {
  private bytes = new Uint8Array(256);
  private ends = new Uint32Array(64);
  private rows = 0;
  private length = 0;
  private seen = 0;
  private filled = 0;
  private numbers = 0;
  /** The first value of each look. */
  private readonly firsts = new Map<number, Place & { readonly text: string }>();

  /** @param declared the type that the file or its format gives; it is inferred otherwise */
  constructor(
    readonly name: string,
    public declared?: ColumnType,
  ) {}

  /** Whether `row`, and so any before it, can no longer be given a value. */
  has(row: number): boolean {
    return row < this.rows;
  }

  putField(row: number, from: Rows, field: number): void {
    if (field < from.count) this.put(row, from.bytes, from.starts[field] as number, from.ends[field] as number, from);
  }

  putText(row: number, text: string, place: Place): void {
    const bytes = Buffer.from(this.declared && this.declared !== "string" ? text.trim() : text);
    this.put(row, bytes, 0, bytes.length, place);
  }

  /** Hands over the rows so far. The next row is then row 0. */
  cut(): Cells {
    const cells = { bytes: this.bytes.slice(0, this.length), ends: this.ends.slice(0, this.rows) };
    this.rows = this.length = 0;
    return { ...cells, absences: (this.seen & Look.absent) !== 0 };
  }

  /** The type that fits all values, or none if there is no value. */
  settle(warn: (message: string) => void): Field | undefined {
    const type = this.declared ?? this.inferred();
    if (this.seen === 0 || (this.seen === Look.absent && type !== "string")) return undefined;
    if (type === "float" && this.seen & COMMAS) this.checkCommas(warn);
    if (type === "string" && !this.declared && 2 * this.numbers >= this.filled) {
      const odd = this.firstOf(~(Look.integer | Look.decimal | Look.absent));
      warn(`${odd.path}, line ${odd.line}: ${quoted(this.name)} is read as text, since it holds ${quoted(odd.text)}`);
    }
    return { name: this.name, type };
  }

  private put(row: number, from: Buffer, start: number, end: number, place: Place): void {
    if (start === end) return;
    if (row >= this.ends.length) this.ends = grown(this.ends, row + 1);
    if (this.length + end - start > this.bytes.length) this.bytes = grown(this.bytes, this.length + end - start);
    const { bytes, ends } = this;
    let { length } = this;
    for (let skipped = this.rows; skipped < row; skipped++) ends[skipped] = length;
    // The copy spots plain numbers on its way: this is 0 for digits alone, and 1 with one point among them.
    let others = 0;
    for (let at = start; at < end; at++) {
      const byte = from[at] as number;
      bytes[length++] = byte;
      others += NOT_DIGIT[byte] as number;
    }
    ends[row] = this.length = length;
    this.rows = row + 1;
    let look: number = Look.decimal;
    if (others === 0 && end - start < 19 && from[start] !== ZERO) look = Look.integer;
    else if (others !== 1 || end - start === 1) look = lookOf(from, start, end);
    if (!(this.seen & look) || look === Look.digits || this.declared === "boolean") {
      this.check(look, from.toString("utf8", start, end), place);
    }
    this.filled++;
    if (look & (Look.integer | Look.decimal)) this.numbers++;
  }

  private check(look: number, text: string, place: Place): void {
    const { declared = "string" } = this;
    const fits = (): boolean =>
      (ALLOWED[declared] & look) !== 0 &&
      (declared !== "boolean" || look === Look.boolean || text === "0" || text === "1") &&
      (declared !== "integer" || (text.length <= 24 && BigInt.asIntN(64, BigInt(text)) === BigInt(text)));
    if (look !== Look.absent && !fits()) {
      const cause = `${quoted(this.name)} must be ${NOUNS[declared]}, and is ${quoted(text)}`;
      throw errorAt(place, cause, "correct the value, or leave it out if it is not known");
    }
    if (!(this.seen & look)) this.firsts.set(look, { path: place.path, line: place.line, text });
    this.seen |= look;
  }

  private inferred(): ColumnType {
    const seen = this.seen & ~Look.absent;
    if (seen === Look.integer) return "integer";
    if (seen === Look.boolean) return "boolean";
    const numeric = seen & NUMBERS && !(seen & ~(NUMBERS | Look.notFinite));
    return numeric && (!(seen & COMMAS) || this.hasDecimalCommas()) ? "float" : "string";
  }

  private hasDecimalCommas(): boolean {
    return (this.seen & Look.decimalComma) !== 0 && !this.firsts.get(Look.decimal)?.text.includes(".");
  }

  private checkCommas(warn: (message: string) => void): void {
    const first = this.firstOf(COMMAS);
    if (!this.hasDecimalCommas()) {
      const cause = `the comma in ${quoted(first.text)} may mark decimals or thousands`;
      throw errorAt(
        first,
        cause,
        `write ${quoted(this.name)} with decimal points, and without separators of thousands`,
      );
    }
    warn(`${first.path}, line ${first.line}: commas in ${quoted(this.name)} are read as decimal points`);
  }

  private firstOf(looks: number): Place & { readonly text: string } {
    for (const [look, first] of this.firsts) if (look & looks) return first;
    throw new Error(`${this.name} has no value that looks like ${looks}`);
  }
}

export function decodeCells(field: Field, cells: Cells | undefined, rows: number): Column {
  const column = blankColumn(field, rows);
  const ends = cells?.ends ?? new Uint32Array(0);
  const bytes = cells ? Buffer.from(cells.bytes.buffer, cells.bytes.byteOffset, cells.bytes.length) : Buffer.alloc(0);
  const absences = cells?.absences === true && column.type !== "string";
  let missing: Uint8Array | undefined;
  for (let row = 0, start = 0; row < rows; row++) {
    const end = row < ends.length ? (ends[row] as number) : start;
    if (end === start || (absences && lookOf(bytes, start, end) === Look.absent)) {
      missing ??= new Uint8Array(rows);
      missing[row] = 1;
    } else if (column.type === "float") column.values[row] = floatOf(bytes, start, end);
    else if (column.type === "integer") column.values[row] = integerOf(bytes, start, end);
    else if (column.type === "string") (column.values as string[])[row] = bytes.toString("utf8", start, end);
    else column.values[row] = /^[t1]/i.test(bytes.toString("latin1", start, start + 1)) ? 1 : 0;
    start = end;
  }
  return missing ? { ...column, missing } : column;
}
