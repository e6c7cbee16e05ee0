import type { Command } from "commander";
import type { GlobalOptions } from "../options.js";
import { emitJson, emitTables, say } from "../output.js";

export function datasetList(parent: Command): void {
  const command = parent
    .command("list")
    .description("list the datasets, with their hashes and DOIs")
    .action(() => list(command.optsWithGlobals()));
}

async function list(options: GlobalOptions): Promise<void> {
  const { listedDatasets } = await import("../../reporting/dataset-list.js");
  const { localReport } = await import("../../reporting/local.js");
  const { reading } = await import("../reading.js");
  await reading(options, async (catalogue) => {
    const [listed] = await localReport(catalogue, "datasets");
    const datasets = listedDatasets(listed);
    if (options.json) return emitJson({ datasets });
    if (datasets.length === 0) say("no datasets yet; try `assay dataset import FILE`");
    await emitTables(listed?.tables ?? []);
  });
}
