/* The commands that read, annotate and export a ledger, as functions. */
import type { StoredDataset } from "./curation/stored-datasets.js";
import { InputError } from "./errors.js";
import type { Remarks } from "./evidence/bundle/annotate.js";
import { Catalogue } from "./evidence/catalogue.js";
import { gapsOf, gapText } from "./evidence/gaps.js";
import { Ledger } from "./evidence/ledger.js";
import type { SelectResults } from "./evidence/results.js";
import type { AnnotationJson } from "./experiments/annotate.js";
import type { BundleJson, Publishing } from "./experiments/publish.js";
import { type InLedger, watched } from "./experiments/watched.js";
import { answerFrom, answerText, checkFormat, type TextFormat } from "./reporting/answer.js";
import type { Asked, ReportJson } from "./reporting/asked.js";
import type { ListedDataset } from "./reporting/dataset-list.js";
import { type ReportFormat, TEXT_FORMATS } from "./reporting/formats.js";
import { explaining, readQuery } from "./reporting/query.js";

export interface QueryOptions extends InLedger {
  /** Services that are queried together with the ledger. */
  readonly source?: readonly string[];
}

/** SPARQL's JSON results of a SELECT or an ASK, or a graph in JSON-LD. */
export type QueryJson = SelectResults | { readonly boolean: boolean } | readonly object[];

export interface ReportOptions extends InLedger, Asked {}

const SOURCE = "the query";

/** Warns afterwards of each file that is missing or had to be left out. */
function reading<Result>(options: InLedger, work: (catalogue: Catalogue) => Promise<Result>): Promise<Result> {
  return watched("reading", options, async (ledger) => {
    const catalogue = await Catalogue.open(ledger);
    options.signal?.throwIfAborted();
    const result = await work(catalogue);
    const damage = catalogue.damaged.map(({ message }) => `left out, because ${message}`);
    for (const text of [...gapsOf(catalogue, catalogue.entries).map(gapText), ...damage])
      options.onProgress?.({ type: "warning", text });
    return result;
  });
}

/** As `assay dataset list`. */
export function listDatasets(options: InLedger): Promise<ListedDataset[]> {
  return reading(options, async (catalogue) => {
    const { listedDatasets } = await import("./reporting/dataset-list.js");
    const { localReport } = await import("./reporting/local.js");
    return listedDatasets((await localReport(catalogue, "datasets"))[0]);
  });
}

/** As `assay dataset show`. @param id the start of a dataset's id or content hash */
export function showDataset(id: string, options: InLedger): Promise<StoredDataset> {
  return reading(options, async (catalogue) => {
    const { findDataset, storedDataset } = await import("./curation/stored-datasets.js");
    return storedDataset(catalogue, findDataset(catalogue, id).node);
  });
}

/** As `assay query`, with the usual prefixes predeclared: the text in a `format`, or else what `--json` prints. */
export function query(text: string, options: QueryOptions & { readonly format: TextFormat }): Promise<string>;
export function query(text: string, options: QueryOptions): Promise<QueryJson>;
export async function query(
  text: string,
  options: QueryOptions & { readonly format?: TextFormat },
): Promise<string | QueryJson> {
  const { format = "json", source } = options;
  checkAmong(format, ["json", "csv", "tsv", "turtle"]);
  const parsed = readQuery(text, SOURCE);
  checkFormat(parsed, format);
  const { indexOf } = await import("./reporting/local.js");
  const answer = await explaining(text, SOURCE, () =>
    reading(options, async (catalogue) =>
      answerText(parsed, format, await answerFrom(indexOf(catalogue), parsed, SOURCE, source)),
    ),
  );
  return options.format ? answer : JSON.parse(answer);
}

/** Answers a SELECT query over the ledger in a folder. */
export async function select(ledger: string, text: string): Promise<SelectResults> {
  if (readQuery(text, SOURCE).form === "select") return (await query(text, { ledger })) as SelectResults;
  throw new InputError("the query is not a SELECT query", "use `query` for other forms");
}

/** As `assay report`: the text in a `format`, or else what `--json` prints. */
export function report(options: ReportOptions & { readonly format: ReportFormat }): Promise<string>;
export function report(options: ReportOptions): Promise<ReportJson>;
export function report(options: ReportOptions & { readonly format?: ReportFormat }): Promise<string | ReportJson> {
  const { format } = options;
  return reading(options, async (catalogue) => {
    if (format !== undefined) checkAmong(format, TEXT_FORMATS);
    const { checkNotEmpty, planAsked, reportJson, reportsFor } = await import("./reporting/asked.js");
    const { indexOf } = await import("./reporting/local.js");
    const { runReport } = await import("./reporting/report.js");
    const { reportText, shapeFor } = await import("./reporting/report-text.js");
    const { SUITE_VIEWS } = await import("./suites/views.js");
    const reports = reportsFor(new Ledger(options.ledger), options.name, SUITE_VIEWS);
    const subject = planAsked(catalogue, reports, options, SUITE_VIEWS, shapeFor(format, options.name));
    checkNotEmpty(catalogue, subject);
    if (format) return reportText(catalogue, reports, subject, format);
    return reportJson(await runReport(subject.plan, indexOf(catalogue, subject.plan.scope).select), subject);
  });
}

export interface AnnotateOptions extends InLedger, Omit<Remarks, "retractionReason"> {}

/** As `assay annotate`. @param id that of an experiment, a run or a dataset, or `latest` */
export function annotate(id: string, options: AnnotateOptions): Promise<AnnotationJson> {
  return reading(options, async (catalogue) => {
    const { annotateTarget, remarksOf } = await import("./experiments/annotate.js");
    const remarks = remarksOf(options, (text) => options.onProgress?.({ type: "warning", text }));
    return annotateTarget(catalogue, { id }, remarks);
  });
}

export interface ExportOptions extends InLedger, Publishing {}

/** As `assay export`. @param ids those of experiments or runs, or `latest`. An empty list stands for all. */
export function exportBundle(ids: string | readonly string[], options: ExportOptions): Promise<BundleJson> {
  return watched("exporting", options, async (_, { signal }) => {
    const { publish } = await import("./experiments/publish.js");
    const warn = (text: string): void => options.onProgress?.({ type: "warning", text });
    return publish(options.ledger, [ids].flat(), options, { stopping: () => signal, warn });
  });
}

function checkAmong(format: string, formats: readonly string[]): void {
  if (!formats.includes(format)) throw new InputError(`there is no format "${format}"`, `choose ${formats.join(", ")}`);
}
