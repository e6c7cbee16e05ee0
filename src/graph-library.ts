import type * as imports from "./curation/dataset-import.js";
import type * as graphs from "./curation/graph-data.js";
import type * as generation from "./curation/graph-generate.js";
import type { GraphFormat } from "./datasets/graph/estimate.js";
import type { Graph } from "./datasets/graph/graph.js";
import type { GeneratorChoice } from "./datasets/graph-generators.js";
import type * as identifiers from "./evidence/bundle/identifiers.js";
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

const graphData = () => import("./curation/graph-data.js");

async function normalised<Options extends Parameters<typeof identifiers.normalised>[0]>(
  options: Options,
): Promise<Options> {
  return (await import("./evidence/bundle/identifiers.js")).normalised(options);
}

/** As `assay dataset import`, of a path, a URL or a published graph's name. */
export async function importDataset(
  address: string,
  options: ImportOptions,
): Promise<{ dataset: DatasetJson; warnings: string[] }> {
  const { json, warnings } = await watched("importing", options, async (ledger, watch) =>
    (await import("./curation/dataset-import.js")).importDataset(ledger, address, {
      ...(await normalised(options)),
      ...watch,
    }),
  );
  return { dataset: json, warnings };
}

/** A graph by its id, or by its file, which is imported if need be. Its edges stream from the ledger's cache. */
export async function openGraph(
  fileOrId: string,
  options: ImportOptions,
): Promise<{ dataset: DatasetJson; graph: Graph; warnings: readonly string[] }> {
  const { json, graph, warnings } = await watched("opening", options, async (ledger, watch) =>
    (await graphData()).openGraph(ledger, fileOrId, { ...(await normalised(options)), ...watch }),
  );
  return { dataset: json, graph, warnings };
}

/** As `assay generate graph500`, `smooth`, `noisy`, `rmat` or `network`. */
export function generateGraph(options: GenerateGraphOptions): Promise<DatasetJson> {
  return watched("generating", options, async (ledger, watch) => {
    const { chosenGenerator } = await import("./datasets/graph-generators.js");
    const generator = await chosenGenerator(options);
    const generation = await import("./curation/graph-generate.js");
    return (await generation.generateGraph(ledger, generator, { ...(await normalised(options)), ...watch })).json;
  });
}

/** As `assay dataset derive`, but what the cache has is not made again. */
export function deriveGraph(id: string, options: DeriveOptions): Promise<DatasetJson> {
  return watched("deriving", options, async (ledger, watch) => {
    const graphs = await graphData();
    const parent = await graphs.openGraph(ledger, id, watch);
    return (await graphs.derivedGraph(ledger, parent, options, { ...(await normalised(options)), ...watch })).json;
  });
}

/** As `assay dataset write`. */
export function writeGraph(id: string, options: WriteOptions): Promise<DatasetJson> {
  return watched("writing", options, async (ledger, watch) => {
    const graphs = await graphData();
    const data = await graphs.openGraph(ledger, id, watch);
    const { files, triples } = await graphs.writeGraphData(ledger, data, { ...options, ...watch });
    return { ...data.json, files, triples };
  });
}
