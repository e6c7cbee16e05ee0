import type { Command } from "commander";
import { EXIT, interruptSignal } from "../exit.js";
import { type GlobalOptions, numberBetween, someText } from "../options.js";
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
  const signal = interruptSignal();
  const { Catalogue } = await import("../../evidence/catalogue.js");
  const { Ledger } = await import("../../evidence/ledger.js");
  const { idOf, newUuid } = await import("../../evidence/record.js");
  const { remarkTrial } = await import("../../suites/remark/conduct.js");
  const { planReproduction, recordedSystem, repeatedOperations } = await import("../../experiments/reproduce.js");
  const { localReport } = await import("../../reporting/local.js");
  const { loadConfig } = await import("../../systems/config.js");
  const { resolveSystem } = await import("../../systems/registry.js");
  const { iri } = await import("../../terms.js");
  const { measure } = await import("../measuring.js");
  const { Progress } = await import("../progress.js");

  const ledger = new Ledger(options.ledger);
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
  const trial = await Progress.during("generating", (bar) =>
    remarkTrial(ledger, plan.model, plan.data, { ...plan.options, preloaded, signal, onProgress: bar.step.bind(bar) }),
  );
  const [recorded, rebuilt] = [plan.contentHash, trial.written.contentHash];
  const found = { original: idOf(original), data: { recorded, rebuilt, same: recorded === rebuilt } };
  if (!found.data.same) {
    process.exitCode = EXIT.found;
    say(`error: the recipe gives other data, so nothing was run\n  recorded: ${recorded}\n  rebuilt:  ${rebuilt}`);
    return options.json ? emitJson({ ...found, reproduced: false, operations: [], runs: [] }) : undefined;
  }
  say(`${trial.written.title}: rebuilt, with the recorded hash ${rebuilt}`);

  const batch = { ledger, batch: newUuid(), signal, also: { "assay:reproduces": iri(original) } };
  const run = await measure(trial, system, batch, { ...options, timeout: options.timeout ?? plan.timeoutSeconds });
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
