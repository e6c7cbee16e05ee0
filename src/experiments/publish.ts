/* What `assay export` and the library's `exportBundle` share. */
import { checkDestination, type Exported, exportBundle } from "../evidence/bundle/export.js";
import { bareDoi, licenceOf } from "../evidence/bundle/identifiers.js";
import { selectEvidence } from "../evidence/bundle/select.js";
import { Catalogue, type OnProgress } from "../evidence/catalogue.js";
import { Ledger } from "../evidence/ledger.js";
import { idOf } from "../evidence/record.js";
import { bundleReport } from "../reporting/html/report.js";
import { SUITE_VIEWS } from "../suites/views.js";

export interface Publishing {
  /** A new or empty folder, or a file that ends in .zip. */
  readonly out: string;
  readonly title?: string;
  readonly description?: string;
  /** Each as "Family, Given". */
  readonly creator?: string | readonly string[];
  /** An SPDX id or a URL. */
  readonly license?: string;
  readonly doi?: string;
  readonly withData?: boolean;
}

export interface BundleJson extends Exported {
  readonly path: string;
  readonly runs: readonly string[];
}

interface Watch {
  /** Called when there begins to be something to tidy up. */
  readonly stopping: () => AbortSignal;
  readonly warn: (message: string) => void;
  readonly onProgress?: OnProgress;
}

/** @throws RecordRefused if the evidence is damaged */
export async function publish(
  ledger: string,
  ids: readonly string[],
  options: Publishing,
  { stopping, warn, onProgress }: Watch,
): Promise<BundleJson> {
  const { out, title } = options;
  const creators = [options.creator ?? []].flat();
  const licence = options.license === undefined ? undefined : licenceOf(options.license);
  const doi = options.doi && bareDoi(options.doi);
  const details = { title, description: options.description?.trim() || undefined, creators, licence, doi };
  await checkDestination(out);
  const catalogue = await Catalogue.open(new Ledger(ledger), { onProgress });
  const selection = await selectEvidence(catalogue, ids);
  const report = await bundleReport(catalogue, selection, SUITE_VIEWS);
  const signal = stopping();
  const whole = options.withData
    ? await (await import("./enclose.js")).withData(catalogue, selection, signal, warn)
    : selection;
  const exported = await exportBundle(whole, { ...details, out, report, signal, onProgress });
  return { path: out, runs: selection.runs.map(idOf), ...exported };
}
