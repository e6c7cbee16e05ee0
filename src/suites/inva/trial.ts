import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { ImportOptions } from "../../curation/dataset-import.js";
import { type GraphData, generatedGraph, openGraph } from "../../curation/graph-data.js";
import { loadNetworkModel, network } from "../../datasets/network/network.js";
import type { OperationJson, RunJson } from "../../evidence/json.js";
import type { Ledger } from "../../evidence/ledger.js";
import { idOf } from "../../evidence/record.js";
import {
  aboutMeasurement,
  aboutRun,
  coverageOf,
  type Expressiveness,
  type InvaResult,
  type StepFigures,
  stepFigures,
} from "../../evidence/records/inva.js";
import { type RecordedRun, recordRun, type TrialOptions } from "../../experiments/record.js";
import type { Network, NetworkFiles, NetworkFormat } from "../../operations/inva/network.js";
import { writeNetwork } from "../../operations/inva/network-files.js";
import type { InvaStep } from "../../operations/inva/step.js";
import { runWorkload } from "../../runner/inva/run.js";
import type { Entrant } from "./offers.js";
import type { InvaWorkload } from "./stored-workload.js";
import { historyOf } from "./workload.js";

/** A workload on its network, ready to be put to any system. */
export interface InvaTrial {
  readonly data: GraphData;
  readonly network: Network;
  readonly workload: InvaWorkload;
  /** A folder for the files that systems load. The caller removes it. */
  readonly scratch: string;
}

export interface InvaRunJson extends RunJson {
  readonly operations: readonly (OperationJson &
    StepFigures & { readonly workflow: number; readonly operation: string })[];
  readonly inva: Omit<InvaResult, "steps"> &
    Partial<Expressiveness> & {
      /** Its id, which is its hash. */
      readonly workload: string;
      readonly dataScale: number;
      readonly coverage?: number;
    };
}

export interface InvaRun extends RecordedRun {
  readonly json: InvaRunJson;
}

/** A graph by its file, URL or id, or one of the paper's synthetic datasets by its name, such as `d1`. */
export async function invaData(ledger: Ledger, name: string, options: ImportOptions = {}): Promise<GraphData> {
  if (!/^d\d$/i.test(name) || existsSync(name)) return openGraph(ledger, name, options);
  const generator = network(await loadNetworkModel({ preset: name }), { scale: 1, seed: "1" });
  return generatedGraph(ledger, generator, { signal: options.signal, onProgress: options.onProgress });
}

const written = new WeakMap<InvaTrial, Map<NetworkFormat, NetworkFiles>>();

/** The dataset's own files are written once for all systems. Those of any other network replace the last such. */
async function filesOf(
  trial: InvaTrial,
  wanted: Network,
  format: NetworkFormat,
  signal: AbortSignal,
): Promise<NetworkFiles> {
  if (wanted !== trial.network) {
    await rm(join(trial.scratch, "changed"), { recursive: true, force: true });
    return writeNetwork(wanted, format, join(trial.scratch, "changed"), signal);
  }
  const known = written.get(trial) ?? new Map<NetworkFormat, NetworkFiles>();
  const files = known.get(format) ?? (await writeNetwork(wanted, format, join(trial.scratch, format), signal));
  written.set(trial, known.set(format, files));
  return files;
}

/** Runs a workload on one system, and records the run as soon as it has ended. */
export async function runInvaTrial(
  trial: InvaTrial,
  entrant: Entrant,
  options: TrialOptions & { readonly passes: number },
): Promise<InvaRun> {
  const { system, offer, adapterLines, easeRating } = entrant;
  const { choice } = trial.workload;
  const steps = choice.operations;
  const { result, inva } = await runWorkload(system, {
    ...options,
    leftovers: options.ledger.leftovers,
    network: trial.network,
    steps,
    history: historyOf(trial.network, steps),
    filesOf: (wanted, format) => filesOf(trial, wanted, format, options.signal),
  });
  const figures = result.operations.map((operation) => stepFigures(operation, result, inva));
  const operations = result.operations.map((operation, at) => ({
    ...operation,
    also: aboutMeasurement(figures[at] as StepFigures),
  }));
  const dataScale = Math.log10(trial.network.nodes.length + trial.network.sources.length);
  const expressiveness = offer && { offers: offer.operations, adapterLines, easeRating };
  const run = await recordRun(
    { data: trial.data.evidence, dataset: trial.data.json, preloaded: false, choice },
    system,
    { ...result, operations },
    { ...options, also: { ...options.also, ...aboutRun(inva, dataScale, expressiveness) } },
  );
  const { steps: _, ...totals } = inva;
  const known = new Set(
    steps.filter(({ request }) => system.knownFailures.includes(request.operation)).map(({ name }) => name),
  );
  return {
    ...run,
    newFailures: run.newFailures.filter((name) => !known.has(name)),
    json: {
      ...run.json,
      operations: run.json.operations.map((operation, at) => {
        const { workflow, request } = steps[at] as InvaStep;
        return { ...operation, ...(figures[at] as StepFigures), workflow, operation: request.operation };
      }),
      inva: {
        workload: idOf(trial.workload.node),
        dataScale,
        ...totals,
        ...expressiveness,
        coverage: offer && coverageOf(offer.operations),
      },
    },
  };
}

/** Of one system's runs: that on the largest dataset which it completed, along with all smaller ones. */
export function scalabilityLimit(runs: readonly InvaRunJson[]): InvaRunJson | undefined {
  const failedAt = Math.min(...runs.filter(({ inva }) => !inva.completed).map(({ inva }) => inva.dataScale));
  const below = runs.filter(({ inva }) => inva.dataScale < failedAt);
  return below.toSorted((a, b) => a.inva.dataScale - b.inva.dataScale).at(-1);
}
