import { setFlagsFromString } from "node:v8";
import type { Command } from "commander";
import { findGenerator, RDF_GENERATORS } from "../../curation/rdf-generators.js";
import type { RdfGenerator } from "../../datasets/rdf-generator.js";
import { remarkScale } from "../../datasets/remark/scale.js";
import { InputError } from "../../errors.js";
import { readOptions } from "../../options/schema.js";
import { commaSeparated, oneOf } from "../../options/values.js";
import { addFields, typedFor } from "../fields.js";
import { each, type GlobalOptions, seedOption } from "../options.js";
import { emit, emitJson, emitTables } from "../output.js";

interface Options extends GlobalOptions {
  readonly format?: ("ntriples" | "parquet")[];
  readonly gzip?: boolean;
  readonly out?: string;
}

function withOutput(command: Command): Command {
  const formats = each((value) => commaSeparated(value).map(oneOf("ntriples", "parquet")));
  return command
    .option("--format <format...>", "ntriples or parquet (default: ntriples)", formats)
    .option("--gzip", "compress the N-Triples")
    .option("--out <dir>", "where to write (default: the ledger's cache)");
}

async function generate(generator: RdfGenerator, options: Options): Promise<void> {
  const { format: formats, gzip, out } = options;
  if (gzip && formats?.includes("ntriples") === false) {
    throw new InputError(
      "--gzip is for N-Triples; Parquet is compressed already",
      "add --format ntriples, or drop --gzip",
    );
  }
  // Gathering rows makes much garbage, and V8 would let the heap grow to four times what is live.
  if (formats?.includes("parquet")) setFlagsFromString("--heap-growing-percent=30");
  const { recordGenerated } = await import("../../curation/generated-data.js");
  const { filesTable, identityOf, watched } = await import("../dataset-output.js");
  const { written, json } = await watched("generating", options, (ledger, watch) =>
    recordGenerated(ledger, generator, { out, formats, gzip, ...watch }),
  );
  if (options.json) return emitJson({ dataset: json });

  const notes = [identityOf(json), ...(written.recipe.model?.departures ?? [])];
  const title = `${written.title}: ${written.triples.toLocaleString("en")} triples`;
  await emitTables([{ ...filesTable(written.files, notes), title }]);
}

export function generateRemark(parent: Command): void {
  const command = parent
    .command("remark")
    .description("documents, authors and subjects, as N-Triples or as a property graph")
    .option("--scale <n>", "1 is about 200,000 triples", remarkScale, 1)
    .addOption(seedOption())
    .option("--model <file>", "your own data model, in Turtle");
  withOutput(command)
    .option("--print-model", "print the model, to start your own from, and write nothing")
    .action(async () => {
      const options = command.optsWithGlobals<Options & { scale: number; seed: string; model?: string }>();
      const model = await (await import("../../datasets/remark/model.js")).loadModel(options.model);
      if (command.opts().printModel) return emit(model.turtle);
      const { remarkData } = await import("../../datasets/remark/remark-data.js");
      const { remarkGenerator } = await import("../../datasets/remark/generate.js");
      await generate(remarkGenerator(remarkData(model, options), model), options);
    });
}

/** One command for each generator of the registry. */
export async function generateRdf(parent: Command): Promise<void> {
  for (const manifest of await Promise.all(Object.keys(RDF_GENERATORS).map(findGenerator))) {
    const command = addFields(parent.command(manifest.name).description(manifest.description), manifest.options);
    withOutput(command).action(async () => {
      await generate(await manifest.make(readOptions(manifest.options, typedFor(command))), command.optsWithGlobals());
    });
  }
}
