import { join } from "node:path";
import { stringify } from "dot-properties";
import { InputError } from "../../errors.js";
import type { SpbDriver } from "./driver.js";
import type { SpbOptions } from "./manifest.js";

export type Properties = Readonly<Record<string, string>>;

/** Those that a user may set. The others are options, say where things are, or run scripts or empty the store. */
const SETTABLE = [
  "loadOntologies",
  "loadReferenceDatasets",
  "adjustRefDatasetsSizes",
  "generateCreativeWorks",
  "loadCreativeWorks",
  "dataGeneratorWorkers",
  "generatedTriplesPerFile",
  "allowSizeAdjustmentsOnDataModels",
  "useRandomDataGenerators",
  "creativeWorkNextId",
  "querySubstitutionParameters",
  "validationIterations",
  "enableEditorialOpeartionsValidation",
  "editorialOpsValidationInterval",
  "benchmarkByQueryRuns",
  "benchmarkByQueryMixRuns",
  "maxUpdateRateThresholdOps",
  "saveDetailedQueryLogs",
];

/** The bridge ends a late request, and can then say what became of it. So the driver waits this much longer. */
const SLACK_SECONDS = 60;

function setting(text: string): [string, string] {
  const [key = "", value = "", ...rest] = text.split("=").map((part) => part.trim());
  if (!SETTABLE.includes(key))
    throw new InputError(`--set: "${key}" cannot be set`, `choose among ${SETTABLE.join(", ")}`);
  if (rest.length === 0 && /^(true|false|\d+(\.\d+)?)$/.test(value)) return [key, value];
  throw new InputError(`--set: ${key} needs a number, true or false`, `write it as ${key}=VALUE`);
}

/** The properties that decide the data and the requests. They are recorded. */
export function workloadProperties(choices: SpbOptions): Properties {
  const chosen = {
    datasetSize: choices.size,
    warmUp: choices.warmUp > 0,
    warmupPeriodSeconds: choices.warmUp,
    benchmarkRunPeriodSeconds: choices.duration,
    aggregationAgents: choices.readers,
    editorialAgents: choices.writers,
    generatorRandomSeed: choices.seed,
    validateQueryResults: choices.validate ?? false,
    loadCreativeWorks: true,
    saveDetailedQueryLogs: false,
  };
  const entries = Object.entries(chosen).map(([key, value]) => [key, String(value)]);
  return Object.fromEntries([...entries, ...(choices.set ?? []).map(setting)]);
}

/** The text of test.properties. The driver runs in `scratch`, and so writes its data and logs there. */
export function propertiesText(
  { folder }: SpbDriver,
  properties: Properties,
  { url, scratch, timeoutSeconds }: { url: string; scratch: string; timeoutSeconds: number },
): string {
  const patience = String(Math.ceil(timeoutSeconds) + SLACK_SECONDS);
  const all = {
    ...properties,
    endpointURL: url,
    endpointUpdateURL: url,
    queryTimeoutSeconds: patience,
    systemQueryTimeoutSeconds: patience,
    ontologiesPath: join(folder, "data/ontologies"),
    referenceDatasetsPath: join(folder, "data/datasets"),
    queriesPath: join(folder, "data/sparql"),
    validationPath: join(scratch, "validation"),
    definitionsPath: join(folder, "definitions.properties"),
    scriptsPath: join(scratch, "scripts"),
    creativeWorksPath: join(scratch, "generated"),
    creativeWorksInfo: "dataset.info",
    generateCreativeWorksFormat: "n-quads",
    // Without it, the results log counts no errors.
    verbose: "true",
  };
  return `${stringify(all, { latin1: true, lineWidth: null })}\n`;
}
