import * as imports from "./curation/dataset-import.js";
import * as graphs from "./curation/graph-data.js";
import * as generation from "./curation/graph-generate.js";
import type { GraphGenerator } from "./datasets/generator.js";
import type { Graph } from "./datasets/graph/graph.js";
import type { GraphFormat } from "./datasets/graph/write.js";
import { graph500 } from "./datasets/kronecker/graph500.js";
import { smooth } from "./datasets/kronecker/smooth.js";
import { loadNetworkModel, network } from "./datasets/network/network.js";
import { normalised } from "./evidence/bundle/identifiers.js";
import type { DatasetJson } from "./evidence/json.js";
import { Ledger } from "./evidence/ledger.js";

interface InLedger {
  /** The ledger's folder. */
  readonly ledger: string;
}

export interface ImportOptions extends InLedger, imports.ImportOptions {}

export type GenerateGraphOptions = InLedger &
  generation.GenerateGraphOptions & { readonly seed?: string } & (
    | {
        readonly generator: "graph500";
        readonly scale: number;
        readonly edgefactor?: number;
        readonly weights?: boolean;
      }
    | { readonly generator: "smooth"; readonly scale: number; readonly edgefactor?: number }
    | { readonly generator: "network"; readonly scale?: number; readonly preset?: string; readonly model?: string }
  );

export interface DeriveOptions extends InLedger, graphs.Changes, graphs.GraphOptions {}

export interface WriteOptions extends InLedger {
  readonly formats?: readonly GraphFormat[];
  readonly out?: string;
  readonly gzip?: boolean;
  readonly signal?: AbortSignal;
}

/** As `assay dataset import`, of a path or a URL. */
export async function importDataset(
  address: string,
  options: ImportOptions,
): Promise<{ dataset: DatasetJson; warnings: string[] }> {
  const { json, warnings } = await imports.importDataset(new Ledger(options.ledger), address, normalised(options));
  return { dataset: json, warnings };
}

/** A graph by its id, or by its file, which is imported if need be. Its edges stream from the ledger's cache. */
export async function openGraph(
  fileOrId: string,
  options: ImportOptions,
): Promise<{ dataset: DatasetJson; graph: Graph; warnings: readonly string[] }> {
  const { json, graph, warnings } = await graphs.openGraph(new Ledger(options.ledger), fileOrId, normalised(options));
  return { dataset: json, graph, warnings };
}

async function generatorOf(options: GenerateGraphOptions): Promise<GraphGenerator> {
  if (options.generator === "graph500") return graph500(options);
  const seed = options.seed ?? "1";
  if (options.generator === "smooth") return smooth({ ...options, seed });
  return network(await loadNetworkModel({ preset: options.preset, path: options.model }), { ...options, seed });
}

/** As `assay generate graph500`, `smooth` or `network`. */
export async function generateGraph(options: GenerateGraphOptions): Promise<DatasetJson> {
  const generator = await generatorOf(options);
  return (await generation.generateGraph(new Ledger(options.ledger), generator, normalised(options))).json;
}

/** As `assay dataset derive`, but what the cache has is not made again. */
export async function deriveGraph(id: string, options: DeriveOptions): Promise<DatasetJson> {
  const ledger = new Ledger(options.ledger);
  const parent = await graphs.openGraph(ledger, id, { signal: options.signal });
  return (await graphs.derivedGraph(ledger, parent, options, normalised(options))).json;
}

/** As `assay dataset write`. */
export async function writeGraph(id: string, options: WriteOptions): Promise<DatasetJson> {
  const ledger = new Ledger(options.ledger);
  const data = await graphs.openGraph(ledger, id, { signal: options.signal });
  const { files, triples } = await graphs.writeGraphData(ledger, data, options);
  return { ...data.json, files, triples };
}
