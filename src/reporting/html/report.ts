import { readFileSync } from "node:fs";
import { InputError } from "../../errors.js";
import type { Selection } from "../../evidence/bundle/select.js";
import type { Catalogue } from "../../evidence/catalogue.js";
import { LedgerIndex } from "../../evidence/ledger-index.js";
import { quadsOf } from "../../evidence/rdf.js";
import type { Select } from "../../evidence/results.js";
import { packageFile, packageVersion } from "../../package.js";
import { SUMMARY } from "../default-report.js";
import { findReport, type ReportDefinition } from "../definition.js";
import type { Arguments } from "../header.js";
import { indexOf } from "../local.js";
import { planReport, runReport, type Section, VERDICT } from "../report.js";
import { groupBy, runColumns, soundMedian, textOf } from "../views/view.js";
import { comparisonSummary, comparisonTable, fairness } from "./comparison.js";
import { disclosurePanels } from "./disclosure.js";
import { jsonLdOf } from "./json-ld.js";
import { type Content, html, Markup } from "./markup.js";
import type { Medium } from "./medium.js";
import { sectionCharts, sectionsWithCharts } from "./section-charts.js";
import { notice, sectionPanels } from "./tables.js";

export type Reports = ReadonlyMap<string, ReportDefinition>;

/** Runs one report without its sections. */
type Ask = (name: string, given: Arguments) => Promise<Section | undefined>;

const FILE: Medium = {
  source: ({ query }) => html`<details class="source"><summary>Query</summary><pre>${query}</pre></details>`,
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

/** The full disclosure: results first, then all that is needed to read and repeat them. */
async function disclosure(
  ask: Ask,
  reports: Reports,
  sections: readonly Section[],
  given: Arguments,
): Promise<Content> {
  const named = (name: string): Section | undefined => sections.find((section) => section.name === name);
  const columns = runColumns(named(SUMMARY)?.results.results.bindings ?? []);
  const run = columns.map(({ node }) => node);
  const parts: Content[] = [VERDICT, SUMMARY].map((name) => sectionPanels(FILE, named(name)));
  if (run.length === 0) return [notice("There is no run to report on.", "Retracted runs are left out."), parts];
  const elsewhere = [VERDICT, SUMMARY, "side-by-side", "comparison", "comparability", ...AFTER_RESULTS];
  parts.push(
    await sectionsWithCharts(
      FILE,
      reports,
      sections.filter(({ name }) => !elsewhere.includes(name)),
    ),
  );
  const chosen = (label: string): number => Number(`${label} `.startsWith(`${given.baseline?.[0]} `));
  for (const rows of groupBy(named("side-by-side")?.results.results.bindings ?? [], "data", "workload")) {
    const timed = (node: string): number => Number(rows.some((row) => textOf(row, "run") === node && soundMedian(row)));
    const alike = runColumns(rows).sort((a, b) => chosen(b.label) - chosen(a.label) || timed(b.node) - timed(a.node));
    const nodes = alike.map(({ node }) => node);
    parts.push(await results(ask, reports, nodes));
  }
  for (const name of AFTER_RESULTS) parts.push(sectionPanels(FILE, named(name)));
  for (const name of ["steps", "cold-and-warm", "operations"])
    parts.push(sectionPanels(FILE, await ask(name, { run })));
  const names = new Map(columns.map(({ node, label }) => [node, label]));
  parts.push(disclosurePanels(FILE, await ask("disclosure", { run }), names));
  return [parts, sectionPanels(FILE, await ask("provenance", { run }))];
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

/**
 * A report as one HTML file that needs nothing else. `summary` gives the full disclosure.
 * @param preface sections to show before it
 */
export async function htmlReport(
  catalogue: Catalogue,
  name: string,
  given: Arguments,
  reports: Reports,
  selectFor = (scope?: readonly string[]): Select => indexOf(catalogue, scope).select,
  preface: readonly Section[] = [],
): Promise<string> {
  const plan = planReport(reports, name, given, catalogue);
  const select = selectFor(plan.scope);
  const ask: Ask = async (other, own) => (await runReport(planReport(reports, other, own, catalogue, true), select))[0];
  const sections = [...preface, ...(await runReport(plan, select))];
  const { title, description } =
    name === SUMMARY
      ? { title: "Benchmark report", description: "Checked times, with all that is needed to read and repeat them." }
      : findReport(reports, name);
  const body =
    name === SUMMARY
      ? await disclosure(ask, reports, sections, given)
      : await sectionsWithCharts(FILE, reports, sections);
  // Only a report on chosen runs embeds them: one over the whole ledger would hold a copy of it.
  const embedded = plan.scope && (await embeddedRecords(catalogue, sections, plan.scope));
  const damaged = catalogue.damaged.length;
  return html`<!doctype html>
    <html lang="en"><head><meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
    <title>${title}</title>
    <style>${new Markup(readFileSync(packageFile("src/reporting/html/report.css"), "utf8"))}</style></head>
    <body><main><h1>${title}</h1><p class="lead">${description}</p>
    ${damaged > 0 && notice(`Damaged files left out: ${damaged}.`, "assay verify names them.")}${body}</main>
    <footer>Made by graph-assay ${packageVersion}.
    ${embedded && "The records behind these figures are embedded in this file as JSON-LD."}</footer>
    ${embedded && html`<script type="application/ld+json">${embedded}</script>`}
    </body></html>\n`.source;
}

/** The summary of a bundle's runs, after the verdicts of their experiments as the bundle alone shows them. */
export async function bundleReport(
  catalogue: Catalogue,
  { records, runs }: Selection,
  reports: Reports,
): Promise<string> {
  const { select } = LedgerIndex.of(records);
  const definition = findReport(reports, VERDICT);
  const verdicts = await runReport({ reports: [{ definition, query: definition.query }], given: {} }, select);
  return htmlReport(catalogue, SUMMARY, { run: runs }, reports, undefined, verdicts);
}
