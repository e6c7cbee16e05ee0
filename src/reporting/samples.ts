/* Every sample of some runs as one tidy table: a row for each execution, with all that tells it from the others. */
import { readFileSync } from "node:fs";
import type { Table } from "apache-arrow";
import { type Catalogue, type Entry, timeOf } from "../evidence/catalogue.js";
import { LedgerIndex } from "../evidence/ledger-index.js";
import { hashOfNiUri, idOf } from "../evidence/record.js";
import type { Solution } from "../evidence/results.js";
import { type ColumnType, decodeSamples, type Sample, tableOf } from "../evidence/samples.js";
import { stepping } from "../evidence/stepping.js";
import { expand } from "../evidence/vocabulary.js";
import { isTimed, type Outcome } from "../operations/operation.js";
import { packageFile } from "../package.js";
import { csvOf } from "./render/csv.js";
import { outcomeName } from "./table.js";
import { numberOf, rowsBy, rowsWith, textOf } from "./views/view.js";

const COLUMNS = {
  experiment: "Utf8",
  run: "Utf8",
  suite: "Utf8",
  system: "Utf8",
  version: "Utf8",
  label: "Utf8",
  threads: "Int32",
  clients: "Int32",
  dataset: "Utf8",
  content_hash: "Utf8",
  ordering: "Utf8",
  packed: "Bool",
  operation: "Utf8",
  kernel: "Utf8",
  outcome: "Utf8",
  phase: "Utf8",
  position: "Int32",
  request: "Int32",
  turn: "Int32",
  tainted: "Bool",
  start_vertex: "Utf8",
  vertices_reached: "Float64",
  edges_traversed: "Float64",
  rows: "Float64",
  clock: "Utf8",
  wall_seconds: "Float64",
  cpu_seconds: "Float64",
  round_trip_seconds: "Float64",
} as const satisfies Record<string, ColumnType>;

type Row = Record<keyof typeof COLUMNS, string | number | boolean | null | undefined>;

/** @param starts the query's rows for the sample's operation, which differ only in their start vertex */
function rowOf(sample: Sample, starts: readonly Solution[]): Row {
  const [about = {}] = starts;
  const text = (variable: string): string | undefined => about[variable]?.value;
  // A search takes its start vertices in turn, and betweenness all at once.
  const from = text("kernel") === "bc" ? starts : starts.slice(sample.choice, sample.choice + 1);
  const outcome = outcomeName(textOf(about, "outcome"));
  const timed: Partial<Sample> = isTimed(outcome as Outcome) ? sample : {};
  const byAdapter = text("clock") === expand("assay:AdapterClock");
  return {
    experiment: idOf(text("experiment") ?? textOf(about, "run")),
    run: idOf(textOf(about, "run")),
    suite: text("suite"),
    system: text("system"),
    version: text("version"),
    label: text("label"),
    threads: numberOf(about, "threads"),
    clients: numberOf(about, "clients"),
    dataset: text("dataset"),
    content_hash: text("hash"),
    ordering: text("ordering"),
    packed: about.packed && text("packed") === "true",
    operation: sample.operation,
    kernel: text("kernel"),
    outcome,
    phase: sample.phase,
    position: sample.position,
    request: sample.choice,
    turn: sample.turn,
    tainted: sample.tainted,
    start_vertex: from.flatMap(({ start }) => start?.value ?? []).join(" ") || undefined,
    vertices_reached: from.length === 1 ? numberOf(from[0], "reached") : undefined,
    edges_traversed: timed.edgesTraversed,
    rows: timed.rows,
    clock: byAdapter ? "adapter" : text("clock") === expand("assay:RoundTrip") ? "round-trip" : "other",
    wall_seconds: timed.seconds,
    cpu_seconds: timed.cpuSeconds,
    round_trip_seconds: byAdapter ? timed.roundTripSeconds : undefined,
  };
}

/** Only the records of this many runs are in memory together. */
const RUNS_AT_ONCE = 40;
const ROWS_PER_GROUP = 50_000;

const TYPES = Object.entries(COLUMNS) as [keyof Row, ColumnType][];

/** The query's rows for each of some runs. */
async function described(
  catalogue: Catalogue,
  runs: readonly Entry[],
): Promise<ReadonlyMap<string, readonly Solution[]>> {
  const index = LedgerIndex.of(catalogue.closure(runs.map(({ node }) => node)));
  const query = readFileSync(packageFile("src/reporting/samples.rq"), "utf8");
  return rowsBy((await index.select(query).finally(() => index.free())).results.bindings, "run");
}

/** The rows of one run after another, the oldest first. */
async function* rowsByRun(catalogue: Catalogue, nodes: readonly string[]): AsyncGenerator<Row[]> {
  const chosen = new Set(nodes);
  const runs = catalogue.runs().filter(({ node }) => chosen.has(node));
  runs.sort((a, b) => timeOf(a) - timeOf(b) || (a.node < b.node ? -1 : 1));
  let batch: ReadonlyMap<string, readonly Solution[]> = new Map();
  for (const [at, { node }] of stepping([...runs.entries()], "reading samples", catalogue.onProgress)) {
    if (at % RUNS_AT_ONCE === 0) batch = await described(catalogue, runs.slice(at, at + RUNS_AT_ONCE));
    const about = batch.get(node);
    if (!about) continue;
    const samples = await decodeSamples(catalogue.ledger.readBlob(hashOfNiUri(textOf(about[0], "samples")) ?? ""));
    yield samples.map((sample) => rowOf(sample, rowsWith(about, "operation", sample.operation)));
  }
}

async function* tablesOf(runs: AsyncIterable<Row[]>): AsyncGenerator<Table> {
  // A file without rows still has its columns.
  yield await tableOf<Row>([], TYPES);
  for await (const rows of runs) yield await tableOf(rows, TYPES);
}

/**
 * The samples of some runs, less the retracted ones, as the pieces of a file. An operation that failed at any point has no
 * time in any row.
 */
export async function* samplesTable(
  catalogue: Catalogue,
  runs: readonly string[],
  format: "csv" | "parquet",
): AsyncGenerator<string | Uint8Array> {
  if (format === "parquet") {
    const { parquetChunks } = await import("../datasets/parquet.js");
    return yield* parquetChunks(tablesOf(rowsByRun(catalogue, runs)), ROWS_PER_GROUP, { zstd: true });
  }
  const names = TYPES.map(([name]) => name);
  yield csvOf([names]);
  for await (const rows of rowsByRun(catalogue, runs)) yield csvOf(rows.map((row) => names.map((name) => row[name])));
}
