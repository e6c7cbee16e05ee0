import type { Command } from "commander";
import { runEntry } from "../../experiments/entry-options.js";
import { someText } from "../../options/values.js";
import { manifest } from "../../suites/hunt/manifest.js";
import { addFields, typedFor } from "../fields.js";
import { each } from "../options.js";

const { system, label, commit } = runEntry.shape;
const { budget, timeout, witness, witnesses } = manifest.options.shape;

export function hunt(command: Command): void {
  addFields(addFields(command, { shape: { system, label, commit } }), manifest.options)
    .option("--out <dir>", "where the findings' folders go", someText, "findings")
    .action(async () => {
      const { out: _, ...given } = typedFor(command);
      await (await import("../hunting.js")).hunting(given, command.optsWithGlobals());
    });
}

export function shrink(command: Command): void {
  addFields(command, { shape: { budget, timeout, witness, witnesses } })
    .argument("<run>", "the id of a run with wrong answers")
    .option("--only <operation...>", "shrink only these", each(String))
    .option("--system <name>", "the system to ask (default: the run's, if it is built in or in assay.yaml)", someText)
    .option("--data <path...>", "the RDF that the run loaded, if it has moved", each(String))
    .option("--out <dir>", "where the findings' folders go", someText, "findings")
    .action(async (run: string) => (await import("../hunting.js")).shrinking(run, command.optsWithGlobals()));
}
