import type { Command } from "commander";
import { someText } from "../../options/values.js";
import { partOf } from "../graph-options.js";

export function runCampaign(parent: Command): void {
  const command = parent
    .command("campaign")
    .description("a matrix of suites, datasets and systems, from a file; it resumes where it stopped")
    .argument("<file>", "the campaign, in YAML")
    .option("--plan", "show the cells and which are done, and run nothing")
    .option("--part <i/n>", "do only this share of the comparisons", partOf)
    .option("--name <text>", "under a new name, every cell is run anew (default: the name in the file)", someText)
    .action(async (path: string) => (await import("../campaign/conduct.js")).conduct(path, command.optsWithGlobals()));
}
