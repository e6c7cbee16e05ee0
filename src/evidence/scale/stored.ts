import type { Catalogue, Entry } from "../catalogue.js";
import { open } from "../rdf.js";
import type { LedgerRecord } from "../record.js";
import { expand } from "../vocabulary.js";
import { stepIn } from "./mapping.js";
import type { Step } from "./step.js";

/** A step in a ledger. */
export interface StoredStep extends Required<Step>, Entry {}

/** The step that a record holds, if any. @throws if it breaks the contract */
export function stepOfRecord(record: LedgerRecord): Required<Step> | undefined {
  return record.text.includes(`<${record.node}> <${expand("assay:track")}> `) ? stepIn(open(record)) : undefined;
}

/** The steps that have not been retracted, oldest first. It reads the records of those that match, and no others. */
export function storedSteps(
  catalogue: Catalogue,
  { ladderKey, batch }: Pick<Entry, "ladderKey" | "batch"> = {},
): StoredStep[] {
  return catalogue
    .runs()
    .filter((run) => run.track !== undefined)
    .filter((run) => (ladderKey ?? run.ladderKey) === run.ladderKey && (batch ?? run.batch) === run.batch)
    .flatMap((run) => {
      const record = catalogue.read(run);
      const step = record && stepOfRecord(record);
      return step ? { ...run, ...step } : [];
    });
}
