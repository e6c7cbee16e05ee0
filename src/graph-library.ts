import * as imports from "./curation/dataset-import.js";
import * as graphs from "./curation/graph-data.js";
import * as generation from "./curation/graph-generate.js";
import type { GraphFormat } from "./datasets/graph/estimate.js";
import type { Graph } from "./datasets/graph/graph.js";
import { chosenGenerator, type GeneratorChoice } from "./datasets/graph-generators.js";
import { normalised } from "./evidence/bundle/identifiers.js";
import type { DatasetJson } from "./evidence/json.js";
import { type InLedger, watched } from "./experiments/watched.js";

/** Options of the curation's, which is followed in another way. */
type Own<Options> = Omit<Options, "signal" | "onProgress" | "credit">;

export interface ImportOptions extends InLedger, Own<imports.ImportOptions> {}

export type GenerateGraphOptions = InLedger & Own<generation.GenerateGraphOptions> & GeneratorChoice;

export interface DeriveOptions extends InLedger, graphs.Changes, Own<graphs.GraphOptions> {}

export interface WriteOptions extends InLedger {
  readonly formats?: readonly GraphFormat[];
  readonly out?: string;
  readonly gzip?: boolean;
  readonly edgeOrder?: "source" | "hilbert";
}

/** As `assay dataset import`, of a path, a URL or a published graph's name. */
export async function importDataset(
  address: string,
  options: ImportOptions,
): Promise<{ dataset: DatasetJson; warnings: string[] }> {
  const { json, warnings } = await watched("importing", options, (ledger, watch) =>
    imports.importDataset(ledger, address, { ...normalised(options), ...watch }),
  );
  return { dataset: json, warnings };
}

/** A graph by its id, or by its file, which is imported if need be. Its edges stream from the ledger's cache. */
export async function openGraph(
  fileOrId: string,
  options: ImportOptions,
): Promise<{ dataset: DatasetJson; graph: Graph; warnings: readonly string[] }> {
  const { json, graph, warnings } = await watched("opening", options, (ledger, watch) =>
    graphs.openGraph(ledger, fileOrId, { ...normalised(options), ...watch }),
  );
  return { dataset: json, graph, warnings };
}

/** As `assay generate graph500`, `smooth`, `noisy`, `rmat` or `network`. */
export function generateGraph(options: GenerateGraphOptions): Promise<DatasetJson> {
  return watched("generating", options, async (ledger, watch) => {
    const generator = await chosenGenerator(options);
    return (await generation.generateGraph(ledger, generator, { ...normalised(options), ...watch })).json;
  });
}

/** As `assay dataset derive`, but what the cache has is not made again. */
export function deriveGraph(id: string, options: DeriveOptions): Promise<DatasetJson> {
  return watched("deriving", options, async (ledger, watch) => {
    const parent = await graphs.openGraph(ledger, id, watch);
    return (await graphs.derivedGraph(ledger, parent, options, { ...normalised(options), ...watch })).json;
  });
}

/** As `assay dataset write`. */
export function writeGraph(id: string, options: WriteOptions): Promise<DatasetJson> {
  return watched("writing", options, async (ledger, watch) => {
    const data = await graphs.openGraph(ledger, id, watch);
    const { files, triples } = await graphs.writeGraphData(ledger, data, { ...options, ...watch });
    return { ...data.json, files, triples };
  });
}
