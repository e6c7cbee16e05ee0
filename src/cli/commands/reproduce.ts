import type { Command } from "commander";
import { numberBetween, someText } from "../../options/values.js";
import { EXIT } from "../exit.js";
import type { GlobalOptions } from "../options.js";
import { emitJson, emitTables, say } from "../output.js";

interface Options extends GlobalOptions {
  readonly system?: string;
  readonly timeout?: number;
  readonly label?: string;
}

export function reproduce(parent: Command): void {
  const command = parent
    .command("reproduce")
    .description("rebuild a run's data, run its workload again, and compare")
    .argument("<run>", "a run's id, or the start of it")
    .option("--system <name>", "the system to use (default: the run's, if it is built in or in assay.yaml)")
    .option(
      "--timeout <seconds>",
      "the time allowed for one request (default: the run's)",
      numberBetween(0.001, 86_400),
    )
    .option("--label <text>", "tells this build from another of the same version", someText)
    .action((id: string) => again(id, command.optsWithGlobals()));
}

async function again(id: string, options: Options): Promise<void> {
  const { Catalogue } = await import("../../evidence/catalogue.js");
  const { idOf } = await import("../../evidence/record.js");
  const { conductExperiment } = await import("../../experiments/experiment.js");
  const { runRecipe } = await import("../../experiments/recipe.js");
  const { planReproduction, recordedSystem, repeatedOperations } = await import("../../experiments/reproduce.js");
  const { localReport } = await import("../../reporting/local.js");
  const { findSuite } = await import("../../suites/registry.js");
  const { loadConfig } = await import("../../systems/config.js");
  const { resolveSystem } = await import("../../systems/registry.js");
  const { iri } = await import("../../terms.js");
  const { venueOf } = await import("../running.js");

  const venue = venueOf(options);
  const { ledger } = venue;
  const catalogue = await Catalogue.open(ledger);
  const original = catalogue.resolve(id, "Run").node;
  const retracted = !catalogue.runs().some(({ node }) => node === original);
  if (retracted) say("warning: this run has been retracted, so its times are not compared");
  const plan = await planReproduction(catalogue, original);
  const config = await loadConfig(options.config);
  const system = await (options.system
    ? resolveSystem(options.system, config)
    : recordedSystem(plan.systemName, config));

  const preloaded = plan.options.preloaded && !system.managed;
  const timeout = options.timeout ?? plan.timeoutSeconds;
  const asked = { ...plan.options, preloaded, timeout, system: system.name, label: options.label };
  const data = { recorded: plan.contentHash, rebuilt: "", same: false };
  const found = { original: idOf(original), data };
  const otherData = new Error("the recipe gives other data, so nothing was run");
  const experiment = await conductExperiment(runRecipe(await findSuite("remark"), asked), {
    ...venue,
    also: { "assay:reproduces": iri(original) },
    resolve: async () => system,
    vet({ dataset: { contentHash, title } }) {
      Object.assign(data, { rebuilt: contentHash, same: contentHash === data.recorded });
      if (!data.same) throw otherData;
      say(`${title}: rebuilt, with the recorded hash ${contentHash}`);
    },
  }).catch((error) => (error === otherData ? undefined : Promise.reject(error)));
  const run = experiment?.runs[0];
  if (!run) {
    process.exitCode = EXIT.found;
    say(`error: ${otherData.message}\n  recorded: ${data.recorded}\n  rebuilt:  ${data.rebuilt}`);
    return options.json ? emitJson({ ...found, reproduced: false, operations: [], runs: [] }) : undefined;
  }
  const operations = repeatedOperations(plan, run.json);
  const changed = operations.filter(({ sameOutcome }) => !sameOutcome);
  if (run.newFailures.length > 0 || changed.length > 0) process.exitCode = EXIT.found;
  if (options.json) return emitJson({ ...found, reproduced: changed.length === 0, operations, runs: [run.json] });

  const given = { run: retracted ? [run.node] : [original, run.node] };
  const sections = await localReport(
    await Catalogue.open(ledger),
    retracted ? "summary" : "compare",
    given,
    (await import("../../suites/views.js")).SUITE_VIEWS,
  );
  await emitTables(sections.flatMap(({ tables }) => tables));
  for (const each of changed) say(`${each.name} was ${each.original?.outcome}, and is now ${each.again.outcome}`);
  say(`${operations.length - changed.length} of ${operations.length} operations have the same outcome as before`);
}
