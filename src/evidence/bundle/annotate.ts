import { InputError } from "../../errors.js";
import type { Catalogue } from "../catalogue.js";
import { checkDoiIsFree, holdersOf } from "../dois.js";
import { idOf, type LedgerRecord } from "../record.js";
import { type Annotation, annotationRecord, annotationsIn } from "../records/annotation.js";

const FIELDS = ["doi", "withdrawDoi", "title", "license", "source", "domain", "retractionReason"] as const;

type Field = (typeof FIELDS)[number];

/** Of these only the latest holds. The others add up. */
const REPLACED: readonly Field[] = ["title", "license", "source", "domain"];

/** What a user says of a node. */
export interface Remarks extends Pick<Annotation, Field> {
  /** The user's word that the DOI covers other datasets too. */
  readonly sharedDoi?: boolean;
}

/** Records what is new in an annotation, and returns the record. If all of it holds already, nothing is written. */
export async function annotateNode(
  catalogue: Catalogue,
  node: string,
  annotation: Remarks,
): Promise<LedgerRecord | undefined> {
  const earlier = annotationsIn(catalogue.recordsWhere(({ about }) => about === node)).reverse();
  const { doi, withdrawDoi, sharedDoi } = annotation;
  const said = (field: Field): string[] => earlier.flatMap((each) => each[field] ?? []);
  if (withdrawDoi && (withdrawDoi === doi || !said("doi").some((given) => given.toLowerCase() === withdrawDoi))) {
    const cause = withdrawDoi === doi ? "is both given and withdrawn" : `was never given to ${idOf(node).slice(0, 8)}`;
    throw new InputError(
      `the DOI ${withdrawDoi} ${cause}`,
      "`assay dataset list` and `assay report provenance --run ID` show the DOIs",
    );
  }
  if (doi && catalogue.entry(node)?.kind === "Dataset") checkDoiIsFree(catalogue, node, doi, sharedDoi);
  const holds = (field: Field, value: string): boolean => {
    if (field === "doi" || field === "withdrawDoi")
      return holdersOf(catalogue, value).includes(node) === (field === "doi");
    return said(field)
      .slice(0, REPLACED.includes(field) ? 1 : undefined)
      .includes(value);
  };
  const fresh = FIELDS.flatMap((field) => {
    const value = annotation[field];
    return value === undefined || holds(field, value) ? [] : [[field, value]];
  });
  if (fresh.length === 0) return undefined;
  // It must come after the others, even if they were made on a machine whose clock is ahead.
  const created = new Date(Math.max(Date.now(), (earlier[0]?.time ?? 0) + 1));
  const record = annotationRecord(node, { ...Object.fromEntries(fresh), created });
  await catalogue.ledger.append({ records: [record] });
  return record;
}
