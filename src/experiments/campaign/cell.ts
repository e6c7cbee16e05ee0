import { Catalogue } from "../../evidence/catalogue.js";
import { experimentsOf } from "../../evidence/experiments.js";
import type { RunJson } from "../../evidence/json.js";
import type { Ledger } from "../../evidence/ledger.js";
import { annotationRecord } from "../../evidence/records/annotation.js";
import { cellRecord, finishedCell } from "../../evidence/records/cell.js";
import { countsAsFailure, verdictRecord } from "../../evidence/records/experiment.js";
import { grouped } from "../../grouped.js";
import type { Cell } from "./plan.js";

/** What a cell gave. There is none if it was refused, or broke off. */
export interface CellResult {
  readonly runs: readonly RunJson[];
  readonly found: boolean;
}

function neverStarted({ checks = [] }: RunJson): boolean {
  return checks.some(({ name, outcome }) => name === "start" && outcome !== "correct");
}

/** The runs of earlier tries at a cell. */
function leftOver(catalogue: Catalogue, { batch, system }: Cell, made: ReadonlySet<string>): string[] {
  const others = new Set(
    catalogue
      .runs()
      .filter((run) => run.batch === batch && run.systemName === (system ?? run.systemName) && !made.has(run.node))
      .map(({ node }) => node),
  );
  // The system may have finished this cell before its entry was edited.
  for (const { cellKey = "" } of others.size > 0 ? catalogue.where("kind", "CampaignCell") : []) {
    for (const run of finishedCell(catalogue, cellKey)?.runs ?? []) others.delete(run);
  }
  return [...others];
}

/**
 * Does a cell, unless it is finished. Whatever an earlier try at it left is retracted once this one has ended, so that
 * no run counts twice. A system that could not be started has not been measured, and its cell stays unfinished.
 */
export async function doCell(ledger: Ledger, cell: Cell, run: () => Promise<CellResult | undefined>): Promise<void> {
  const release = await ledger.claim(cell.key, `cell ${cell.number} of the campaign ${cell.campaign}`);
  try {
    if (finishedCell(await Catalogue.open(ledger), cell.key)) return;
    const started = new Date();
    const result = await run();
    if (!result || result.runs.length === 0) return;
    const runs = result.runs.map(({ id }) => `urn:uuid:${id}`);
    const retractionReason = `Its cell of the campaign ${cell.campaign} did not finish, and was run again.`;
    const retractions = leftOver(await Catalogue.open(ledger), cell, new Set(runs)).map((node) =>
      annotationRecord(node, { retractionReason, created: new Date() }),
    );
    const finished = result.runs.some(neverStarted) ? [] : [cellRecord({ ...cell, ...result, started, runs })];
    await ledger.append({ records: [...retractions, ...finished] });
  } finally {
    await release();
  }
}

/** Records the verdict of each comparison that lacks one, and whose cells are all finished. */
export async function concludeComparisons(ledger: Ledger, cells: readonly Cell[]): Promise<void> {
  const catalogue = await Catalogue.open(ledger);
  const comparisons = grouped(cells, ({ batch }) => batch);
  for (const { node, verdict, runs: standing, latestRecipe } of experimentsOf(catalogue)) {
    const own =
      (verdict === "interrupted" && comparisons.get(node)?.map(({ key }) => finishedCell(catalogue, key))) || [];
    const recipe = own.length > 0 && own.every(Boolean) && catalogue.read(latestRecipe);
    const made = new Set(own.flatMap((cell) => cell?.runs ?? []));
    const runs = standing.filter((run) => made.has(run.node));
    if (!recipe || runs.length === 0) continue;
    const ending = { pass: !own.some((cell) => cell?.found), runs: runs.map((run) => run.node), ended: new Date() };
    const record = verdictRecord(recipe, node, { ...ending, verdict: runs.some(countsAsFailure) ? "fail" : "pass" });
    await ledger.append({ records: [record] });
  }
}
