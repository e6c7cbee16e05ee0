import { readFileSync } from "node:fs";
import { InputError } from "../../errors.js";
import type { Selection } from "../../evidence/bundle/select.js";
import { type Catalogue, experimentNodeOf } from "../../evidence/catalogue.js";
import { experimentsOf } from "../../evidence/experiments.js";
import { quadsOf } from "../../evidence/rdf.js";
import { packageFile, packageVersion } from "../../package.js";
import { reportOfExperiment, SUMMARY } from "../default-report.js";
import { builtInReports, findReport } from "../definition.js";
import type { Arguments } from "../header.js";
import { type OwnEvidence, ownEvidence, type Reports, selectHere } from "../own-evidence.js";
import { bibtexOf } from "../paper/bibtex.js";
import { factsIn, METHOD } from "../paper/facts.js";
import { referencesOf } from "../paper/method.js";
import { GAPS, runReport, type Section, VERDICT } from "../report.js";
import type { SuiteViews } from "../suite-views.js";
import { groupBy, rowsWith, runColumns, soundMedian, textOf } from "../views/view.js";
import { comparisonSummary, comparisonTable, fairness } from "./comparison.js";
import { disclosurePanels } from "./disclosure.js";
import { jsonLdOf } from "./json-ld.js";
import { type Content, endnotesOf, html, Markup } from "./markup.js";
import { longOnce, type Medium } from "./medium.js";
import { openings } from "./opening.js";
import { sectionCharts, sectionsWithCharts } from "./section-charts.js";
import { notice, panel, sectionPanels } from "./tables.js";

/** Runs one report without its sections. */
type Ask = (name: string, given: Arguments) => Promise<Section | undefined>;

/** The reports that a full one asks for beside its sections, if its runs share their data and workload. */
const USUALLY_ASKED = 10;
const DRAWING = "drawing the report";

const FILE: Medium = {
  source: longOnce(({ query }) => html`<details class="source"><summary>Query</summary><pre>${query}</pre></details>`),
  href: () => undefined,
};

/** The results on one dataset and workload: compared if they can be, and side by side if not. */
async function results(ask: Ask, reports: Reports, run: readonly string[]): Promise<Content> {
  const times = await ask("side-by-side", { run });
  const chart = sectionCharts(FILE, reports, times);
  try {
    const compared = run.length > 1 ? await ask("compare", { run }) : undefined;
    if (!compared) return [sectionPanels(FILE, times), chart];
    const comparability = await ask("comparability", { run });
    return [
      comparisonSummary(FILE, compared, { run }),
      fairness(comparability, times),
      comparisonTable(FILE, compared, { run }, times),
      chart,
      sectionPanels(FILE, comparability),
    ];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return [notice("No ratios are given:", error.message), sectionPanels(FILE, times), chart];
  }
}

const AFTER_RESULTS = ["failures", "audit", "caveats", "footprint", "warming", "scale-up", "relative"];

/** The results of runs of any suite, and all that is needed to read them. */
async function summary(ask: Ask, reports: Reports, sections: readonly Section[], given: Arguments): Promise<Content> {
  const named = (name: string): Section | undefined => sections.find((section) => section.name === name);
  const run = runColumns(named(SUMMARY)?.results.results.bindings ?? []).map(({ node }) => node);
  const parts: Content[] = [sectionPanels(FILE, named(SUMMARY))];
  if (run.length === 0) return [notice("There is no run to report on.", "Retracted runs are left out."), parts];
  const elsewhere = [SUMMARY, "side-by-side", "comparison", "comparability", ...AFTER_RESULTS];
  parts.push(
    await sectionsWithCharts(
      FILE,
      reports,
      sections.filter(({ name }) => !elsewhere.includes(name)),
    ),
  );
  const chosen = (label: string): number => Number(`${label} `.startsWith(`${given.baseline?.[0]} `));
  for (const rows of groupBy(named("side-by-side")?.results.results.bindings ?? [], "data", "workload")) {
    const timed = (node: string): number => Number(rowsWith(rows, "run", node).some(soundMedian));
    const alike = runColumns(rows).sort((a, b) => chosen(b.label) - chosen(a.label) || timed(b.node) - timed(a.node));
    const nodes = alike.map(({ node }) => node);
    parts.push(await results(ask, reports, nodes));
  }
  for (const name of AFTER_RESULTS) parts.push(sectionPanels(FILE, named(name)));
  for (const name of ["steps", "cold-and-warm", "operations"])
    parts.push(sectionPanels(FILE, await ask(name, { run })));
  return parts;
}

/** What is needed to repeat some runs. */
async function disclosure(ask: Ask, given: readonly string[]): Promise<Content> {
  const columns = runColumns((await ask(SUMMARY, { run: given }))?.results.results.bindings ?? []);
  const run = columns.map(({ node }) => node);
  if (run.length === 0) return undefined;
  const names = new Map(columns.map(({ node, label }) => [node, label]));
  return [
    disclosurePanels(FILE, await ask("disclosure", { run }), names),
    sectionPanels(FILE, await ask("provenance", { run })),
  ];
}

/** The verdicts of the experiments that a report is about, as far as its own evidence shows them. */
async function verdictsIn({ catalogue, scope, select }: OwnEvidence, reports: Reports): Promise<Section | undefined> {
  const own = new Set(
    scope?.flatMap((node) => catalogue.entry(node) ?? []).flatMap((one) => experimentNodeOf(one) ?? []),
  );
  if (own.size === 0) return undefined;
  const definition = findReport(reports, VERDICT);
  const [section] = await runReport({ reports: [{ definition, query: definition.query }], given: {} }, select);
  const bindings = section?.results.results.bindings.filter((row) => own.has(textOf(row, "experiment"))) ?? [];
  return section && { ...section, results: { ...section.results, results: { bindings } } };
}

