import { setImmediate } from "node:timers/promises";
import { grown } from "../grow.js";
import { ColumnBuilder, sliceColumn } from "./columns.js";
import type { Column, EdgeBatch, Field, RawGraph, Work } from "./graph.js";

/** Few enough rows to stay in the processor's cache, and to keep a process responsive between batches. */
export const BATCH_ROWS = 1 << 16;

/** The edges from `start` up to `end`, sharing their memory with the batch. */
export function sliceBatch({ sources, targets, columns }: EdgeBatch, start: number, end: number): EdgeBatch {
  return {
    sources: sources.subarray(start, end),
    targets: targets.subarray(start, end),
    columns: columns.map((column) => sliceColumn(column, start, end)),
  };
}

/** About how much memory a batch takes. */
export function bytesOfBatch({ sources, columns }: EdgeBatch): number {
  const bytesOf = (column: Column): number =>
    column.type === "string"
      ? column.values.reduce((sum, text) => sum + 32 + 2 * text.length, 0)
      : column.values.byteLength;
  return columns.reduce((sum, column) => sum + bytesOf(column) + (column.missing?.length ?? 0), 8 * sources.length);
}

/** Copies batches into one. */
export class BatchBuilder {
  length = 0;
  private sources: Uint32Array;
  private targets: Uint32Array;
  private columns: ColumnBuilder[];

  constructor(
    private readonly fields: readonly Field[],
    capacity = 0,
  ) {
    this.sources = new Uint32Array(capacity);
    this.targets = new Uint32Array(capacity);
    this.columns = fields.map((field) => new ColumnBuilder(field, capacity));
  }

  append(batch: EdgeBatch): void {
    const end = this.length + batch.sources.length;
    if (end > this.sources.length) {
      this.sources = grown(this.sources, end);
      this.targets = grown(this.targets, end);
    }
    this.sources.set(batch.sources, this.length);
    this.targets.set(batch.targets, this.length);
    for (const [at, builder] of this.columns.entries()) builder.append(batch.columns[at] as Column);
    this.length = end;
  }

  /** The edges so far, after which the builder is empty. The next `append` writes over their ends. */
  take(): EdgeBatch {
    const { length } = this;
    const columns = this.columns.map((builder) => builder.finish());
    this.columns = this.fields.map((field) => new ColumnBuilder(field, length));
    this.length = 0;
    return { sources: this.sources.subarray(0, length), targets: this.targets.subarray(0, length), columns };
  }
}

/**
 * The same edges in batches of `rows`, of which the last may be shorter.
 * @param bytes a batch also ends once it takes this much memory, as one with long texts can
 */
export async function* rebatched(
  batches: AsyncIterable<EdgeBatch> | Iterable<EdgeBatch>,
  fields: readonly Field[],
  rows: number,
  bytes = Number.POSITIVE_INFINITY,
): AsyncGenerator<EdgeBatch> {
  const builder = new BatchBuilder(fields);
  let held = 0;
  for await (const batch of batches) {
    for (let start = 0; start < batch.sources.length; ) {
      const part = sliceBatch(batch, start, start + Math.min(rows - builder.length, BATCH_ROWS));
      builder.append(part);
      start += part.sources.length;
      held += bytesOfBatch(part);
      if (builder.length < rows && held < bytes) continue;
      yield builder.take();
      held = 0;
    }
  }
  if (builder.length > 0) yield builder.take();
}

/** Reports progress, lets signal handlers run, and throws if the work has been aborted. */
export async function checkpoint(work: Work, doing: string, done: number, total: number): Promise<void> {
  work.onProgress?.(doing, done, Math.max(done, total));
  await setImmediate();
  work.signal?.throwIfAborted();
}

/** A graph's edges, with a checkpoint after each batch. */
export async function* watchedEdges(graph: RawGraph, work: Work, doing: string): AsyncGenerator<EdgeBatch> {
  let done = 0;
  work.signal?.throwIfAborted();
  for await (const batch of graph.edges()) {
    done += batch.sources.length;
    yield batch;
    await checkpoint(work, doing, done, graph.edgeCount);
  }
}
