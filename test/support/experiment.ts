import { Ledger } from "../../src/evidence/ledger.js";
import type { Build } from "../../src/evidence/records/things.js";
import { conductExperiment, type Experiment, type Venue } from "../../src/experiments/experiment.js";
import { makeRecipe } from "../../src/experiments/recipe.js";
import type { MethodName } from "../../src/methods/registry.js";
import type { Given } from "../../src/options/schema.js";
import { EnvelopeGuard } from "../../src/runner/envelope/guard.js";
import { PhaseClock } from "../../src/runner/envelope/phases.js";
import { Session } from "../../src/runner/session.js";
import type { Setting, Trial } from "../../src/runner/trial.js";
import { findSuite } from "../../src/suites/registry.js";
import type { Conduct } from "../../src/suites/suite.js";
import { resolveSystem } from "../../src/systems/resolve.js";
import type { Connection, System } from "../../src/systems/system.js";
import { scratch } from "./cli.js";

export interface Staging extends Partial<Venue> {
  readonly method?: MethodName;
  /** Found by their names, like built-in ones, and not entered. */
  readonly others?: readonly System[];
  /** In place of the suite's own. */
  readonly conduct?: Conduct<Given>;
}

/** Conducts an experiment in this process, on systems that a test has made or on built-in ones. */
export async function experiment(
  name: string,
  { commit, label, ...options }: Given & Build,
  systems: readonly (System | string)[],
  { method, others = [], conduct, ...venue }: Staging = {},
): Promise<Experiment & { ledger: Ledger }> {
  const { ledger = new Ledger(scratch()), signal = new AbortController().signal } = venue;
  const suite = await findSuite(name);
  const entered = systems.map((system) => ({ name: system.name ?? system, commit, label }));
  const resolve = async (wanted: string) =>
    [...systems, ...others].find((system) => system.name === wanted) ?? resolveSystem(wanted, { systems: new Map() });
  const manifest = conduct ? { ...suite, load: async () => ({ conduct }) } : suite;
  const recipe = makeRecipe(suite, options, entered, method);
  return { ...(await conductExperiment(recipe, { ...venue, ledger, signal, resolve }, manifest)), ledger };
}

/** Puts a trial that is ready to some systems. */
export function measured(trial: Trial, systems: readonly System[], staging: Staging, options: Given = {}) {
  const conduct: Conduct<Given> = async (_options, _context, measure) => void (await measure(trial));
  return experiment("remark", options, systems, { ...staging, conduct });
}

/** For making a trial outside any experiment. */
export function quietly(ledger: Ledger): Setting {
  const observer = { status() {}, step() {} };
  return { ledger, signal: new AbortController().signal, during: (_, work) => work(observer), say() {}, warn() {} };
}

export function sessionOn(connection: Connection, timeoutSeconds: number): Session {
  const clock = new PhaseClock(new EnvelopeGuard({}));
  return new Session(connection, clock, { timeoutSeconds, signal: new AbortController().signal });
}
