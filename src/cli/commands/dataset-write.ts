import type { Command } from "commander";
import { directedOf } from "../../curation/graph-options.js";
import { oneOf } from "../../options/values.js";
import {
  type DirectionFlags,
  type OutputFlags,
  outputOf,
  withDirectionOptions,
  withOutputOptions,
} from "../graph-options.js";
import type { GlobalOptions } from "../options.js";

type Options = GlobalOptions & DirectionFlags & OutputFlags & { readonly edgeOrder?: "source" | "hilbert" };

export function datasetWrite(parent: Command): void {
  const command = parent
    .command("write")
    .description("write a graph as Parquet, N-Triples or an edge list")
    .argument("<graph>", "a graph's id or the start of it, or a file or published name to import")
    .option(
      "--edge-order <order>",
      "source (the default), or hilbert: along a Hilbert curve",
      oneOf("source", "hilbert"),
    )
    .action((graph: string) => write(graph, command.optsWithGlobals()));
  withDirectionOptions(withOutputOptions(command));
}

async function write(fileOrId: string, options: Options): Promise<void> {
  const { openGraph, writeGraphData } = await import("../../curation/graph-data.js");
  const { emitDataset, watched } = await import("../dataset-output.js");
  const output = { ...outputOf(options), edgeOrder: options.edgeOrder };

  const written = await watched("writing", options, async (ledger, watch) => {
    const data = await openGraph(ledger, fileOrId, { ...watch, directed: directedOf(options) });
    const { files, triples, warnings } = await writeGraphData(ledger, data, { ...watch, ...output });
    return { json: { ...data.json, files, triples }, warnings: [...data.warnings, ...warnings] };
  });
  await emitDataset(written, options, written.json.files);
}
