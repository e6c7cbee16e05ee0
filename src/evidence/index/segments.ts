/*
 * The columns on disk. A segment holds those of a few hundred records: a sealed header, and a gzipped block for each
 * column. It is written whole and never changed, so processes need no lock. Where two hold a record, either will do.
 */
import { closeSync, fstatSync, openSync, readdirSync, readSync, rmSync, statSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { attempt } from "../../errors.js";
import { sweepPartials } from "../../partial-files.js";
import type { Catalogue, Entry } from "../catalogue.js";
import type { Ledger } from "../ledger.js";
import { sha256 } from "../record.js";
import { type Column, type Columns, columnNamed, type Keep, quadsOfBlock, Splitter } from "./columns.js";
import { indexPath, Seal, save } from "./seal.js";

/** Raise it with any change to the header, the blocks or the sorts. */
const LAYOUT = "segments 1";
const SEGMENT_BYTES = 64e6;
/** Each command that finds new records adds a small segment. Beyond this many, they are made again as one. */
const SMALL_SEGMENTS = 8;
const LENGTH_BYTES = 4;

interface Header {
  /** Each record's hash, and the state of its file when that hash was checked. */
  readonly records: readonly (readonly [hash: string, state: string])[];
  /** By the names of their columns. The offsets count from the header's end. */
  readonly blocks: Readonly<Record<string, readonly [offset: number, length: number, triples: number]>>;
  readonly textBytes: number;
}

interface Segment {
  readonly path: string;
  readonly header: Header;
  /** Where the blocks begin. */
  readonly start: number;
  /** The whole file, if it could not be written. */
  readonly bytes?: Buffer;
  /** By their numbers, the records that are in the ledger and are taken from this segment. */
  used: (Entry | undefined)[];
}

/** As git does, it takes a file of the same size and time of change for the same. No program can set that time. */
function stateOf(ledger: Ledger, hash: string): string {
  const file = statSync(ledger.recordPath(hash), { throwIfNoEntry: false });
  return `${file?.size} ${file?.ctimeMs}`;
}

function bytesAt(path: string, position: number, length: number): Buffer {
  const file = openSync(path, "r");
  try {
    const bytes = Buffer.allocUnsafe(Math.min(length, fstatSync(file).size));
    return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, position));
  } finally {
    closeSync(file);
  }
}

/** The columns of a catalogue's records. Whatever the disk lacks, or has wrong, is made again from the records. */
export class Segments implements Columns {
  private segments: Segment[] = [];
  /** The state of each record's file. It is looked at once. */
  private readonly states = new Map<string, string>();
  private readonly seal: Seal;
  columns: Columns["columns"] = [];
  private current = false;

  constructor(private catalogue: Catalogue) {
    this.seal = new Seal(catalogue.ledger, LAYOUT);
  }

  /** Takes in what has changed, if anything has. */
  of(catalogue: Catalogue): this {
    if (this.current && catalogue === this.catalogue) return this;
    [this.catalogue, this.current] = [catalogue, false];
    const lacking = new Map(catalogue.entries.map((entry) => [entry.hash, entry]));
    const found = this.found().sort((a, b) => b.header.textBytes - a.header.textBytes);
    const small = found.filter(({ header }) => header.textBytes < SEGMENT_BYTES / 2);
    const spent = new Set(small.length > SMALL_SEGMENTS ? small : []);
    const seen = new Set<string>();
    this.segments = [];
    for (const segment of found.filter((one) => !spent.has(one))) {
      const { records } = segment.header;
      // The catalogue may be of a part of the ledger, so the files say whether a segment is still worth keeping.
      const live = records.map(([hash, state]) => (!seen.has(hash) && this.isCurrent(hash, state) ? hash : ""));
      if (live.filter(Boolean).length * 2 <= records.length) {
        spent.add(segment);
        continue;
      }
      segment.used = live.map((hash) => lacking.get(hash));
      for (const hash of live) {
        seen.add(hash);
        lacking.delete(hash);
      }
      if (segment.used.some(Boolean)) this.segments.push(segment);
    }
    for (const { path } of spent) attempt(() => rmSync(path));
    this.segments.push(...this.made([...lacking.values()]));
    const triples = new Map<string, number>();
    for (const { header } of this.segments) {
      for (const [name, [, , count]] of Object.entries(header.blocks))
        triples.set(name, (triples.get(name) ?? 0) + count);
    }
    this.columns = [...triples.keys()]
      .sort()
      .map((name) => ({ ...columnNamed(name), triples: triples.get(name) ?? 0 }));
    this.current = true;
    return this;
  }

