import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { InputError, orInputError } from "../../errors.js";
import { activityRecord } from "../../evidence/build.js";
import { named } from "../../evidence/rdf.js";
import { idOf } from "../../evidence/record.js";
import type { RunResult } from "../../evidence/run.js";
import { operationGaps } from "../../evidence/scale/ldbc.js";
import { isFailure } from "../../operations/operation.js";
import { envelopeOf } from "../../options/shared.js";
import type { Ended } from "../../runner/run.js";
import type { Course, Entrant, Trial } from "../../runner/trial.js";
import { locateJava } from "../../systems/process/java.js";
import type { System } from "../../systems/system.js";
import { recordStep, type Told } from "../ldbc/step.js";
import type { Conduct } from "../suite.js";
import { openDriver } from "./driver.js";
import type { DrivingOptions, SpbPlan } from "./driving.js";
import { Driving } from "./driving.js";
import type { SpbOptions } from "./manifest.js";
import type { Properties } from "./properties.js";
import { workloadProperties } from "./properties.js";
import { readValidationValues } from "./spellings.js";

const SOURCE = "https://github.com/ldbc/ldbc_spb_bm_2.0";
const NO_INFERENCE = "the store does not infer, and the bridge supplied only subclasses and subproperties";

/** The driver ends with an error if its validation lacks one of these. */
const VALIDATION_FILES = ["query1Validation.txt", "entities.txt", "dbpediaLocations.txt", "geonamesIDs.txt"];

const generates = (properties: Properties): boolean => properties.generateCreativeWorks !== "false";

function whyNoValidation(folder: string, validate?: boolean): string | undefined {
  if (validate !== undefined) return validate ? undefined : "--no-validate left the driver's validation out";
  const missing = VALIDATION_FILES.find((name) => !existsSync(join(folder, "data/validation", name)));
  return missing && `the driver cannot validate without data/validation/${missing}, which its build unpacks`;
}

/** Checks all that can be checked before a system starts. */
export function planSpb(systems: readonly System[], options: SpbOptions): SpbPlan {
  const foreign = options.allowWrites ? undefined : systems.find(({ managed }) => !managed);
  if (foreign) {
    throw new InputError(
      `SPB writes in graphs of its own choosing, and ${foreign.name} was not started here`,
      "add --allow-writes if the driver's data may be added to the store, where it stays",
    );
  }
  if (options.readers + options.writers === 0)
    throw new InputError("there are no agents", "raise --readers or --writers");
  const driver = openDriver(options.driver);
  if (options.validate && !existsSync(join(driver.folder, "data/validation"))) {
    throw new InputError(`--validate: there is no data/validation beside ${options.driver}`, "build the driver again");
  }
  const { logs } = options;
  if (logs) orInputError("--logs", "name a folder in which you may write", () => mkdirSync(logs, { recursive: true }));
  const omission = whyNoValidation(driver.folder, options.validate);
  const expected = omission ?? readValidationValues(join(driver.folder, "data/validation"), driver.workload.operations);
  const properties = workloadProperties({ ...options, validate: omission === undefined });
  const sizeName = generates(properties) ? `${options.size} triples` : "preloaded";
  const dataset = activityRecord({
    "rdf:type": named("assay:UnverifiedData"),
    "dcterms:title": `SPB, ${sizeName}`,
  });
  return { driver, properties, expected, sizeName, dataset, java: locateJava("--driver") };
}

/** With the driver's findings in place of the outcomes that stood in for them. */
function withFindings(ended: Ended, ran: Driving["ran"]): Ended {
  if (!ran) return ended;
  const { name, outcome, explanation } = ran.operations.find((each) => isFailure(each.outcome)) ?? {};
  const own = name && explanation && outcome !== "correct" && outcome !== "unchecked" && outcome;
  const failure = own ? { name, outcome: own, explanation, rewrites: [], unsettled: false } : ended.failure;
  const found = ran.operations.length > 0 && { operations: ran.operations, samples: ran.samples };
  return { ...ended, result: { ...ended.result, ...found }, failure };
}

