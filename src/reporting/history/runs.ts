/* Which runs a history is of. reports/history.rq names and orders builds by the same rules. */
import { InputError } from "../../errors.js";
import { type Catalogue, type Entry, perCatalogue, timeOf } from "../../evidence/catalogue.js";
import { experimentsOf } from "../../evidence/experiments.js";
import { grouped } from "../../grouped.js";
import { runsOfBuild } from "../builds.js";
import type { Arguments } from "../header.js";
import { controlOf } from "./control.js";
import { MOST_RUNS } from "./repeats.js";

const USUAL_BUILDS = 50;

/** A system's name without its `@VERSION`. */
function nameOf({ systemName = "" }: Entry): string {
  return systemName.replace(/^([\w.-]+)@[\w.+-]+$/, "$1");
}

/** The names of builds, by the system and the name that it was run under. */
const buildNames = perCatalogue(() => new Map<string | undefined, Map<string | undefined, string>>());

function buildOf(catalogue: Catalogue, run: Entry): string {
  const names = buildNames(catalogue).get(run.system) ?? new Map<string | undefined, string>();
  const known = names.get(run.systemName);
  if (known) return known;
  const { version, label, commit } = catalogue.entry(run.system ?? "") ?? {};
  const name = JSON.stringify([nameOf(run), version, label, commit]);
  buildNames(catalogue).set(run.system, names.set(run.systemName, name));
  return name;
}

const methodsOf = perCatalogue(
  (catalogue): ReadonlyMap<string, string> =>
    new Map(experimentsOf(catalogue).flatMap(({ members, method }) => members.map((node) => [node, method]))),
);

/** A control is no build of a history. */
const controlRuns = perCatalogue(
  (catalogue): ReadonlySet<string> =>
    new Set(catalogue.where("kind", "Run").flatMap((run) => controlOf(catalogue, run)?.node ?? [])),
);

/** The run that gives each build its place: its first outside a gate, retracted or not. */
const firstRuns = perCatalogue((catalogue): ReadonlyMap<string, Entry | undefined> => {
  const methods = methodsOf(catalogue);
  const runs = catalogue.where("kind", "Run").filter(({ node }) => methods.get(node) !== "gate");
  const byBuild = grouped(runs, (run) => buildOf(catalogue, run));
  return new Map([...byBuild].map(([build, own]) => [build, own.reduce((a, b) => (timeOf(b) < timeOf(a) ? b : a))]));
});

/** The other runs that a history of some runs reads: the first of each build, and their controls. */
export function runsBehind(catalogue: Catalogue, nodes: readonly string[]): string[] {
  const firsts = firstRuns(catalogue);
  const runs = nodes.flatMap((node) => catalogue.entry(node) ?? []);
  const others = runs.flatMap((run) => [firsts.get(buildOf(catalogue, run)), controlOf(catalogue, run)]);
  return others.flatMap((other) => other?.node ?? []);
}

/** A name goes before a product, which stands for every name that it was run under. */
function runsCalled(catalogue: Catalogue, runs: readonly Entry[], word: string): Entry[] {
  const named = runs.filter((run) => nameOf(run) === word || run.systemName === word);
  const found = named.length > 0 ? named : runs.filter(({ system = "" }) => catalogue.entry(system)?.product === word);
  if (found.length > 0 || runs.length === 0) return found;
  const names = [...new Set(runs.map(nameOf))].sort().join(", ");
  throw new InputError(`no system named "${word}" has a timed run in the ledger`, `choose one of ${names}`);
}

function countOf({ last: [typed = String(USUAL_BUILDS)] = [] }: Arguments): number {
  if (Number.isInteger(Number(typed)) && Number(typed) > 0) return Number(typed);
  throw new InputError(`the parameter last is "${typed}"`, "give a whole number above 0");
}

/** The builds that a label, a commit or a version stands for. */
function buildsCalled(catalogue: Catalogue, word: string): Set<string> {
  const versions = catalogue.runs().filter(({ system = "" }) => catalogue.entry(system)?.version === word);
  const runs = versions.length > 0 ? versions : runsOfBuild(catalogue, word, []);
  return new Set(runs.map((run) => buildOf(catalogue, run)));
}

/** Each build's latest runs in each setting. A setting that only one build met is left out if that build has another. */
function runsOfBuilds(builds: readonly (readonly Entry[])[], settingOf: (run: Entry) => string): Entry[] {
  const settings = builds.map((runs) => grouped(runs, settingOf));
  const met = grouped(
    settings.flatMap((own) => [...own.keys()]),
    (setting) => setting,
  );
  return settings.flatMap((own, at) => {
    const shared = [...own].filter(([setting]) => (met.get(setting)?.length ?? 0) > 1).map(([, runs]) => runs);
    // Runs of one experiment can differ in their threads alone, which is in the system's record.
    const latest = (runs: readonly Entry[]): Entry[] =>
      [...grouped(runs, (run) => `${run.system} ${settingOf(run)}`).values()]
        .filter((alike) => alike.at(-1)?.batch === runs.at(-1)?.batch)
        .flatMap((alike) => alike.slice(-MOST_RUNS));
    return (shared.length > 0 ? shared : [builds[at] ?? []]).flatMap(latest);
  });
}

/** The runs of a history, by its parameters `system`, `since` and `last`. */
export function historyRuns(catalogue: Catalogue, given: Arguments): Entry[] {
  const [methods, firsts, count] = [methodsOf(catalogue), firstRuns(catalogue), countOf(given)];
  const controls = controlRuns(catalogue);
  const timed = catalogue
    .runs()
    .filter((run) => run.clock && run.errorClass !== "harness_error" && !controls.has(run.node));
  const chosen = given.system?.length ? given.system.flatMap((word) => runsCalled(catalogue, timed, word)) : undefined;
  const isPlain = ({ node }: Entry): boolean => !["gate", "load"].includes(methods.get(node) ?? "");
  const all = [...grouped(new Set(chosen ?? timed), nameOf).values()].map((runs) => {
    const builds = [...grouped(runs.some(isPlain) ? runs.filter(isPlain) : runs, (run) => buildOf(catalogue, run))];
    const placed = builds.map(([build, own]) => ({ build, own, time: timeOf(firsts.get(build) ?? own[0] ?? {}) }));
    return { plain: runs.some(isPlain), builds: placed.sort((a, b) => a.time - b.time) };
  });
  const latest = new Set(catalogue.latestRuns().map(nameOf));
  const several = all.filter(({ plain, builds }) => plain && builds.length > 1);
  const recent = all.filter(({ builds }) => builds[0]?.own.some((run) => latest.has(nameOf(run))));
  const systems = chosen ? all : several.length > 0 ? several : recent;

  const since = given.since?.at(-1);
  const beginnings = since === undefined ? undefined : buildsCalled(catalogue, since);
  const starts = systems.map(({ builds }) => builds.findIndex(({ build }) => beginnings?.has(build)));
  if (beginnings && starts.every((start) => start < 0)) {
    throw new InputError(
      `no build in this history has the label, commit or version "${since}"`,
      "`assay report builds` lists them",
    );
  }
  const settingOf = (run: Entry): string =>
    [run.machine, run.dataset, run.workload, methods.get(run.node), controlOf(catalogue, run)?.system].join();
  return systems.flatMap(({ builds }, at) => {
    const shown = builds.slice(Math.max(0, starts[at] ?? 0)).slice(-count);
    return runsOfBuilds(
      shown.map(({ own }) => own),
      settingOf,
    );
  });
}
