import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { importPath } from "../../../src/evidence/bundle/import.js";
import { Catalogue } from "../../../src/evidence/catalogue.js";
import { Ledger } from "../../../src/evidence/ledger.js";
import { readLdbcRun } from "../../../src/evidence/peers/ldbc.js";
import { storedSteps } from "../../../src/evidence/scale/stored.js";
import { scratch } from "../../support/cli.js";
import { CONTRACT_EXAMPLE } from "../../support/ladders.js";
import { localReport } from "../../support/reports.js";
import { imported } from "./imported.js";

const START = 1_700_000_000_000;
const HEADER = "operation_type|scheduled_start_time|actual_start_time|execution_duration_MICROSECONDS|result_code";

const numbered = (name: string, length: number) => Array.from({ length }, (_, at) => `${name}${at + 1}`);
const FINBENCH = [
  ...numbered("ComplexRead", 12),
  ...numbered("SimpleRead", 6),
  ...numbered("Write", 19),
  ...numbered("ReadWrite", 3),
];

/** Each operation ran three times, for 1, 2 and 6 ms. */
function logOf(names: string[]): string {
  const lines = names.flatMap((name) => [1, 2, 6].map((ms) => `${name}|${START}|${START + ms}|${ms * 1000}|0`));
  return `${HEADER}\n${lines.join("\n")}\n`;
}

function summaryOf(names: string[], total_count = 3 * names.length): string {
  const run_time = { unit: "MICROSECONDS", mean: 3000, min: 1000, max: 6000 };
  const all_metrics = names.map((name) => ({ name, count: 3, run_time }));
  return JSON.stringify({
    unit: "MILLISECONDS",
    all_metrics,
    start_time: START,
    latest_finish_time: START + 2000,
    total_count,
  });
}

function folderWith(files: Record<string, string>): string {
  const folder = scratch();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}

it("imports a whole FinBench run as complete and unchecked, whichever of its files is named", async () => {
  const folder = folderWith({
    "A-results.json": summaryOf(FINBENCH),
    "A-results_log.csv": logOf(FINBENCH),
    "A-validation.json": '{ "excessive_delay_threshold_as_milli": 1000, "excessive_delay_count": 30 }',
    "A-configuration.properties":
      "password=hunter2\nthread_count=4\nldbc.finbench.transaction.queries.scale_factor=0.1",
    "A-WARMUP--results.json": summaryOf(["Write1"]),
  });
  const ledger = new Ledger(scratch());
  const { runs } = await importPath(ledger, folder);
  expect(await importPath(ledger, join(folder, "A-results_log.csv"))).toMatchObject({ added: 0, runs });
  await expect(importPath(ledger, join(folder, "A-WARMUP--results.json"))).rejects.toThrow(/is a warm-up/);

  const catalogue = await Catalogue.open(ledger);
  const [step, ...others] = storedSteps(catalogue);
  expect([step?.imported, Date.parse(step?.time ?? ""), others]).toEqual(["true", START, []]);
  // A missed schedule is no wrong answer.
  expect(step?.evidence).toMatchObject({
    track: "ldbc",
    pass: true,
    ldbc: { sf_or_dataset: 0.1, complete: true, scores: { "operations-per-second": 60, "on-time-share": 0.75 } },
  });
  expect(step?.evidence.notes).toMatch(/^Complete.*Unaudited.*40 operations are unchecked.*30 of 120 .* 5% allowed/);
  expect(
    catalogue
      .closure(runs)
      .map(({ text }) => text)
      .join(),
  ).not.toContain("hunter2");
  const [section] = await localReport(catalogue, "ldbc");
  expect(section?.tables[0]?.rows.flat().map(({ text }) => text)).toEqual([
    "finbench transaction, SF0.1",
    "complete, unchecked",
  ]);
});

it("takes medians from a log, and only means from a summary", async () => {
  const names = ["com.ldbc.LdbcQuery1", "LdbcShortQuery1PersonProfile", "LdbcUpdate8AddFriendship"];
  const saved = `\ufeffmy run\r\n${logOf(names).replaceAll("|", ";").replaceAll("\n", "\r\n")};;;;\r\n`;
  const log = await (await imported("log.csv", saved)).rows("operations");
  expect(log.map(({ operation, outcome, median }) => [operation, outcome, Number(median)])).toEqual(
    ["IC1", "IS1", "INS8"].map((name) => [name, "Unchecked", 0.002]),
  );
  const summary = await imported("summary.json", summaryOf(names), { systemName: "alpha" });
  const [first] = await summary.rows("operations");
  expect([Number(first?.mean), first?.median]).toEqual([0.003, undefined]);
  const [row] = await summary.rows("ldbc");
  expect(row).toMatchObject({
    system: "alpha",
    coverage: "partial",
    missing: expect.stringMatching(/^IC2, .* INS7 not run$/),
  });
});

