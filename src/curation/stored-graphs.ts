import { Catalogue, type Entry } from "../evidence/catalogue.js";
import type { DatasetJson } from "../evidence/json.js";
import type { Ledger } from "../evidence/ledger.js";
import { open } from "../evidence/rdf.js";
import { idOf, type LedgerRecord } from "../evidence/record.js";
import type { Preparation } from "../evidence/records/graph.js";
import { preparationIn } from "../evidence/records/graph.js";
import { type ProfileJson, profileIn } from "../evidence/records/graph-profile.js";

/** A graph as the ledger tells of it, by way of one of the activities that gave it. */
export interface StoredGraph extends Preparation {
  readonly dataset: LedgerRecord;
  readonly origin: LedgerRecord;
  /** Without its title and files. */
  readonly json: DatasetJson & { readonly contentHash: string };
}

/** The activities that gave a dataset, the first first. */
export function originsOf(catalogue: Catalogue, node: string): Entry[] {
  return catalogue.where("generated", node).toSorted((a, b) => Date.parse(a.time ?? "") - Date.parse(b.time ?? ""));
}

export function storedProfile(catalogue: Catalogue, node: string): ProfileJson | undefined {
  return profileIn([...catalogue.readEach(catalogue.where("about", node))]);
}

/** Nothing if the activity gave no graph, or if a record is missing. */
export function storedGraph(catalogue: Catalogue, activity: Entry | undefined): StoredGraph | undefined {
  const [dataset, origin] = [catalogue.record(activity?.generated ?? ""), catalogue.read(activity)];
  if (!dataset || !origin) return undefined;
  const [graph, made] = [open(dataset), open(origin)];
  const preparation = preparationIn(made);
  if (!preparation) return undefined;
  const { counts, ...rest } = preparation;
  const profile = storedProfile(catalogue, dataset.node);
  const parent = made.at("assay:parent");
  const json = {
    id: idOf(dataset.node),
    contentHash: graph.at("assay:contentHash") ?? "",
    directed: graph.at("assay:directed") === "true",
    vertices: graph.number("assay:vertexCount"),
    edges: graph.number("assay:edgeCount"),
    rawEdges: counts.raw,
    selfLoops: counts.selfLoops,
    duplicates: counts.duplicates,
    conflictingDuplicates: counts.conflictingDuplicates,
    isolatedVertices: profile?.isolatedVertices,
    gsi: profile?.gsi,
    profile: profile && { components: null, triangles: null, ...profile },
    parent: parent && idOf(parent),
    roots: made.at("assay:searchRoots")?.match(/\d+/g)?.map(Number),
    ...rest,
  };
  return { dataset, origin, json, ...preparation };
}

/** The graph of an activity that has just been recorded. */
export async function readBack(ledger: Ledger, origin: LedgerRecord): Promise<StoredGraph> {
  const catalogue = await Catalogue.open(ledger);
  const stored = storedGraph(catalogue, catalogue.entry(origin.node));
  if (!stored) throw new Error(`the records of ${origin.node} cannot be read back`);
  return stored;
}
