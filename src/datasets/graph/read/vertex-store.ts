import { grown } from "../../grow.js";
import { ColumnBuilder, gather } from "../columns.js";
import type { Column, Vertices } from "../graph.js";
import { Attributes, columnIn, type Piece } from "./attributes.js";
import { Bitmap } from "./bitmap.js";
import { errorAt, type Place } from "./file.js";
import type { Numbering } from "./ids.js";

const PIECE_ROWS = 1 << 16;

/** The vertices that a file lists, by their codes, with their attributes. */
export class VertexStore {
  readonly attributes = new Attributes();
  count = 0;
  private codes = new Int32Array(1024);
  private readonly listed = new Bitmap();
  private readonly pieces: Piece[] = [];
  private rows = 0;

  has(code: number): boolean {
    return this.listed.has(code);
  }

  /** Returns the vertex's row, in which its attributes are to be put before the next vertex is added. */
  add(code: number, place: Place): number {
    if (this.has(code)) throw errorAt(place, "this vertex is listed for the second time", "list each vertex once");
    if (this.rows === PIECE_ROWS) this.flush();
    this.list(code);
    return this.rows++;
  }

  /** For vertices whose attributes follow in `addTyped`. */
  list(code: number): void {
    if (this.count === this.codes.length) this.codes = grown(this.codes, 0);
    this.codes[this.count++] = code;
    this.listed.add(code);
  }

  addTyped(rows: number, columns: readonly Column[]): void {
    this.pieces.push(this.attributes.cut(rows, columns));
  }

  finish({ count, ids, indexOf }: Numbering, warn: (message: string) => void): Vertices {
    this.flush();
    const fields = this.attributes.settle(warn);
    if (fields.length === 0) return { count, ids, columns: [] };
    const rowOf = new Int32Array(count).fill(-1);
    for (let row = 0; row < this.count; row++) rowOf[indexOf(this.codes[row] as number)] = row;
    const columns = fields.map((field) => {
      const whole = new ColumnBuilder(field, this.count);
      for (const piece of this.pieces) whole.append(columnIn(piece, field));
      return gather(whole.finish(), rowOf);
    });
    return { count, ids, columns };
  }

  private flush(): void {
    if (this.rows > 0) this.pieces.push(this.attributes.cut(this.rows));
    this.rows = 0;
  }
}
