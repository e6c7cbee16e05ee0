import { randomUUID } from "node:crypto";
import { appendFileSync, closeSync, mkdirSync, openSync, readSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { bytesOfBatch } from "./batches.js";
import type { EdgeBatch } from "./graph.js";

/** An item in memory, or its place in the store's file. */
export type Stored<Item = EdgeBatch> = { readonly bytes: number } & (
  | { readonly item: Item }
  | { readonly position: number; readonly length: number }
);

/** Keeps plain data in memory while its budget lasts, and the rest in a scratch file. */
export class Spool<Item> {
  private readonly path: string;
  private fileBytes = 0;

  /** @param copyOf for items whose memory is used again after `put` */
  constructor(
    scratch: string,
    private freeBytes: number,
    private readonly copyOf = (item: Item): Item => item,
  ) {
    this.path = join(scratch, `edges-${randomUUID()}`);
  }

  /** @param bytes about how much memory the item holds */
  put(item: Item, bytes: number): Stored<Item> {
    if (bytes <= this.freeBytes) {
      this.freeBytes -= bytes;
      return { bytes, item: this.copyOf(item) };
    }
    const [encoded, position] = [serialize(item), this.fileBytes];
    if (position === 0) mkdirSync(dirname(this.path), { recursive: true });
    this.fileBytes += encoded.length;
    appendFileSync(this.path, encoded);
    return { bytes, position, length: encoded.length };
  }

  /** An item's memory may be used again once the next is asked for. */
  *read(all: readonly Stored<Item>[]): Generator<Item> {
    let file: number | undefined;
    let buffer = Buffer.alloc(0);
    try {
      for (const stored of all) {
        if ("item" in stored) {
          yield stored.item;
          continue;
        }
        const { position, length } = stored;
        file ??= openSync(this.path, "r");
        if (buffer.length < length) buffer = Buffer.allocUnsafeSlow(2 * length);
        if (readSync(file, buffer, 0, length, position) < length) throw new Error(`${this.path} has been cut short`);
        yield deserialize(buffer.subarray(0, length));
      }
    } finally {
      if (file !== undefined) closeSync(file);
    }
  }

  discard(): void {
    if (this.fileBytes > 0) rmSync(this.path, { force: true });
  }
}

export function copyOfBatch({ sources, targets, columns }: EdgeBatch): EdgeBatch {
  return {
    sources: sources.slice(),
    targets: targets.slice(),
    columns: columns.map(
      (column) =>
        ({
          ...column,
          values: column.values.slice(),
          ...(column.missing && { missing: column.missing.slice() }),
        }) as typeof column,
    ),
  };
}

/** Runs through `batches` once, and gives the part of a graph that replays them. */
export async function storedEdges(
  batches: AsyncIterable<EdgeBatch>,
  scratch: string,
  memoryBytes: number,
): Promise<{ edgeCount: number; edges(): AsyncGenerator<EdgeBatch> }> {
  const store = new Spool(scratch, memoryBytes, copyOfBatch);
  const all: Stored[] = [];
  let edgeCount = 0;
  try {
    for await (const batch of batches) {
      all.push(store.put(batch, bytesOfBatch(batch)));
      edgeCount += batch.sources.length;
    }
  } catch (error) {
    store.discard();
    throw error;
  }
  return {
    edgeCount,
    async *edges(): AsyncGenerator<EdgeBatch> {
      yield* store.read(all);
    },
  };
}
