import type { Step } from "../datasets/graph/graph.js";
import type { Catalogue, Entry } from "../evidence/catalogue.js";
import type { DatasetJson } from "../evidence/json.js";
import { idOf, type LedgerRecord } from "../evidence/record.js";
import type { Preparation } from "../evidence/records/graph.js";
import { type ProfileJson, profileIn } from "../evidence/records/graph-profile.js";
import { Statements } from "../evidence/verify/statements.js";
import type { Name } from "../evidence/vocabulary.js";

/** A graph as the ledger tells of it, by way of one of the activities that gave it. */
export interface StoredGraph extends Preparation {
  readonly dataset: LedgerRecord;
  readonly origin: LedgerRecord;
  /** Without its title and files. */
  readonly json: DatasetJson & { readonly contentHash: string };
}

/** The activities that gave a dataset, the first first. */
export function originsOf(catalogue: Catalogue, node: string): Entry[] {
  return catalogue.entries
    .filter(({ generated }) => generated === node)
    .sort((a, b) => Date.parse(a.time ?? "") - Date.parse(b.time ?? ""));
}

export function storedProfile(catalogue: Catalogue, node: string): ProfileJson | undefined {
  return profileIn(catalogue.entries.flatMap((entry) => (entry.about === node && catalogue.read(entry)) || []));
}

function numberIn(statements: Statements, subject: string, name: Name): number | undefined {
  const value = statements.value(subject, name);
  return value === undefined ? undefined : Number(value);
}

function preparationIn(statements: Statements, origin: string): Preparation | undefined {
  const count = (name: Name): number => numberIn(statements, origin, name) ?? 0;
  if (statements.value(origin, "assay:rawEdges") === undefined) return undefined;
  const steps = statements
    .objects(origin, "assay:preprocessingStep")
    .map(({ value: part }) => ({ part, rank: numberIn(statements, part, "assay:rank") ?? 0 }))
    .sort((a, b) => a.rank - b.rank)
    .map(
      ({ part }): Step => ({
        name: statements.value(part, "dcterms:identifier") ?? "",
        seconds: numberIn(statements, part, "assay:stepSeconds") ?? 0,
        count: numberIn(statements, part, "assay:itemCount"),
      }),
    );
  const distribution = statements.value(origin, "assay:weightDistribution");
  return {
    counts: {
      raw: count("assay:rawEdges"),
      unique: count("assay:uniqueEdges"),
      selfLoops: count("assay:selfLoopsRemoved"),
      duplicates: count("assay:duplicatesRemoved"),
      conflictingDuplicates: numberIn(statements, origin, "assay:conflictingDuplicates"),
    },
    steps,
    ordering: statements.value(origin, "assay:ordering") ?? "default",
    orderingSeed: statements.value(origin, "assay:orderingSeed"),
    weights: distribution ? { distribution, seed: statements.value(origin, "assay:weightSeed") ?? "" } : undefined,
  };
}

/** Nothing if the activity gave no graph, or if a record is missing. */
export function storedGraph(catalogue: Catalogue, activity: Entry | undefined): StoredGraph | undefined {
  const entry = catalogue.entry(activity?.generated ?? "");
  const [dataset, origin] = [entry, activity].map((found) => found && catalogue.read(found));
  if (!dataset || !origin) return undefined;
  const statements = new Statements([dataset, origin].flatMap((record) => Statements.of(record).quads));
  const preparation = preparationIn(statements, origin.node);
  if (!preparation) return undefined;
  const { counts, ...rest } = preparation;
  const profile = storedProfile(catalogue, dataset.node);
  const parent = statements.value(origin.node, "assay:parent");
  const json = {
    id: idOf(dataset.node),
    contentHash: statements.value(dataset.node, "assay:contentHash") ?? "",
    directed: statements.value(dataset.node, "assay:directed") === "true",
    vertices: numberIn(statements, dataset.node, "assay:vertexCount"),
    edges: numberIn(statements, dataset.node, "assay:edgeCount"),
    rawEdges: counts.raw,
    selfLoops: counts.selfLoops,
    duplicates: counts.duplicates,
    conflictingDuplicates: counts.conflictingDuplicates,
    isolatedVertices: profile?.isolatedVertices,
    gsi: profile?.gsi,
    profile: profile && { components: null, triangles: null, ...profile },
    parent: parent && idOf(parent),
    roots: statements.value(origin.node, "assay:searchRoots")?.match(/\d+/g)?.map(Number),
    ...rest,
  };
  return { dataset, origin, json, ...preparation };
}
