import { join } from "node:path";
import type { Command } from "commander";
import type { RecordedRun } from "../../experiments/record.js";
import type { SpbOptions } from "../../suites/spb/conduct.js";
import { byteSize, envelopeOf, type StepOptions } from "../envelope-options.js";
import { interruptSignal } from "../exit.js";
import { sayStanding } from "../ldbc-command.js";
import { each, integerBetween, numberBetween, someText } from "../options.js";

interface Options extends StepOptions, SpbOptions {
  readonly maxTime: number;
}

const DAY_SECONDS = 86_400;

export function runSpb(parent: Command): void {
  const seconds = (least: number): ((value: string) => number) => integerBetween(least, DAY_SECONDS);
  const command = parent
    .command("spb")
    .description("LDBC's Semantic Publishing Benchmark, by your copy of its official driver; unaudited")
    .requiredOption("--system <name...>", "a built-in name, an endpoint's URL, or a name from assay.yaml", each(String))
    .requiredOption("--driver <jar>", "the driver's jar, with the data folder that its build puts beside it", someText)
    .option("--allow-writes", "let the driver add its data, which stays, to an endpoint that was not started here")
    .option("--size <triples>", "the creative works to generate", integerBetween(1000, 1e12), 1_000_000)
    .option("--warm-up <seconds>", "how long the readers run before the clock does", seconds(0), 30)
    .option("--duration <seconds>", "how long the benchmark runs", seconds(1), 60)
    .option("--readers <n>", "aggregation agents", integerBetween(0, 1024), 8)
    .option("--writers <n>", "editorial agents", integerBetween(0, 1024), 2)
    .option("--seed <n>", "the seed of the data and of the parameters", integerBetween(0, 2 ** 31 - 1), 0)
    .option("--validate", "run the driver's validation phase first (default: if its files are there)")
    .option("--no-validate", "leave that phase out, and the data that it loads")
    .option("--set <key=value...>", "a further property of the driver", each(String))
    .option("--logs <dir>", "keep the driver's logs there, in a numbered folder for each system", someText)
    .option("--timeout <seconds>", "the time allowed for one request", numberBetween(0.001, DAY_SECONDS), 300)
    .option("--max-rss <size>", "the memory of the system's process tree (default: half the machine's)", byteSize)
    .option("--max-disk <size>", "the disk that the system may fill (default: 10G)", byteSize)
    .option(
      "--max-time <seconds>",
      "the time that one system's run may take in all",
      numberBetween(0.001, 7 * DAY_SECONDS),
      DAY_SECONDS,
    )
    .option("--label <text>", "tells this build from another of the same version", someText)
    .option("--commit <sha>", "the commit that this build was made from", someText)
    .option("--keep", "leave the store loaded and running, for profiling")
    .action(() => run(command.optsWithGlobals()));
}

async function run(options: Options): Promise<void> {
  const signal = interruptSignal();
  const { planSpb, runSpb } = await import("../../suites/spb/conduct.js");
  const { conclude, newBatch, resolveSystems, watch } = await import("../measuring.js");

  const systems = await resolveSystems(options.system, options);
  const plan = planSpb(systems, options);
  const batch = newBatch(options, signal);
  const envelope = envelopeOf({ ...options, timeout: options.maxTime });
  const runs: RecordedRun[] = [];
  for (const [index, system] of systems.entries()) {
    const logs = options.logs && join(options.logs, String(index + 1));
    const own = await watch(system, batch, options, async (shared) => [
      await runSpb(plan, system, { ...shared, envelope, logs }),
    ]);
    for (const recorded of own) sayStanding(recorded);
    runs.push(...own);
  }
  await conclude(batch.ledger, runs, options);
}
