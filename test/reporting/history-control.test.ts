import { expect, it } from "vitest";
import { Catalogue } from "../../src/evidence/catalogue.js";
import { compare } from "../../src/evidence/comparison.js";
import { Ledger } from "../../src/evidence/ledger.js";
import { newUuid } from "../../src/evidence/record.js";
import { annotationRecord } from "../../src/evidence/records/annotation.js";
import { comparisonRecord } from "../../src/evidence/records/comparison.js";
import { historyIn } from "../../src/reporting/history/changes.js";
import { indexOf } from "../../src/reporting/local.js";
import { planReport, runReport } from "../../src/reporting/report.js";
import { callAssay } from "../support/call.js";
import { scratch } from "../support/cli.js";
import { madeUpRun } from "../support/evidence.js";
import { localReport, REPORTS } from "../support/reports.js";

const WOBBLE = [1, 1.01, 0.99, 1.005, 0.995, 1.008];

/** Six nights. From the fourth on, the machine is `drift` times slower, and the build's `a` is `step` times slower besides. */
async function nights({ drift = 1, step = 1, method = "interleaved", control = () => ({}), lacks = () => false }) {
  const [ledger, controls] = [new Ledger(scratch()), [] as string[]];
  for (const [at, wobble] of WOBBLE.entries()) {
    const [machine, own, batch] = [at < 3 ? 1 : drift, at < 3 ? 1 : step, newUuid()];
    const theirs = { a: 0.001 * machine, b: lacks(at) ? "wrong" : 0.01 * machine };
    const ours = { a: 0.002 * machine * own * wobble, b: (0.01 * machine) / wobble };
    const result = { loadAverage: at < 3 ? 0 : 3 };
    const runs = [
      await madeUpRun({ batch, result, times: theirs, label: "control", ...control(at) }),
      await madeUpRun({ batch, result, times: ours, label: `night-${at}` }),
    ];
    const compared = [theirs, ours].map((times) => ({
      operations: Object.entries(times).map(([name, time]) => ({ name, outcome: time === "wrong" ? time : "correct" })),
      samples: Object.entries(times).flatMap(([operation, seconds]) =>
        [0, 1, 2, 3].map((turn) => ({ operation, phase: "timed", choice: 0, turn, seconds })),
      ),
    }));
    for (const run of runs) await ledger.append(run);
    await ledger.append({
      records: [comparisonRecord(compare(...compared, method), ...runs.map(({ run }) => run.node))],
    });
    controls.push(runs[0].run.node);
  }
  return { ledger, controls };
}

async function history({ ledger }) {
  const catalogue = await Catalogue.open(ledger);
  const sections = await localReport(catalogue, "history");
  expect(await runReport(planReport(REPORTS, "history", {}, catalogue), indexOf(catalogue).select)).toEqual(sections);
  const { builds, changes } = historyIn(sections);
  const row = (name: string) => sections[0].tables[1].rows.find(([first]) => first.text === name).slice(1);
  return { builds, changes, notes: sections[0].tables[0].notes, times: (name) => row(name).map(({ text }) => text) };
}

it("takes no drift of the machine for a change, and the control for no build", async () => {
  const { builds, changes, times } = await history(await nights({ drift: 3 }));
  expect([builds.map(({ label }) => label), changes]).toEqual([WOBBLE.map((_, at) => `night-${at}`), []]);
  expect(times("a")).toEqual(["4.03 ms", "3.98 ms", "4.02 ms", "3.96 ms", "4.04 ms", "4.00 ms"]);
});

it("finds a slowdown beneath a machine that got faster, whatever its load", async () => {
  const { changes } = await history(await nights({ drift: 0.7, step: 1.2 }));
  expect(changes.filter(({ operation }) => operation !== "whole workload")).toMatchObject([
    { operation: "a", build: 3, ratio: expect.closeTo(1.2, 1), of: "median" },
  ]);
});

it("breaks the line where the control changes", async () => {
  const control = (at: number) => (at < 3 ? {} : { configuration: { cache: "on" } });
  const { changes, notes } = await history(await nights({ step: 3, control }));
  expect([changes, notes[0]]).toEqual([[], expect.stringContaining("breaks at night-3, with another control")]);
});

it("uses no ratio to a control that was retracted, or taken in turn", async () => {
  const made = await nights({ step: 3 });
  await made.ledger.append({
    records: made.controls.slice(3).map((node) => annotationRecord(node, { retractionReason: "noise" })),
  });
  expect((await history(made)).notes[0]).toContain("breaks at night-3, with another control");
  const { times } = await history(await nights({ drift: 3, method: "in-turn" }));
  expect([times("a")[0], times("a").at(-1)]).toEqual(["6.05 ms", "2.00 ms"]);
});

it("has no time where the control failed", async () => {
  const { changes, times } = await history(await nights({ drift: 3, lacks: (at) => at >= 3 }));
  expect([changes, times("b")[0]]).toEqual([[], "correct, no time"]);
});

it("is measured by `--control`, which alone goes without the label and the commit", async () => {
  const ledger = ["--ledger", scratch()];
  const run = (...more: string[]) =>
    callAssay([
      ..."run remark --system oxigraph --control oxigraph --quick --scale 0.01 --only coauthors".split(" "),
      ...ledger,
      ...more,
    ]);
  const { code, stdout } = await run("--label", "night-1", "--commit", "abcdef1", "--json");
  expect([code, JSON.parse(stdout).comparisons]).toMatchObject([0, [{ method: "interleaved" }]]);
  const report = await callAssay(["report", "history", ...ledger]);
  expect(report.stdout).toMatch(/operation +night-1 abcdef1\n[\s\S]*a ratio to the control, oxigraph/);
  expect((await callAssay(["verify", ...ledger])).code).toBe(0);
  for (const more of [["--in-turn"], ["--clients", "2"], ["--label", "control"]]) {
    expect(await run(...more)).toMatchObject({ code: 2, stderr: expect.stringContaining("control") });
  }
});
