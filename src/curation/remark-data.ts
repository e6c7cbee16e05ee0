import type { Dataset } from "../datasets/dataset.js";
import type { RemarkData } from "../datasets/remark/data.js";
import { type GenerateOptions, generateRemark } from "../datasets/remark/generate.js";
import type { RemarkModel } from "../datasets/remark/model.js";
import { type DatasetJson, datasetJson } from "../evidence/json.js";
import type { Ledger } from "../evidence/ledger.js";
import { type DatasetEvidence, generationEvidence } from "../evidence/records/dataset.js";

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
