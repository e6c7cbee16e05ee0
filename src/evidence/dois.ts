import { InputError } from "../errors.js";
import { grouped } from "../grouped.js";
import type { Catalogue } from "./catalogue.js";
import { idOf, type LedgerRecord } from "./record.js";
import { annotationsIn } from "./records/annotation.js";

/** A DOI, in lower case, and a node that has it. */
export interface HeldDoi {
  readonly node: string;
  readonly doi: string;
}

/** The DOIs that some annotations give and have not withdrawn since, as shortcuts/doi.rq derives them. */
export function doisIn(annotations: readonly LedgerRecord[]): HeldDoi[] {
  const said = annotationsIn(annotations);
  const withdrawals = grouped(
    said.filter(({ withdrawDoi }) => withdrawDoi !== undefined),
    ({ about }) => about,
  );
  return said.flatMap(({ about: node, time, doi: given }) => {
    const doi = given?.toLowerCase();
    const withdrawn = withdrawals
      .get(node)
      ?.some((other) => other.withdrawDoi?.toLowerCase() === doi && other.time >= time);
    return doi === undefined || withdrawn ? [] : { node, doi };
  });
}

/** The nodes of a ledger that have a DOI. */
export function holdersOf(catalogue: Catalogue, doi: string): string[] {
  const isIt = (other?: string): boolean => other?.toLowerCase() === doi.toLowerCase();
  const held = doisIn(catalogue.recordsWhere((entry) => isIt(entry.doi) || isIt(entry.withdrawnDoi)));
  return [...new Set(held.flatMap((each) => (isIt(each.doi) ? each.node : [])))];
}

/**
 * The other datasets that have a DOI which one is about to get.
 * @param shared the user's word that the DOI covers several datasets
 * @throws InputError if there are any, and the user has not said so
 */
export function checkDoiIsFree(catalogue: Catalogue, dataset: string, doi: string, shared = false): string[] {
  const holders = holdersOf(catalogue, doi);
  const others = holders.filter((node) => node !== dataset && catalogue.entry(node)?.kind === "Dataset");
  if (others[0] === undefined || shared || holders.includes(dataset)) return others;
  const id = idOf(others[0]).slice(0, 8);
  throw new InputError(
    `the DOI ${doi} stands for dataset ${id}, whose content differs`,
    `add --shared-doi if it covers both, or first run \`assay annotate ${id} --withdraw-doi ${doi}\``,
  );
}
