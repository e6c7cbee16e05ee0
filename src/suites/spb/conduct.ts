import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { InputError, messageOf } from "../../errors.js";
import { activityRecord, idOf } from "../../evidence/record.js";
import type { RunResult } from "../../evidence/run.js";
import { ldbcStatements, ldbcStep, operationGaps } from "../../evidence/scale/ldbc.js";
import { named } from "../../evidence/vocabulary.js";
import { type RecordedRun, recordRun, type TrialOptions } from "../../experiments/record.js";
import { isFailure } from "../../operations/operation.js";
import { type Envelope, EnvelopeGuard } from "../../runner/envelope/guard.js";
import { PhaseClock } from "../../runner/envelope/phases.js";
import { enveloped } from "../../runner/envelope/system.js";
import { type Ended, runSession } from "../../runner/run.js";
import { locateJava } from "../../systems/jena/locate.js";
import type { Connection, System } from "../../systems/system.js";
import { integer, text } from "../../terms.js";
import { concluded } from "../ldbc/trial.js";
import { openDriver } from "./driver.js";
import { type SpbPlan, SpbSession } from "./driving.js";
import { type SpbChoices, workloadProperties } from "./properties.js";
import { readValidationValues } from "./spellings.js";

export interface SpbOptions extends SpbChoices {
  /** The path of the jar. */
  readonly driver: string;
  /** Lets the driver add its data to a store that we did not start. What the store held is never deleted. */
  readonly allowWrites?: boolean;
  /** Where copies of the driver's logs are to go. */
  readonly logs?: string;
}

export interface SpbRunOptions extends TrialOptions {
  readonly envelope: Required<Envelope>;
  readonly logs?: string;
}

const SOURCE = "https://github.com/ldbc/ldbc_spb_bm_2.0";
const NO_INFERENCE = "the store does not infer, and the bridge supplied only subclasses and subproperties";

/** The driver ends with an error if its validation lacks one of these. */
const VALIDATION_FILES = ["query1Validation.txt", "entities.txt", "dbpediaLocations.txt", "geonamesIDs.txt"];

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
  try {
    if (options.logs) mkdirSync(options.logs, { recursive: true });
  } catch (error) {
    throw new InputError(`--logs: ${messageOf(error)}`, "name a folder in which you may write");
  }
  const omission = whyNoValidation(driver.folder, options.validate);
  const expected = omission ?? readValidationValues(join(driver.folder, "data/validation"), driver.workload.operations);
  const properties = workloadProperties({ ...options, validate: omission === undefined });
  const sizeName = properties.generateCreativeWorks === "false" ? "preloaded" : `${options.size} triples`;
  const dataset = activityRecord({
    "rdf:type": named("assay:UnverifiedData"),
    "dcterms:title": text(`SPB, ${sizeName}`),
  });
  return { driver, properties, expected, sizeName, dataset, java: locateJava("--driver") };
}

async function attempt(
  plan: SpbPlan,
  system: System,
  options: SpbRunOptions & { readonly guard: EnvelopeGuard; readonly clock: PhaseClock },
): Promise<{ ended: Ended; session?: SpbSession }> {
  const { operations } = plan.driver.workload;
  // An endpoint gets no graph of ours, so that the driver's requests go as they stand.
  const running = { ...options, operations, leftovers: options.ledger.leftovers, preloaded: !system.managed };
  let direct: Connection | undefined;
  let session: SpbSession | undefined;
  const tapped: System = { ...system, start: async (given) => (direct = await system.start(given)) };
  const ended = await runSession(
    enveloped(tapped, options.guard),
    (guarded) => (session = new SpbSession(guarded, direct ?? guarded, plan, running)),
    async (opened) => {
      await opened.run();
      // The driver's findings take the place of these, if it has any.
      const { outcome = "error", explanation = { message: "not run" } } = opened.lost ?? {};
      for (const operation of operations) opened.tally.end(operation, outcome, explanation);
    },
    running,
  );
  if (!session?.ran) return { ended, session };
  const result: RunResult = { ...ended.result, operations: session.ran.operations, samples: session.ran.samples };
  const { name, outcome, explanation } = result.operations.find((each) => isFailure(each.outcome)) ?? {};
  const own = name && explanation && outcome !== "correct" && outcome !== "unchecked" && outcome;
  const failure = own ? { name, outcome: own, explanation, rewrites: [], unsettled: false } : ended.failure;
  return { ended: { result: result.operations.length > 0 ? result : ended.result, failure }, session };
}

