import type { Command } from "commander";
import { InputError } from "../../errors.js";
import type { RecordedRun } from "../../experiments/record.js";
import { interruptSignal } from "../exit.js";
import { type LoadOptions, levelsOf, withLoadOptions } from "../load-options.js";
import { each, type MeasureOptions, modelOption, remarkScale, seedOption, withMeasureOptions } from "../options.js";
import { emitJson, say } from "../output.js";

interface Options extends MeasureOptions, LoadOptions {
  readonly system?: string[];
  readonly scale?: number[];
  readonly seed: string;
  readonly model?: string;
  readonly preloaded?: boolean;
  readonly relativeTo?: string;
  readonly exportWorkload?: string;
}

export function runRemark(parent: Command): void {
  const command = parent
    .command("remark")
    .description("27 queries and updates on generated documents, authors and subjects")
    .option("--system <name...>", "a built-in name, an endpoint's URL, or a name from assay.yaml", each(String))
    .option("--scale <n...>", "1 is about 200,000 triples; several give a scale-up (default: 1)", each(remarkScale))
    .addOption(seedOption())
    .addOption(modelOption())
    .option("--quick", "scale 0.1 and few samples")
    .option("--preloaded", "count and read data that you loaded; write nothing")
    .option("--relative-to <system>", "the system that ratios are taken to (default: the first)")
    .option("--export-workload <dir>", "write the requests and expected answers, for another harness");
  withLoadOptions(withMeasureOptions(command)).action(() => run(command.optsWithGlobals()));
}

function checkUsage({ system = [], scale = [], preloaded, exportWorkload }: Options): void {
  if (system.length === 0 && !exportWorkload) {
    throw new InputError("--system is missing", "add --system oxigraph or --system URL; `assay systems` lists more");
  }
  if (scale.length > 1 && (preloaded || exportWorkload)) {
    throw new InputError(`${preloaded ? "--preloaded" : "--export-workload"} is for one dataset`, "give one --scale");
  }
}

async function run(options: Options): Promise<void> {
  checkUsage(options);
  levelsOf(options);
  const signal = interruptSignal();
  const { loadModel } = await import("../../datasets/remark/model.js");
  const { remarkData } = await import("../../datasets/remark/remark-data.js");
  const { defaultScale, remarkTrial } = await import("../../suites/remark/conduct.js");
  const { checkPreloadable } = await import("../../experiments/record.js");
  const { conclude, measureAll, newBatch, resolveSystems } = await import("../measuring.js");
  const { Progress } = await import("../progress.js");

  const systems = await resolveSystems(options.system ?? [], options);
  if (options.preloaded) checkPreloadable(systems);
  if (options.relativeTo !== undefined && !systems.some(({ name }) => name === options.relativeTo)) {
    throw new InputError("--relative-to names no system of this run", "repeat one of the --system names");
  }
  const model = await loadModel(options.model);
  const scales = options.scale ?? [defaultScale(options.quick)];
  const datasets = scales.map((scale) => remarkData(model, { scale, seed: options.seed }));
  const batch = newBatch(options, signal);

  const runs: RecordedRun[] = [];
  for (const data of datasets) {
    const trial = await Progress.during("generating", (bar) =>
      remarkTrial(batch.ledger, model, data, { ...options, signal, onProgress: (done, all) => bar.step(done, all) }),
    );
    say(`${trial.written.title}: ${trial.written.triples.toLocaleString("en")} triples`);
    if (options.exportWorkload) {
      const { exportWorkload } = await import("../../suites/remark/export.js");
      const { workload, operations, sampling } = trial.choice;
      const { files } = await exportWorkload(
        { ...workload, operations },
        sampling,
        trial.written,
        options.exportWorkload,
      );
      say(`wrote the workload to ${options.exportWorkload} (${files} files); its data is ${trial.file.path}`);
    }
    for (const system of systems) runs.push(...(await measureAll(trial, system, batch, options)));
  }
  if (runs.length > 0) await conclude(batch.ledger, runs, options);
  else if (options.json) await emitJson({ runs: [] });
}
