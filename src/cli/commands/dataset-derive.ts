import type { Command } from "commander";
import type { Changes } from "../../curation/graph-derive.js";
import { directedOf } from "../../curation/graph-options.js";
import { oneOf, someText } from "../../options/values.js";
import {
  type DirectionFlags,
  type OutputFlags,
  outputOf,
  type ProfileFlags,
  withDirectionOptions,
  withOutputOptions,
  withProfileOptions,
} from "../graph-options.js";
import { type GlobalOptions, seedOption } from "../options.js";

interface Options extends GlobalOptions, DirectionFlags, ProfileFlags, OutputFlags, Omit<Changes, "weights"> {
  readonly weights?: Changes["weights"] | true;
  readonly title?: string;
}

export function datasetDerive(parent: Command): void {
  const orderings = ["default", "degree", "reverse-degree", "random"];
  const command = parent
    .command("derive")
    .description("make a graph from another, and record its parent and its cost")
    .argument("<graph>", "a graph's id or the start of it, or a file or published name to import")
    .option("--symmetrise", "drop the directions, and merge opposite edges")
    .option(
      "--weights [distribution]",
      "draw weights: uniform, in (0, 1], or integer, 1 to 255",
      oneOf("uniform", "integer"),
    )
    .option("--pack", "remove the isolated vertices, and number the rest from 0")
    .option("--unpack", "add an isolated vertex for every unused id from 0 up")
    .option("--order <ordering>", `number the vertices from 0: ${orderings.join(", ")}`, oneOf(...orderings))
    .addOption(seedOption("the seed of the weights and of a random ordering"))
    .option("--title <text>", "its name in reports (default: the parent's, with what was done)", someText)
    .action((graph: string) => derive(graph, command.optsWithGlobals()));
  withOutputOptions(withProfileOptions(withDirectionOptions(command)));
}

async function derive(fileOrId: string, options: Options): Promise<void> {
  const { openGraph } = await import("../../curation/graph-data.js");
  const { derivationsOf, deriveGraph } = await import("../../curation/graph-derive.js");
  const { emitDataset, watched } = await import("../dataset-output.js");
  const { skipProfile, fullProfile, title } = options;
  const output = outputOf(options);
  const changes: Changes = { ...options, weights: options.weights === true ? "uniform" : options.weights };
  // Refuses a senseless request before a long import.
  derivationsOf(changes);

  const derived = await watched("deriving", options, async (ledger, watch) => {
    const from = await openGraph(ledger, fileOrId, { ...watch, skipProfile, directed: directedOf(options) });
    const made = await deriveGraph(ledger, from, changes, { ...watch, ...output, skipProfile, fullProfile, title });
    return { json: made.json, warnings: [...from.warnings, ...made.warnings] };
  });
  await emitDataset(derived, options, derived.json.files);
}