/** The records of the runs and datasets that some sections show. No `<` is left in it to end the element. */
async function embeddedRecords(
  catalogue: Catalogue,
  sections: readonly Section[],
  scope: readonly string[] = [],
): Promise<Markup> {
  const rows = sections.flatMap((section) => section.results.results.bindings);
  const nodes = rows.flatMap((row) => [textOf(row, "run"), textOf(row, "data"), textOf(row, "yardstick")]);
  const records = catalogue.closure([
    ...scope.filter((node) => ["Run", "Recipe"].includes(catalogue.entry(node)?.kind ?? "")),
    ...nodes,
  ]);

  return new Markup((await jsonLdOf(records.flatMap(quadsOf))).replaceAll("<", "\\u003c"));
}

/** Whether a report is the one that shows an experiment when none is named. */
function isOwnReport(catalogue: Catalogue, name: string, node: string | undefined, reports: Reports): boolean {
  const experiment = experimentsOf(catalogue).find((one) => one.node === node);
  return experiment !== undefined && reportOfExperiment(experiment, findReport(reports, name).suites) === name;
}

/** A report as one HTML file that needs nothing else. That of an experiment, and `summary`, give the full disclosure. */
export async function htmlReport(
  whole: Catalogue,
  name: string,
  given: Arguments,
  reports: Reports,
  selectFor = selectHere,
): Promise<string> {
  const evidence = ownEvidence(whole, reports, name, given, selectFor);
  let asked = 0;
  const ask: Ask = async (other, own) => {
    whole.onProgress?.(DRAWING, asked, Math.max(USUALLY_ASKED, asked + 1));
    asked++;
    return (await evidence.ask(other, own, true))[0];
  };
  return pageOf(evidence, ask, name, given, reports).finally(() => whole.onProgress?.(DRAWING, asked, asked));
}

async function pageOf(
  evidence: OwnEvidence,
  ask: Ask,
  name: string,
  given: Arguments,
  reports: Reports,
): Promise<string> {
  const { catalogue, scope, runs } = evidence;
  const verdicts = await verdictsIn(evidence, reports);
  // The opening takes the place of a verdict's table.
  const sections = (await evidence.ask(name, given)).map((section) =>
    section.name === VERDICT && verdicts
      ? { ...section, tables: section.tables.filter(({ title }) => title === GAPS) }
      : section,
  );
  const shown = sections.filter((section) => section.name !== VERDICT || section.tables.length > 0 || !verdicts);
  const method = runs.length > 0 ? await ask(METHOD, { run: runs }) : undefined;
  const facts = factsIn(method?.results.results.bindings ?? []);
  const full = name === SUMMARY || (facts.length === 1 && isOwnReport(catalogue, name, facts[0]?.whole.node, reports));
  const { title, description } =
    name === SUMMARY
      ? { title: "Benchmark report", description: "Checked times, with all that is needed to read and repeat them." }
      : findReport(reports, name);
  const body = [
    verdicts && openings(FILE, verdicts, facts),
    name === SUMMARY ? await summary(ask, reports, shown, given) : await sectionsWithCharts(FILE, reports, shown),
    full && runs.length > 0 && (await disclosure(ask, runs)),
    full && sectionPanels(FILE, method),
    (full || name === METHOD) &&
      method &&
      facts.length > 0 &&
      panel("BibTeX", html`<pre>${bibtexOf(referencesOf(facts))}</pre>`, FILE.source(method)),
  ];
  // Only a report on chosen runs embeds them: one over the whole ledger would hold a copy of it.
  const embedded = scope && (await embeddedRecords(catalogue, sections, scope));
  const damaged = catalogue.damaged.length;
  return html`<!doctype html>
    <html lang="en"><head><meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
    <title>${title}</title>
    <style>${new Markup(readFileSync(packageFile("src/reporting/html/report.css"), "utf8"))}</style></head>
    <body><main><h1>${title}</h1><p class="lead">${description}</p>
    ${damaged > 0 && notice(`Damaged files left out: ${damaged}.`, "assay verify names them.")}${body}${endnotesOf(body)}</main>
    <footer>Made by graph-assay ${packageVersion}.
    ${embedded && "The records behind these figures are embedded in this file as JSON-LD."}</footer>
    ${embedded && html`<script type="application/ld+json">${embedded}</script>`}
    </body></html>\n`.source;
}

/** A summary sets every run beside every other, which nobody can read for more, and costs 4 MB of memory a run. */
const MOST_SUMMARISED = 100;

/**
 * The report of a bundle's one experiment, or else the summary of its runs or, if they are many, the list of its
 * experiments. It knows no more than the bundle does.
 */
export function bundleReport(
  whole: Catalogue,
  { records, runs }: Selection,
  suites: readonly SuiteViews[],
): Promise<string> {
  const catalogue = whole.only(records.map(({ node }) => node));
  const [first, ...others] = experimentsOf(catalogue);
  if (others.length > 0 && runs.length > MOST_SUMMARISED) {
    return htmlReport(catalogue, "experiments", {}, builtInReports(suites));
  }
  // A part of an experiment, such as a gate's baseline, may give its report no rows.
  const isWhole = first?.runs.length === experimentsOf(whole).find(({ node }) => node === first?.node)?.runs.length;
  const name = first && others.length === 0 && isWhole ? reportOfExperiment(first, suites) : SUMMARY;
  return htmlReport(catalogue, name, { run: runs }, builtInReports(suites));
}
