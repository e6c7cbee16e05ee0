import { contentRecord } from "../build.js";
import { address, plain } from "../mapping.js";
import { named, open } from "../rdf.js";
import type { LedgerRecord } from "../record.js";

/** A later statement about a node. Nothing in the ledger is edited. */
export interface Annotation {
  /** Bare, such as `10.5281/zenodo.1234`. */
  readonly doi?: string;
  /** A DOI that the node no longer has. */
  readonly withdrawDoi?: string;
  readonly title?: string;
  /** An IRI. */
  readonly license?: string;
  /** A URL where the node can be had. */
  readonly source?: string;
  /** The field that a dataset comes from, such as `social` or `road`. */
  readonly domain?: string;
  /** How its makers ask to be cited. */
  readonly citation?: string;
  readonly retractionReason?: string;
  /** Of several titles or licences, the latest holds. */
  readonly created?: Date;
}

const ANNOTATION = plain<Annotation & { readonly about: string }>({
  about: ["assay:about", address],
  doi: "assay:givesDoi",
  withdrawDoi: "assay:withdrawsDoi",
  title: "assay:givesTitle",
  license: ["assay:givesLicense", address],
  source: ["assay:givesSource", address],
  domain: "assay:givesDomain",
  citation: "assay:givesCitation",
  retractionReason: "assay:retractionReason",
  created: "dcterms:created",
});

export function annotationRecord(about: string, annotation: Annotation): LedgerRecord {
  return contentRecord("annotation", {
    "rdf:type": named("assay:Annotation"),
    ...ANNOTATION.describe({ ...annotation, about }),
  });
}

/** What some annotations say, the latest last, as shortcuts/descriptions.rq orders them. Those without a date come first. */
export function annotationsIn(records: readonly LedgerRecord[]): (Annotation & { about: string; time: number })[] {
  return records
    .toSorted((a, b) => (a.node < b.node ? -1 : 1))
    .map((record) => ANNOTATION.recover(open(record)))
    .map((annotation) => ({ ...annotation, time: Number(annotation.created ?? -Number.MAX_SAFE_INTEGER) }))
    .sort((a, b) => a.time - b.time);
}
