import type { Command } from "commander";
import { InputError } from "../../errors.js";
import { someText } from "../../options/values.js";
import { interruptSignal } from "../exit.js";
import type { GlobalOptions } from "../options.js";
import { emitPieces } from "../output.js";

export function samples(parent: Command): void {
  const command = parent
    .command("samples")
    .description("write every sample as one tidy table")
    .argument("[id...]", "ids of experiments or runs (default: all)")
    .option("--out <file>", "a .csv or .parquet file (default: CSV on standard output)", someText)
    .action((ids: string[]) => writeSamples(ids, command.opts().out, command.optsWithGlobals()));
}

export function samplesFormatOf(out: string | undefined): "csv" | "parquet" {
  const format = /\.(csv|parquet)$/i.exec(out ?? ".csv")?.[1]?.toLowerCase();
  if (format === "csv" || format === "parquet") return format;
  throw new InputError(`${out} does not say in which format to write the samples`, "end its name in .csv or .parquet");
}

export async function writeSamples(
  ids: readonly string[],
  out: string | undefined,
  options: GlobalOptions,
): Promise<void> {
  const format = samplesFormatOf(out);
  const { nodesNamed } = await import("../../evidence/bundle/select.js");
  const { samplesTable } = await import("../../reporting/samples.js");
  const { reading } = await import("../reading.js");
  await reading(options, async (catalogue) => {
    const runs =
      ids.length > 0 ? ids.flatMap((id) => nodesNamed(catalogue, id)) : catalogue.runs().map(({ node }) => node);
    await emitPieces(samplesTable(catalogue, runs, format), out, out === undefined ? undefined : interruptSignal());
  });
}
