import { activityRecord } from "../build.js";
import type { Catalogue } from "../catalogue.js";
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

/** The finished cells whose runs all still stand, by key. */
export function finishedCells(catalogue: Catalogue): Map<string, Pick<FinishedCell, "runs" | "found">> {
  const standing = new Set(catalogue.runs().map(({ node }) => node));
  const cells = new Map<string, Pick<FinishedCell, "runs" | "found">>();
  for (const cell of catalogue.recordsWhere(({ kind }) => kind === "CampaignCell").map((record) => open(record))) {
    const [runs, found] = [cell.texts("assay:cellRun"), cell.at("assay:foundFailure") === "true"];
    if (runs.every((run) => standing.has(run))) cells.set(cell.at("assay:cellKey") ?? "", { runs, found });
  }
  return cells;
}
