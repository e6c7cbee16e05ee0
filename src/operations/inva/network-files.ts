import { createWriteStream } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Column, Graph, Work } from "../../datasets/graph/graph.js";
import { collect, graphOfBatch } from "../../datasets/graph/memory.js";
import { writeGraph } from "../../datasets/graph/write.js";
import { inBatches } from "../../grouped.js";
import {
  type AttributeColumn,
  cellOf,
  type Network,
  type NetworkFiles,
  type NetworkFormat,
  shapeOf,
} from "./network.js";
import type { Scalar, Table } from "./requests.js";

const CSV_ROWS = 4096;

/** Writes a network in the form that a system wants, into a folder of its own, before any clock starts. */
export async function writeNetwork(
  network: Network,
  format: NetworkFormat,
  out: string,
  signal?: AbortSignal,
): Promise<NetworkFiles> {
  const shape = shapeOf(network);
  if (format === "csv") {
    const [nodesPath, linksPath] = [resolve(out, "nodes.csv"), resolve(out, "links.csv")];
    await mkdir(out, { recursive: true });
    await pipeline(csvChunks(network, "nodes"), createWriteStream(nodesPath), { signal });
    await pipeline(csvChunks(network, "links"), createWriteStream(linksPath), { signal });
    return { format, network: shape, nodesPath, linksPath };
  }
  const work: Work = { scratch: out, signal };
  const { files, triples = 0 } = await writeGraph(graphOf(network), { out, name: "network", format }, work);
  const [path = "", linksPath = ""] = files.map((file) => resolve(file.path));
  if (format === "ntriples") return { format, network: shape, path, triples };
  return { format, network: shape, nodesPath: path, linksPath };
}

/** For an adapter in Node that hands the rows to its system itself. */
export async function readNetwork(files: NetworkFiles): Promise<Network> {
  if (files.format !== "parquet") throw new TypeError(`a network is read from parquet, not from ${files.format}`);
  const { openParquet } = await import("../../datasets/graph/read-parquet.js");
  const paths = { nodes: files.nodesPath, edges: files.linksPath };
  const graph = await openParquet(paths, { scratch: dirname(files.nodesPath) });
  const { count, ids } = graph.vertices;
  const nodes = Uint32Array.from({ length: count }, (_, row) => (ids.kind === "range" ? row : Number(ids.values[row])));
  const links = await collect(graph);
  const idsOf = (rows: Uint32Array): Uint32Array =>
    ids.kind === "range" ? rows : rows.map((row) => nodes[row] as number);
  const columnsOf = (of: Table, columns: readonly Column[]): AttributeColumn[] =>
    columns.map(
      ({ name, type, values }) => ({ name, of, type: type === "float" ? "number" : type, values }) as AttributeColumn,
    );
  return {
    directed: graph.directed,
    nodes,
    sources: idsOf(links.sources),
    targets: idsOf(links.targets),
    columns: [...columnsOf("nodes", graph.vertices.columns), ...columnsOf("links", links.columns)],
  };
}

/** The links must ascend by source and then by target. */
function graphOf({ directed, nodes, sources, targets, columns }: Network): Graph {
  const columnsOf = (table: Table): Column[] =>
    columns
      .filter(({ of }) => of === table)
      .map(({ name, type, values }) => ({ name, type: type === "number" ? "float" : type, values }) as Column);
  const span = (nodes.at(-1) ?? -1) + 1;
  const gapless = span === nodes.length;
  const rows = new Uint32Array(span);
  for (const [row, id] of nodes.entries()) rows[id] = row;
  const rowsOf = (ends: Uint32Array): Uint32Array => (gapless ? ends : ends.map((id) => rows[id] as number));
  const ids = gapless
    ? { kind: "range" as const }
    : { kind: "integer" as const, values: BigInt64Array.from(nodes, BigInt) };
  const links = { sources: rowsOf(sources), targets: rowsOf(targets), columns: columnsOf("links") };
  return { ...graphOfBatch(directed, { count: nodes.length, ids, columns: columnsOf("nodes") }, links), simple: true };
}

async function* csvChunks(network: Network, table: Table): AsyncGenerator<string> {
  const { stringify } = await import("csv-stringify/sync");
  const keys = table === "nodes" ? { id: network.nodes } : { source: network.sources, target: network.targets };
  const ends = Object.values(keys);
  const columns = network.columns.filter(({ of }) => of === table);
  yield stringify([[...Object.keys(keys), ...columns.map(({ name }) => name)]]);
  const rowAt = (row: number): Scalar[] => [
    ...ends.map((ids) => ids[row] as number),
    ...columns.map((column) => cellOf(column, row)),
  ];
  for (const rows of inBatches(ends[0]?.length ?? 0, CSV_ROWS, rowAt)) {
    yield stringify(rows, { quoted_string: true, quoted_match: /^$/, cast: { boolean: String } });
  }
}
