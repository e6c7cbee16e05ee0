import { recordRemarkData } from "./curation/remark-data.js";
import { loadModel } from "./datasets/remark/model.js";
import { remarkData } from "./datasets/remark/remark-data.js";
import { InputError } from "./errors.js";
import { Catalogue } from "./evidence/catalogue.js";
import type { DatasetJson, RunJson } from "./evidence/json.js";
import { Ledger } from "./evidence/ledger.js";
import type { SelectResults } from "./evidence/results.js";
import { run } from "./experiments/library.js";
import { indexOf } from "./reporting/local.js";
import { explaining, readQuery } from "./reporting/query.js";

export type { Column, EdgeBatch, Graph } from "./datasets/graph/graph.js";
export { idOfVertex } from "./datasets/graph/graph.js";
export type { DatasetJson, OperationJson, RunJson } from "./evidence/json.js";
export type { Binding, SelectResults } from "./evidence/results.js";
export type { ProgressEvent } from "./experiments/events.js";
export type { ExperimentJson, GateJson } from "./experiments/json.js";
export * from "./experiments/library.js";
export type { RepeatJson, ReproductionJson } from "./experiments/reproduce.js";
export * from "./graph-library.js";
export type { Outcome } from "./operations/operation.js";
export type { SuiteName } from "./suites/registry.js";
export { InputError };

export interface DataOptions {
  /** The ledger's folder. */
  readonly ledger: string;
  readonly scale?: number;
  /** A decimal integer below 2^64. */
  readonly seed?: string;
  /** The path of a data model. */
  readonly model?: string;
  readonly signal?: AbortSignal;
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
export async function generateRemark(options: GenerateOptions): Promise<DatasetJson> {
  const { scale = 1, seed = "1", formats = ["ntriples"], gzip = false, out, signal } = options;
  const model = await loadModel(options.model);
  const data = remarkData(model, { scale, seed });
  return (await recordRemarkData(new Ledger(options.ledger), model, data, { out, formats, gzip, signal })).json;
}

/** As `assay run remark` on one system. A system that fails gives a run that did not pass, not an exception. */
export async function runRemark(options: RunOptions): Promise<RunJson> {
  const { ledger, config, signal, system, scale, seed, model, quick, samples, only, label, commit } = options;
  const given = { system, scale, seed, model, quick, samples, only, label, commit, timeout: options.timeoutSeconds };
  return (await run("remark", { ledger, config, signal, ...given })).runs[0] as RunJson;
}

/** Answers a SELECT query over a ledger, with the usual prefixes predeclared. */
export async function select(ledger: string, query: string): Promise<SelectResults> {
  const { text, form, namesDataset } = readQuery(query, "the query");
  if (form !== "select") throw new InputError("the query is not a SELECT query", "use `assay query` for other forms");
  const index = indexOf(await Catalogue.open(new Ledger(ledger)));
  const format = "application/sparql-results+json";
  const dataset = namesDataset ? "from-query" : undefined;
  return explaining(query, "the query", async () => JSON.parse(index.query(text, { format, dataset })));
}
