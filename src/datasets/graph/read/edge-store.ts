import { InputError, isNoRoom } from "../../../errors.js";
import { Spool, type Stored } from "../batch-store.js";
import { gather } from "../columns.js";
import type { Column, EdgeBatch, Field } from "../graph.js";
import { Attributes, bytesIn, columnIn, type Piece } from "./attributes.js";
import type { Numbering } from "./ids.js";

const BATCH_EDGES = 1 << 16;
/** Codes leave the top bit free. In a target, it marks an edge that the file calls undirected. */
const TWO_WAY = 1 << 31;

interface Edges {
  /** Sources' and targets' codes, in turn. */
  readonly ends: Int32Array;
  readonly piece: Piece;
}

/** The edges of a file, by the codes of their ends. */
export class EdgeStore {
  readonly attributes = new Attributes();
  count = 0;
  /** How many the file calls undirected, where it says that edge by edge; and how many of those are loops. */
  twoWay = 0;
  twoWayLoops = 0;
  private ends = new Int32Array(2 * BATCH_EDGES);
  private rows = 0;
  private readonly spool: Spool<Edges>;
  private readonly stored: Stored<Edges>[] = [];

  constructor(
    private readonly scratch: string,
    memoryBytes: number,
  ) {
    this.spool = new Spool(scratch, memoryBytes);
  }

  /** Returns the edge's row, in which its attributes are to be put before the next edge is added. */
  add(source: number, target: number): number {
    if (this.rows === BATCH_EDGES) this.flush();
    this.ends[2 * this.rows] = source;
    this.ends[2 * this.rows + 1] = target;
    this.count++;
    return this.rows++;
  }

  /** Whether the next `add` stores the edges so far, whose ends can then no longer be set. */
  get full(): boolean {
    return this.rows === BATCH_EDGES;
  }

  /** @param end twice an edge's row for its source, and one more for its target */
  setEnd(end: number, code: number): void {
    this.ends[end] = code;
  }

  addTwoWay(source: number, target: number): number {
    this.twoWay++;
    if (source !== target) return this.add(source, target | TWO_WAY);
    this.twoWayLoops++;
    return this.add(source, target);
  }

  addTyped(ends: Int32Array, columns: readonly Column[]): void {
    this.count += ends.length / 2;
    this.store(ends, this.attributes.cut(ends.length / 2, columns));
  }

  flush(): void {
    if (this.rows > 0) this.store(this.ends.slice(0, 2 * this.rows), this.attributes.cut(this.rows));
    this.rows = 0;
  }

  /** @param mirror whether two-way edges are given a second time, reversed */
  async *batches(numbering: Numbering, fields: readonly Field[], mirror: boolean): AsyncGenerator<EdgeBatch> {
    for (const { ends, piece } of this.spool.read(this.stored)) {
      const batch = { ...numbered(ends, numbering), columns: fields.map((field) => columnIn(piece, field)) };
      const back = mirror ? reversed(batch, ends) : undefined;
      yield batch;
      if (back?.sources.length) yield back;
    }
  }

  private store(ends: Int32Array, piece: Piece): void {
    try {
      this.stored.push(this.spool.put({ ends, piece }, ends.byteLength + bytesIn(piece)));
    } catch (error) {
      if (!isNoRoom(error)) throw error;
      throw new InputError(`the disk of ${this.scratch} is full`, "free some room, or work on another disk");
    }
  }
}

function numbered(ends: Int32Array, { indexOf }: Numbering): Omit<EdgeBatch, "columns"> {
  const [sources, targets] = [new Uint32Array(ends.length / 2), new Uint32Array(ends.length / 2)];
  for (let row = 0; row < sources.length; row++) {
    sources[row] = indexOf(ends[2 * row] as number);
    targets[row] = indexOf((ends[2 * row + 1] as number) & ~TWO_WAY);
  }
  return { sources, targets };
}

function reversed({ sources, targets, columns }: EdgeBatch, ends: Int32Array): EdgeBatch {
  const rows = sources.map((_, row) => row).filter((row) => (ends[2 * row + 1] as number) & TWO_WAY);
  return {
    sources: rows.map((row) => targets[row] as number),
    targets: rows.map((row) => sources[row] as number),
    columns: columns.map((column) => gather(column, rows)),
  };
}
