import { basename } from "node:path";
import type { DatasetFile } from "../../datasets/dataset.js";
import type { Partition, VoidCounts } from "../../datasets/rdf/census.js";
import type { Copy } from "../../datasets/rdf/copy.js";
import { RDF_BASE } from "../../datasets/rdf/parsers.js";
import { activityRecord, contentRecord, type Part } from "../build.js";
import { link, named } from "../rdf.js";
import type { LedgerRecord } from "../record.js";
import type { Name } from "../vocabulary.js";
import { type DatasetEvidence, datasetRecord, originOf } from "./dataset.js";

/** In a record, such an IRI would be taken for a link to another record or to a blob. */
const LEDGER_NAME = /^<(urn:uuid|urn:graph-assay|ni):/;

function partitions(kind: "class" | "property", size: Name, all: readonly Partition[]): Part[] {
  return all
    .filter(([term]) => !LEDGER_NAME.test(term))
    .map(([term, count], rank) => ({
      part: `${kind}/${rank + 1}`,
      is: { [`void:${kind}`]: link(term.slice(1, -1)), [size]: count },
    }));
}

/** It has no date, so every import of the same content gives the same record. */
function profileRecord(dataset: LedgerRecord, counts: VoidCounts): LedgerRecord {
  return contentRecord("annotation", {
    "rdf:type": named("assay:Annotation"),
    "assay:about": dataset,
    "assay:givesDistinctSubjects": counts.distinctSubjects,
    "assay:givesDistinctObjects": counts.distinctObjects,
    "assay:givesProperties": counts.properties,
    "assay:givesClasses": counts.classes,
    "assay:givesEntities": counts.entities,
    "assay:givesClassPartition": partitions("class", "void:entities", counts.classPartitions),
    "assay:givesPropertyPartition": partitions("property", "void:triples", counts.propertyPartitions),
  });
}

/** A record knows a file by its name alone, which files in two folders can share. */
function namedApart(files: readonly DatasetFile[]): DatasetFile[] {
  const last = new Map(files.map((file) => [basename(file.path), file]));
  const shared = new Set(
    files.filter((file) => last.get(basename(file.path)) !== file).map(({ path }) => basename(path)),
  );
  return files.map((file) => {
    const name = basename(file.path);
    return shared.has(name) ? { ...file, path: `${file.sha256.slice(0, 12)}-${name}` } : file;
  });
}

export interface RdfImport {
  readonly contentHash: string;
  readonly files: readonly DatasetFile[];
  readonly copy: Copy;
  readonly started: Date;
  readonly ended: Date;
}

/** The dataset and its profile count the union of the graphs. How the triples are spread is stated on the import. */
export function importEvidence({ contentHash, files, copy, started, ended }: RdfImport): DatasetEvidence {
  const dataset = datasetRecord({ contentHash, triples: copy.triples });
  const origin = activityRecord({
    "rdf:type": named("assay:Import"),
    ...originOf(dataset, namedApart(files), started, ended),
    "assay:duplicatesRemoved": copy.duplicates,
    "assay:namedGraphs": copy.named?.graphs.length ?? 0,
    "assay:defaultGraphTriples": copy.named && copy.unnamed.all,
    "assay:namedGraphTriples": copy.named?.all,
    "assay:fewestTriples": copy.fewestTriples,
    "assay:baseIri": copy.usesBase ? RDF_BASE : undefined,
  });
  return { dataset, origin, records: [dataset, profileRecord(dataset, copy.counts), origin] };
}
