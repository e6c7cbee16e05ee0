import { activityRecord } from "../build.js";
import { type Catalogue, perCatalogue } from "../catalogue.js";
import { link, named, open } from "../rdf.js";
import type { LedgerRecord } from "../record.js";

/** A command of a campaign that came to its end. */
export interface FinishedCell {
  readonly campaign: string;
  readonly key: string;
  readonly command: string;
  readonly started: Date;
  /** The nodes of its runs. */
  readonly runs: readonly string[];
  /** Whether it had a failure that is not a known one. */
  readonly found: boolean;
}

export function cellRecord(cell: FinishedCell): LedgerRecord {
  return activityRecord({
    "rdf:type": named("assay:CampaignCell"),
    "assay:campaign": cell.campaign,
    "assay:cellKey": cell.key,
    "assay:cellCommand": cell.command,
    "assay:cellRun": cell.runs.map((node) => link(node)),
    "assay:foundFailure": cell.found,
    "prov:startedAtTime": cell.started,
    "prov:endedAtTime": new Date(),
  });
}

const standingIn = perCatalogue((catalogue) => new Set(catalogue.runs().map(({ node }) => node)));

/** The cell of a key, if it is finished and its runs all still stand. */
export function finishedCell(catalogue: Catalogue, key: string): Pick<FinishedCell, "runs" | "found"> | undefined {
  return [...catalogue.readEach(catalogue.where("cellKey", key))]
    .map((record) => open(record))
    .map((cell) => ({ runs: cell.texts("assay:cellRun"), found: cell.at("assay:foundFailure") === "true" }))
    .findLast(({ runs }) => runs.every((run) => standingIn(catalogue).has(run)));
}
