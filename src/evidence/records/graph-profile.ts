import { density, type GraphSize, gsi } from "../../datasets/graph/gsi.js";
import type { DegreeBin } from "../../datasets/graph/profile/degrees.js";
import type { Profile } from "../../datasets/graph/profile.js";
import { contentRecord, type Description } from "../build.js";
import { plain } from "../mapping.js";
import { named, open, type Pointer } from "../rdf.js";
import type { LedgerRecord } from "../record.js";
import type { Name } from "../vocabulary.js";

type Figure = readonly [term: Name, of: (profile: Profile) => number | undefined];

/** By their names in JSON. */
const FIGURES = {
  isolatedVertices: ["assay:isolatedVertices", (profile) => profile.isolatedVertices],
  density: ["assay:density", (profile) => profile.density],
  minDegree: ["assay:minDegree", ({ degrees }) => degrees.min],
  medianDegree: ["assay:medianDegree", ({ degrees }) => degrees.median],
  meanDegree: ["assay:meanDegree", ({ degrees }) => degrees.mean],
  maxDegree: ["assay:maxDegree", ({ degrees }) => degrees.max],
  degreeSkewness: ["assay:degreeSkewness", ({ degrees }) => degrees.skewness],
  degreeGini: ["assay:degreeGini", ({ degrees }) => degrees.gini],
  reciprocity: ["assay:reciprocity", (profile) => profile.reciprocity],
  components: ["assay:components", (profile) => profile.components],
  largestComponent: ["assay:largestComponent", (profile) => profile.largestComponent],
  diameterAtLeast: ["assay:diameterAtLeast", ({ diameter }) => diameter?.atLeast],
  diameterAtMost: ["assay:diameterAtMost", ({ diameter }) => diameter?.atMost],
  triangles: ["assay:triangles", (profile) => profile.triangles],
  trustTriangles: ["assay:trustTriangles", (profile) => profile.trustTriangles],
  cycleTriangles: ["assay:cycleTriangles", (profile) => profile.cycleTriangles],
} as const satisfies Record<string, Figure>;

/** A profile as the ledger keeps it and `--json` prints it. A figure that was skipped is left out. */
export type ProfileJson = { readonly [figure in keyof typeof FIGURES]?: number } & {
  readonly gsi?: string;
  /** Decimal text where a number could not hold it. */
  readonly unusedIds?: number | string;
  readonly degreeHistogram: readonly DegreeBin[];
};

const BIN = plain<DegreeBin>({ from: "assay:fromDegree", to: "assay:toDegree", vertices: "assay:vertexCount" });

/** It has no date and no times, so the same content always gives the same record. */
function profileRecord(dataset: LedgerRecord, figures: Description): LedgerRecord {
  return contentRecord("annotation", {
    "rdf:type": named("assay:Annotation"),
    "assay:about": dataset,
    "assay:givesProfile": { part: "profile", is: figures },
  });
}

/** The little that is known of a generated graph which this machine has never read. */
export function sizeProfileRecord(dataset: LedgerRecord, size: GraphSize, isolatedVertices: number): LedgerRecord {
  return profileRecord(dataset, {
    "assay:gsi": gsi(size),
    "assay:density": density(size),
    "assay:isolatedVertices": isolatedVertices,
    "assay:unusedIds": 0,
  });
}

export function graphProfileRecord(dataset: LedgerRecord, profile: Profile): LedgerRecord {
  const figures = Object.values<Figure>(FIGURES).map(([term, of]) => [term, of(profile)]);
  return profileRecord(dataset, {
    ...Object.fromEntries(figures),
    "assay:gsi": profile.gsi,
    "assay:unusedIds": profile.unusedIds === undefined ? undefined : BigInt(profile.unusedIds),
    "assay:degreeBin": profile.degrees.histogram.map((bin) => ({ part: `degree/${bin.from}`, is: BIN.describe(bin) })),
  });
}

/** Each figure from the last annotation, by IRI, that has it, as shortcuts/graph-profile.rq chooses. */
export function profileIn(annotations: readonly LedgerRecord[]): ProfileJson | undefined {
  const sorted = annotations.toSorted((a, b) => (a.node < b.node ? 1 : -1));
  const profiles = sorted.flatMap((record) => open(record).all("assay:givesProfile"));
  if (profiles.length === 0) return undefined;
  const chosen = (term: Name): Pointer[] => profiles.map((one) => one.all(term)).find(({ length }) => length) ?? [];
  const figures = Object.entries(FIGURES).flatMap(([name, [term]]) => chosen(term).map((one) => [name, one.number()]));
  const unusedIds = chosen("assay:unusedIds")[0]?.at();
  return {
    gsi: chosen("assay:gsi")[0]?.at(),
    unusedIds: Number.isSafeInteger(Number(unusedIds)) ? Number(unusedIds) : unusedIds,
    ...Object.fromEntries(figures),
    degreeHistogram: chosen("assay:degreeBin")
      .map(BIN.recover)
      .sort((a, b) => a.from - b.from),
  };
}
