import { type Command, InvalidArgumentError, Option } from "commander";
import { withReadOptions } from "../graph-options.js";
import type { InvaFlags } from "../inva-series.js";
import { each, integerBetween, seedOption, someText, withMeasureOptions } from "../options.js";
import { emit } from "../output.js";

function rating(value: string, earlier: Readonly<Record<string, number>> = {}): Record<string, number> {
  const [, system, points] = /^(.+)=([1-5])$/.exec(value.trim()) ?? [];
  if (!system) throw new InvalidArgumentError("Give SYSTEM=N with N from 1 (hard) to 5 (easy), such as kuzu=3.");
  return { ...earlier, [system]: Number(points) };
}

export function runInva(parent: Command): void {
  const replay = new Option("--workload <id>", "replay a recorded workload, by its id or that of a run of it");
  const command = parent
    .command("inva")
    .description("an analyst's exploration of a network: scopes and interactions, each against 1 s")
    .option("--system <name...>", "a built-in name, an endpoint's URL, or a name from assay.yaml", each(String))
    .option(
      "--data <graph...>",
      "a graph's file, URL or id, or d1, d2, d3, d6 or d8; several give a scalability limit (default: d1)",
      each(someText),
    )
    .option("--workflows <n>", "the scopes of a workload, each with its interactions", integerBetween(1, 1000), 8)
    .addOption(seedOption("the seed of the workload"))
    .option("--matrix <file>", "your own transition matrix, in YAML or JSON", someText)
    .option("--print-matrix", "print the default matrix, to start your own from, and run nothing")
    .option("--all-operations", "draw from all operations, not only from those that every system offers")
    .addOption(replay.argParser(someText).conflicts(["workflows", "seed", "matrix", "allOperations", "only"]))
    .option("--ease <system=n...>", "your rating of the ease of implementation, from 1 to 5", rating);
  withMeasureOptions(withReadOptions(command)).action(async () => {
    const options: InvaFlags & { readonly printMatrix?: boolean } = command.optsWithGlobals();
    if (options.printMatrix) await emit(await (await import("../../suites/inva/matrix.js")).defaultMatrixText());
    else await (await import("../inva-series.js")).runSeries(options);
  });
}
