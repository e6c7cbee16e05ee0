import type { Command } from "commander";
import type { RecordedRun } from "../experiments/record.js";
import type { LdbcChoices } from "../suites/ldbc/plan.js";
import type { LdbcWorkload } from "../suites/ldbc/workload.js";
import { byteSize, envelopeOf, type StepOptions } from "./envelope-options.js";
import { interruptSignal } from "./exit.js";
import { each, integerBetween, numberBetween, seedOption, someText, withMeasureOptions } from "./options.js";
import { say } from "./output.js";

interface Options extends StepOptions, Omit<LdbcChoices, "systems" | "oracle" | "signal" | "only" | "timeout"> {
  readonly oracle?: string;
  readonly maxTime: number;
}

const DAY_SECONDS = 86_400;

/** Adds the command of an LDBC workload, with the options that they all share. */
export function ldbcCommand(
  parent: Command,
  name: string,
  description: string,
  load: () => Promise<LdbcWorkload>,
): void {
  const command = parent
    .command(name)
    .description(description)
    .requiredOption("--system <name...>", "a built-in name, an endpoint's URL, or a name from assay.yaml", each(String))
    .requiredOption("--data <dir>", "the generator's output, with its parameters and updates")
    .option(
      "--expected <file...>",
      "cases with their answers, for the snapshot or, if the reference finds so, for after all updates",
      each(String),
    )
    .option("--expected-after <file...>", "cases whose answers hold after all updates", each(String))
    .option("--oracle <system>", "a second system, whose answers count where the reference has none")
    .option(
      "--reference-time <seconds>",
      "the time that the reference may take for its answers (default: 600)",
      numberBetween(0, 7 * DAY_SECONDS),
    )
    .option("--queries <dir>", "your own query files, in place of those of the same operations")
    .option("--reads-only", "leave out the writes")
    .option("--preloaded", "run the reads on what your endpoint holds already")
    .option("--updates <n>", "stop after so many writes", integerBetween(1, Number.MAX_SAFE_INTEGER))
    .option(
      "--time-compression <ratio>",
      "keep to the schedule, with so much real time for simulated time",
      numberBetween(1e-12, 1),
    )
    .option(
      "--scale-factor <n>",
      "the data's scale factor (default: as its folder's name says)",
      numberBetween(1e-6, 1e6),
    )
    .option("--generator-version <text>", "the release or commit of the generator that wrote the data", someText)
    .option("--max-rss <size>", "the memory of the system's process tree (default: half the machine's)", byteSize)
    .option("--max-disk <size>", "the disk that the system may fill (default: 10G)", byteSize)
    .option(
      "--max-time <seconds>",
      "the time that the system may take in all",
      numberBetween(0.001, 7 * DAY_SECONDS),
      DAY_SECONDS,
    )
    .addOption(seedOption("the seed of whatever the driver draws"));
  withMeasureOptions(command).action(async () => run(await load(), command.optsWithGlobals()));
}

export function sayStanding({ json: { evidence } }: RecordedRun): void {
  const scores = Object.entries(Object(evidence?.ldbc?.scores) as Record<string, number>);
  say(`  ${evidence?.gsi}. ${evidence?.notes}`);
  for (const [name, score] of scores) say(`  ${name}: ${score.toLocaleString("en", { maximumSignificantDigits: 4 })}`);
}

async function run(workload: LdbcWorkload, options: Options): Promise<void> {
  const signal = interruptSignal();
  const { consultOracle, runLdbc, withLdbcPlan } = await import("../suites/ldbc/trial.js");
  const { conclude, newBatch, resolveSystems, watch } = await import("./measuring.js");
  const { Progress } = await import("./progress.js");

  const systems = await resolveSystems(options.system, options);
  const [second] = await resolveSystems(options.oracle === undefined ? [] : [options.oracle], options);
  const batch = newBatch(options, signal);
  const envelope = envelopeOf({ ...options, timeout: options.maxTime });
  const runs: RecordedRun[] = [];
  say("preparing: reading and converting the data");
  await withLdbcPlan(batch.ledger, workload, { ...options, systems, oracle: second, signal }, async (plan) => {
    for (const warning of plan.data.warnings) say(`warning: ${warning}`);
    say("asking the reference for the right answers");
    const { stopped } = await plan.rulings(plan.agenda.writes);
    if (stopped) say(`  it does not have them all: ${stopped}`);
    const oracle =
      second &&
      (await Progress.during(`${second.name}, as the oracle`, (observer) =>
        consultOracle(plan, second, { ...batch, observer, timeoutSeconds: options.timeout }),
      ));
    for (const system of systems) {
      const own = await watch(system, batch, options, async (shared) => [
        await runLdbc(plan, system, { ...shared, envelope, oracle }),
      ]);
      for (const recorded of own) sayStanding(recorded);
      runs.push(...own);
    }
  });
  await conclude(batch.ledger, runs, options);
}
