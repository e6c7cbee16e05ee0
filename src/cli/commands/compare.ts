import type { Command } from "commander";
import { InputError } from "../../errors.js";
import { commaSeparated, oneOf } from "../../options/values.js";
import { each, type GlobalOptions } from "../options.js";
import { emit, emitJson, emitTables } from "../output.js";

interface Options extends GlobalOptions {
  readonly axis?: string[];
  readonly unchecked?: boolean;
  readonly format: "table" | "markdown";
}

export function compare(parent: Command): void {
  const axes = each((value) => commaSeparated(value).map(oneOf("dataset", "workload")));
  const command = parent
    .command("compare")
    .description("give each run's times as ratios to the first run's, and name what else differs")
    .argument("<run...>", "two or more run ids, labels or commits")
    .option("--axis <what>", "dataset or workload, if that is what you compare; it can be repeated", axes)
    .option("--unchecked", "let times without an oracle enter the ratios")
    .option("--format <format>", "table or markdown", oneOf("table", "markdown"), "table")
    .action((words: string[]) => print(words, command.optsWithGlobals()));
}

async function print(words: readonly string[], options: Options): Promise<void> {
  const { localReport } = await import("../../reporting/local.js");
  const { reading } = await import("../reading.js");
  const { runsToCompare } = await import("../../reporting/builds.js");
  const { shortId } = await import("../../reporting/table.js");
  const { given, sections } = await reading(options, async (catalogue) => {
    const [runs, standing] = [runsToCompare(catalogue, words), new Set(catalogue.runs())];
    const retracted = runs.find((run) => !standing.has(run));
    if (retracted) throw new InputError(`the run ${shortId(retracted.node)} is retracted`, "compare other runs");
    const run = runs.map(({ node }) => node);
    const given = { run, axis: options.axis, unchecked: options.unchecked ? ["true"] : [] };
    return { given, sections: await localReport(catalogue, "compare", given) };
  });
  if (options.json) {
    const { aspectsOf } = await import("../../reporting/comparability.js");
    const { compareRuns } = await import("../../reporting/comparison.js");
    const { withNoiseRanges } = await import("../../reporting/within-runs.js");
    const [times = [], aspects = []] = ["compare", "comparability"].map(
      (wanted) => sections.find(({ name }) => name === wanted)?.results.results.bindings,
    );
    const differences = aspectsOf(aspects).filter(({ verdict }) => verdict !== "same");
    return emitJson({
      ...withNoiseRanges(compareRuns(times, given, sections[0]?.beside), times),
      comparable: differences.length === 0,
      differences,
    });
  }
  const tables = sections.flatMap((section) => section.tables);
  if (options.format === "table") return emitTables(tables);
  await emit((await import("../../reporting/render/markdown.js")).markdownTables(tables));
}
