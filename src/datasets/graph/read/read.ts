import { counted } from "../../../counted.js";
import { InputError } from "../../../errors.js";
import type { RawGraph, Step, Work } from "../graph.js";
import { Stopwatch } from "../stopwatch.js";
import { readDimacs } from "./dimacs.js";
import { readEdgeTable } from "./edge-table.js";
import { sizeOf } from "./file.js";
import { type GraphFileFormat, graphFormatByName, graphFormatOf, MARKED_BY_COMMENT } from "./formats.js";
import { readKonect } from "./konect.js";
import { readLgl } from "./lgl.js";
import { readMatrixMarket } from "./matrix-market.js";
import { readMetis } from "./metis.js";
import { readAdjacencyList } from "./networkx.js";
import { readNodeTable } from "./node-table.js";
import { readPajek } from "./pajek.js";
import { filesOf, wholeTable } from "./parts.js";
import { type Reader, Reading, type ReadOptions } from "./reading.js";
import { readSif } from "./sif.js";

export interface ReadGraph {
  /** Its `edgeCount` is exact. It can be read for as long as the scratch folder stays. */
  readonly graph: RawGraph;
  readonly format: GraphFileFormat;
  /** Every file that was read, the given one or the first part first. */
  readonly paths: string[];
  readonly warnings: string[];
  /** `parse` counts edges, and `number-vertices` vertices. */
  readonly steps: Step[];
}

const READERS: Readonly<Record<GraphFileFormat, Reader>> = {
  edgelist: readEdgeTable,
  snap: readEdgeTable,
  csv: readEdgeTable,
  konect: readKonect,
  "matrix-market": readMatrixMarket,
  dimacs: readDimacs,
  metis: readMetis,
  pajek: readPajek,
  gml: async (reading) => (await import("./gml.js")).readGml(reading),
  graphml: async (reading) => new (await import("./graphml.js")).GraphmlFile(reading).read(),
  gexf: async (reading) => new (await import("./gexf.js")).GexfFile(reading).read(),
  adjlist: readAdjacencyList,
  lgl: readLgl,
  sif: readSif,
  graphalytics: async (reading) => (await import("./graphalytics.js")).readGraphalytics(reading),
  parquet: async (reading) => (await import("./parquet.js")).readParquet(reading),
};

const WITH_COLUMNS: readonly GraphFileFormat[] = ["edgelist", "snap", "csv", "parquet"];
const WITH_NODE_TABLE: readonly GraphFileFormat[] = [
  ...WITH_COLUMNS,
  "konect",
  "matrix-market",
  "adjlist",
  "lgl",
  "sif",
];

/** Reads a graph file of any format. Its loops and duplicates stay in. */
export async function readGraph(path: string, options: ReadOptions, work: Work): Promise<ReadGraph> {
  const watch = new Stopwatch("parse");
  const [first = path] = await filesOf(path);
  const reading = new Reading(first, options, work);
  reading.parts = await wholeTable(path, reading.warn);
  reading.paths.push(...reading.parts.slice(1));
  await sizeOf(first);
  const format = await graphFormatOf(first, options.format);
  checkOptions(reading, format);
  if (options.nodes !== undefined) await readNodes(reading, options.nodes);
  await READERS[format](reading).catch((error) => Promise.reject(withEdgeListFix(error, format, reading)));
  watch.turnTo("number-vertices");
  const graph = await reading.finish();
  if (graph.vertices.count === 0 && !WITH_COLUMNS.includes(format) && WITH_NODE_TABLE.includes(format)) {
    throw new InputError(`${first} holds no vertices`, "check that it is the right file, and whole");
  }
  const steps = [watch.step("parse", graph.edgeCount), watch.step("number-vertices", graph.vertices.count)];
  return { graph, format, paths: reading.paths, warnings: reading.warnings, steps };
}

/** An edge list may keep, as a comment, the header of the format that it was made from. */
function withEdgeListFix(error: unknown, format: GraphFileFormat, { path, options }: Reading): unknown {
  const byComment = MARKED_BY_COMMENT.includes(format) && format !== "snap" && graphFormatByName(path) !== format;
  if (!(error instanceof InputError) || !byComment || options.format || !error.message.includes(", line "))
    return error;
  const hint = `its first lines mark it as ${format}, and --format edgelist reads it as a plain edge list`;
  return new InputError(error.message, `${error.fix}; ${hint}`);
}

function checkOptions({ path, parts, options: { nodes, columns } }: Reading, format: GraphFileFormat): void {
  if (parts.length > 1 && !WITH_COLUMNS.includes(format)) {
    const cause = `${path} is one of ${parts.length} parts, and only a table is read in parts, not ${format}`;
    throw new InputError(cause, "join them into one file, under another name");
  }
  if (nodes !== undefined && !WITH_NODE_TABLE.includes(format)) {
    throw new InputError(`${path} is read as ${format}, which lists its own vertices`, "leave out --nodes");
  }
  if (columns && !WITH_COLUMNS.includes(format)) {
    throw new InputError(`${path} is read as ${format}, which has no named columns`, "leave out --columns");
  }
  if (columns && (columns.length !== 2 || columns[0]?.toLowerCase() === columns[1]?.toLowerCase())) {
    throw new InputError("--columns does not name two columns", "give --columns SOURCE,TARGET");
  }
}

async function readNodes(reading: Reading, path: string): Promise<void> {
  for (const file of await wholeTable(path, reading.warn)) {
    await sizeOf(file);
    reading.paths.push(file);
    if ((await graphFormatOf(file)) === "parquet") await (await import("./parquet.js")).readParquetNodes(reading, file);
    else await readNodeTable(reading, file);
  }
  reading.checks.push(({ vertices }) => {
    const unlisted = vertices.count - reading.vertices.count;
    if (unlisted > 0) reading.warn(`${path} lacks ${counted(unlisted, "vertex", "vertices")} of ${reading.path}`);
  });
}
