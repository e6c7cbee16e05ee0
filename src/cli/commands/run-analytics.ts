import { type Command, Option } from "commander";
import { InputError } from "../../errors.js";
import { KERNELS } from "../../reference/task.js";
import type { AnalyticsOptions } from "../../suites/analytics/conduct.js";
import { directedOf, type ReadFlags, withReadOptions } from "../graph-options.js";
import { type KernelFlags, withKernelOptions } from "../kernel-options.js";
import { commaSeparated, each, integerBetween, numberBetween, oneOf, seedOption, someText } from "../options.js";
import { say } from "../output.js";

interface Options extends KernelFlags, ReadFlags, Omit<AnalyticsOptions, "weights" | "only"> {
  readonly weights?: AnalyticsOptions["weights"] | true;
  readonly threads?: number[];
}

const TIMEOUT_SECONDS = 600;
const ORDERINGS = ["default", "degree", "reverse-degree", "random"];

function listOf<Value>(parse: (value: string) => Value): (value: string, earlier?: Value[]) => Value[] {
  return each((value) => commaSeparated(value).map(parse));
}

export function runAnalytics(parent: Command): void {
  const rounds = new Option("--pr-rounds <n>", "a fixed number of rounds of PageRank, in place of a tolerance");
  const command = parent
    .command("analytics")
    .description("graph kernels under three orderings, with and without isolated vertices, and with COST")
    .requiredOption("--data <graph>", "a graph's file or URL, or its id", someText)
    .option("--kernels <kernel...>", `${KERNELS.join(", ")} (default: all)`, listOf(oneOf(...KERNELS)))
    .option("--orderings <name...>", `${ORDERINGS.join(", ")} (default: the first three)`, listOf(oneOf(...ORDERINGS)))
    .option(
      "--ids <layout...>",
      "packed, unpacked (default: both); only the first is run in every ordering",
      listOf(oneOf("packed", "unpacked")),
    )
    .option("--threads <n...>", "(default: 1, 2, 4 and so on, up to all cores)", listOf(integerBetween(1, 4096)))
    .option("--start <id...>", "the start vertices of bfs, sssp and bc (default: seeded ones)", each(someText))
    .option(
      "--triangles <definition>",
      "undirected, trust or cycle (default: trust if the graph is directed)",
      oneOf("undirected", "trust", "cycle"),
    )
    .option("--tolerance <t>", "of PageRank, in the L1 norm (default: 1e-6)", numberBetween(1e-10, 1e-2))
    .addOption(rounds.argParser(integerBetween(1, 100_000)).conflicts("tolerance"))
    .option("--symmetrise", "drop the directions, and merge opposite edges")
    .option("--weights [distribution]", "draw weights: uniform or integer", oneOf("uniform", "integer"))
    .addOption(seedOption("the seed of the start vertices, the weights and a random ordering"));
  withKernelOptions(withReadOptions(command), TIMEOUT_SECONDS).action(() => run(command.optsWithGlobals()));
}

async function run(options: Options): Promise<void> {
  const { planAnalytics, runAnalytics } = await import("../../suites/analytics/conduct.js");
  const { openGraph } = await import("../../curation/graph-data.js");
  const { BASELINE, isBaseline } = await import("../../suites/kernels/trial.js");
  const { watching } = await import("../dataset-output.js");
  const { interruptSignal } = await import("../exit.js");
  const { conclude, newBatch, resolveSystems } = await import("../measuring.js");
  const { supervising } = await import("../supervising.js");

  const { format, nodes, columns, threads, keep } = options;
  if (keep && (options.orderings?.length !== 1 || options.ids?.length !== 1 || threads?.length !== 1)) {
    throw new InputError(
      "--keep would leave a process for every run",
      "give one each of --orderings, --ids and --threads",
    );
  }
  const systems = await resolveSystems(options.system, options);
  if (options.baseline && !systems.some(isBaseline)) systems.push(...(await resolveSystems([BASELINE], options)));
  const batch = newBatch(options, interruptSignal());
  const weights = options.weights === true ? "uniform" : options.weights;
  const [given, plan] = await watching("preparing", async (watch) => {
    const directed = directedOf(options);
    const graph = await openGraph(batch.ledger, options.data, { ...watch, format, nodes, columns, directed });
    return [graph, await planAnalytics(batch.ledger, graph, { ...options, ...watch, weights })] as const;
  });
  for (const warning of given.warnings) say(`warning: ${warning}`);
  const { title, vertices = 0, isolatedVertices = 0, edges = 0 } = plan.source.json;
  const [all, isolated, links] = [vertices, isolatedVertices, edges].map((count) => count.toLocaleString("en"));
  say(`${title}: ${all} vertices, ${isolated} of them isolated, and ${links} edges`);
  for (const notice of plan.notices) say(notice);
  const runs = await runAnalytics(plan, systems, { ...batch, threads, supervise: supervising(batch, options) });
  await conclude(batch.ledger, runs, options, "analytics");
}
