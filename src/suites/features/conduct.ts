import { judgedTrial } from "../../curation/judged-trial.js";
import { InputError } from "../../errors.js";
import { grouped } from "../../grouped.js";
import { chooseOperations } from "../../operations/workload.js";
import type { Conduct } from "../suite.js";
import { givenData } from "./data.js";
import { type FeaturesOptions, manifest, SAMPLES } from "./manifest.js";
import { type Feature, featuresOf } from "./queries.js";
import { surveyFile } from "./survey/thread.js";

export { rdfOf } from "../given-rdf.js";
export { repeat } from "./data.js";

const DEPARTURES = [
  "These are graph-assay's own queries in the manner of Sparqloscope, and their times cannot be set beside its.",
  "Predicates and constants are chosen by other rules, no join is larger than the data, and functions meet only values that SPARQL defines them for.",
  "Every answer is checked, times are warm medians and not one execution, and a failure gets no time and no penalty.",
];

function chosen(operations: readonly Feature[], only?: readonly string[]): readonly Feature[] {
  return chooseOperations({ suite: manifest.name, suiteVersion: manifest.version, operations }, only);
}

/** A sentence for each reason. */
function leftOut(features: readonly Feature[]): string[] {
  return [...grouped(features, ({ lacking }) => lacking ?? "")].flatMap(([lacking, alike]) =>
    lacking ? `${alike.map(({ name }) => name).join(", ")}: ${lacking}` : [],
  );
}

export const conduct: Conduct<FeaturesOptions> = async (options, context, measure) => {
  // A misspelt name is found before the data is read.
  chosen(featuresOf({}), options.only);
  const data = await context.during("reading the data", () => givenData(options.data, context));
  for (const warning of data.warnings) context.warn(warning);
  const survey = await context.during("surveying the data", () => surveyFile(data.file, context.signal));
  if (data.file.named) {
    context.warn(`the queries read only the largest graph of the data: ${survey.graph ?? "the default graph"}`);
  }

  const features = featuresOf(survey);
  const wanted = chosen(features, options.only);
  const only = wanted.flatMap(({ name, lacking }) => (lacking ? [] : name));
  const omissions = leftOut(wanted);
  if (only.length === 0) {
    throw new InputError(`the data suits none of the chosen features. ${omissions.join(". ")}`, "choose others");
  }
  context.say(`Made queries for ${only.length} of ${wanted.length} features.`);
  for (const omission of omissions) context.say(`Left out ${omission}.`);

  const reads = features.map(({ lacking, ...label }) => ({
    ...label,
    requests: lacking ? [] : [{ text: label.template }],
  }));
  const samples = options.samples ?? SAMPLES;
  // The cold executions come first, and so there is no other warm-up.
  const sampling = { warmUp: { small: 0, large: 0 }, timed: { small: samples, large: samples } };
  const parameters = Object.fromEntries(omissions.map((omission, at) => [`left-out-${at + 1}`, omission]));
  const given = { suite: manifest, data, reads, seed: "1", sampling, parameters, departures: DEPARTURES };
  await measure(await judgedTrial(given, { ...options, only }, context));
};
