import { type Command, InvalidArgumentError, Option } from "commander";
import { envelopeOf, type StepOptions, withStepOptions } from "../envelope-options.js";
import { interruptSignal } from "../exit.js";
import { commaSeparated, each, integerBetween, numberBetween, oneOf, someText } from "../options.js";

interface Options extends StepOptions {
  readonly track: "official" | "derived";
  readonly scales?: number[];
  readonly densities?: number[];
  readonly exactDensity?: boolean;
  readonly contractEdgefactor?: boolean;
  readonly graph500?: boolean;
  readonly skip?: ReadonlyMap<number, string>;
  readonly fresh?: boolean;
}

function skipOf(value: string, earlier: ReadonlyMap<number, string> = new Map()): ReadonlyMap<number, string> {
  const [, scale, rationale] = /^\s*(\d+)\s*=\s*(\S.*)$/s.exec(value) ?? [];
  if (!rationale)
    throw new InvalidArgumentError('A skip needs its rationale, as in --skip "25=it needs 1 TB of disk".');
  return new Map([...earlier, [Number(scale), someText(rationale).trim()]]);
}

export function runScale(parent: Command): void {
  const scales = each((value) => commaSeparated(value).map(integerBetween(1, 42)));
  const densities = each((value) => commaSeparated(value).map(numberBetween(0.000001, 1)));
  const command = parent
    .command("scale")
    .description("find how large a graph a system can take, within an envelope")
    .requiredOption(
      "--track <track>",
      "official (the size ladder) or derived (densities)",
      oneOf("official", "derived"),
    )
    .option("--scales <n,n…>", "the SCALEs (default: 6,8,12,15,18,22,25… or, if derived, 6,12)", scales)
    .option("--skip <scale=reason>", "declare a SCALE beyond the envelope; it blocks larger notches", skipOf)
    .option("--graph500", "also run Graph500's kernels at each official notch")
    .option("--densities <d,d…>", "the derived track's targets (default: 0.05,0.2,0.5,0.8,0.95)", densities)
    .option("--exact-density", "reach each target by sampling without replacement (the default)")
    .addOption(
      new Option("--contract-edgefactor", "draw d·(V − 1)/2 tuples a vertex, which stays below the target d").conflicts(
        "exactDensity",
      ),
    )
    .option("--fresh", "begin a new ladder, although an unfinished one could be resumed");
  withStepOptions(command, "timed samples of each query (default: 1)").action(() => run(command.optsWithGlobals()));
}

async function run(options: Options): Promise<void> {
  const signal = interruptSignal();
  const { planScale } = await import("../../suites/scale/plan.js");
  const { climbAndReport } = await import("../climbing.js");
  const { resolveSystems } = await import("../measuring.js");
  const systems = await resolveSystems(options.system, options);
  const plan = planScale(systems, { ...options, envelope: envelopeOf(options), skips: options.skip });
  await climbAndReport(plan, options.track === "official" ? "ladder" : "density-matrix", options, signal);
}
