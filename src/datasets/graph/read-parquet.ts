import type { Data, RecordBatch } from "apache-arrow";
import { InputError } from "../../errors.js";
import { type ParquetRows, parquetRows } from "../parquet-rows.js";
import { columnOfArrow, columnTypeOf } from "./arrow-columns.js";
import { checkpoint } from "./batches.js";
import { ColumnBuilder, compareValues, wordsOf } from "./columns.js";
import type { Column, EdgeBatch, Field, Graph, VertexIds, Vertices, Work } from "./graph.js";
import { type GraphFooter, graphFooterOf } from "./parquet-footer.js";
import { type VertexIndex, vertexIndex } from "./vertex-index.js";

/** One of our two files. */
interface GraphTable {
  readonly path: string;
  readonly rows: ParquetRows;
  readonly footer: GraphFooter;
  /** The id, or the source and the target. */
  readonly keys: readonly Field[];
  readonly attributes: readonly Field[];
}

/**
 * A simple graph from the files that `writeGraph` made of it. The vertices are held in memory and the edges streamed.
 * Their order is checked as they pass, and never restored.
 */
export async function openParquet(
  paths: { readonly nodes: string; readonly edges: string },
  work: Work,
): Promise<Graph> {
  const nodes = await openTable(paths.nodes, "nodes");
  const edges = await openTable(paths.edges, "edges");
  const agree = (["directed", "vertices", "edges"] as const).every((key) => nodes.footer[key] === edges.footer[key]);
  if (!agree || edges.keys.some(({ type }) => type !== nodes.keys[0]?.type)) {
    throw new InputError(`${paths.nodes} and ${paths.edges} are of different graphs`, "use the two files of one graph");
  }
  const vertices = await verticesOf(nodes, work);
  let index: VertexIndex | undefined;
  return {
    simple: true,
    directed: edges.footer.directed,
    vertices,
    edgeFields: edges.attributes,
    edgeCount: edges.rows.rowCount,
    edges(): AsyncGenerator<EdgeBatch> {
      index ??= vertexIndex(vertices);
      return edgesOf(edges, index);
    },
  };
}

function notOurs(path: string, cause: string): InputError {
  return new InputError(`${path} ${cause}`, "import it with `assay dataset import`, or make the dataset again");
}

async function openTable(path: string, table: GraphFooter["table"]): Promise<GraphTable> {
  const rows = await parquetRows(path);
  const footer = graphFooterOf(rows.metadata);
  if (footer?.table !== table) throw notOurs(path, `is not a table of ${table} as assay writes them`);
  if (!footer.simple) throw notOurs(path, "is of a graph whose loops and duplicates have not been removed");
  const stated = table === "nodes" ? footer.vertices : footer.edges;
  if (rows.rowCount !== stated) throw notOurs(path, `has ${rows.rowCount} rows, but was written with ${stated}`);
  const keyNames = table === "nodes" ? ["id"] : ["source", "target"];
  const names = [...keyNames, ...footer.attributes];
  const fields = rows.schema.fields.flatMap((field, at): Field[] => {
    const [name, type] = [names[at], columnTypeOf(field.type)];
    const isKey = at < keyNames.length;
    const fits = !isKey || (field.name === name && (type === "integer" || type === "string"));
    return name !== undefined && type && fits ? [{ name, type }] : [];
  });
  if (fields.length !== names.length || rows.schema.fields.length !== names.length) {
    throw notOurs(path, "has other columns than it was written with");
  }
  return { path, rows, footer, keys: fields.slice(0, keyNames.length), attributes: fields.slice(keyNames.length) };
}

function columnsOf(batch: RecordBatch, { keys, attributes }: GraphTable): Column[] {
  return [...keys, ...attributes].map(({ name }, at) => columnOfArrow(name, batch.data.children[at] as Data));
}

async function verticesOf(table: GraphTable, work: Work): Promise<Vertices> {
  const count = table.rows.rowCount;
  const builders = table.attributes.map((field) => new ColumnBuilder(field, count));
  /** The ids take no memory for as long as they count up from 0. */
  let listed = table.keys[0]?.type === "string" ? new ColumnBuilder(table.keys[0], count) : undefined;
  let done = 0;
  for await (const batch of table.rows.batches()) {
    const [ids, ...attributes] = columnsOf(batch, table) as [Column, ...Column[]];
    if (!listed && !countsUp(ids, done)) {
      listed = new ColumnBuilder(ids, count);
      for (let id = 0; id < done; id++) listed.push(id);
    }
    listed?.append(ids);
    for (const [at, builder] of builders.entries()) builder.append(attributes[at] as Column);
    done += batch.numRows;
    await checkpoint(work, "reading vertices", done, count);
  }
  const ids: VertexIds = listed ? ascendingIds(listed.finish(), table.path) : { kind: "range" };
  return { count, ids, columns: builders.map((builder) => builder.finish()) };
}

function countsUp({ values, missing }: Column, first: number): boolean {
  const words = wordsOf(values as BigInt64Array);
  for (let row = 0; row < values.length; row++) {
    if (words[2 * row] !== ((first + row) | 0) || words[2 * row + 1] !== 0) return false;
  }
  return !missing;
}

function ascendingIds({ type, values, missing }: Column, path: string): VertexIds {
  if (missing) throw notOurs(path, "has a vertex without an id");
  for (let row = 1; row < values.length; row++) {
    if (compareValues(values[row - 1], values[row]) >= 0) throw notOurs(path, `is out of order at row ${row + 1}`);
  }
  return type === "string" ? { kind: "text", values } : { kind: "integer", values: values as BigInt64Array };
}

async function* edgesOf(table: GraphTable, index: VertexIndex): AsyncGenerator<EdgeBatch> {
  const last = { source: -1, target: -1 };
  let done = 0;
  for await (const rows of table.rows.batches()) {
    const [sourceIds, targetIds, ...columns] = columnsOf(rows, table) as [Column, Column, ...Column[]];
    const [sources, targets] = [index(sourceIds), index(targetIds)];
    if (!sources || !targets) throw notOurs(table.path, "has an edge that ends at no vertex of its table of nodes");
    const batch = { sources, targets, columns };
    const row = firstMisplaced(batch, table.footer.directed, last);
    if (row >= 0) throw notOurs(table.path, `is out of order at row ${done + row + 1}`);
    done += sources.length;
    yield batch;
  }
}

/** The first row that no simple graph could have there, or -1. It moves `last` on to the batch's last edge. */
function firstMisplaced(
  { sources, targets }: EdgeBatch,
  directed: boolean,
  last: { source: number; target: number },
): number {
  for (let row = 0; row < sources.length; row++) {
    const source = sources[row] as number;
    const target = targets[row] as number;
    if (source < last.source || (source === last.source && target <= last.target)) return row;
    if (source === target || (!directed && source > target)) return row;
    last.source = source;
    last.target = target;
  }
  return -1;
}
