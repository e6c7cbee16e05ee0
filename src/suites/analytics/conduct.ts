import { availableParallelism } from "node:os";
import { working } from "../../curation/graph-cache.js";
import { openGraph } from "../../curation/graph-data.js";
import { importOptionsOf } from "../../curation/graph-options.js";
import { watching } from "../../curation/watch.js";
import { InputError } from "../../errors.js";
import { numbersAt } from "../../evidence/findings.js";
import { type Standards, standardsOf } from "../../operations/kernel-oracles.js";
import type { Entrant, Measure, RecordedRun, Trial } from "../../runner/trial.js";
import type { KernelRunJson, Kernels } from "../kernels/trial.js";
import { BASELINE, converter, isBaseline, kernelTrial } from "../kernels/trial.js";
import type { Conduct, Context, Repeat } from "../suite.js";
import type { GraphLayout } from "./layouts.js";
import type { AnalyticsOptions } from "./manifest.js";
import { TIMEOUT_SECONDS } from "./manifest.js";
import type { Analytics } from "./plan.js";
import { planAnalytics } from "./plan.js";
import { carriesOver, renumberedOracle } from "./renumbered.js";

/** The powers of two below the number of cores, and that number. */
export function defaultThreads(cores = availableParallelism()): number[] {
  return [...Array.from({ length: Math.ceil(Math.log2(cores)) }, (_, power) => 2 ** power), cores];
}

function standardFor(layout: GraphLayout, ofSource: Standards, own: Standards): Kernels["standard"] {
  return async (kernel, checker) => {
    if (!carriesOver(kernel, layout)) return own(checker);
    const { oracle, note } = await ofSource(checker);
    return { oracle: oracle && renumberedOracle(oracle, layout), note };
  };
}

/** It did not start or has none of the kernels, and another layout would show nothing more. */
function isIdle({ json }: RecordedRun): boolean {
  return (json as Partial<KernelRunJson>).preprocessing?.length === 0;
}

/** The threads below which a system has yet to be run, after a run that allowed it so many. */
function threadsAbove(run: RecordedRun | undefined, allowed: number): number {
  if (run && isIdle(run)) return 0;
  const { preprocessing, threads = preprocessing ? Infinity : allowed } = (run?.json ?? {}) as Partial<KernelRunJson>;
  return threads > allowed ? 0 : threads;
}

/**
 * Runs all layouts side by side with the most threads, and the first with each number that a system can be held to.
 * @returns the runs, by layout and then by threads
 */
export function runLayouts(
  { source, layouts, weighted }: Analytics,
  { threads = defaultThreads(), timeout, data: given }: AnalyticsOptions,
  { ledger, signal, systems }: Context,
  measure: Measure,
): Promise<RecordedRun[]> {
  const [most = 1, ...fewer] = threads.toSorted((a, b) => b - a);
  const ofSource = standardsOf(source.graph, weighted, signal);
  return working(ledger, { signal }, async (work) => {
    const trials = layouts.map((layout, at) => {
      const { data, choice } = layout;
      const standard = standardFor(layout, ofSource, standardsOf(data.graph, false, signal));
      const title = `${given.length > 1 ? `${source.json.title}, ` : ""}${data.ordering} order${layout.isolated ? ", unpacked" : ""}`;
      const convert = converter(data.graph, weighted, work, `layout-${at}-`, layout.edgeOrder);
      const kernels = { data, source, choice, standard, title, convert, timeout, usualTimeout: TIMEOUT_SECONDS };
      return (count: number): Trial => kernelTrial({ ...kernels, threads: count });
    });
    const widest = trials.map((trial) => trial(most));
    const [first = new Map<Entrant, RecordedRun[]>(), ...others] = await measure.together(widest, systems, isIdle);
    const above = new Map([...first].map(([system, [run]]) => [system, threadsAbove(run, most)]));
    const narrower: (typeof first)[] = [];
    for (const count of fewer) {
      const due = systems.filter((system) => count < (above.get(system) ?? Infinity));
      const runs = await measure((trials[0] as (typeof trials)[number])(count), due);
      for (const [system, [run]] of runs) above.set(system, threadsAbove(run, count));
      narrower.push(runs);
    }
    return [first, ...narrower, ...others].flatMap((runs) => [...runs.values()].flat());
  });
}

export const conduct: Conduct<AnalyticsOptions> = async (options, context, measure) => {
  const { ledger, signal, say } = context;
  const single = [options.data, options.orderings, options.ids, options.threads].every((list) => list?.length === 1);
  if (!single && context.systems.some(({ keep }) => keep)) {
    throw new InputError(
      "--keep would leave a process for every run",
      "give one each of --data, --orderings, --ids and --threads",
    );
  }
  const added = options.baseline && !context.systems.some(isBaseline) ? [await context.system(BASELINE)] : [];
  if (options.nodes && options.data.length > 1) {
    throw new InputError("--nodes belongs to one graph", "import each with `assay dataset import`, and give their ids");
  }
  // All are planned first, so that a mistake in the last is found before any is measured.
  const plans = new Map<string, Analytics>();
  for (const data of options.data) {
    const plan = await context.during("preparing", async (observer) => {
      const watch = watching(observer, signal);
      const graph = await openGraph(ledger, data, { ...watch, ...importOptionsOf(options) });
      return { ...(await planAnalytics(ledger, graph, { ...options, ...watch })), warnings: graph.warnings };
    });
    for (const warning of plan.warnings) context.warn(warning);
    const { id, title, vertices = 0, isolatedVertices = 0, edges = 0 } = plan.source.json;
    const [all, isolated, links] = [vertices, isolatedVertices, edges].map((count) => count.toLocaleString("en"));
    say(`${title}: ${all} vertices, ${isolated} of them isolated, and ${links} edges`);
    if (plans.has(id)) say("it is the same graph as an earlier one, and is run once");
    else for (const notice of plan.notices) say(notice);
    plans.set(id, plan);
  }
  const entered = { ...context, systems: [...context.systems, ...added] };
  const runs: RecordedRun[] = [];
  for (const plan of plans.values()) runs.push(...(await runLayouts(plan, options, entered, measure)));
  return { runs };
};

/** With the threads that were used, since the default depends on the machine. */
export const repeat: Repeat = async (runs, recorded) => {
  const threads = numbersAt(runs, "assay:system", "assay:threads");
  return recorded && threads.length > 0 ? { ...recorded, options: { ...recorded.options, threads } } : recorded;
};
