import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseHTML } from "linkedom";
import { afterAll, expect, test } from "vitest";
import { Catalogue } from "../../src/evidence/catalogue.js";
import { Ledger } from "../../src/evidence/ledger.js";
import { newUuid } from "../../src/evidence/record.js";
import { INVA_OPERATIONS } from "../../src/operations/inva/model.js";
import type { InvaAnswer, InvaRequest } from "../../src/operations/inva/requests.js";
import { SystemFailure } from "../../src/operations/reply.js";
import type { Arguments } from "../../src/reporting/header.js";
import { html } from "../../src/reporting/html/markup.js";
import { indexOf } from "../../src/reporting/local.js";
import { planReport, runReport } from "../../src/reporting/report.js";
import { attributed } from "../../src/suites/inva/attributed.js";
import { LIMITS } from "../../src/suites/inva/draw-interaction.js";
import { readMatrix } from "../../src/suites/inva/matrix.js";
import { offeringOf } from "../../src/suites/inva/offers.js";
import { recordWorkload } from "../../src/suites/inva/stored-workload.js";
import { invaData } from "../../src/suites/inva/trial.js";
import { INVA_CHARTS } from "../../src/suites/inva/views/charts.js";
import { REFERENCE_DISCLOSURE } from "../../src/systems/reference/disclosure.js";
import { exploringEngine, REFERENCE_OFFER } from "../../src/systems/reference/inva/engine.js";
import type { Connection, System } from "../../src/systems/system.js";
import { runInva } from "../support/inva.js";
import { REPORTS, usualReport } from "../support/reports.js";

const folder = mkdtempSync(join(tmpdir(), "assay-inva-"));
afterAll(() => rmSync(folder, { recursive: true, force: true }));
const ledger = new Ledger(join(folder, "ledger"));
const data = await invaData(ledger, "d1");
const given = await attributed(data.graph);
const operations = ["scope-none", "count", "degree", "clustering"] as const;
const recipe = { seed: "3", workflows: 3, matrix: await readMatrix(), operations, limits: LIMITS };
const workload = await recordWorkload(ledger, data, given, recipe);
const steps = workload.choice.operations;
const named = (operation: string) => steps.filter(({ request }) => request.operation === operation);
const counts = named("count").length;
const all = steps.length;
const decided = all - named("clustering").length;

/** The reference engine. By its clock loading takes 0.5 s, a count 2 s and all else 0.25 s. */
function fake(name: string, fault: (request: InvaRequest) => InvaAnswer | undefined, lacks = ""): System {
  const engine = exploringEngine();
  const connection = {
    disclosure: REFERENCE_DISCLOSURE,
    explorer: {
      offer: { ...REFERENCE_OFFER, operations: INVA_OPERATIONS.filter((operation) => operation !== lacks) },
      load: async (files) => Promise.resolve(engine.loadNetwork?.(files)).then(() => 0.5),
      send: async (request) => ({
        answer: fault(request) ?? (engine.interact?.(request) as InvaAnswer),
        seconds: request.operation === "count" ? 2 : 0.25,
      }),
    },
    clear: async () => undefined,
    noop: async () => 1e-4,
    footprint: async () => ({}),
    cpuSeconds: () => undefined,
    stop: async () => undefined,
  } satisfies Partial<Connection>;
  const start = async () => connection as unknown as Connection;
  return { name, disclosure: REFERENCE_DISCLOSURE, managed: true, knownFailures: [], start };
}

let counted = 0;
const shared = { ledger, leftovers: ledger.leftovers, timeoutSeconds: 5, signal: new AbortController().signal };
const batch = newUuid();
for (const system of [
  fake("right", () => undefined),
  fake("<b>wrong", ({ operation }) => (operation === "count" && counted++ === 0 ? { value: -1 } : undefined)),
  fake(
    "late",
    ({ operation }) => {
      if (operation === "count") throw new SystemFailure("timeout", "too late");
      return undefined;
    },
    "update-node",
  ),
  fake("partial", () => undefined, "clustering"),
]) {
  const entrant = { ...(await offeringOf(system, shared)), easeRating: system.name === "right" ? 4 : undefined };
  const trial = { data, network: given.network, workload, scratch: mkdtempSync(join(folder, "files")) };
  await runInva({ ...trial, passes: 1, timeoutSeconds: shared.timeoutSeconds }, entrant, { ledger, named: batch });
}
const catalogue = await Catalogue.open(ledger);
const index = indexOf(catalogue);

/** The table's rows by the labels of its columns, and the chart. */
async function report(name: string, parameters: Arguments = {}, from = catalogue) {
  const { select } = from === catalogue ? index : indexOf(from);
  const [section] = await runReport(planReport(REPORTS, name, parameters, from, true), select);
  const { columns = [], rows = [], notes } = section?.tables[0] ?? {};
  const chart = html`${INVA_CHARTS[name]?.(section?.results.results.bindings ?? [], "")}`;
  return {
    notes,
    rows: rows.map((row) => Object.fromEntries(row.map(({ text }, at) => [columns[at]?.label, text]))),
    page: parseHTML(`<html><body>${chart.source}</body></html>`).document.body,
  };
}

test("the runs are the default report, and only a whole workload is completed", async () => {
  expect(Math.min(counts - 1, named("clustering").length)).toBeGreaterThan(0);
  expect(usualReport(catalogue)).toBe("inva");
  expect((await report("inva")).rows).toMatchObject([
    {
      system: "right",
      workload: "completed",
      answered: `${all} of ${all}`,
      load: "500 ms",
      correct: `${decided} of ${decided}`,
      failed: "0",
      "within 1 s": `${all - counts}`,
      "over 1 s": `${counts}`,
    },
    { system: "<b>wrong", workload: "completed", completion: "", correct: `${decided - 1} of ${decided}`, failed: "1" },
    { system: "late", workload: "timeout", answered: `${all - counts} of ${all}`, failed: `${counts}` },
    { system: "partial", workload: "partial", answered: `${decided} of ${all}`, lacking: `${all - decided}` },
  ]);
});