function notesOf({ ran, store }: Partial<Driving> = {}): string[] {
  const empty = ran?.operations.filter(({ name }) => {
    const own = ran.samples.filter(({ operation }) => operation === name);
    return own.length > 0 && own.every(({ rows }) => rows === 0);
  });
  return [
    "LDBC's driver reached the system through a loopback bridge, whose work is in the times.",
    ...[...(store?.deviations ?? [])].map((deviation) => `At least once, ${deviation}.`),
    ...(empty?.length ? [`Every answer of ${empty.map(({ name }) => name).join(", ")} was empty.`] : []),
    ...(ran?.validation.flaw ? [`The driver's validation of reads does not count, since ${ran.validation.flaw}.`] : []),
  ];
}

/** The official driver, run against one system. */
function courseOf(
  plan: SpbPlan,
  trial: Pick<Trial, "choice" | "envelope">,
  system: Entrant,
  options: DrivingOptions,
): Omit<Course, "timeoutSeconds"> {
  const { driver, properties, sizeName } = plan;
  const { workload } = driver;
  let driving: Driving | undefined;

  function told(result: RunResult, failed: boolean): Told {
    // A failure is quick, and would raise a rate.
    const { queriesPerSecond = 0, operationsPerSecond = 0 } = (failed ? undefined : driving?.ran?.results) ?? {};
    const rates = { "queries-per-second": queriesPerSecond, "updates-per-second": operationsPerSecond };
    const tool = { name: "LDBC SPB driver", source: SOURCE, version: driver.version, commit: null };
    const operations = workload.operations.filter(({ name }) => result.operations.some((each) => each.name === name));
    return {
      workload,
      size: driving?.size ?? { directed: undefined, vertices: 0, edges: 0 },
      sizeName,
      gaps: [...operationGaps(workload, result), ...(driving?.store.materialises ? [NO_INFERENCE] : [])],
      notes: notesOf(driving),
      scores: Object.fromEntries(Object.entries(rates).filter(([, rate]) => rate > 0 && Number.isFinite(rate))),
      driver: tool,
      generator: generates(properties) ? tool : null,
      artifact_checksums: { driver: `sha256:${driver.sha256}` },
      excused: driving?.driverFailed,
      choice: { ...trial.choice, operations },
      also: {
        "assay:clock": named("assay:SpbDriverClock"),
        "assay:clients": Number(properties.aggregationAgents) + Number(properties.editorialAgents),
      },
    };
  }

  return {
    preloaded: options.preloaded,
    async play(session) {
      driving = new Driving(session, plan, options);
      await driving.run();
      const { outcome = "error", explanation = { message: "not run" } } = session.lost ?? {};
      for (const operation of workload.operations) session.tally.end(operation, outcome, explanation);
    },
    record: (ended, save) => recordStep(withFindings(ended, driving?.ran), save, system, trial.envelope, told),
  };
}

export const conduct: Conduct<SpbOptions> = async (options, { ledger, systems }, measure) => {
  const plan = planSpb(systems, options);
  const { driver, properties, dataset } = plan;
  const data = { dataset, records: [dataset], blobs: [] };
  await ledger.append(data);
  const none = { small: 0, large: 0 };
  const choice = {
    workload: driver.workload,
    operations: driver.workload.operations,
    seed: properties.generatorRandomSeed ?? "0",
    sampling: { warmUp: none, timed: none },
    quick: false,
    parameters: { ...properties, driver: `sha256:${driver.sha256}` },
  };
  const trial = { data, choice, envelope: envelopeOf(options, options.maxTime), preloaded: !generates(properties) };
  await measure({
    ...trial,
    dataset: { id: idOf(dataset.node), contentHash: null },
    courseOf(system) {
      const logs = options.logs && join(options.logs, String(systems.indexOf(system) + 1));
      // An endpoint gets no graph of ours, so that the driver's requests go as they stand.
      const driving = { logs, leftovers: ledger.leftovers, preloaded: !system.managed };
      return { ...courseOf(plan, trial, system, driving), timeoutSeconds: options.timeout };
    },
  });
};
