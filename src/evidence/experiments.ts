import { grouped } from "../grouped.js";
import { byId, type Catalogue, type Entry, experimentNodeOf, perCatalogue, timeOf, withId } from "./catalogue.js";
import { open } from "./rdf.js";
import {
  countsAsFailure,
  type ExperimentVerdict,
  type RecordedRecipe,
  recipeOf,
  verdictNamed,
} from "./records/experiment.js";

/** What one recipe gave. The shortcuts `experiment-*.rq` tell SPARQL the same. */
export interface StoredExperiment {
  readonly node: string;
  readonly suite: string;
  readonly method: string;
  /** Those that have not been retracted, oldest first. */
  readonly runs: readonly Entry[];
  /** The latest. Imported results, and runs recorded without one, have none. It is read when it is asked for. */
  readonly recipe?: RecordedRecipe;
  readonly latestRecipe?: Entry;
  /** One that is still running cannot be told from one that was interrupted. */
  readonly verdict: ExperimentVerdict | "interrupted";
  /** The nodes of its runs, retracted ones included, and of its recipes and verdicts. */
  readonly members: readonly string[];
}

type Summary = Pick<StoredExperiment, "suite" | "method" | "verdict">;

function createdOf({ created, time }: Entry): number {
  return timeOf({ time: time ?? created });
}

function latest(entries: readonly Entry[]): Entry | undefined {
  return [...entries].sort((a, b) => createdOf(a) - createdOf(b) || (a.node < b.node ? -1 : 1)).at(-1);
}

function asRecorded(recipe: Entry, members: readonly Entry[]): Summary {
  const ending = latest(members.filter((entry) => entry.recipe === recipe.node));
  const verdict = verdictNamed(ending?.verdict) ?? "interrupted";
  return { suite: recipe.suite ?? "", method: ending?.method ?? recipe.method ?? "", verdict };
}

/** Gives the experiments that have no recipe what their runs and gates show. */
function deriver(catalogue: Catalogue): (runs: readonly Entry[]) => Summary {
  const gates = new Map(catalogue.entries.flatMap((entry) => (entry.candidate ? [[entry.candidate, entry]] : [])));
  const gated = new Map<string, boolean>();
  // A gate's baseline can be exported without the gate.
  const isGated = ({ workload = "" }: Entry): boolean => {
    const record = gated.has(workload) ? undefined : catalogue.record(workload);
    if (record) gated.set(workload, open(record).settings("assay:parameter").method === "gate");
    return gated.get(workload) ?? false;
  };
  const methodOf = (runs: readonly Entry[]): string => {
    if (runs.some(({ imported }) => imported === "true")) return "imported";
    if (runs.some(isGated)) return "gate";
    return runs.some(({ window }) => window !== undefined) ? "load" : "in-turn";
  };
  return (runs) => ({
    suite: runs.map(({ suite }) => suite ?? "").sort()[0] ?? "",
    method: methodOf(runs),
    verdict:
      verdictNamed(runs.flatMap(({ node }) => gates.get(node)?.verdict ?? []).sort()[0]) ??
      (runs.some(countsAsFailure) ? "fail" : "pass"),
  });
}

/** The experiments of a ledger, the one that was at work last at the end. One whose runs are all retracted is left out. */
export function experimentsOf(catalogue: Catalogue): readonly StoredExperiment[] {
  return knownOf(catalogue).standing;
}

/** With those whose runs are all retracted. */
export function everyExperiment(catalogue: Catalogue): readonly StoredExperiment[] {
  return knownOf(catalogue).every;
}

const knownOf = perCatalogue((catalogue) => {
  const every = gather(catalogue);
  const standing = every.filter(
    ({ runs, members }) => runs.length > 0 || !members.some((node) => catalogue.entry(node)?.kind === "Run"),
  );
  const byNode = new Map<string | undefined, StoredExperiment>(every.map((one) => [one.node, one]));
  return { every, standing, byNode };
});

function gather(catalogue: Catalogue): StoredExperiment[] {
  const standing = grouped(catalogue.runs(), experimentNodeOf);
  const derived = deriver(catalogue);
  const all = [
    ...grouped(
      catalogue.entries.filter(({ kind }) => kind !== "Enclosure"),
      experimentNodeOf,
    ),
  ].flatMap(([node, members]) => {
    const [recipe, runs] = [latest(members.filter(({ kind }) => kind === "Recipe")), standing.get(node) ?? []];
    if (node === undefined || (!recipe && runs.length === 0)) return [];
    const experiment: StoredExperiment = {
      node,
      ...(recipe ? asRecorded(recipe, members) : derived(runs)),
      runs,
      members: members.map((member) => member.node),
      latestRecipe: recipe,
      get recipe() {
        const record = catalogue.read(recipe);
        return record && recipeOf(open(record));
      },
    };
    return { experiment, time: Math.max(...[recipe ?? [], runs.at(-1) ?? []].flat().map(createdOf)) };
  });
  return all.sort((a, b) => a.time - b.time).map(({ experiment }) => experiment);
}

/** The experiment that a user means by its IRI, its id or a unique prefix of that, or by that of one of its runs. */
export function findExperiment(catalogue: Catalogue, id: string): StoredExperiment {
  const { every, byNode } = knownOf(catalogue);
  const names = [
    ...withId(id, every).map((one) => ({ node: one.node, experiment: one })),
    ...catalogue.withId(id).flatMap((entry) => {
      const experiment = entry.kind === "Run" && byNode.get(experimentNodeOf(entry));
      return experiment ? { node: entry.node, experiment } : [];
    }),
  ];
  const among = { noun: "experiment", place: catalogue.ledger.directory, list: "assay report experiments" };
  return byId(id, names, among, ({ experiment }) => experiment).experiment;
}
