import type { Command } from "commander";
import type { GlobalOptions } from "../options.js";
import { emitJson, emitTables, say, textTable } from "../output.js";

export function datasetList(parent: Command): void {
  const command = parent
    .command("list")
    .description("list the datasets, with their hashes and DOIs")
    .option("--published", "list the well-known graphs that can be given by name")
    .action(() => (command.opts().published ? listPublished : list)(command.optsWithGlobals()));
}

async function listPublished({ json }: GlobalOptions): Promise<void> {
  const { publishedGraphs } = await import("../../datasets/published/list.js");
  const { numberColumns, textColumns } = await import("../../reporting/table.js");
  const published = (await publishedGraphs()).sort((a, b) => a.name.localeCompare(b.name, "en"));
  if (json) return emitJson({ published });
  const rows = published.map(({ name, domain = "", directed, vertices = 0, edges = 0 }) => [
    name,
    domain,
    directed ? "directed" : "undirected",
    ...[vertices, edges].map((count) => count.toLocaleString("en")),
  ]);
  const notes = ["Give a name wherever a graph's file is taken. --json has each one's address, checksum and citation."];
  const columns = [...textColumns("name", "domain", "direction"), ...numberColumns("vertices", "edges")];
  await emitTables([{ ...textTable([], rows, notes), columns }]);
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
