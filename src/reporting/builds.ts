/* Runs as a user names them: by id, or by the label or commit of their build. */
import { InputError } from "../errors.js";
import { type Catalogue, type Entry, perCatalogue } from "../evidence/catalogue.js";
import { idOf } from "../evidence/record.js";
import { beginningWith, grouped, groupedOnce } from "../grouped.js";
import { shortId } from "./table.js";

/** As in git. */
const LEAST_COMMIT = 4;
const MOST_NAMED = 8;

function ambiguous(word: string, candidates: readonly string[], fix: string): InputError {
  const more = candidates.length > MOST_NAMED ? `, and ${candidates.length - MOST_NAMED} more` : "";
  return new InputError(`"${word}" could mean ${candidates.slice(0, MOST_NAMED).join(", or ")}${more}`, fix);
}

const described = (run: Entry | undefined): string => `run ${shortId(run?.node ?? "")} of ${run?.systemName}`;

const buildsOf = perCatalogue((catalogue) =>
  catalogue.runs().map((run) => {
    const { label, commit } = catalogue.entry(run.system ?? "") ?? {};
    return { label, commit, run };
  }),
);

/**
 * The standing runs, oldest first, of the builds that a word names as a label, a commit or a commit's prefix. None if it
 * names no build. A whole id, label or commit goes before whatever the word is only a prefix of.
 * @param ids the nodes whose ids the word might begin
 */
export function runsOfBuild(catalogue: Catalogue, word: string, ids: readonly { readonly node: string }[]): Entry[] {
  const lower = word.toLowerCase();
  if (ids.some(({ node }) => node === word || idOf(node) === lower)) return [];
  const builds = buildsOf(catalogue);
  const labelled = groupedOnce(builds, "label", ({ label }) => label).get(word) ?? [];
  const begun = beginningWith(builds, "commit", ({ commit }) => commit, word);
  const whole = begun.filter(({ commit }) => commit?.toLowerCase() === lower);
  const exact = labelled.length + whole.length > 0;
  const commits = (exact || word.length < LEAST_COMMIT ? whole : begun).filter(({ label }) => label !== word);
  const meanings = [
    ...(labelled.length > 0 ? [[`the label ${word}`, labelled] as const] : []),
    ...grouped(commits, ({ commit }) => `the commit ${commit?.toLowerCase()}`),
  ];
  if (meanings.length === 0) return [];
  const others = exact ? [] : ids.filter(({ node }) => idOf(node).startsWith(lower));
  if (meanings.length + others.length === 1) return meanings.flatMap(([, own]) => own.map(({ run }) => run));
  const candidates = [
    ...meanings.map(([meaning, own]) => `${meaning} (${described(own.at(-1)?.run)})`),
    ...others.map(({ node }) => `the id ${idOf(node)}`),
  ];
  throw ambiguous(word, candidates, "type more of it, or give a run's id");
}

/** The runs that a word may stand for, oldest first: that of an id, or all of a build. */
export function runsNamed(catalogue: Catalogue, word: string): Entry[] {
  const all = catalogue.withId(word).filter(({ kind }) => kind === "Run");
  const built = runsOfBuild(catalogue, word, all);
  if (built.length > 0) return built;
  if (all.some(({ node }) => idOf(node).startsWith(idOf(word).toLowerCase()))) return [catalogue.resolve(word, "Run")];
  const message = `no run in ${catalogue.ledger.directory} has the id "${word}", or that label or commit`;
  throw new InputError(message, "`assay runs` lists the ids, and `assay report builds` the labels and commits");
}

/** Those of the latest experiment among some runs. */
export function latestOf(runs: readonly Entry[]): Entry[] {
  return runs.filter(({ batch }) => batch === runs.at(-1)?.batch);
}

/** One run for each word: its latest on the data and workload, and of the system, that all the words have in common. */
export function runsToCompare(catalogue: Catalogue, words: readonly string[]): Entry[] {
  let named = words.map((word) => (word === "latest" ? catalogue.latestRuns() : runsNamed(catalogue, word)));
  const narrow = (keyOf: (run: Entry) => string | undefined, latestOnly: boolean): void => {
    const keys = named.map((runs) => new Set(runs.map(keyOf)));
    const common = new Set([...(keys.at(-1) ?? [])].filter((key) => keys.every((own) => own.has(key))));
    const shared = (named.at(-1) ?? []).map(keyOf).filter((key) => common.has(key));
    const kept = new Set(latestOnly ? shared.slice(-1) : shared);
    if (kept.size === 0) return;
    named = named.map((runs, at) => (words[at] === "latest" ? runs : runs.filter((run) => kept.has(keyOf(run)))));
  };
  narrow(({ dataset, workload }) => `${dataset} ${workload}`, true);
  narrow(({ systemName }) => systemName, false);
  return words.flatMap((word, at) => {
    const runs = latestOf(named[at] ?? []);
    // A single word can only ask for its runs to be compared with each other.
    if (runs.length < 2 || word === "latest" || words.length === 1) return runs;
    throw ambiguous(word, runs.map(described), "give the id of the run that you mean");
  });
}
