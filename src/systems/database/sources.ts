/* Our graphs as typed rows, for a database whose bulk loader has a format of its own. */
import { WEIGHT } from "../../datasets/graph/graph.js";
import { edgeTable, nodeTable, type Table } from "../../datasets/tables/schema.js";
import { inBatches } from "../../grouped.js";
import { cellOf, type Network } from "../../operations/inva/network.js";
import { type PairFiles, readPairs } from "../line/pairs.js";
import { LABEL, RELATIONSHIP } from "./cypher.js";
import type { TableFiles } from "./tables.js";

type Batches = AsyncIterable<readonly (readonly unknown[])[]> | Iterable<readonly (readonly unknown[])[]>;

/** A label's nodes or a type's relationships, with its rows in batches. */
export interface Source {
  readonly table: Table;
  readonly batches: Batches;
}

const BATCH_ROWS = 1 << 14;

const batchesOf = (count: number, rowAt: (row: number) => unknown[]): Iterable<unknown[][]> =>
  inBatches(count, BATCH_ROWS, rowAt);

export function sourcesOfPairs(files: PairFiles): Source[] {
  async function* links(): AsyncGenerator<unknown[][]> {
    for await (const { count, ends, weights } of readPairs(files, BATCH_ROWS)) {
      yield* batchesOf(count, (row) => [ends[2 * row], ends[2 * row + 1], ...(weights ? [weights[row]] : [])]);
    }
  }
  return [
    { table: nodeTable(LABEL, {}), batches: batchesOf(files.graph.vertices, (row) => [row]) },
    { table: edgeTable(LABEL, RELATIONSHIP, LABEL, files.weightsPath ? { [WEIGHT]: "float" } : {}), batches: links() },
  ];
}

export function sourcesOfNetwork({ nodes, sources, targets, columns }: Network): Source[] {
  return (["nodes", "links"] as const).map((of) => {
    const own = columns.filter((column) => column.of === of);
    const properties = Object.fromEntries(
      own.map(({ name, type }) => [name, type === "number" ? "float" : type] as const),
    );
    const keys = of === "nodes" ? [nodes] : [sources, targets];
    const rowAt = (row: number): unknown[] => [...keys.map((ids) => ids[row]), ...own.map((each) => cellOf(each, row))];
    return {
      table: of === "nodes" ? nodeTable(LABEL, properties) : edgeTable(LABEL, RELATIONSHIP, LABEL, properties),
      batches: batchesOf(keys[0]?.length ?? 0, rowAt),
    };
  });
}

export function sourcesOfTables({ tables }: TableFiles): Source[] {
  async function* read(path: string): AsyncGenerator<unknown[][]> {
    const { parquetRows } = await import("../../datasets/parquet-rows.js");
    for await (const batch of (await parquetRows(path)).batches()) {
      const vectors = batch.schema.fields.map((_, at) => batch.getChildAt(at));
      yield* batchesOf(batch.numRows, (row) => vectors.map((vector) => vector?.get(row)));
    }
  }
  return tables.map((table) => ({ table, batches: read(table.path) }));
}
