import { relative } from "node:path";
import { InputError } from "../../src/errors.js";
import { experimentsOf } from "../../src/evidence/experiments.js";
import { idOf } from "../../src/evidence/record.js";
import { reportOfExperiment, SUMMARY } from "../../src/reporting/default-report.js";
import { comparisonSummary, fairness } from "../../src/reporting/html/comparison.js";
import { type Content, html } from "../../src/reporting/html/markup.js";
import { notice, panel, sectionPanels } from "../../src/reporting/html/tables.js";
import { VERDICT } from "../../src/reporting/report.js";
import { givenAs } from "../../src/reporting/suite-views.js";
import { SUITE_VIEWS } from "../../src/suites/views.js";
import { layout } from "./layout.js";
import { runList } from "./run-list.js";
import { selectRuns } from "./selection.js";
import { reportUrl, type Visit } from "./visit.js";

export const NO_RUNS = notice(
  "The ledger holds no run yet.",
  html`Make one with <code>assay run remark --system oxigraph --system comunica --quick</code>, then reload.`,
);

/** The latest experiment's verdict, and the first table of its report or, if that is the summary, its ratios. */
async function latestExperiment(visit: Visit): Promise<Content> {
  const experiment = experimentsOf(visit.catalogue).at(-1);
  if (!experiment) return NO_RUNS;
  const name = reportOfExperiment(experiment, SUITE_VIEWS);
  const given = { experiment: [experiment.node] };
  const brief =
    givenAs(
      name,
      SUITE_VIEWS.map((suite) => suite.brief),
    ) ?? name;
  const links = html`<p><a class="button" href="${visit.href(experiment.node)}">See this experiment</a>
    <a class="button" href="${reportUrl("experiments")}">All experiments</a></p>`;
  return [
    sectionPanels(visit, await visit.section(VERDICT, given)),
    links,
    name === SUMMARY
      ? experiment.runs.length > 0 && (await latestComparison(visit))
      : sectionPanels(visit, await visit.section(brief, given)),
  ];
}

async function latestComparison(visit: Visit): Promise<Content> {
  const run = selectRuns(visit.catalogue.runs(), {}).runs.map(({ node }) => idOf(node));
  if (run.length === 0) return undefined;
  const more = html`<p><a class="button" href="/compare">See every operation</a></p>`;
  try {
    const section = run.length > 1 ? await visit.section("compare", { run }) : undefined;
    if (!section) return more;
    const [alike, times] = await Promise.all(
      ["comparability", "side-by-side"].map((name) => visit.section(name, { run })),
    );
    return [comparisonSummary(visit, section, { run }), fairness(alike, times), more];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return [notice("No ratios are given:", error.message), more];
  }
}

function damagedFiles({ catalogue: { damaged, ledger } }: Visit): Content {
  const files = damaged.map(({ path, reason }) => html`<li>${relative(ledger.directory, path)} ${reason}</li>`);
  return files.length > 0 && notice("These files are damaged, and have been left out:", html`<ul>${files}</ul>`);
}

export async function overviewPage(visit: Visit, page: number): Promise<string> {
  const reports = [...visit.reports.keys()].map((name) => html`<li><a href="${reportUrl(name)}">${name}</a></li>`);
  const body = [
    await latestExperiment(visit),
    await runList(visit, page, () => true),
    sectionPanels(visit, await visit.section("datasets")),
    panel("Reports", html`<ul class="chips">${reports}</ul>`),
  ];
  return layout({
    title: "Overview",
    path: "/",
    lead: "A wrong answer has no time here, and every figure links to the query behind it.",
    body: [damagedFiles(visit), body],
  });
}
