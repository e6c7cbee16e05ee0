import type { Dataset } from "../../datasets/dataset.js";
import type { RemarkData } from "../../datasets/remark/data.js";
import { type GenerateOptions, generateRemark } from "../../datasets/remark/generate.js";
import type { RemarkModel } from "../../datasets/remark/model.js";
import { type DatasetJson, datasetJson } from "../../evidence/json.js";
import type { Ledger } from "../../evidence/ledger.js";
import { type DatasetEvidence, generationEvidence } from "../../evidence/records/dataset.js";
import type { WorkloadChoice } from "../../evidence/records/things.js";
import { chooseOperations, type Trial } from "../../experiments/record.js";
import { Reference } from "../../operations/reference/client.js";
import { underEntailment } from "../../operations/reference/entailed.js";
import type { RdfFile } from "../../operations/session.js";
import type { OperationPlan, Sampling } from "../../operations/workload.js";
import type { System } from "../../systems/system.js";
import { remarkWorkload } from "./workload.js";

const FULL: Sampling = { warmUp: { small: 50, large: 5 }, timed: { small: 200, large: 20 } };

/** Six samples are the fewest that give a 95% interval. */
const QUICK: Sampling = { warmUp: { small: 5, large: 1 }, timed: { small: 15, large: 6 } };

export interface SamplingOptions {
  readonly quick?: boolean;
  /** Timed samples of every operation, small or large. */
  readonly samples?: number;
}

export function samplingOf({ quick, samples }: SamplingOptions): Sampling {
  const usual = quick ? QUICK : FULL;
  if (samples === undefined) return usual;
  return {
    warmUp: { small: Math.min(usual.warmUp.small, samples), large: Math.min(usual.warmUp.large, samples) },
    timed: { small: samples, large: samples },
  };
}

export function defaultScale(quick: boolean | undefined): number {
  return quick ? 0.1 : 1;
}

/** Generated data whose generation is in the ledger. */
export interface Generated {
  readonly written: Dataset;
  readonly evidence: DatasetEvidence;
  readonly json: DatasetJson;
}

/** Writes ReMark data, into the ledger's cache unless `out` says otherwise, and records it. */
export async function recordRemarkData(
  ledger: Ledger,
  model: RemarkModel,
  data: RemarkData,
  options: Omit<GenerateOptions, "out"> & { readonly out?: string },
): Promise<Generated> {
  await ledger.create();
  const started = new Date();
  const written = await generateRemark(data, model, { ...options, out: options.out ?? ledger.path("cache", "data") });
  const evidence = generationEvidence(written, started, new Date());
  await ledger.append(evidence);
  return { written, evidence, json: datasetJson(evidence.dataset.node, written) };
}

export interface RemarkOptions extends SamplingOptions, Pick<GenerateOptions, "signal" | "onProgress"> {
  readonly only?: readonly string[];
  readonly preloaded?: boolean;
}

export interface RemarkTrial extends Trial {
  readonly written: Dataset;
  readonly file: RdfFile;
}

/** Settles a ReMark run. The data is generated afresh, which costs little more than checking a cached copy would. */
export async function remarkTrial(
  ledger: Ledger,
  model: RemarkModel,
  data: RemarkData,
  options: RemarkOptions,
): Promise<RemarkTrial> {
  const workload = remarkWorkload(data);
  const choice: WorkloadChoice = {
    workload,
    operations: chooseOperations(workload, options.only),
    seed: data.seed,
    sampling: samplingOf(options),
    quick: options.quick ?? false,
  };
  const preloaded = options.preloaded ?? false;
  const { signal, onProgress } = options;
  const { written, evidence, json } = await recordRemarkData(ledger, model, data, {
    formats: ["ntriples"],
    gzip: false,
    signal,
    onProgress,
  });
  const file: RdfFile = { path: written.files[0]?.path ?? "", format: "ntriples", triples: written.triples };
  const asked = {
    cache: ledger.path("cache", "answers"),
    timeoutSeconds: 0,
    signal: signal ?? new AbortController().signal,
  };
  let entailed: readonly OperationPlan[] | undefined;
  const operationsFor = ({ entails }: System): readonly OperationPlan[] => {
    if (!entails) return choice.operations;
    const reference = new Reference({ file, hash: written.contentHash }, asked);
    entailed ??= choice.operations.map((plan) => underEntailment(plan, reference));
    return entailed;
  };
  return {
    data: evidence,
    dataset: json,
    scale: data.scale,
    choice,
    preloaded,
    written,
    file,
    byInstance: true,
    operationsFor,
  };
}
