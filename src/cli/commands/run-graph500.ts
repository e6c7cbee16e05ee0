import type { Command } from "commander";
import { envelopeOf, type StepOptions, withStepOptions } from "../envelope-options.js";
import { interruptSignal } from "../exit.js";
import { commaSeparated, each, integerBetween } from "../options.js";

interface Options extends StepOptions {
  readonly scale: number[];
}

export function runGraph500(parent: Command): void {
  const scales = each((value) => commaSeparated(value).map(integerBetween(1, 42)));
  const command = parent
    .command("graph500")
    .description("run Graph500's construction, BFS and SSSP, validate them, and give TEPS")
    .requiredOption("--scale <n...>", "the graph has 2^n vertices and 16 times as many tuples", scales);
  withStepOptions(command, "the number of roots; only 64, the default, is Graph500's").action(() =>
    run(command.optsWithGlobals()),
  );
}

async function run(options: Options): Promise<void> {
  const signal = interruptSignal();
  const { planGraph500 } = await import("../../suites/scale/plan.js");
  const { climbAndReport } = await import("../climbing.js");
  const { resolveSystems } = await import("../measuring.js");
  const systems = await resolveSystems(options.system, options);
  const plan = planGraph500(systems, { ...options, scales: options.scale, envelope: envelopeOf(options) });
  await climbAndReport(plan, "teps", options, signal);
}
