import type { Table, Vector } from "apache-arrow";
import { z } from "zod";
import { OUTCOMES } from "../operations/operation.js";
import { PHASES } from "../operations/session.js";
import { type ColumnType, columnOf } from "./arrow-column.js";

const sampleSchema = z.object({
  operation: z.string(),
  phase: z.enum(PHASES),
  /** Counted from 1 since the system was last loaded or restarted. */
  position: z.number(),
  group: z.number(),
  /** Which of the operation's requests it was. The same number is the same request on every system. */
  choice: z.number(),
  outcome: z.enum(OUTCOMES),
  /** By the run's clock; null unless the outcome is `correct` or `unchecked`. */
  seconds: z.number().nullable(),
  ownSeconds: z.number().nullable(),
  rows: z.number().nullable(),
  tainted: z.boolean(),
  /** Under load: when it was due, from the start of its phase. `seconds` runs from then. */
  startSeconds: z.number().nullish(),
  /** Under load: whether the system had seen the request, at this level or an earlier one. */
  repeat: z.boolean().nullish(),
  /** In a run whose clock is the adapter's own. */
  roundTripSeconds: z.number().nullish(),
  /** Of all the processes of a system that the harness started, where it was read and is known exactly. */
  cpuSeconds: z.number().nullish(),
  /**
   * In an interleaved run: the turn in which the request went to each system. Null unless it was timed, and on a system
   * as warm as the others.
   */
  turn: z.number().nullish(),
  /** In a run of query mixes: the number of its mix in its phase. */
  mix: z.number().nullish(),
  /** Of a kernel, where the system counts them. */
  edgesTraversed: z.number().nullish(),
  /** Of a cold execution. */
  pageCacheDropped: z.boolean().nullish(),
});

/** One execution of an operation. */
export type Sample = Readonly<z.infer<typeof sampleSchema>>;

const COLUMNS = {
  operation: "Utf8",
  phase: "Utf8",
  position: "Int32",
  group: "Int32",
  choice: "Int32",
  outcome: "Utf8",
  seconds: "Float64",
  ownSeconds: "Float64",
  rows: "Int32",
  tainted: "Bool",
  startSeconds: "Float64",
  repeat: "Bool",
  roundTripSeconds: "Float64",
  cpuSeconds: "Float64",
  turn: "Int32",
  mix: "Int32",
  edgesTraversed: "Float64",
  pageCacheDropped: "Bool",
} as const satisfies Record<keyof Sample, ColumnType>;

export type { ColumnType };

/** Some rows as columns, in which a missing value is null. */
export async function tableOf<Row>(
  rows: readonly Row[],
  types: readonly (readonly [keyof Row & string, ColumnType])[],
): Promise<Table> {
  const arrow = await import("apache-arrow");
  const columns: Record<string, Vector> = {};
  for (const [name, type] of types) {
    columns[name] = columnOf(
      arrow,
      type,
      rows.map((row) => row[name] ?? null),
    );
  }
  return new arrow.Table(columns);
}

/** Raw samples as a Parquet file, one row each. An optional column that none of them has is left out. */
export async function encodeSamples(samples: readonly Sample[]): Promise<Uint8Array> {
  const isUsed = ([name]: [keyof Sample, ColumnType]): boolean =>
    !sampleSchema.shape[name].safeParse(undefined).success || samples.some((sample) => sample[name] !== undefined);
  const [arrow, parquet] = await Promise.all([import("apache-arrow"), import("parquet-wasm/node")]);
  const table = await tableOf(samples, (Object.entries(COLUMNS) as [keyof Sample, ColumnType][]).filter(isUsed));
  const properties = new parquet.WriterPropertiesBuilder().setCompression(parquet.Compression.ZSTD).build();
  return parquet.writeParquet(parquet.Table.fromIPCStream(arrow.tableToIPC(table, "stream")), properties);
}

export async function decodeSamples(bytes: Uint8Array): Promise<Sample[]> {
  const [arrow, parquet] = await Promise.all([import("apache-arrow"), import("parquet-wasm/node")]);
  const table = arrow.tableFromIPC(parquet.readParquet(bytes).intoIPCStream());
  const columns = table.schema.fields.map(({ name }, at) => [name, [...(table.getChildAt(at) ?? [])]] as const);
  return Array.from({ length: table.numRows }, (_, at) => {
    const row: Record<string, unknown> = {};
    for (const [name, values] of columns) row[name] = values[at];
    return sampleSchema.parse(row);
  });
}
