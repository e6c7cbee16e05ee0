import { basename } from "node:path";
import { isPublished, localImport } from "../../curation/dataset-import.js";
import { working } from "../../curation/graph-cache.js";
import { openGraph } from "../../curation/graph-data.js";
import { type Watch, watching } from "../../curation/watch.js";
import { digestOf } from "../../datasets/checksum.js";
import type { Graph } from "../../datasets/graph/graph.js";
import { readGraphalyticsProperties } from "../../datasets/graph/read/graphalytics-properties.js";
import { toCsr } from "../../datasets/graph/to-csr.js";
import { InputError } from "../../errors.js";
import type { Ledger } from "../../evidence/ledger.js";
import { type Standard, standardsOf } from "../../operations/kernel-oracles.js";
import { chooseOperations } from "../../operations/workload.js";
import type { Kernel } from "../../reference/task.js";
import { setbackOf } from "../../runner/envelope/contract.js";
import type { Kernels } from "../kernels/trial.js";
import { BASELINE, converter, isBaseline, type KernelRun, kernelTrial } from "../kernels/trial.js";
import type { Conduct } from "../suite.js";
import { answerFile, readAnswer } from "./answers.js";
import { graphalyticsStep } from "./evidence.js";
import type { GraphalyticsOptions } from "./manifest.js";
import { TIMEOUT_SECONDS } from "./manifest.js";
import { graphalyticsWorkload, wholeWorkload, withWeight } from "./workload.js";

/** A Graphalytics dataset with its jobs, ready to be put to any system. */
export interface Graphalytics extends Omit<Kernels, "convert" | "usualTimeout"> {
  /** With the weights that SSSP is to use, if it runs. */
  readonly graph: Graph;
  readonly weighted: boolean;
  readonly notices: readonly string[];
}

/** Twice the specification's three repetitions, and the fewest that give a 95% interval. It has no warm-up. */
const SAMPLES = 6;

async function outDegreesOf(graph: Graph): Promise<Uint32Array> {
  const degrees = new Uint32Array(graph.vertices.count);
  for await (const { sources, targets } of graph.edges()) {
    for (const ends of graph.directed ? [sources] : [sources, targets]) {
      for (const vertex of ends) (degrees[vertex] as number)++;
    }
  }
  return degrees;
}

async function checkWeights(graph: Graph, signal?: AbortSignal): Promise<void> {
  await toCsr(graph, { weights: true, signal }).catch((error: unknown) => {
    if (!(error instanceof InputError && /weight/.test(error.message))) throw error;
    throw new InputError(error.message, "correct the .e file, or leave sssp out with --only");
  });
}

/** Imports the graph and reads its parameters and answers, so that nothing is wrong with them once a system starts. */
export async function planGraphalytics(
  ledger: Ledger,
  path: string,
  options: Partial<GraphalyticsOptions> & Watch = {},
): Promise<Graphalytics> {
  const { samples = SAMPLES, signal, onProgress } = options;
  const fetched = isPublished(path) ? await localImport(ledger, path, { signal, onProgress }) : undefined;
  const properties = await readGraphalyticsProperties(fetched?.path ?? path);
  const data = await openGraph(ledger, properties.path, fetched?.options ?? { signal, onProgress });
  const workload = graphalyticsWorkload(properties, data.graph, await outDegreesOf(data.graph));
  const operations = chooseOperations(workload, options.only);
  const weighted = operations.some(({ kernel }) => kernel === "sssp");
  const graph = weighted ? withWeight(data.graph, properties) : data.graph;
  if (weighted) await checkWeights(graph, signal);

  const notices = [...data.warnings];
  const official = new Map<Kernel, Standard>();
  for (const { kernel, starts } of operations) {
    if (starts[0]?.outDegree === 0) {
      const key = `graph.${properties.name}.${kernel}.source-vertex`;
      notices.push(`${kernel} starts at vertex ${starts[0].id}, which has no edge to leave by; ${key} sets another`);
    }
    const file = answerFile(properties, kernel);
    if (!file) continue;
    const values = await readAnswer(file, kernel, graph.vertices, { scratch: "", signal, onProgress });
    const note = `checked against ${basename(file)} (SHA-256 ${(await digestOf(file, signal)).sha256})`;
    official.set(kernel, { oracle: () => ({ values }), note });
  }
  const ours = standardsOf(graph, weighted, signal);
  const sampling = { warmUp: { small: 0, large: 0 }, timed: { small: samples, large: samples } };
  const about = {
    name: properties.name,
    size: { directed: graph.directed, vertices: graph.vertices.count, edges: graph.edgeCount },
    tables: data.tables,
    whole: wholeWorkload(properties),
  };
  return {
    data,
    source: data,
    graph,
    weighted,
    notices,
    choice: { workload, operations, seed: "0", sampling, quick: false },
    standard: async (kernel, checker) => official.get(kernel) ?? ours(checker),
    step: ({ result, failure }, { commit }) =>
      graphalyticsStep(result, { ...about, commit, failure: failure && setbackOf(failure) }),
  };
}

export const conduct: Conduct<GraphalyticsOptions> = async (options, context, measure) => {
  const { ledger, signal, systems } = context;
  const { threads, timeout } = options;
  const plan = await context.during("reading", (observer) =>
    planGraphalytics(ledger, options.data, { ...options, ...watching(observer, signal) }),
  );
  for (const notice of plan.notices) context.warn(notice);
  await working(ledger, { signal }, async (work) => {
    const convert = converter(plan.graph, plan.weighted, work);
    const trial = kernelTrial({ ...plan, convert, threads, timeout, usualTimeout: TIMEOUT_SECONDS });
    const runs = [...(await measure(trial)).values()].flat() as KernelRun[];
    // The baseline runs last, if a system may have used several threads.
    const parallel = runs.some(({ json }) => json.threads !== 1 && json.operations.some(({ samples }) => samples > 0));
    if (options.baseline && parallel && !systems.some(isBaseline))
      await measure(trial, [await context.system(BASELINE)]);
  });
};
