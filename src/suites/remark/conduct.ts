import { generatedData } from "../../curation/generated-data.js";
import { referenceFor } from "../../curation/judged-trial.js";
import type { RemarkData } from "../../datasets/remark/data.js";
import { remarkGenerator } from "../../datasets/remark/generate.js";
import type { RemarkModel } from "../../datasets/remark/model.js";
import { loadModel } from "../../datasets/remark/model.js";
import { remarkData } from "../../datasets/remark/remark-data.js";
import { InputError } from "../../errors.js";
import { underEntailment } from "../../operations/reference/entailed.js";
import type { OperationPlan, Sampling } from "../../operations/workload.js";
import { chooseOperations } from "../../operations/workload.js";
import type { QueryTrial } from "../../runner/query-trial.js";
import { rdfTrial } from "../../runner/query-trial.js";
import type { Setting } from "../../runner/trial.js";
import { checkPreloadable } from "../../runner/trial.js";
import type { Conduct } from "../suite.js";
import type { RemarkOptions } from "./manifest.js";
import { remarkWorkload } from "./workload.js";

export { rdfOf, repeat } from "./recorded.js";

const FULL: Sampling = { warmUp: { small: 50, large: 5 }, timed: { small: 200, large: 20 } };

/** Six samples are the fewest that give a 95% interval. */
const QUICK: Sampling = { warmUp: { small: 5, large: 1 }, timed: { small: 15, large: 6 } };

export function samplingOf({ quick, samples }: Pick<RemarkOptions, "quick" | "samples">): Sampling {
  const usual = quick ? QUICK : FULL;
  if (samples === undefined) return usual;
  return {
    warmUp: { small: Math.min(usual.warmUp.small, samples), large: Math.min(usual.warmUp.large, samples) },
    timed: { small: samples, large: samples },
  };
}

export async function remarkTrial(
  model: RemarkModel,
  data: RemarkData,
  options: RemarkOptions,
  setting: Setting,
): Promise<QueryTrial> {
  const { quick = false, preloaded, exportWorkload: folder } = options;
  const workload = remarkWorkload(data);
  const [operations, sampling] = [chooseOperations(workload, options.only), samplingOf(options)];
  const { written, evidence, json, file } = await generatedData(remarkGenerator(data, model), setting);
  if (folder) {
    const { exportWorkload } = await import("./export.js");
    const { files } = await exportWorkload({ ...workload, operations }, sampling, written, folder);
    setting.say(`wrote the workload to ${folder} (${files} files); its data is ${file.path}`);
  }
  let entailed: readonly OperationPlan[] | undefined;
  return rdfTrial({
    data: evidence,
    dataset: json,
    scale: data.scale,
    choice: { workload, operations, seed: data.seed, sampling, quick },
    preloaded,
    file,
    byInstance: true,
    timeoutSeconds: options.timeout,
    plansFor({ entails }) {
      if (!entails) return operations;
      const reference = referenceFor({ file, json }, 0, setting);
      entailed ??= operations.map((plan) => underEntailment(plan, reference));
      return entailed;
    },
  });
}

export const conduct: Conduct<RemarkOptions> = async (options, context, measure) => {
  const { scale: scales = [options.quick ? 0.1 : 1], seed, preloaded, exportWorkload } = options;
  if (scales.length > 1 && (preloaded || exportWorkload)) {
    throw new InputError(`${preloaded ? "--preloaded" : "--export-workload"} is for one dataset`, "give one --scale");
  }
  if (preloaded) checkPreloadable(context.systems);
  const model = await loadModel(options.model);
  const datasets = scales.map((scale) => remarkData(model, { scale, seed }));
  for (const data of datasets) await measure(await remarkTrial(model, data, options, context));
};
