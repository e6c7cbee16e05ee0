import { join } from "node:path";
import type { GraphData } from "../../curation/graph-data.js";
import type { Graph, Step, Work } from "../../datasets/graph/graph.js";
import type { OperationJson, RunJson } from "../../evidence/json.js";
import {
  type KernelFacts,
  kernelFacts,
  kernelStatements,
  type Layout,
  layoutStatements,
} from "../../evidence/records/kernel.js";
import type { Build, WorkloadChoice } from "../../evidence/records/things.js";
import type { RunResult } from "../../evidence/run.js";
import { stepStatements } from "../../evidence/scale/mapping.js";
import type { Step as ContractStep } from "../../evidence/scale/step.js";
import { type RecordedRun, recordRun, type TrialOptions } from "../../experiments/record.js";
import { writeGraphFiles } from "../../operations/graph-files.js";
import type { GraphSuite } from "../../operations/graph-session.js";
import type { Checker, Standard } from "../../operations/kernel-oracles.js";
import type { KernelPlan } from "../../operations/kernel-plan.js";
import { isTimed } from "../../operations/operation.js";
import type { GraphFiles, GraphFormat } from "../../operations/session.js";
import type { Kernel } from "../../reference/task.js";
import { byAdapterClock, type GraphRun, runGraphSuite } from "../../runner/graph/run.js";
import { perfMeter } from "../../runner/perf.js";
import type { Connection, System } from "../../systems/system.js";
import { measureKernel, type Observation } from "./measure.js";

/** The name of the built-in system that is the single-thread baseline. */
export const BASELINE = "reference";

export function isBaseline({ disclosure }: System): boolean {
  return disclosure.name === BASELINE;
}

/** Gives a graph in a system's format, with the step that wrote it. */
export type Converter = (format: GraphFormat) => Promise<{ readonly files: GraphFiles; readonly step: Step }>;

/** Writes each format once, however many systems want it. The files last as long as the scratch folder. */
export function converter(graph: Graph, weights: boolean, work: Work): Converter {
  const written: Partial<Record<GraphFormat, ReturnType<Converter>>> = {};
  const write: Converter = async (format) => {
    const started = performance.now();
    const files = await writeGraphFiles(graph, { format, out: join(work.scratch, format), weights }, work);
    return { files, step: { name: `write-${format}`, seconds: (performance.now() - started) / 1e3 } };
  };
  return (format) => (written[format] ??= write(format));
}

/** A graph and some kernels, ready to be put to any system. */
export interface KernelTrial {
  readonly data: GraphData;
  /** The graph of which `data` is one layout. */
  readonly source: GraphData;
  readonly choice: WorkloadChoice<KernelPlan>;
  readonly convert: Converter;
  standard(kernel: Kernel, checker: Checker): Promise<Standard>;
  /** What makes the run a step of the scale contract. */
  step?(run: GraphRun, build: Build): ContractStep;
}

export interface KernelRunJson extends RunJson, Layout {
  /** As the system disclosed them. */
  readonly threads?: number;
  readonly preprocessing: readonly Step[];
  readonly operations: readonly (OperationJson & KernelFacts)[];
}

export interface KernelRun extends RecordedRun {
  readonly json: KernelRunJson;
}

export interface KernelTrialOptions extends TrialOptions {
  readonly threads?: number;
  /** The timeout is not the user's own, and so may grow for a system that needs time for each round. */
  readonly fitTimeout?: boolean;
}

/** Makes one run, with whatever a command shows while it goes on. */
export type Supervise = (
  system: System,
  about: string,
  job: (options: KernelTrialOptions) => Promise<KernelRun>,
) => Promise<KernelRun>;

const NOOP_SAMPLES = 20;
/** For a graph whose diameter was not measured. */
const ASSUMED_DIAMETER = 100;

