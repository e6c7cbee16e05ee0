import { InputError } from "../errors.js";
import { Catalogue } from "../evidence/catalogue.js";
import { Ledger } from "../evidence/ledger.js";
import { idOf } from "../evidence/record.js";
import { conductExperiment, type Experiment, type Venue } from "../experiments/experiment.js";
import { experimentJson } from "../experiments/json.js";
import type { Recipe } from "../experiments/recipe.js";
import type { Arguments } from "../reporting/header.js";
import type { Section } from "../reporting/report.js";
import { shortId } from "../reporting/table.js";
import { tablesWithFolders } from "../reporting/views/failures.js";
import { samplesFormatOf, writeSamples } from "./commands/samples.js";
import { EXIT, interruptSignal } from "./exit.js";
import type { GlobalOptions } from "./options.js";
import { emit, emitJson, emitTables, say } from "./output.js";
import { showProgress, whenSlow } from "./progress.js";

export interface RunningOptions extends GlobalOptions {
  readonly keep?: boolean;
  readonly samplesOut?: string;
}

export function venueOf({ ledger, config, keep }: RunningOptions): Venue {
  return { ledger: new Ledger(ledger), signal: interruptSignal(), config, keep, onProgress: showProgress() };
}

export function exitCodeOf({ pass, fault }: Experiment): number {
  if (fault !== undefined) return fault instanceof InputError ? EXIT.usage : EXIT.fault;
  return pass ? EXIT.ok : EXIT.found;
}

export async function sectionsOf({ node }: Experiment, { ledger }: Venue, given?: Arguments): Promise<Section[]> {
  const [{ experimentReport }, { SUITE_VIEWS }] = await Promise.all([
    import("../reporting/local.js"),
    import("../suites/views.js"),
  ]);
  return experimentReport(
    await Catalogue.open(ledger, { onProgress: whenSlow("the report") }),
    node,
    given,
    SUITE_VIEWS,
  );
}

/** Carries out a recipe, prints its experiment from the ledger as `assay report` would, and sets the exit code. */
export async function running(recipe: Recipe, options: RunningOptions): Promise<void> {
  const { samplesOut } = options;
  samplesFormatOf(samplesOut);
  const venue = venueOf(options);
  const experiment = await conductExperiment(recipe, venue);
  const { runs, preface, closing } = experiment;
  process.exitCode = exitCodeOf(experiment);
  if (samplesOut && runs.length > 0) await writeSamples([idOf(experiment.node)], samplesOut, options);
  const { runs: made, ...about } = experimentJson(experiment);
  if (options.json && (runs.length > 0 || !preface)) return emitJson({ ...about, runs: made });
  if (runs.length > 0) say("");
  if (preface) await emit(preface);
  if (!runs[0]) return;
  const sections = await sectionsOf(experiment, venue, { baseline: [recipe.baseline ?? []].flat() });
  await emitTables(tablesWithFolders(sections, made));
  const again = `\`assay report --experiment ${shortId(experiment.node)}\` shows this again`;
  say(`\nThe evidence is in ${options.ledger}. ${again}, and \`assay runs ${shortId(runs[0].node)}\` a run in full.`);
  if (closing) say(closing);
}
