import { InputError } from "../../errors.js";
import type { Catalogue } from "../catalogue.js";
import { checkDoiIsFree, holdersOf } from "../dois.js";
import type { StoredExperiment } from "../experiments.js";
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

function remarksOn(catalogue: Catalogue, node: string): ReturnType<typeof annotationsIn> {
  return annotationsIn([...catalogue.readEach(catalogue.where("about", node))]).reverse();
}

/** The record of what is new in an annotation, unless all of it holds already. */
function freshRecord(catalogue: Catalogue, node: string, annotation: Remarks): LedgerRecord | undefined {
  const earlier = remarksOn(catalogue, node);
  const { doi, sharedDoi } = annotation;
  if (doi && catalogue.entry(node)?.kind === "Dataset") checkDoiIsFree(catalogue, node, doi, sharedDoi);
  const holds = (field: Field, value: string): boolean => {
    if (field === "doi" || field === "withdrawDoi")
      return holdersOf(catalogue, value).includes(node) === (field === "doi");
    return earlier
      .flatMap((each) => each[field] ?? [])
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
  return annotationRecord(node, { ...Object.fromEntries(fresh), created });
}

function checkWithdrawal(catalogue: Catalogue, subject: string, nodes: readonly string[], remarks: Remarks): void {
  const { doi, withdrawDoi } = remarks;
  const hadIt = (node: string): boolean =>
    remarksOn(catalogue, node).some((earlier) => earlier.doi?.toLowerCase() === withdrawDoi);
  if (!withdrawDoi || (withdrawDoi !== doi && nodes.some(hadIt))) return;
  const cause = withdrawDoi === doi ? "is both given and withdrawn" : `was never given to ${idOf(subject).slice(0, 8)}`;
  throw new InputError(
    `the DOI ${withdrawDoi} ${cause}`,
    "`assay dataset list` and `assay report provenance --run ID` show the DOIs",
  );
}

/** Records what is new in an annotation, and returns the record. If all of it holds already, nothing is written. */
export async function annotateNode(
  catalogue: Catalogue,
  node: string,
  annotation: Remarks,
): Promise<LedgerRecord | undefined> {
  checkWithdrawal(catalogue, node, [node], annotation);
  const record = freshRecord(catalogue, node, annotation);
  if (record) await catalogue.ledger.append({ records: [record] });
  return record;
}

/** Annotates every run of an experiment, all or none, and returns the new records. A retracted run only loses a DOI. */
export async function annotateExperiment(
  catalogue: Catalogue,
  { node, runs, members }: StoredExperiment,
  annotation: Remarks,
): Promise<LedgerRecord[]> {
  const all = members.filter((member) => catalogue.entry(member)?.kind === "Run");
  if (all.length === 0) {
    const fix = "choose one that has ended; `assay report experiments` lists them";
    throw new InputError(`the experiment ${idOf(node).slice(0, 8)} holds no run`, fix);
  }
  checkWithdrawal(catalogue, node, all, annotation);
  const standing = new Set(runs.map((run) => run.node));
  const records = all.flatMap(
    (run) =>
      freshRecord(catalogue, run, standing.has(run) ? annotation : { withdrawDoi: annotation.withdrawDoi }) ?? [],
  );
  if (records.length > 0) await catalogue.ledger.append({ records });
  return records;
}