/** What the longest kernel's rounds need. A search takes one for each hop, and a sweep finds half of the diameter or more. */
function roundsSeconds({ source, choice }: KernelTrial, { roundSeconds }: System): number {
  const hops = 2 * (source.json.profile?.diameterAtLeast ?? ASSUMED_DIAMETER);
  const rounds = choice.operations.map(({ tasks: [task] }) => ("rounds" in task ? task.rounds : hops));
  return Math.ceil(Math.max(...rounds) * (roundSeconds?.(source.graph.edgeCount) ?? 0));
}

/** Loads the graph into a system, times its kernels by the adapter's clock, and records the run. */
export async function runKernelTrial(
  trial: KernelTrial,
  system: System,
  options: KernelTrialOptions,
): Promise<KernelRun> {
  const { data, choice } = trial;
  const { operations: plans, sampling } = choice;
  const [warmUps, samples] = [sampling.warmUp.large, sampling.timed.large];
  const observations = new Map<string, Observation>();
  const steps: Step[] = [];
  let connection: Connection | undefined;
  const meter = perfMeter(() => connection?.processIds?.());

  const suite: GraphSuite = async (session) => {
    const offered = plans.filter(({ kernel }) => session.kernels.includes(kernel));
    for (const plan of plans) if (!offered.includes(plan)) session.unsupported(plan, "the system has no such kernel");
    if (offered.length === 0) return;
    session.announce(offered.length * (warmUps + samples));
    options.observer?.status("writing the graph");
    const { files, step } = await trial.convert(session.graphFormat);
    steps.push(step);
    const seconds = await session.load(files);
    if (seconds === undefined) return;
    steps.push({ name: connection?.loadsInEachTask ? "write-input" : "load", seconds, count: files.graph.edges });
    await session.measureNoop(NOOP_SAMPLES);
    for (const plan of offered) {
      const standard = await trial.standard(plan.kernel, isBaseline(system) ? "verifiers" : "kernels");
      observations.set(plan.name, await measureKernel(session, plan, { warmUps, samples, standard, meter }));
    }
  };
  const start: System["start"] = async (given) => (connection = await system.start(given));
  const { leftovers } = options.ledger;
  const timeoutSeconds = options.timeoutSeconds + (options.fitTimeout ? roundsSeconds(trial, system) : 0);
  const run = await runGraphSuite({ ...system, start }, suite, {
    ...options,
    timeoutSeconds,
    operations: plans,
    leftovers,
  });
  const clocked = byAdapterClock(run.result);

  const size = data.graph.vertices.count + data.graph.edgeCount;
  const facts = plans.map((plan, at) => {
    const seen = observations.get(plan.name) ?? { timed: [] };
    const hasTime = clocked.samples.some(({ operation, seconds }) => operation === plan.name && seconds !== null);
    const timed = hasTime && isTimed(clocked.operations[at]?.outcome ?? "error") ? seen.timed : [];
    const offer = connection?.kernels?.find(({ kernel }) => kernel === plan.kernel);
    return kernelFacts(plan, offer, { ...seen, timed }, size);
  });
  const result: RunResult = {
    ...clocked,
    operations: clocked.operations.map((operation, at) => ({
      ...operation,
      also: kernelStatements(operation.name, facts[at] as KernelFacts),
    })),
  };
  const layout = { ordering: data.ordering, orderingSeed: data.orderingSeed, packed: !data.json.isolatedVertices };
  const step = trial.step?.(run, options.build);
  const also = {
    ...layoutStatements(layout, trial.source.evidence.dataset, steps),
    ...(step && stepStatements(step)),
    ...options.also,
  };
  const about = { data: data.evidence, dataset: data.json, choice, preloaded: false };
  const { json, ...recorded } = await recordRun(about, system, result, {
    ...options,
    also,
    errorClass: step?.evidence.error_class,
  });
  const factsOf = (name: string): KernelFacts => facts[plans.findIndex((plan) => plan.name === name)] as KernelFacts;
  const operations = json.operations.map((operation) => ({ ...operation, ...factsOf(operation.name) }));
  const { threads } = result.disclosure;
  return {
    ...recorded,
    json: { ...json, ...layout, threads, preprocessing: steps, evidence: step?.evidence, operations },
  };
}
