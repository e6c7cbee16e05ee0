/* Makes a recipe from a recorded one. A record is data: nothing that it names is started, contacted or allowed. */

import type { z } from "zod";
import { counted } from "../../counted.js";
import { InputError } from "../../errors.js";
import type { Catalogue, Entry } from "../../evidence/catalogue.js";
import type { StoredExperiment } from "../../evidence/experiments.js";
import { openAmong } from "../../evidence/rdf.js";
import { idOf } from "../../evidence/record.js";
import { METHODS, type MethodName } from "../../methods/registry.js";
import { fieldsOf, flagName, type Given, readOptions } from "../../options/schema.js";
import { findSuite } from "../../suites/registry.js";
import type { Recorded, SuiteManifest } from "../../suites/suite.js";
import type { Config } from "../../systems/config.js";
import { listSystems, resolveSystem } from "../../systems/resolve.js";
import type { System } from "../../systems/system.js";
import type { reproduceEntry } from "../entry-options.js";
import { makeRecipe, type Recipe } from "../recipe.js";
import { inputOptions, type Search } from "./files.js";
import { levelOptions } from "./levels.js";
import type { Original } from "./originals.js";

export type Choices = z.output<typeof reproduceEntry>;

/** Some runs of one experiment. */
export interface Wanted {
  readonly experiment: StoredExperiment;
  readonly runs: readonly Entry[];
}

export interface Plan {
  readonly experiment: StoredExperiment;
  readonly recipe: Recipe;
  readonly originals: readonly Original[];
}

/** A recorded name, if it is built in or configured here. @param flag gives another in its place */
export async function localName(name: string, config: Config, flag = "--system"): Promise<string> {
  if (config.systems.has(name) || (await listSystems({ systems: new Map() })).some((s) => s.name === name)) return name;
  throw new InputError(
    `it was made with "${name}", which is neither built in nor defined in your assay.yaml`,
    `say which system to use with ${flag}`,
  );
}

/** A gate's run is repeated with the other of its pair, and the baseline comes first. */
function gatedPairs(catalogue: Catalogue, { experiment, runs }: Wanted): Entry[] {
  const candidates = new Set(catalogue.entries.map(({ candidate }) => candidate));
  const role = ({ node }: Entry): number => Number(candidates.has(node));
  const all = [...new Set([...runs, ...experiment.runs])]
    .filter((each) => runs.some(({ dataset, workload }) => dataset === each.dataset && workload === each.workload))
    .sort((a, b) => role(a) - role(b));
  if (all.length === 2 * all.filter(role).length) return all;
  throw new InputError("one of its gate's two runs is missing", "import the bundle that holds the whole experiment");
}

/** The options that are the user's to give, and those that are never recorded, do not come from the record. */
async function guardedOptions(
  suite: SuiteManifest,
  { options }: Recorded,
  choices: Given,
  config: Config,
): Promise<Given> {
  const guarded: Record<string, unknown> = {};
  for (const { key, unrecorded, permission, system } of fieldsOf(suite.options)) {
    if (unrecorded || permission || system) guarded[key] = unrecorded ? undefined : choices[key];
    if (system && options[key] !== undefined)
      guarded[key] ??= await localName(String(options[key]), config, flagName(key));
  }
  return guarded;
}

async function systemsFor(recorded: readonly string[], chosen: Choices["system"], config: Config): Promise<string[]> {
  if (!chosen) return Promise.all(recorded.map((name) => localName(name, config)));
  // A gate may have one system on both sides, which is then named once.
  const distinct = [...new Set(recorded)];
  if (chosen.length === recorded.length) return chosen;
  if (chosen.length === distinct.length) return recorded.map((name) => chosen[distinct.indexOf(name)] as string);
  const cause = `it was made with ${counted(distinct.length, "system")}: ${distinct.join(", ")}`;
  throw new InputError(cause, "give one --system for each, in that order, or reproduce one run");
}

/** The imported datasets from which the runs' were derived. */
function sourcesOf(catalogue: Catalogue, runs: readonly Entry[]): { id: string; contentHash: string }[] {
  const nodes = runs
    .flatMap(({ dataset = "" }) => catalogue.lineage(dataset))
    .map((node) => catalogue.entry(node))
    .flatMap((entry) => (entry?.kind === "Import" && entry.generated) || []);
  return [...new Set(nodes)].map((node) => {
    const contentHash = openAmong(node, catalogue.closure([node])).at("assay:contentHash") ?? "";
    return { id: idOf(node), contentHash };
  });
}

export async function planReproduction(
  catalogue: Catalogue,
  wanted: Wanted,
  choices: Choices,
  config: Config,
  search: Search,
): Promise<Plan> {
  const { experiment } = wanted;
  const { recipe: stored, method } = experiment;
  const noRecipe = new InputError("it has no recipe", "repeat it with the command or the tool that made it");
  if (!Object.hasOwn(METHODS, method) || (!stored && method === "gate")) throw noRecipe;
  // A step that was skipped, or that the harness spoilt, measured nothing.
  const entries = (method === "gate" ? gatedPairs(catalogue, wanted) : wanted.runs).filter(
    ({ errorClass }) => errorClass !== "out_of_envelope_skip" && errorClass !== "harness_error",
  );
  const runs = entries.map(({ node }) => openAmong(node, catalogue.closure([node])));
  const [damaged] = catalogue.damaged;
  if (damaged) throw new InputError(damaged.message, "`assay verify` lists all the damage");
  if (!runs[0]) throw new InputError("it measured nothing", "`assay runs` lists the other runs");

  const suite = await findSuite(experiment.suite);
  const version = runs[0].at("assay:workload", "assay:suiteVersion");
  if (version !== suite.version) {
    const fix = `use the release that made it, graph-assay ${runs[0].at("assay:harnessVersion")}`;
    throw new InputError(`its suite's version is ${version}, and this release has ${suite.version}`, fix);
  }
  const { repeat } = await suite.load();
  const recorded = repeat ? await repeat(runs, stored) : stored;
  if (!recorded) throw noRecipe;

  const measured = [...new Set(entries.map(({ systemName = "" }) => systemName))];
  const entered = stored?.systems.map(({ name }) => name).filter((name) => measured.includes(name)) ?? [];
  const before = entered.length > 0 ? entered : measured;
  const names = await systemsFor(before, choices.system, config);
  const systems: System[] = [];
  for (const name of names) systems.push(await resolveSystem(name, config));

  const options = {
    ...recorded.options,
    ...(await guardedOptions(suite, recorded, choices, config)),
    ...(await inputOptions(suite, recorded, sourcesOf(catalogue, entries), search)),
    ...(choices.timeout !== undefined && { timeout: choices.timeout }),
    ...(systems.some(({ managed }) => managed) && { preloaded: undefined }),
  };
  const known = method as MethodName;
  const methodOptions = readOptions(METHODS[known].options, { ...stored?.methodOptions, ...levelOptions(runs) });
  const builds = names.map((name) => ({ name, label: choices.label }));
  const recipe = { ...makeRecipe(suite, { ...methodOptions, ...options }, builds, known), methodOptions };
  const originals = runs.map((facts, at) => {
    const name = entries[at]?.systemName ?? "";
    const place = method === "gate" ? Number(2 * at >= runs.length) : before.indexOf(name);
    return { facts, system: systems[place]?.name ?? name };
  });
  return { experiment, recipe, originals };
}