function notesOf(system: System, { ran, store }: Partial<SpbSession> = {}): string[] {
  const empty = ran?.operations.filter(({ name }) => {
    const own = ran.samples.filter(({ operation }) => operation === name);
    return own.length > 0 && own.every(({ rows }) => rows === 0);
  });
  return [
    "LDBC's driver reached the system through a loopback bridge, whose work is in the times.",
    ...[...(store?.deviations ?? [])].map((deviation) => `At least once, ${deviation}.`),
    ...(empty?.length ? [`Every answer of ${empty.map(({ name }) => name).join(", ")} was empty.`] : []),
    ...(ran?.validation.flaw ? [`The driver's validation of reads does not count, since ${ran.validation.flaw}.`] : []),
    ...(system.managed
      ? []
      : ["The system was not started here, so its memory and disk were neither seen nor limited."]),
  ];
}

/** Runs the official driver against one system within the envelope, and records that as a step of the scale contract. */
export async function runSpb(plan: SpbPlan, system: System, options: SpbRunOptions): Promise<RecordedRun> {
  const { driver, properties, dataset, sizeName } = plan;
  const { workload } = driver;
  const { envelope, ledger } = options;
  await ledger.create();
  const guard = new EnvelopeGuard(envelope);
  const clock = new PhaseClock(guard, "plan");
  clock.turnTo("start", "system");
  const { ended, session } = await attempt(plan, system, { ...options, guard, clock });
  const [result, fault] = concluded(ended, guard);
  const failure = fault && session?.driverFailed ? { ...fault, errorClass: "harness_error" as const } : fault;

  const gaps = [...operationGaps(workload, result), ...(session?.store.materialises ? [NO_INFERENCE] : [])];
  // A failure is quick, and would raise a rate.
  const { queriesPerSecond = 0, operationsPerSecond = 0 } = (failure ? undefined : session?.ran?.results) ?? {};
  const rates = { "queries-per-second": queriesPerSecond, "updates-per-second": operationsPerSecond };
  const scores = Object.fromEntries(Object.entries(rates).filter(([, rate]) => rate > 0 && Number.isFinite(rate)));
  const generates = properties.generateCreativeWorks !== "false";
  const tool = { name: "LDBC SPB driver", source: SOURCE, version: driver.version, commit: null };
  const step = ldbcStep(result, {
    workload,
    size: session?.size ?? { directed: undefined, vertices: 0, edges: 0 },
    sizeName,
    gaps,
    notes: notesOf(system, session),
    scores,
    commit: options.build.commit,
    account: clock.account(),
    peaks: guard,
    failure,
    driver: tool,
    generator: generates ? tool : null,
    artifact_checksums: { driver: `sha256:${driver.sha256}` },
    machine_envelope: {
      disk_bytes: system.managed ? envelope.diskBytes : null,
      rss_bytes: system.managed ? envelope.memoryBytes : null,
      timeout_s: envelope.seconds,
    },
  });

  const data = { dataset, records: [dataset], blobs: [] };
  await ledger.append(data);
  const none = { small: 0, large: 0 };
  const choice = {
    workload,
    operations: workload.operations.filter(({ name }) => result.operations.some((each) => each.name === name)),
    seed: properties.generatorRandomSeed ?? "0",
    sampling: { warmUp: none, timed: none },
    quick: false,
    parameters: { ...properties, driver: `sha256:${driver.sha256}` },
  };
  const also = {
    ...options.also,
    ...ldbcStatements(step, { gaps, scores }),
    "assay:clock": named("assay:SpbDriverClock"),
    "assay:clients": integer(Number(properties.aggregationAgents) + Number(properties.editorialAgents)),
  };
  const trial = { data, dataset: { id: idOf(dataset.node), contentHash: null }, choice, preloaded: !generates };
  const run = await recordRun(trial, system, result, { ...options, also, errorClass: failure?.errorClass });
  return { ...run, json: { ...run.json, evidence: step.evidence } };
}