it.each([
  [{ summary: summaryOf(["Write1"], 4) }, /total_count is 4, but its operations add up to 3/],
  [{ summary: summaryOf(["Write1"]).replace("MICROSECONDS", "DAYS") }, /run_time\.unit/],
  [{ summary: summaryOf(["Write1"]), log: logOf(["Write1", "Write2"]) }, /counts 0 of TW2, but log has 3/],
  [{ summary: summaryOf(["LdbcQuery1", "LdbcQuery3a"]) }, /"LdbcQuery3a", which is not one of snb-interactive/],
  [{ log: logOf(["Write1", "LdbcQuery1"]) }, /not one of finbench/],
  [{ log: logOf(["Write1"]).slice(0, -5) }, /line 4, is cut off/],
  [{ log: logOf(["Write1"]).replace("|2000|", "|2.000|") }, /line 3, has "2.000" for the duration/],
  [{ log: `${HEADER}\n` }, /has no executions/],
])("refuses files that cannot be trusted (%#)", (texts, message) => {
  const files = Object.entries(texts).map(([source, text]) => [source, { text, source }]);
  expect(() => readLdbcRun(Object.fromEntries(files))).toThrow(message);
});

it("reports another harness's steps by their notes, and never takes silence for completeness", async () => {
  const step = (name: string, rest: object) => ({
    ...CONTRACT_EXAMPLE,
    track: "ldbc",
    ldbc: { benchmark: "graphalytics", workload: "graphalytics", sf_or_dataset: "wiki-Talk", spec_version: "1.0" },
    sut: { name, version: "1" },
    ...rest,
  });
  const steps = [
    step("a", {}),
    step("b", { notes: "Partial engineering subset: lcc was not run, pr is unsupported. Unaudited." }),
    step("c", { pass: false, error_class: "oom" }),
    step("d", { pass: false, error_class: "out_of_envelope_skip", notes: "too large" }),
    CONTRACT_EXAMPLE,
  ];
  const rows = await (await imported("steps.json", JSON.stringify(steps))).rows("ldbc");
  expect(rows.map(({ workload, coverage, missing }) => [workload, coverage, missing])).toEqual([
    ["graphalytics", "not stated", ""],
    ["graphalytics", "partial", "lcc was not run, pr is unsupported"],
    ["graphalytics", "failed", ""],
    ["graphalytics", "skipped", "too large"],
  ]);
});

it.each([
  ["SECONDS", 1e-3],
  ["MILLISECONDS", 1],
  ["MICROSECONDS", 1e3],
  ["NANOSECONDS", 1e6],
])("reads a summary in %s: 30 operations in three seconds are ten a second", async (unit, perMillisecond) => {
  const run_time = { unit, mean: 2000 * perMillisecond, min: 0, max: 3000 * perMillisecond };
  const times = { start_time: START * perMillisecond, latest_finish_time: (START + 3000) * perMillisecond };
  const summary = { unit, ...times, total_count: 30, all_metrics: [{ name: "LdbcQuery1", count: 30, run_time }] };
  const { ledger, rows } = await imported("A-results.json", JSON.stringify(summary));
  const [step] = storedSteps(await Catalogue.open(ledger));
  expect([new Date(step?.time ?? ""), step?.evidence.ldbc?.scores]).toEqual([
    new Date(START),
    { "operations-per-second": 10 },
  ]);
  expect(await rows("operations")).toMatchObject([{ operation: "IC1", mean: "2" }]);
});

it.each([
  ["warmup=100", "Warm"],
  ["warmup=0", "UnknownCacheState"],
  ["", "UnknownCacheState"],
])("with %j in the configuration, the cache state is %s", async (setting, state) => {
  const ledger = new Ledger(scratch());
  const files = { "A-results_log.csv": logOf(["Write1"]), "A-configuration.properties": setting };
  const { runs } = await importPath(ledger, folderWith(files));
  const records = (await Catalogue.open(ledger)).closure(runs);
  expect(records.flatMap(({ text }) => text.match(/(?<=#cacheState> <.*#)\w+/g) ?? [])).toEqual([state]);
});
