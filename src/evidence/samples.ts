import type { Vector } from "apache-arrow";
import { z } from "zod";
import { OUTCOMES } from "../operations/operation.js";
import { PHASES } from "../operations/session.js";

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
});

/** One execution of an operation. */
export type Sample = Readonly<z.infer<typeof sampleSchema>>;

const OPTIONAL_COLUMNS = ["startSeconds", "repeat", "roundTripSeconds", "cpuSeconds", "turn", "mix"];

/** Raw samples as a Parquet file, one row each. */
export async function encodeSamples(samples: readonly Sample[]): Promise<Uint8Array> {
  const [arrow, parquet] = await Promise.all([import("apache-arrow"), import("parquet-wasm/node")]);
  const types = {
    operation: new arrow.Utf8(),
    phase: new arrow.Utf8(),
    position: new arrow.Int32(),
    group: new arrow.Int32(),
    choice: new arrow.Int32(),
    outcome: new arrow.Utf8(),
    seconds: new arrow.Float64(),
    ownSeconds: new arrow.Float64(),
    rows: new arrow.Int32(),
    tainted: new arrow.Bool(),
    startSeconds: new arrow.Float64(),
    repeat: new arrow.Bool(),
    roundTripSeconds: new arrow.Float64(),
    cpuSeconds: new arrow.Float64(),
    turn: new arrow.Int32(),
    mix: new arrow.Int32(),
  } satisfies Record<keyof Sample, unknown>;
  const columns: Record<string, Vector> = {};
  for (const [name, type] of Object.entries(types)) {
    const cellOf = (sample: Sample): unknown => sample[name as keyof Sample];
    if (OPTIONAL_COLUMNS.includes(name) && samples.every((sample) => cellOf(sample) === undefined)) continue;
    const values = samples.map((sample) => cellOf(sample) ?? null);
    columns[name] = arrow.vectorFromArray(values, type);
  }
  const stream = arrow.tableToIPC(new arrow.Table(columns), "stream");
  const properties = new parquet.WriterPropertiesBuilder().setCompression(parquet.Compression.ZSTD).build();
  return parquet.writeParquet(parquet.Table.fromIPCStream(stream), properties);
}

export async function decodeSamples(bytes: Uint8Array): Promise<Sample[]> {
  const [arrow, parquet] = await Promise.all([import("apache-arrow"), import("parquet-wasm/node")]);
  const table = arrow.tableFromIPC(parquet.readParquet(bytes).intoIPCStream());
  return table.toArray().map((row) => sampleSchema.parse(row.toJSON()));
}
