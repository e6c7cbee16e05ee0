import { recordRemarkData } from "./curation/remark-data.js";
import { loadModel } from "./datasets/remark/model.js";
import { remarkData } from "./datasets/remark/remark-data.js";
import type { DatasetJson, RunJson } from "./evidence/json.js";
import { run } from "./experiments/library.js";
import { type InLedger, watched } from "./experiments/watched.js";

export type { StoredDataset } from "./curation/stored-datasets.js";
export type { Column, EdgeBatch, Graph } from "./datasets/graph/graph.js";
export { idOfVertex } from "./datasets/graph/graph.js";
export { InputError } from "./errors.js";
export type { DatasetJson, OperationJson, RunJson } from "./evidence/json.js";
export type { Binding, SelectResults } from "./evidence/results.js";
export type { ProgressEvent } from "./experiments/events.js";
export type { ExperimentJson, GateJson } from "./experiments/json.js";
export * from "./experiments/library.js";
export type { RepeatJson, ReproductionJson } from "./experiments/reproduce.js";
export type { InLedger } from "./experiments/watched.js";
export * from "./graph-library.js";
export * from "./ledger-library.js";
export type { Outcome } from "./operations/operation.js";
export type { ReportJson } from "./reporting/asked.js";
export type { ListedDataset } from "./reporting/dataset-list.js";
export type { SuiteName } from "./suites/registry.js";

export interface DataOptions extends InLedger {
  readonly scale?: number;
  /** A decimal integer below 2^64. */
  readonly seed?: string;
  /** The path of a data model. */
  readonly model?: string;
}

export interface GenerateOptions extends DataOptions {
  readonly out?: string;
  readonly formats?: readonly ("ntriples" | "parquet")[];
  readonly gzip?: boolean;
}

export interface RunOptions extends DataOptions {
  /** A built-in name, an endpoint's URL, or a name from the configuration file. */
  readonly system: string;
  readonly config?: string;
  readonly quick?: boolean;
  readonly samples?: number;
  readonly only?: readonly string[];
  readonly timeoutSeconds?: number;
  readonly label?: string;
  readonly commit?: string;
}

/** As `assay generate remark`. */
export function generateRemark(options: GenerateOptions): Promise<DatasetJson> {
  const { scale = 1, seed = "1", formats = ["ntriples"], gzip = false, out } = options;
  return watched("generating", options, async (ledger, { signal, onProgress: tell }) => {
    const model = await loadModel(options.model);
    const onProgress = (done: number, total: number): void => tell("writing", done, total);
    const output = { out, formats, gzip, signal, onProgress };
    return (await recordRemarkData(ledger, model, remarkData(model, { scale, seed }), output)).json;
  });
}

/** As `assay run remark` on one system. A system that fails gives a run that did not pass, not an exception. */
export async function runRemark(options: RunOptions): Promise<RunJson> {
  const { ledger, config, signal, onProgress, system, scale, seed, model, quick, samples, only, label, commit } =
    options;
  const given = { system, scale, seed, model, quick, samples, only, label, commit, timeout: options.timeoutSeconds };
  return (await run("remark", { ledger, config, signal, onProgress, ...given })).runs[0] as RunJson;
}
