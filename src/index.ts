/* The library. Each function loads its code when it is first called, so that a program waits only for what it uses. */
import type { z } from "zod";
import type { Output } from "./curation/generated-data.js";
import { findGenerator, type GeneratorName, type RDF_GENERATORS } from "./curation/rdf-generators.js";
import type { DatasetJson, RunJson } from "./evidence/json.js";
import { run } from "./experiments/library.js";
import { type InLedger, watched } from "./experiments/watched.js";

export type { StoredDataset } from "./curation/stored-datasets.js";
export type { Column, EdgeBatch, Graph } from "./datasets/graph/graph.js";
export { idOfVertex } from "./datasets/graph/graph.js";
export { InputError } from "./errors.js";
export type { DatasetJson, OperationJson, RunJson } from "./evidence/json.js";
export type { Binding, SelectResults } from "./evidence/results.js";
export type { AnnotationJson } from "./experiments/annotate.js";
export type { BisectJson } from "./experiments/bisect/answer.js";
export type { ProgressEvent } from "./experiments/events.js";
export type { ExperimentJson, GateJson } from "./experiments/json.js";
export * from "./experiments/library.js";
export type { BundleJson } from "./experiments/publish.js";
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

export interface GenerateOptions extends DataOptions, Output {}

export type GenerateRdfOptions<Name extends GeneratorName> = InLedger &
  Output &
  (Awaited<ReturnType<(typeof RDF_GENERATORS)[Name]>> extends { generator: { options: infer Schema } }
    ? z.input<Schema>
    : never);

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
  const { scale = 1, seed = "1", formats, gzip, out } = options;
  return watched("generating", options, async (ledger, watch) => {
    const { recordGenerated } = await import("./curation/generated-data.js");
    const { remarkGenerator } = await import("./datasets/remark/generate.js");
    const { loadModel } = await import("./datasets/remark/model.js");
    const { remarkData } = await import("./datasets/remark/remark-data.js");
    const model = await loadModel(options.model);
    const generator = remarkGenerator(remarkData(model, { scale, seed }), model);
    return (await recordGenerated(ledger, generator, { out, formats, gzip, ...watch })).json;
  });
}

/** As `assay generate` for the data of one of the SPARQL benchmarks. */
export function generateRdf<Name extends GeneratorName>(
  name: Name,
  options: GenerateRdfOptions<Name>,
): Promise<DatasetJson> {
  const { formats, gzip, out } = options;
  return watched("generating", options, async (ledger, watch) => {
    const { recordGenerated } = await import("./curation/generated-data.js");
    const { readOptions } = await import("./options/schema.js");
    const manifest = await findGenerator(name);
    const generator = await manifest.make(readOptions(manifest.options, Object.fromEntries(Object.entries(options))));
    return (await recordGenerated(ledger, generator, { out, formats, gzip, ...watch })).json;
  });
}

/** As `assay run remark` on one system. A system that fails gives a run that did not pass, not an exception. */
export async function runRemark(options: RunOptions): Promise<RunJson> {
  const { ledger, config, signal, onProgress, system, scale, seed, model, quick, samples, only, label, commit } =
    options;
  const given = { system, scale, seed, model, quick, samples, only, label, commit, timeout: options.timeoutSeconds };
  return (await run("remark", { ledger, config, signal, onProgress, ...given })).runs[0] as RunJson;
}
