import { mkdir, open, rm } from "node:fs/promises";
import { resolve } from "node:path";
import { tuplesOf } from "../datasets/generator.js";
import { watchedEdges } from "../datasets/graph/batches.js";
import { type Column, type EdgeBatch, type RawGraph, WEIGHT, type Work } from "../datasets/graph/graph.js";
import { writeGraph } from "../datasets/graph/write.js";
import { isWeight } from "../datasets/graph/write-edge-list.js";
import { checkRoom } from "../datasets/room.js";
import { InputError } from "../errors.js";
import type { GraphFiles, GraphFormat, GraphShape } from "./session.js";

export interface GraphFilesOptions {
  /** The connection's `graphFormat`. */
  readonly format?: GraphFormat;
  /** A folder for these files alone. It is made if need be, and the caller removes it. */
  readonly out: string;
  /** Whether to keep a numeric `weight`, if the edges have one. They are kept by default. */
  readonly weights?: boolean;
  /** Whether it may have loops and duplicates. By default, unless it is a `Graph`. */
  readonly raw?: boolean;
}

/**
 * Writes a graph in the form that a system wants, before any clock starts. A vertex's id becomes its index, and of the
 * attributes only the weight stays. A `RawGraph` is written as it comes, with its loops and duplicates, which an RDF
 * store will merge.
 */
export async function writeGraphFiles(graph: RawGraph, options: GraphFilesOptions, work: Work): Promise<GraphFiles> {
  const { format = "ntriples", out, weights = true, raw = !("simple" in graph) } = options;
  const weightAt = weights ? graph.edgeFields.findIndex(isWeight) : -1;
  const weighted = weightAt >= 0;
  let edges = 0;
  const bare: RawGraph = {
    directed: graph.directed,
    vertices: { count: graph.vertices.count, ids: { kind: "range" }, columns: [] },
    edgeFields: weighted ? [{ name: WEIGHT, type: "float" }] : [],
    edgeCount: graph.edgeCount,
    async *edges(): AsyncGenerator<EdgeBatch> {
      edges = 0;
      for await (const { sources, targets, columns } of graph.edges()) {
        edges += sources.length;
        yield { sources, targets, columns: weighted ? [asFloats(columns[weightAt] as Column)] : [] };
      }
    },
  };
  const shape = (): GraphShape => ({ directed: graph.directed, vertices: graph.vertices.count, edges, weighted, raw });

  if (format === "pairs") return { format, ...(await writePairs(bare, out, work)), graph: shape() };
  const { files, triples = 0 } = await writeGraph(bare, { out, name: "graph", format }, work);
  const [path = "", edgesPath = ""] = files.map((file) => file.path);
  if (format === "parquet") return { format, verticesPath: path, path: edgesPath, graph: shape() };
  return format === "ntriples" ? { format, path, triples, graph: shape() } : { format, path, graph: shape() };
}

function asFloats(column: Column): Column {
  if (column.missing?.includes(1)) {
    throw new InputError("some edges have a weight and others have none", "derive a dataset with seeded weights");
  }
  if (column.type !== "integer") return column;
  return { name: WEIGHT, type: "float", values: Float64Array.from(column.values, Number) };
}

async function writePairs(graph: RawGraph, out: string, work: Work): Promise<{ path: string; weightsPath?: string }> {
  const path = resolve(out, "graph.pairs");
  const weightsPath = graph.edgeFields.length > 0 ? resolve(out, "graph.weights") : undefined;
  await mkdir(out, { recursive: true });
  const bytes = graph.edgeCount * (weightsPath ? 16 : 8);
  await checkRoom([{ folder: out, bytes }], "use a smaller graph, or free some space");
  const pairs = await open(path, "w");
  const weights = weightsPath ? await open(weightsPath, "w") : undefined;
  async function* batches(): AsyncGenerator<EdgeBatch> {
    for await (const batch of watchedEdges(graph, work, "writing pairs")) {
      const [column] = batch.columns;
      if (column?.type === "float") await weights?.writeFile(new Uint8Array(column.values.slice().buffer));
      yield batch;
    }
  }
  try {
    for await (const chunk of tuplesOf(batches())) await pairs.writeFile(chunk);
  } catch (error) {
    await Promise.all([path, weightsPath].map((each) => each && rm(each, { force: true })));
    throw error;
  } finally {
    await Promise.all([pairs.close(), weights?.close()]);
  }
  return { path, ...(weightsPath && { weightsPath }) };
}
