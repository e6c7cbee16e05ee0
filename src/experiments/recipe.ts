import { InputError } from "../errors.js";
import { CONTROL } from "../evidence/comparison.js";
import type { Build } from "../evidence/records/things.js";
import { underLoad } from "../methods/load/options.js";
import { METHODS, type MethodName } from "../methods/registry.js";
import type { Shape } from "../options/schema.js";
import { fieldsOf, flagName, type Given, readOptions } from "../options/schema.js";
import type { TrialKind } from "../runner/trial.js";
import { publicArgument } from "../secrets/urls.js";
import { findSuite, GATE_SUITES } from "../suites/registry.js";
import type { SuiteManifest } from "../suites/suite.js";
import { gateEntry, runEntry } from "./entry-options.js";

/** What to ask of whom, and how, as plain data. Every door only makes one of these. */
export interface Recipe {
  readonly suite: string;
  /** As the suite's schema gives them, with its defaults. */
  readonly options: Given;
  readonly method: MethodName;
  readonly methodOptions: Given;
  /** Why its systems are not interleaved, as they would be by default. The user is told. */
  readonly inTurnBecause?: string;
  /** The name of the system that the others are shown against. It changes nothing that is measured or recorded. */
  readonly baseline?: string;
  /** A gate's are its baseline and its candidate. A name may be a URL with credentials. */
  readonly systems: readonly (Build & { readonly name: string })[];
}

export function trialKindOf({ trials }: SuiteManifest, options: Given): TrialKind {
  return typeof trials === "function" ? trials(options) : trials;
}

/** The named report that shows what a recipe gives. */
export function reportOf(suite: SuiteManifest, { method, options }: Recipe): string {
  const { report } = suite;
  return (
    METHODS[method].report?.(trialKindOf(suite, options)) ?? (typeof report === "function" ? report(options) : report)
  );
}

/**
 * Checks what was asked, before any work is done.
 * @param asked the options of the suite and of the method, by their keys. One that both have goes to both.
 * @param method by default, `load` if one of its options is given, else `interleaved` if there is anything to
 * compare, and else `in-turn`. That also stands in for `interleaved` where the suite does not allow it.
 */
export function makeRecipe(
  suite: SuiteManifest,
  asked: Given,
  systems: Recipe["systems"],
  method?: MethodName,
): Recipe {
  const given = Object.fromEntries(Object.entries(asked).filter(([, value]) => value !== undefined));
  const own = (key: string): boolean => Object.hasOwn(suite.options.shape, key);
  const loading = fieldsOf(underLoad).some(({ key }) => key in given && !own(key));
  const name = method ?? (loading ? "load" : systems.length > 1 || suite.comparesTrials ? "interleaved" : "in-turn");
  const manifest = METHODS[name];
  const stray = Object.keys(given).find((key) => !own(key) && !Object.hasOwn(manifest.options.shape, key));
  if (stray !== undefined) {
    const fix = `leave it out; \`assay run ${suite.name} --help\` lists the suite's options`;
    throw new InputError(`${flagName(stray)} does not go with the suite ${suite.name}`, fix);
  }
  const repeated = typeof suite.repeated === "function" ? suite.repeated(given) : suite.repeated;
  const options = readOptions(suite.options, manifest.adapt?.(given, repeated ?? {}) ?? given);
  const refusal = manifest.refusals[trialKindOf(suite, options)];
  const inTurnBecause = name === "interleaved" ? (refusal ?? suite.alone?.(options)) : undefined;
  if (refusal && !inTurnBecause) {
    const how = name === "load" ? "run under load" : "gated";
    const fix = name === "load" ? "leave out --clients and --rate" : `compare the two with \`assay run ${suite.name}\``;
    throw new InputError(
      `${suite.name} cannot be ${how}: ${refusal}`,
      suite.toQueries ? `${suite.toQueries}, or ${fix}` : fix,
    );
  }
  const methodOptions = readOptions(manifest.options, given);
  manifest.check?.(methodOptions, trialKindOf(suite, options));
  if (systems.length === 0 && !suite.standsAlone?.(options)) {
    throw new InputError("--system is missing", "add --system NAME or --system URL; `assay systems` lists the names");
  }
  return {
    suite: suite.name,
    options,
    method: inTurnBecause ? "in-turn" : name,
    methodOptions,
    systems,
    inTurnBecause,
  };
}

export function without(given: Given, { shape }: { readonly shape: Shape }): Given {
  return Object.fromEntries(Object.entries(given).filter(([key]) => !Object.hasOwn(shape, key)));
}

/** The recipe of `assay run`, from its options by key. */
export function runRecipe(suite: SuiteManifest, given: Given): Recipe {
  const { system = [], label, commit, control, inTurn, relativeTo } = readOptions(runEntry, given);
  const measured = system.map((name) => ({ name, label, commit }));
  const systems = control && measured.length > 0 ? [{ name: control, label: CONTROL }, ...measured] : measured;
  if (relativeTo !== undefined && !systems.some(({ name }) => [name, publicArgument(name)].includes(relativeTo))) {
    throw new InputError("--relative-to names no system of this run", "repeat one of the --system names");
  }
  const made = makeRecipe(suite, without(given, runEntry), systems);
  if (control && label === CONTROL)
    throw new InputError(`the label "${CONTROL}" is the control's`, "give another --label");
  if (control && (inTurn || made.method !== "interleaved")) {
    const why = made.inTurnBecause ?? "--in-turn, --clients and --rate take one system at a time";
    throw new InputError(`--control needs systems that are interleaved, but ${why}`, "leave out --control");
  }
  // A method with a report of its own divides by no system.
  const recipe = relativeTo && !METHODS[made.method].report ? { ...made, baseline: publicArgument(relativeTo) } : made;
  return inTurn && recipe.method === "interleaved" ? { ...recipe, method: "in-turn" } : recipe;
}

/** The recipe of `assay gate`, from its options by key. Without a `suite`, an argument says which it is. */
export async function gateRecipe({ suite: name, ...given }: Given): Promise<Recipe> {
  const { baseline, baselineLabel, baselineCommit, candidate, label, commit } = readOptions(gateEntry, given);
  const [usual, own] = await Promise.all([findSuite(GATE_SUITES[0]), findSuite(GATE_SUITES[1])]);
  const argued = fieldsOf(own.options).some(({ key, argument }) => argument && given[key] !== undefined);
  const suite = name === undefined ? (argued ? own : usual) : await findSuite(String(name));
  const systems = [
    { name: baseline, label: baselineLabel, commit: baselineCommit },
    { name: candidate, label, commit },
  ];
  return makeRecipe(suite, without(given, gateEntry), systems, "gate");
}
