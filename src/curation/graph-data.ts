/*
 * How a suite comes by its graph. Each function gives one that is recorded in the ledger and kept in its cache. What the
 * cache has already costs a checksum of its files, and adds no activity.
 */
import { existsSync } from "node:fs";
import { isUrl } from "../datasets/download.js";
import type { GraphGenerator } from "../datasets/generator.js";
import { inHilbertOrder } from "../datasets/graph/hilbert.js";
import type { Written } from "../datasets/graph/write.js";
import { fileStem, outputBytes } from "../datasets/graph-output.js";
import { checkRoom } from "../datasets/room.js";
import { InputError } from "../errors.js";
import { annotateNode } from "../evidence/bundle/annotate.js";
import { Catalogue } from "../evidence/catalogue.js";
import type { Ledger } from "../evidence/ledger.js";
import { idOf } from "../evidence/record.js";
import { type ImportOptions, isGraph, isPublished, localImport } from "./dataset-import.js";
import { titleOf } from "./dataset-names.js";
import { cachedTables, recall, working } from "./graph-cache.js";
import { completeGraph } from "./graph-deferred.js";
import { type Changes, derivationRequest, deriveGraph } from "./graph-derive.js";
import { type GenerateGraphOptions, generateGraph, generationRequest } from "./graph-generate.js";
import { importGraph, importRequest } from "./graph-import.js";
import {
  type GraphData,
  type GraphOptions,
  type OutputOptions,
  outputWarnings,
  type RecordedGraph,
  recordedGraph,
  writeOutput,
} from "./graph-record.js";
import { findDataset } from "./stored-datasets.js";
import { originsOf, type StoredGraph, storedGraph } from "./stored-graphs.js";
import type { Watch } from "./watch.js";

export type { Changes, GraphData, GraphOptions };

function opened(ledger: Ledger, recorded: RecordedGraph, watch: Watch): Promise<GraphData> {
  const [nodes = "", edges = ""] = recorded.tables.map(({ path }) => path);
  return working(ledger, watch, async (work) => {
    const { openParquet } = await import("../datasets/graph/read-parquet.js");
    return { ...recorded, graph: await openParquet({ nodes, edges }, work) };
  });
}

async function fromCache(catalogue: Catalogue, stored: StoredGraph, watch: Watch): Promise<GraphData | undefined> {
  const { ledger } = catalogue;
  const tables = await cachedTables(ledger, stored.json.contentHash, watch);
  const title = titleOf(catalogue, stored.dataset.node);
  return tables && opened(ledger, recordedGraph(stored, tables, { title, files: tables }), watch);
}

async function recalled(ledger: Ledger, request: unknown, options: GraphOptions): Promise<GraphData | undefined> {
  const memo = options.fullProfile ? undefined : await recall(ledger, request, options.signal);
  if (!memo) return undefined;
  const catalogue = await Catalogue.open(ledger);
  const stored = storedGraph(catalogue, catalogue.entry(memo.origin));
  const data = stored && (await fromCache(catalogue, stored, options));
  if (!data) return undefined;
  const { doi, sharedDoi, title, license, source, domain } = options;
  await annotateNode(catalogue, stored.dataset.node, { doi, sharedDoi, title, license, source, domain });
  return { ...data, json: { ...data.json, title: title ?? data.json.title }, warnings: memo.warnings };
}

async function openById(ledger: Ledger, id: string, options: ImportOptions): Promise<GraphData> {
  const catalogue = await Catalogue.open(ledger);
  const { node } = findDataset(catalogue, id, true);
  const name = `dataset ${idOf(node).slice(0, 8)}`;
  const stored = storedGraph(catalogue, originsOf(catalogue, node)[0]);
  if (!stored) throw new InputError(`${name} is not a graph`, "choose one that has a GSI in `assay dataset list`");
  const { directed } = stored.json;
  if ((options.directed ?? directed) !== directed) {
    const fix = directed ? "derive an undirected one with --symmetrise" : "import its file again with --directed";
    throw new InputError(`${name} is ${directed ? "directed" : "undirected"}`, fix);
  }
  if (await completeGraph(ledger, stored.json.contentHash, options)) return openById(ledger, id, options);
  const data = await fromCache(catalogue, stored, options);
  if (data) return data;
  throw new InputError(
    `the ledger's cache lacks the files of ${name}, or they have changed`,
    `import, generate or derive it again; \`assay dataset show ${idOf(node).slice(0, 8)}\` says how it was made`,
  );
}

/** A graph by its file, URL or published name, which is imported if need be, or by its id. */
export async function openGraph(ledger: Ledger, fileOrId: string, given: ImportOptions = {}): Promise<GraphData> {
  if (!isUrl(fileOrId) && !isPublished(fileOrId) && !existsSync(fileOrId)) return openById(ledger, fileOrId, given);
  const { path, options, warnings } = await localImport(ledger, fileOrId, given);
  // The edge list's reader would take a triple's subject and predicate for the ends of an edge.
  if (!(await isGraph(path, options))) {
    throw new InputError(`${path} is RDF, not a graph file`, "give an edge list, Parquet or another graph format");
  }
  const known = await recalled(ledger, await importRequest(path, options), options);
  const data = known ?? (await opened(ledger, await importGraph(ledger, path, options), options));
  return { ...data, warnings: [...warnings, ...data.warnings] };
}

export async function generatedGraph(
  ledger: Ledger,
  generator: GraphGenerator,
  options: Omit<GenerateGraphOptions, keyof OutputOptions> = {},
): Promise<GraphData> {
  const known = await recalled(ledger, generationRequest(generator), options);
  return known ?? opened(ledger, await generateGraph(ledger, generator, options), options);
}

export async function derivedGraph(
  ledger: Ledger,
  parent: GraphData,
  changes: Changes,
  options: GraphOptions = {},
): Promise<GraphData> {
  const known = await recalled(ledger, derivationRequest(parent, changes), options);
  return known ?? opened(ledger, await deriveGraph(ledger, parent, changes, options), options);
}

/** Writes a graph in some formats, into the ledger's cache unless `out` says otherwise. It records nothing. */
export async function writeGraphData(
  ledger: Ledger,
  { graph, tables, json }: GraphData,
  options: Watch & OutputOptions & { readonly edgeOrder?: "source" | "hilbert" },
): Promise<Written & { warnings: string[] }> {
  const { out, formats = ["parquet"], gzip } = options;
  const material = { graph: () => graph, parquet: tables };
  const need = { folder: out ?? ledger.directory, bytes: outputBytes(material, { formats, gzip }) };
  await checkRoom([need], "free some space, write to another disk, or add --gzip");
  // Two graphs may share a title, but never a file.
  const name = options.name ?? `${fileStem(json.title ?? "")}-${json.id.slice(0, 8)}`;
  const written = await working(ledger, options, async (work) => {
    if (options.edgeOrder !== "hilbert") return writeOutput(ledger, material, { ...options, name }, work);
    const sorted = await inHilbertOrder(graph, work);
    return writeOutput(ledger, { graph: () => sorted.graph }, { ...options, name: `${name}-hilbert` }, work);
  });
  return { ...written, warnings: outputWarnings(graph, json, options) };
}
