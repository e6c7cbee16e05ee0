import type { Command } from "commander";
import { type KernelFlags, withKernelOptions } from "../kernel-options.js";
import { integerBetween, someText } from "../options.js";
import { say } from "../output.js";

interface Options extends KernelFlags {
  readonly threads?: number;
}

/** That of Graphalytics' test and custom benchmarks. */
const TIMEOUT_SECONDS = 3600;

export function runGraphalytics(parent: Command): void {
  const command = parent
    .command("graphalytics")
    .description("LDBC Graphalytics' six algorithms on one of its datasets, validated and unaudited")
    .requiredOption("--data <file>", "the dataset's .properties file", someText)
    .option("--threads <n>", "the threads that a system may use (default: its own choice)", integerBetween(1, 4096));
  withKernelOptions(command, TIMEOUT_SECONDS).action(() => run(command.optsWithGlobals()));
}

async function run(options: Options): Promise<void> {
  const { planGraphalytics, runGraphalytics } = await import("../../suites/graphalytics/conduct.js");
  const { BASELINE } = await import("../../suites/kernels/trial.js");
  const { watching } = await import("../dataset-output.js");
  const { interruptSignal } = await import("../exit.js");
  const { conclude, newBatch, resolveSystems } = await import("../measuring.js");
  const { supervising } = await import("../supervising.js");

  const systems = await resolveSystems(options.system, options);
  const [baseline] = await resolveSystems(options.baseline ? [BASELINE] : [], options);
  const batch = newBatch(options, interruptSignal());
  const plan = await watching("reading", (watch) =>
    planGraphalytics(batch.ledger, options.data, { ...options, ...watch }),
  );
  for (const notice of plan.notices) say(`warning: ${notice}`);
  const supervise = supervising(batch, options);
  const runs = await runGraphalytics(plan, systems, { ...batch, threads: options.threads, baseline, supervise });
  await conclude(batch.ledger, runs, options, "graphalytics");
}
