import type { Field, Graph, Step } from "../../datasets/graph/graph.js";
import { contentRecord, type Description } from "../build.js";
import { plain, ranked } from "../mapping.js";
import { named, type Pointer } from "../rdf.js";
import type { LedgerRecord } from "../record.js";
import type { DatasetEvidence } from "./dataset.js";

/** What a graph's record needs of it. */
type Outline = Pick<Graph, "directed" | "edgeCount" | "edgeFields"> & {
  readonly vertices: { readonly count: number; readonly columns: readonly Field[] };
};

/** Like every dataset, a graph is its content. All that stands beside the hash follows from what it covers. */
export function graphRecord(graph: Outline, contentHash: string): LedgerRecord {
  const names = (fields: readonly Field[]): string[] => fields.map(({ name }) => name);
  return contentRecord("dataset", {
    "rdf:type": named("assay:Dataset"),
    "assay:contentHash": contentHash,
    "assay:directed": graph.directed,
    "assay:vertexCount": graph.vertices.count,
    "assay:edgeCount": graph.edgeCount,
    "assay:vertexAttribute": names(graph.vertices.columns),
    "assay:edgeAttribute": names(graph.edgeFields),
  });
}

/** What became of the edges that were read, drawn or taken from a parent: raw = unique + selfLoops + duplicates. */
export interface EdgeCounts {
  readonly raw: number;
  readonly unique: number;
  readonly selfLoops: number;
  readonly duplicates: number;
  /** Of the duplicates, those whose attributes differed from the ones kept. */
  readonly conflictingDuplicates?: number;
}

/** Weights that were drawn rather than observed. */
export interface SyntheticWeights {
  readonly distribution: string;
  readonly seed: string;
}

/** How an activity came by its graph, whether it imported, generated or derived it. */
export interface Preparation {
  readonly counts: EdgeCounts;
  readonly steps: readonly Step[];
  /** Of the vertices. It is `default` for those of a file or a generator. */
  readonly ordering: string;
  /** Of a random ordering. */
  readonly orderingSeed?: string;
  readonly weights?: SyntheticWeights;
}

const COUNTS = plain<EdgeCounts>({
  raw: "assay:rawEdges",
  unique: "assay:uniqueEdges",
  selfLoops: "assay:selfLoopsRemoved",
  duplicates: "assay:duplicatesRemoved",
  conflictingDuplicates: "assay:conflictingDuplicates",
});
const WEIGHTS = plain<SyntheticWeights>({ distribution: "assay:weightDistribution", seed: "assay:weightSeed" });
export const STEP = plain<Step>({ name: "dcterms:identifier", seconds: "assay:stepSeconds", count: "assay:itemCount" });

export function preparationOf({ counts, steps, ordering, orderingSeed, weights }: Preparation): Description {
  return {
    ...COUNTS.describe(counts),
    ...(weights && WEIGHTS.describe(weights)),
    "assay:ordering": ordering,
    "assay:orderingSeed": orderingSeed,
    "assay:preprocessingStep": ranked("step", steps, STEP.describe),
  };
}

/** Nothing if the activity gave no graph. */
export function preparationIn(origin: Pointer): Preparation | undefined {
  if (origin.at("assay:rawEdges") === undefined) return undefined;
  return {
    counts: COUNTS.recover(origin),
    steps: origin.ranked("assay:preprocessingStep").map(STEP.recover),
    ordering: origin.at("assay:ordering") ?? "default",
    orderingSeed: origin.at("assay:orderingSeed"),
    weights: origin.at("assay:weightDistribution") ? WEIGHTS.recover(origin) : undefined,
  };
}

/** The link to the parent's own origin brings the whole lineage into a bundle. */
export function derivationOf({ dataset, origin }: DatasetEvidence): Description {
  return {
    "rdf:type": named("assay:Derivation"),
    "assay:parent": dataset,
    "prov:wasInformedBy": origin,
  };
}
