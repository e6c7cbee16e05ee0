import type { Command } from "commander";
import { remarkScale } from "../../datasets/remark/scale.js";
import { InputError } from "../../errors.js";
import { commaSeparated, oneOf } from "../../options/values.js";
import { each, type GlobalOptions, seedOption } from "../options.js";
import { emit, emitJson, emitTables } from "../output.js";

interface Options extends GlobalOptions {
  readonly scale: number;
  readonly seed: string;
  readonly model?: string;
  readonly format?: ("ntriples" | "parquet")[];
  readonly gzip?: boolean;
  readonly out?: string;
  readonly printModel?: boolean;
}

export function generateRemark(parent: Command): void {
  const formats = each((value) => commaSeparated(value).map(oneOf("ntriples", "parquet")));
  const command = parent
    .command("remark")
    .description("documents, authors and subjects, as N-Triples or as a property graph")
    .option("--scale <n>", "1 is about 200,000 triples", remarkScale, 1)
    .addOption(seedOption())
    .option("--model <file>", "your own data model, in Turtle")
    .option("--format <format...>", "ntriples or parquet (default: ntriples)", formats)
    .option("--gzip", "compress the N-Triples")
    .option("--out <dir>", "where to write (default: the ledger's cache)")
    .option("--print-model", "print the model, to start your own from, and write nothing")
    .action(() => generate(command.optsWithGlobals()));
}

async function generate(options: Options): Promise<void> {
  const { format: formats = ["ntriples"], gzip = false, out } = options;
  if (gzip && !formats.includes("ntriples")) {
    throw new InputError(
      "--gzip is for N-Triples; Parquet is compressed already",
      "add --format ntriples, or drop --gzip",
    );
  }
  const { loadModel } = await import("../../datasets/remark/model.js");
  const model = await loadModel(options.model);
  if (options.printModel) return emit(model.turtle);

  const { remarkData } = await import("../../datasets/remark/remark-data.js");

  const { recordRemarkData } = await import("../../curation/remark-data.js");
  const { filesTable, identityOf, watched } = await import("../dataset-output.js");

  const data = remarkData(model, options);
  const { written, json } = await watched("generating", options, (ledger, { signal, onProgress: tell }) => {
    const onProgress = (done: number, total: number): void => tell?.("", done, total);
    return recordRemarkData(ledger, model, data, { out, formats, gzip, signal, onProgress });
  });
  if (options.json) return emitJson({ dataset: json });

  const notes = [identityOf(json), ...(written.recipe.model?.departures ?? [])];
  const title = `${written.title}: ${written.triples.toLocaleString("en")} triples`;
  await emitTables([{ ...filesTable(written.files, notes), title }]);
}
