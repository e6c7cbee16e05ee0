import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, it, vi } from "vitest";
import { Catalogue } from "../../../src/evidence/catalogue.js";
import { SystemFailure } from "../../../src/operations/reply.js";
import { auditLedger } from "../../../src/reporting/audit.js";
import { planGraphalytics } from "../../../src/suites/graphalytics/conduct.js";
import type { System } from "../../../src/systems/system.js";
import { experiment } from "../../support/experiment.js";
import { command, kernelSystem } from "../../support/kernel-systems.js";
import { localReport } from "../../support/reports.js";

vi.mock("../../../src/runner/machine.js", async (original) => ({
  ...(await original<object>()),
  loadAverage: () => 0,
}));

const given = command();
afterAll(() => rmSync(given.folder, { recursive: true }));

const PROPERTIES = {
  directed: "true",
  "edge-properties.names": "length",
  "edge-properties.types": "real",
  algorithms: "bfs, cdlp, lcc, pr, sssp, wcc",
  "bfs.source-vertex": "10",
  "cdlp.max-iterations": "1",
  "pr.damping-factor": "0.85",
  "pr.num-iterations": "3",
  "sssp.weight-property": "length",
  "sssp.source-vertex": "10",
};

const FILES = {
  ".v": "10\n20\n30\n9007199254740993\n",
  ".e": "10 20 0.5\n10 30 2\n20 30 0.25\n",
  "-BFS": "9007199254740993 9223372036854775807\r\n10 0\r\n20 1\r\n30 1",
  "-SSSP": "10 0\n20 5.0e-01\n30 0.75\n9007199254740993 infinity\n",
  "-CDLP": "10 20\n20 10\n30 10\n9007199254740993 9007199254740993\n",
  "-WCC": "10 9007199254740992\n20 9007199254740992\n30 9007199254740992\n9007199254740993 9007199254740993\n",
};

function described(changes: Record<string, string> = {}) {
  const stem = join(mkdtempSync(join(given.folder, "data-")), "tiny");
  const entries = Object.entries({ ...PROPERTIES, ...FILES, ...changes });
  for (const [suffix, text] of entries) if (suffix in FILES) writeFileSync(stem + suffix, text);
  const lines = entries.flatMap(([key, value]) => (key in FILES ? [] : `graph.tiny.${key} = ${value}\n`));
  writeFileSync(`${stem}.properties`, lines.join(""));
  return `${stem}.properties`;
}

const plan = (changes?: Record<string, string>) => planGraphalytics(given.ledger, described(changes));

async function runGraphalytics(data: string, systems: System[], baseline?: System) {
  const staging = { ledger: given.ledger, others: baseline && [baseline] };
  return (await experiment("graphalytics", { data, baseline: baseline !== undefined }, systems, staging)).runs;
}

it("labels a run complete or partial, gives the metrics, and adds a baseline to a parallel system", async () => {
  const few = kernelSystem("few", { kernels: ["bfs"], parallel: true });
  const runs = await runGraphalytics(described(), [few], kernelSystem("reference"));
  const [partial, complete] = runs.map(({ json }) => json);
  expect(partial?.evidence).toMatchObject({ track: "ldbc", pass: true, workloads_run: ["ingest", "graphalytics_bfs"] });
  expect(partial?.evidence?.notes).toMatch(/^Partial.* pr is unsupported.*Unaudited/);
  expect(complete?.evidence?.notes).toMatch(/^Complete workload\. Unaudited/);
  expect(complete?.operations.map(({ outcome, checking }) => `${outcome} ${checking?.[0]?.split(" ")[2]}`)).toEqual(
    ["tiny-BFS", "the", "tiny-WCC", "tiny-CDLP", "the", "tiny-SSSP"].map((against) => `correct ${against}`),
  );
  expect(partial?.operations[0]).toMatchObject({ meanSeconds: 0.5, makespanSeconds: 10, evps: 14 });

  const catalogue = await Catalogue.open(given.ledger);
  const [report] = await localReport(catalogue, "graphalytics");
  expect(report?.tables[0]?.rows[0]?.map(({ text }) => text)).toEqual([
    "tiny",
    "few",
    "partial",
    "bfs",
    "correct",
    "500 ms",
    "10.0 s",
    "500 ms",
    "14.0 /s",
    "6",
  ]);
  expect(new Set((await auditLedger(catalogue, [])).map(({ rule }) => rule))).toEqual(new Set(["dataset-citable"]));
});

it("fails a run whose answer is not the file's, and gives it no metrics", async () => {
  const planned = described({ "-SSSP": FILES["-SSSP"].replace("0.75", "0.7501") });
  const [run] = await runGraphalytics(planned, [kernelSystem("any")]);
  expect(run?.json.evidence).toMatchObject({ pass: false, error_class: "incorrect_validation" });
  expect(run?.json.operations.at(-1)).toMatchObject({ outcome: "wrong", medianSeconds: null, evps: undefined });
});

it("holds no algorithm against a system that could not be started", async () => {
  const start = () => Promise.reject(new SystemFailure("error", "nothing listens there"));
  const [run] = await runGraphalytics(described(), [{ ...kernelSystem("absent"), start }]);
  expect(run?.json).toMatchObject({ pass: false, operations: [], evidence: { error_class: "harness_error" } });
  expect(run?.json.checks).toMatchObject([{ name: "start", message: "nothing listens there" }]);
});

it.each<[Record<string, string>, RegExp]>([
  [{ "bfs.source-vertex": "11" }, /graph.tiny.bfs.source-vertex is "11"/],
  [{ "pr.damping-factor": "0,85" }, /pr.damping-factor is "0,85"/],
  [{ "sssp.weight-property": "cost" }, /no property "cost"/],
  [{ ".e": "10 20 -1\n" }, /from 10 to 20 has the weight -1/],
  [{ "-BFS": "10 0\n20 1\n" }, /2 values for 4 vertices/],
  [{ "-BFS": "10 0\n10 0\n" }, /line 2: vertex 10 has a value already/],
  [{ "-CDLP": "10 11\n" }, /line 1: "11" is not a value of cdlp/],
])("refuses %j", (changes, message) => expect(plan(changes)).rejects.toThrow(message));
