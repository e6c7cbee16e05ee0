import { density, type GraphSize, gsi } from "../../datasets/graph/gsi.js";
import type { DegreeBin } from "../../datasets/graph/profile/degrees.js";
import type { Profile } from "../../datasets/graph/profile.js";
import { integer, type Term, text } from "../../terms.js";
import { contentRecord, type LedgerRecord, linkTo } from "../record.js";
import { Statements } from "../verify/statements.js";
import { type Description, double, type Name, named, optional } from "../vocabulary.js";

type Figure = readonly [term: Name, literal: (value: number) => Term, of: (profile: Profile) => number | undefined];

/** By their names in JSON. */
const FIGURES = {
  isolatedVertices: ["assay:isolatedVertices", integer, (profile) => profile.isolatedVertices],
  density: ["assay:density", double, (profile) => profile.density],
  minDegree: ["assay:minDegree", integer, ({ degrees }) => degrees.min],
  medianDegree: ["assay:medianDegree", double, ({ degrees }) => degrees.median],
  meanDegree: ["assay:meanDegree", double, ({ degrees }) => degrees.mean],
  maxDegree: ["assay:maxDegree", integer, ({ degrees }) => degrees.max],
  degreeSkewness: ["assay:degreeSkewness", double, ({ degrees }) => degrees.skewness],
  degreeGini: ["assay:degreeGini", double, ({ degrees }) => degrees.gini],
  reciprocity: ["assay:reciprocity", double, (profile) => profile.reciprocity],
  components: ["assay:components", integer, (profile) => profile.components],
  largestComponent: ["assay:largestComponent", integer, (profile) => profile.largestComponent],
  diameterAtLeast: ["assay:diameterAtLeast", integer, ({ diameter }) => diameter?.atLeast],
  diameterAtMost: ["assay:diameterAtMost", integer, ({ diameter }) => diameter?.atMost],
  triangles: ["assay:triangles", integer, (profile) => profile.triangles],
  trustTriangles: ["assay:trustTriangles", integer, (profile) => profile.trustTriangles],
  cycleTriangles: ["assay:cycleTriangles", integer, (profile) => profile.cycleTriangles],
} as const satisfies Record<string, Figure>;

/** A profile as the ledger keeps it and `--json` prints it. A figure that was skipped is left out. */
export type ProfileJson = { readonly [figure in keyof typeof FIGURES]?: number } & {
  readonly gsi?: string;
  /** Decimal text where a number could not hold it. */
  readonly unusedIds?: number | string;
  readonly degreeHistogram: readonly DegreeBin[];
};

/** It has no date and no times, so the same content always gives the same record. */
function profileRecord(dataset: LedgerRecord, figures: Description): LedgerRecord {
  return contentRecord("annotation", {
    "rdf:type": named("assay:Annotation"),
    "assay:about": linkTo(dataset),
    "assay:givesProfile": { part: "profile", is: figures },
  });
}

/** The little that is known of a generated graph which this machine has never read. */
export function sizeProfileRecord(dataset: LedgerRecord, size: GraphSize, isolatedVertices: number): LedgerRecord {
  return profileRecord(dataset, {
    "assay:gsi": text(gsi(size)),
    "assay:density": double(density(size)),
    "assay:isolatedVertices": integer(isolatedVertices),
    "assay:unusedIds": integer(0),
  });
}

export function graphProfileRecord(dataset: LedgerRecord, profile: Profile): LedgerRecord {
  const figures = Object.values<Figure>(FIGURES).map(([term, literal, of]) => [term, optional(literal, of(profile))]);
  return profileRecord(dataset, {
    ...Object.fromEntries(figures),
    "assay:gsi": text(profile.gsi),
    "assay:unusedIds": optional((ids) => integer(BigInt(ids)), profile.unusedIds),
    "assay:degreeBin": profile.degrees.histogram.map(({ from, to, vertices }) => ({
      part: `degree/${from}`,
      is: {
        "assay:fromDegree": integer(from),
        "assay:toDegree": integer(to),
        "assay:vertexCount": integer(vertices),
      },
    })),
  });
}

/** Each figure from the last annotation, by IRI, that has it, as shortcuts/graph-profile.rq chooses. */
export function profileIn(annotations: readonly LedgerRecord[]): ProfileJson | undefined {
  const sorted = annotations.toSorted((a, b) => (a.node < b.node ? 1 : -1));
  const statements = new Statements(sorted.flatMap((record) => Statements.of(record).quads));
  const profiles = sorted.flatMap(({ node }) => statements.value(node, "assay:givesProfile") ?? []);
  if (profiles.length === 0) return undefined;
  const values = (term: Name): string[] =>
    profiles.map((part) => statements.objects(part, term).map(({ value }) => value)).find(({ length }) => length) ?? [];
  const figures = Object.entries(FIGURES).flatMap(([name, [term]]) => values(term).map((one) => [name, Number(one)]));
  const [unusedIds] = values("assay:unusedIds");
  const bins = values("assay:degreeBin").map((bin) => ({
    from: Number(statements.value(bin, "assay:fromDegree")),
    to: Number(statements.value(bin, "assay:toDegree")),
    vertices: Number(statements.value(bin, "assay:vertexCount")),
  }));
  return {
    gsi: values("assay:gsi")[0],
    unusedIds: Number.isSafeInteger(Number(unusedIds)) ? Number(unusedIds) : unusedIds,
    ...Object.fromEntries(figures),
    degreeHistogram: bins.sort((a, b) => a.from - b.from),
  };
}
