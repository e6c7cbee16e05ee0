/* The library's door: `assay run`, `assay gate`, `assay bisect` and `assay reproduce` as functions. */
import type { z } from "zod";
import { Ledger } from "../evidence/ledger.js";
import type { gateOptions } from "../methods/gate/options.js";
import type { underLoad } from "../methods/load/options.js";
import { findSuite, type GATE_SUITES, type SUITES, type SuiteName } from "../suites/registry.js";
import type { BisectJson } from "./bisect/answer.js";
import type { bisectEntry, gateEntry, reproduceEntry, runEntry } from "./entry-options.js";
import type { Experiment, Venue } from "./experiment.js";
import type { ExperimentJson, GateJson } from "./json.js";
import type { Recipe } from "./recipe.js";
import type { ReproductionJson } from "./reproduce.js";
import type { InLedger } from "./watched.js";

/** What every experiment takes. */
export interface Place extends InLedger {
  /** The file that defines systems. */
  readonly config?: string;
}

/** A suite's options, under the names of its flags in camel case. */
export type SuiteOptions<Name extends SuiteName> = z.input<
  Awaited<ReturnType<(typeof SUITES)[Name]>>["manifest"]["options"]
>;

export type SuiteRunOptions<Name extends SuiteName> = Place &
  z.input<typeof runEntry> &
  Omit<z.input<typeof underLoad>, keyof SuiteOptions<Name>> &
  SuiteOptions<Name>;

export type GateOptions<Name extends SuiteName> = Name extends unknown
  ? Place &
      z.input<typeof gateEntry> &
      z.input<typeof gateOptions> &
      Partial<Omit<SuiteOptions<Name>, keyof z.input<typeof gateEntry>>> & { readonly suite?: Name }
  : never;

export type BisectOptions<Name extends SuiteName> = Name extends unknown
  ? Omit<GateOptions<Name>, keyof z.input<typeof gateEntry> | "until"> & z.input<typeof bisectEntry>
  : never;

export type ReproduceOptions = Place & z.input<typeof reproduceEntry>;

function venueOf({ ledger, config, signal = new AbortController().signal, onProgress }: Place): Venue {
  signal.throwIfAborted();
  return { ledger: new Ledger(ledger), config, signal, onProgress };
}

async function carryOut(
  { ledger, config, signal, onProgress, ...given }: Place & { readonly keep?: boolean },
  recipeOf: (given: Record<string, unknown>) => Recipe | Promise<Recipe>,
): Promise<Experiment> {
  const venue = { ...venueOf({ ledger, config, signal, onProgress }), keep: given.keep };
  const { conductExperiment } = await import("./experiment.js");
  const experiment = await conductExperiment(await recipeOf(given), venue);
  if (experiment.fault !== undefined) throw experiment.fault;
  return experiment;
}

/** As `assay run`. A system that fails gives a run that did not pass, not an exception. */
export async function run<Name extends SuiteName>(
  suite: Name,
  options: SuiteRunOptions<Name>,
): Promise<ExperimentJson> {
  const [{ experimentJson }, { runRecipe }] = await Promise.all([import("./json.js"), import("./recipe.js")]);
  return experimentJson(await carryOut(options, async (given) => runRecipe(await findSuite(suite), given)));
}

/** As `assay gate`. */
export async function gate<Name extends SuiteName = (typeof GATE_SUITES)[number]>(
  options: GateOptions<Name>,
): Promise<GateJson> {
  const [{ gateJson }, { gateRecipe }] = await Promise.all([import("./json.js"), import("./recipe.js")]);
  return gateJson(await carryOut(options, gateRecipe));
}

/** As `assay bisect`. After an abort, the same call resumes it. */
export async function bisect<Name extends SuiteName = (typeof GATE_SUITES)[number]>(
  options: BisectOptions<Name>,
): Promise<BisectJson> {
  const { ledger, config, signal, onProgress, ...given }: Place = options;
  const { bisectSystem } = await import("./bisect/bisect.js");
  return bisectSystem(given, venueOf({ ledger, config, signal, onProgress }));
}

/** As `assay reproduce`. @param target the id of an experiment or a run, or the path of a bundle */
export async function reproduce(target: string, options: ReproduceOptions): Promise<ReproductionJson> {
  const { readOptions } = await import("../options/schema.js");
  const { reproduceEntry } = await import("./entry-options.js");
  const { reproduceTarget } = await import("./reproduce.js");
  return reproduceTarget(target, readOptions(reproduceEntry, { ...options }), venueOf(options));
}
