import { basename } from "node:path";
import type { Dataset, DatasetFile, Recipe } from "../../datasets/dataset.js";
import { packageOrigin } from "../../package.js";
import { activityRecord, contentRecord, type Description, type Part } from "../build.js";
import type { Evidence } from "../ledger.js";
import { link, named, rdf } from "../rdf.js";
import { type LedgerRecord, niUri } from "../record.js";
import { annotationRecord } from "./annotation.js";
import { settings } from "./things.js";

const IANA = "https://www.iana.org/assignments/media-types/";

const MEDIA_TYPES: Readonly<Record<DatasetFile["format"], string>> = {
  ntriples: "application/n-triples",
  nquads: "application/n-quads",
  turtle: "text/turtle",
  trig: "application/trig",
  rdfxml: "application/rdf+xml",
  jsonld: "application/ld+json",
  parquet: "application/vnd.apache.parquet",
  edgelist: "text/plain",
  tuples: "application/octet-stream",
  snap: "text/plain",
  konect: "text/plain",
  "matrix-market": "text/plain",
  dimacs: "text/plain",
  metis: "text/plain",
  pajek: "text/plain",
  gml: "text/plain",
  graphml: "application/xml",
  gexf: "application/xml",
  adjlist: "text/plain",
  lgl: "text/plain",
  sif: "text/plain",
  graphalytics: "text/plain",
  csv: "text/csv",
};

/** Most graph formats have no media type of their own, so a file of one of these types also names its format. */
const GENERIC_TYPES = ["text/plain", "application/octet-stream", "application/xml"];

/** @param format the file's `dcterms:format`, if it has one */
export function formatOfMediaType(mediaType: string, format?: string): DatasetFile["format"] | undefined {
  return (Object.keys(MEDIA_TYPES) as DatasetFile["format"][]).find(
    (name) => IANA + MEDIA_TYPES[name] === mediaType && (format ?? name) === name,
  );
}

/** A dataset is its content, however it was made or stored. */
export function datasetRecord({ contentHash, triples }: Pick<Dataset, "contentHash" | "triples">): LedgerRecord {
  return contentRecord("dataset", {
    "rdf:type": named("assay:Dataset"),
    "assay:contentHash": contentHash,
    "void:triples": triples,
  });
}

/** A file by its name alone: where it lay on one machine is no part of the evidence. */
export function filePart(file: DatasetFile): Part {
  const name = basename(file.path);
  return {
    part: `file/${name}`,
    is: {
      "rdf:type": named("dcat:Distribution"),
      "dcterms:title": name,
      "dcat:mediaType": link(IANA + MEDIA_TYPES[file.format]),
      "dcterms:format": GENERIC_TYPES.includes(MEDIA_TYPES[file.format]) ? file.format : undefined,
      "dcat:compressFormat": file.compression && link(`${IANA}application/gzip`),
      "dcat:byteSize": file.bytes,
      "spdx:checksum": checksumPart(name, file.sha256),
    },
  };
}

export function checksumPart(name: string, sha256: string): Part {
  return {
    part: `checksum/${name}`,
    is: {
      "rdf:type": named("spdx:Checksum"),
      "spdx:algorithm": named("spdx:checksumAlgorithm_sha256"),
      "spdx:checksumValue": rdf.literal(sha256, named("xsd:hexBinary")),
    },
  };
}

/** A dataset's record, and that of the activity which gave us its files. */
export interface DatasetEvidence extends Evidence {
  readonly dataset: LedgerRecord;
  readonly origin?: LedgerRecord;
}

/** What every activity that gives a dataset states. */
export function originOf(
  dataset: LedgerRecord,
  files: readonly DatasetFile[],
  started: Date,
  ended: Date,
): Description {
  return {
    "prov:generated": dataset,
    "prov:startedAtTime": started,
    "prov:endedAtTime": ended,
    "assay:file": files.map(filePart),
  };
}

export function generationOf(recipe: Recipe): Description {
  return {
    "rdf:type": named("assay:Generation"),
    "assay:generator": recipe.generator,
    "assay:generatorVersion": recipe.version,
    "assay:generatorSource": packageOrigin.source,
    "assay:seed": recipe.seed,
    "assay:parameter": settings("parameter", recipe.parameters),
    "assay:model": recipe.model && link(niUri(recipe.model.sha256)),
    "assay:modelHash": recipe.model?.sha256,
    "assay:departure": recipe.model?.departures,
  };
}

export function blobsOfRecipe({ model }: Recipe): Uint8Array[] {
  return model ? [Buffer.from(model.turtle)] : [];
}

export function generationEvidence(data: Dataset, started: Date, ended: Date): DatasetEvidence {
  const dataset = datasetRecord(data);
  const origin = activityRecord({ ...generationOf(data.recipe), ...originOf(dataset, data.files, started, ended) });
  return {
    dataset,
    origin,
    records: [dataset, annotationRecord(dataset.node, { title: data.title }), origin],
    blobs: blobsOfRecipe(data.recipe),
  };
}