test("a timeout keeps a system from its limit, and a partial workload leaves it unknown", async () => {
  const limit = `at least ${Math.log10(given.network.nodes.length + given.network.sources.length).toFixed(3)}`;
  expect((await report("inva-scalability")).rows).toMatchObject([
    { "<b>wrong": `completed (${all} of ${all}, 1 wrong)`, partial: `partial (${decided} of ${all})` },
    { dataset: "limit", right: limit, "<b>wrong": limit, late: "none", partial: "unknown" },
  ]);
});

test("a workload's steps are counted once, however many systems ran it", async () => {
  const graph = `${named("degree").length + named("clustering").length}`;
  expect((await report("inva-workloads")).rows).toMatchObject([
    {
      workflows: "3",
      "scope operations": "0",
      "graph focus": graph,
      "attribute focus": `${counts}`,
      "comparison focus": "0",
    },
  ]);
});

test("what was left out is named, with whoever lacks it", async () => {
  const { rows, notes } = await report("inva-left-out");
  expect(rows.map(Object.values)).toEqual([
    ["for all", "none of these systems", expect.stringMatching(/^scope-node-filter, .*outliers$/)],
    ["for all", "late", "update-node"],
    ["for those", "partial", "clustering"],
  ]);
  expect(notes?.[0]).toMatch(/never turns to the graph task connections, .* or the comparison focus/);
});

test("a step in a scope that the system lacks is tainted, and neither quick nor slow", async () => {
  const hopping = await recordWorkload(ledger, data, given, { ...recipe, operations: ["scope-k-hop", "count"] });
  const offering = await offeringOf(
    fake("hopless", () => undefined, "scope-k-hop"),
    shared,
  );
  const outing = { data, network: given.network, workload: hopping, scratch: mkdtempSync(join(folder, "files")) };
  await runInva({ ...outing, passes: 1, timeoutSeconds: 5 }, offering, { ledger });
  const later = await Catalogue.open(ledger);
  const tainted = hopping.choice.operations.length - 3;
  expect((await report("inva", {}, later)).rows).toMatchObject([
    { "within 1 s": "0", "over 1 s": "0", tainted: `${tainted}`, failed: "0", lacking: "3" },
  ]);
  const { rows, page } = await report("inva-response", { operation: ["count"] }, later);
  expect(rows).toMatchObject([{ hopless: `${tainted} of ${tainted} tainted` }]);
  expect(page.querySelector("title")).toBeNull();
});

test("only a run without a failure has a completion time", async () => {
  const total = 0.5 + 2 * counts + 0.25 * (steps.length - counts);
  expect((await report("inva-completion")).rows).toMatchObject([
    { system: "<b>wrong", "completion time": "", outcome: "wrong" },
    { system: "late", "completion time": "", outcome: "timeout" },
    { system: "partial", "completion time": "", outcome: "unsupported", answered: `${decided} of ${all}` },
    { system: "right", "completion time": `${total.toPrecision(3)} s`, outcome: "unchecked" },
  ]);
});

test("an operation with a failed step has no median, and that step no mark", async () => {
  const { rows, page } = await report("inva-response", { operation: ["count", "clustering"] });
  expect(rows).toMatchObject([
    { operation: "clustering", right: "250 ms (unchecked)" },
    {
      operation: "count",
      right: `2.00 s (${counts} over 1 s)`,
      "<b>wrong": `1 of ${counts} wrong`,
      late: `${counts} of ${counts} timeout`,
    },
  ]);
  const figure = page.querySelectorAll(".multiples figure")[1];
  expect(figure?.querySelectorAll("title")).toHaveLength(3 * counts - 1);
  expect(figure?.textContent).toContain(`<b>wrong: 1 of ${counts} wrong`);
  expect(page.querySelector("b")).toBeNull();
});

test("accuracy is of checked answers only", async () => {
  const { rows, page } = await report("inva-accuracy");
  const share = `${Number(((100 * (counts - 1)) / counts).toFixed(1))}%`;
  expect(rows.find(({ operation }) => operation === "count")).toMatchObject({
    right: "100%",
    "<b>wrong": `${share} (1 of ${counts} wrong)`,
    late: `${counts} of ${counts} timeout`,
  });
  expect(rows.find(({ operation }) => operation === "clustering")?.right).toMatch(/^\d+ of \d+ unchecked$/);
  expect(page.textContent).toContain(`<b>wrong: ${share}, 1 of ${counts} wrong`);
});

test("coverage is by focus, and ease only where it was rated", async () => {
  expect((await report("inva-coverage")).rows.slice(1)).toMatchObject([
    { system: "late", all: "97.1%", graph: "100%", attribute: "75%", "ease (1 to 5)": "" },
    { system: "partial", all: "97.1%", "scopes (of 4)": "4" },
    { system: "right", all: "100%", measured: REFERENCE_DISCLOSURE.title, "ease (1 to 5)": "4" },
  ]);
});

test("a timeline has the steps in order, and is cut at a failure", async () => {
  const { rows, page } = await report("inva-timeline", { workload: [workload.node.slice(-64, -54)] });
  const first = named("count")[0]?.name;
  expect(rows.map(({ step }) => step)).toEqual(steps.map(({ name }) => name));
  expect(rows.find(({ step }) => step === first)).toMatchObject({ right: "2.00 s (over 1 s)", "<b>wrong": "wrong" });
  expect(page.textContent).toContain(`late: cut at ${first} (timeout)`);
});
