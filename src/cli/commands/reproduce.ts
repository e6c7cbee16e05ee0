import type { Command } from "commander";
import { reproduceEntry } from "../../experiments/entry-options.js";
import type { RepeatJson } from "../../experiments/reproduce.js";
import { type Given, readOptions } from "../../options/schema.js";
import { EXIT } from "../exit.js";
import { addFields } from "../fields.js";
import type { GlobalOptions } from "../options.js";
import { emitJson, emitTables, say } from "../output.js";
import { unlessRefused } from "./verify.js";

export function reproduce(parent: Command): void {
  const command = parent
    .command("reproduce")
    .description("repeat an experiment, a run or a bundle on the same data and workload, and compare")
    .argument("<target>", "the id of an experiment or a run, or the start of it, or the path of a bundle");
  // Each takes one word at a time, so that the target may follow it.
  for (const option of addFields(command, reproduceEntry).options) option.variadic = false;
  command.action((target: string) => again(target, command.optsWithGlobals()));
}

function linesOn({ original, run, data, operations }: RepeatJson): string[] {
  const name = `run ${original.slice(0, 8)}`;
  if (run === null && data.same === false) {
    return [
      `error: the recipe gives other data, so ${name} was not repeated`,
      `  recorded: ${data.recorded}`,
      `  rebuilt:  ${data.rebuilt}`,
    ];
  }
  if (run === null) return [`${name} was not repeated: the new experiment did not come to its trial`];
  const changed = operations.filter(({ sameOutcome }) => !sameOutcome);
  return [
    ...changed.map((each) => `${each.name} was ${each.original?.outcome}, and is now ${each.again.outcome}`),
    `${name}: ${operations.length - changed.length} of ${operations.length} operations have the same outcome as before`,
  ];
}

async function compared(repeats: readonly RepeatJson[], options: GlobalOptions): Promise<void> {
  const { Catalogue } = await import("../../evidence/catalogue.js");
  const { Ledger } = await import("../../evidence/ledger.js");
  const { localReport } = await import("../../reporting/local.js");
  const { SUITE_VIEWS } = await import("../../suites/views.js");
  const catalogue = await Catalogue.open(new Ledger(options.ledger));
  const standing = new Set(catalogue.runs());
  for (const ids of repeats.flatMap(({ original, run }) => (run ? [[original, run]] : []))) {
    const run = ids.map((id) => catalogue.resolve(id, "Run")).filter((one) => standing.has(one));
    if (run.length < 2) say("warning: this run has been retracted, so its times are not compared");
    const given = { run: run.map(({ node }) => node) };
    const sections = await localReport(catalogue, run.length < 2 ? "summary" : "compare", given, SUITE_VIEWS);
    await emitTables(sections.flatMap(({ tables }) => tables));
  }
}

async function again(target: string, options: GlobalOptions & Given): Promise<void> {
  const { reproduceTarget } = await import("../../experiments/reproduce.js");
  const { venueOf } = await import("../running.js");
  await unlessRefused(options, `${target} is refused, and the ledger is unchanged`, async () => {
    const found = await reproduceTarget(target, readOptions(reproduceEntry, options), venueOf(options));
    process.exitCode = found.refused.length > 0 ? EXIT.usage : found.pass ? EXIT.ok : EXIT.found;
    await (options.json ? emitJson(found) : compared(found.repeats, options));
    for (const line of found.repeats.flatMap(linesOn)) say(line);
    for (const { original, originalVerdict, experiment } of found.original ? [] : found.experiments) {
      if (experiment)
        say(
          `experiment ${original.slice(0, 8)} was ${originalVerdict}, and ${experiment.id.slice(0, 8)} is ${experiment.verdict}`,
        );
    }
    for (const { message, fix } of found.refused) say(`error: ${message}\n  fix: ${fix}`);
  });
}
