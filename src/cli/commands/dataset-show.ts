import type { Command } from "commander";
import type { GlobalOptions } from "../options.js";
import { emitJson, emitTables } from "../output.js";

export function datasetShow(parent: Command): void {
  const command = parent
    .command("show")
    .description("show a dataset's hash, counts, profile, origin and files")
    .argument("<id>", "the start of a dataset's id or content hash")
    .action((id: string) => show(id, command.optsWithGlobals()));
}

async function show(id: string, options: GlobalOptions): Promise<void> {
  const { findDataset, storedDataset } = await import("../../curation/stored-datasets.js");
  const { localReport } = await import("../../reporting/local.js");
  const { reading } = await import("../reading.js");
  await reading(options, async (catalogue) => {
    const { node } = findDataset(catalogue, id);
    if (options.json) return emitJson({ dataset: await storedDataset(catalogue, node) });
    await emitTables((await localReport(catalogue, "dataset", { data: [node] })).flatMap(({ tables }) => tables));
  });
}
