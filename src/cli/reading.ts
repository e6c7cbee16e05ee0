import { Catalogue } from "../evidence/catalogue.js";
import { gapsOf, gapText } from "../evidence/gaps.js";
import { Ledger } from "../evidence/ledger.js";
import type { GlobalOptions } from "./options.js";
import { say } from "./output.js";
import { whenSlow } from "./progress.js";

const GAPS_SHOWN = 10;

/** Opens the ledger for reading, and afterwards names any file that is missing or had to be left out. */
export async function reading<Result>(
  options: GlobalOptions,
  work: (catalogue: Catalogue) => Promise<Result>,
): Promise<Result> {
  const ledger = new Ledger(options.ledger);
  if (!ledger.exists) say(`warning: there is no ledger at ${ledger.directory}; name yours with --ledger`);
  const catalogue = await Catalogue.open(ledger, { onProgress: whenSlow("the ledger") });
  try {
    return await work(catalogue);
  } finally {
    const gaps = gapsOf(catalogue, catalogue.entries);
    for (const gap of gaps.slice(0, GAPS_SHOWN)) say(`warning: ${gapText(gap)}`);
    if (gaps.length > 0)
      say("warning: rows that need a missing record are left out; `assay verify` lists all the damage");
    for (const { message } of catalogue.damaged) say(`warning: left out, because ${message}`);
  }
}
