import { setImmediate } from "node:timers/promises";
import { type Table as ArrowTable, tableToIPC } from "apache-arrow";
import {
  Compression,
  EnabledStatistics,
  Encoding,
  type RecordBatch,
  Table,
  transformParquetStream,
  WriterPropertiesBuilder,
} from "parquet-wasm";

export interface ParquetOptions {
  /** Goes in the footer. With more than one key, the same rows no longer give the same bytes. */
  readonly metadata?: ReadonlyMap<string, string>;
  /** Integer columns whose neighbouring values are close. Stored as differences, they need no other compression. */
  readonly deltaColumns?: readonly string[];
  /** Columns whose least and greatest values would help no reader to skip rows. Finding them takes time. */
  readonly unsortedColumns?: readonly string[];
  /** Columns whose values seldom repeat, so that a dictionary would only take time. */
  readonly plainColumns?: readonly string[];
  /** A row group also ends at this size, as one with long texts can. */
  readonly groupBytes?: number;
  /** Smaller than Snappy, and slower. */
  readonly zstd?: boolean;
}

/**
 * The bytes of a Parquet file, with one row group in memory at a time.
 * @param batches at least one, all with the same schema
 */
export async function* parquetChunks(
  batches: Iterator<ArrowTable> | AsyncIterator<ArrowTable>,
  rowsPerGroup: number,
  options: ParquetOptions = {},
): AsyncGenerator<Uint8Array> {
  // An error must not cross into WebAssembly, where it would be a panic. So the input just ends, and we throw after.
  const failures: unknown[] = [];
  let stopped = false;
  const input = new ReadableStream<RecordBatch>({
    async pull(controller): Promise<void> {
      await setImmediate();
      try {
        const next = stopped ? undefined : await batches.next();
        if (!next || next.done) return controller.close();
        const table = Table.fromIPCStream(tableToIPC(next.value, "stream"));
        for (const batch of table.recordBatches()) controller.enqueue(batch);
        table.free();
      } catch (error) {
        failures.push(error);
        controller.close();
      }
    },
  });
  const properties = propertiesOf(rowsPerGroup, options);
  let output: ReadableStream<Uint8Array> | undefined;
  try {
    output = (await transformParquetStream(input, properties.build())) as ReadableStream<Uint8Array>;
    yield* output.values({ preventCancel: true });
  } catch (error) {
    failures.push(error);
  } finally {
    stopped = true;
    await output?.pipeTo(new WritableStream()).catch(() => {});
    await batches.return?.();
  }
  if (failures.length > 0) throw failures[0];
}

function propertiesOf(rowsPerGroup: number, options: ParquetOptions): WriterPropertiesBuilder {
  const compression = options.zstd ? Compression.ZSTD : Compression.SNAPPY;
  let builder = new WriterPropertiesBuilder().setCompression(compression).setMaxRowGroupSize(rowsPerGroup);
  if (options.metadata) builder = builder.setKeyValueMetadata(new Map(options.metadata));
  if (options.groupBytes) builder = builder.setMaxRowGroupBytes(options.groupBytes);
  for (const name of options.deltaColumns ?? []) {
    builder = builder
      .setColumnDictionaryEnabled(name, false)
      .setColumnEncoding(name, Encoding.DELTA_BINARY_PACKED)
      .setColumnCompression(name, Compression.UNCOMPRESSED);
  }
  for (const name of options.plainColumns ?? []) builder = builder.setColumnDictionaryEnabled(name, false);
  for (const name of options.unsortedColumns ?? []) {
    builder = builder.setColumnStatisticsEnabled(name, EnabledStatistics.None);
  }
  return builder;
}