  *quads(columns: readonly Column[], keep?: Keep): Generator<string> {
    for (const segment of [...this.segments]) {
      const pieces = attempt(() => piecesOf(segment, columns, keep));
      if (pieces) yield* pieces;
      else for (const again of this.remade(segment)) yield* piecesOf(again, columns, keep);
    }
  }

  private isCurrent(hash: string, state: string): boolean {
    if (this.states.get(hash) !== state) this.states.set(hash, stateOf(this.catalogue.ledger, hash));
    return this.states.get(hash) === state;
  }

  /** Those that are open already, and those that others have written. */
  private found(): Segment[] {
    const folder = indexPath(this.catalogue.ledger, "columns");
    const open = new Set(this.segments.map(({ path }) => path));
    const names = (attempt(() => readdirSync(folder)) ?? []).filter((name) => !name.startsWith("."));
    const paths = names.map((name) => indexPath(this.catalogue.ledger, "columns", name));
    return [...this.segments, ...paths.flatMap((path) => (open.has(path) ? [] : (this.opened(path) ?? [])))];
  }

  private opened(path: string): Segment | undefined {
    const segment = attempt(() => {
      const length = bytesAt(path, 0, LENGTH_BYTES).readUInt32LE();
      const header = this.seal.open<Header>(bytesAt(path, LENGTH_BYTES, length));
      return header && { path, header, start: LENGTH_BYTES + length, used: [] };
    });
    if (!segment) attempt(() => rmSync(path));
    return segment;
  }

  /** It is damaged, or another process has removed it. */
  private remade(segment: Segment): Segment[] {
    attempt(() => rmSync(segment.path));
    const entries = segment.used.filter((entry) => entry !== undefined);
    const again = this.made(entries, true);
    this.segments = this.segments.flatMap((other) => (other === segment ? again : other));
    return again;
  }

  /** @param held keeps them in memory too, where nobody can remove them */
  private made(entries: readonly Entry[], held = false): Segment[] {
    const { ledger, onProgress } = this.catalogue;
    if (entries.length > 0) void sweepPartials(indexPath(ledger), true);
    const segments: Segment[] = [];
    for (let next = 0; next < entries.length; ) {
      const [splitter, used] = [new Splitter(), [] as Entry[]];
      const records: [string, string][] = [];
      let textBytes = 0;
      for (; next < entries.length && textBytes < SEGMENT_BYTES; next++) {
        onProgress?.("indexing records", next, entries.length);
        const entry = entries[next] as Entry;
        const state = stateOf(ledger, entry.hash);
        const record = this.catalogue.read(entry);
        if (!record) continue;
        splitter.add(record, used.push(entry) - 1);
        records.push([entry.hash, state]);
        this.states.set(entry.hash, state);
        textBytes += record.text.length;
      }
      if (used.length > 0) segments.push({ ...this.written(splitter, { records, textBytes }, held), used });
    }
    onProgress?.("indexing records", entries.length, entries.length);
    return segments;
  }

  private written(splitter: Splitter, about: Omit<Header, "blocks">, held: boolean): Omit<Segment, "used"> {
    const blocks: Record<string, [number, number, number]> = {};
    let offset = 0;
    const zipped = splitter.blocks.map(({ column, lines, triples }) => {
      const block = gzipSync(lines.join("\n"), { level: 1 });
      blocks[column.name] = [offset, block.length, triples];
      offset += block.length;
      return block;
    });
    const header = { ...about, blocks };
    const [length, sealed] = [Buffer.alloc(LENGTH_BYTES), this.seal.close(header)];
    length.writeUInt32LE(sealed.length);
    const bytes = Buffer.concat([length, sealed, ...zipped]);
    const path = indexPath(this.catalogue.ledger, "columns", sha256(bytes));
    return { path, header, start: LENGTH_BYTES + sealed.length, bytes: save(path, bytes) && !held ? undefined : bytes };
  }
}

/** @throws if a block is missing, or fails gzip's check */
function piecesOf({ path, header, start, bytes, used }: Segment, columns: readonly Column[], keep?: Keep): string[] {
  return columns.flatMap((column) => {
    const [offset, length = 0] = header.blocks[column.name] ?? [];
    if (offset === undefined) return [];
    const block = bytes?.subarray(start + offset, start + offset + length) ?? bytesAt(path, start + offset, length);
    if (block.length < length) throw new Error(`${path} is cut short`);
    return quadsOfBlock(gunzipSync(block).toString().split("\n"), column, used, keep);
  });
}
