import { describe, expect, it } from "vitest";
import { Catalogue } from "../../src/evidence/catalogue.js";
import type { Ledger } from "../../src/evidence/ledger.js";
import { newUuid } from "../../src/evidence/record.js";
import { annotationRecord } from "../../src/evidence/records/annotation.js";
import type { Arguments } from "../../src/reporting/header.js";
import { historyIn } from "../../src/reporting/history/changes.js";
import { indexOf } from "../../src/reporting/local.js";
import { planReport, runReport } from "../../src/reporting/report.js";
import { callAssay } from "../support/call.js";
import { ledgerWith, MACHINE, type MadeUpRun } from "../support/evidence.js";
import { localReport, REPORTS } from "../support/reports.js";

const WOBBLE = [1, 1.01, 0.99, 1.005, 0.995, 1.008, 0.992];

/** A night's run, with `a` at some multiple of its usual time. */
function night(at: number, a = 1, more: Partial<MadeUpRun> = {}): MadeUpRun {
  const wobble = (shift: number) => WOBBLE[(at + shift) % WOBBLE.length] ?? 1;
  const times = { a: 0.001 * a * wobble(0), b: 0.01 * wobble(3) };
  return { commit: `c${at}`.padEnd(40, "f"), times, batch: newUuid(), ...more };
}

const nights = (...factors: number[]) => factors.map((a, at) => night(at, a));

async function history(ledger: Ledger, given: Arguments = {}) {
  const sections = await localReport(await Catalogue.open(ledger), "history", given);
  const { builds = [], changes = [] } = historyIn(sections) ?? {};
  const commits = builds.map(({ commit }) => commit?.replace(/f+$/, ""));
  return { builds, commits, changes, tables: sections[0]?.tables ?? [] };
}

describe("a history's builds", () => {
  it("keep their places when one is measured again, or retracted and measured again", async () => {
    const { ledger, nodes } = await ledgerWith(...nights(1, 1, 1), night(0, 2), night(1, 3));
    await ledger.append({ records: [annotationRecord(nodes[1] ?? "", { retractionReason: "noise" })] });
    const { commits, tables } = await history(ledger);
    expect(commits).toEqual(["c0", "c1", "c2"]);
    expect(tables[1]?.columns.map(({ label }) => label)).toEqual(["operation", "c2fffff", "c1fffff", "c0fffff"]);
    expect(tables[1]?.rows[1]?.map(({ text }) => text)).toEqual(["a", "0.990 ms", "3.03 ms", "2.00 ms"]);

    const catalogue = await Catalogue.open(ledger);
    const whole = await runReport(planReport(REPORTS, "history", {}, catalogue), indexOf(catalogue).select);
    expect(whole).toEqual(await localReport(catalogue, "history"));
  });

  it("follow the name, with or without a version, and never merge two names of one product", async () => {
    const named = (systemName: string, at: number) => night(at, 1, { result: { systemName } });
    const { ledger } = await ledgerWith(named("mine@1.0", 0), named("yours", 1), named("mine", 2));
    expect((await history(ledger, { system: ["mine"] })).commits).toEqual(["c0", "c2"]);
    expect((await history(ledger)).commits).toEqual(["c0", "c2"]);
    expect((await history(ledger, { system: ["yours"] })).commits).toEqual(["c1"]);
    expect((await history(ledger, { system: ["alpha"] })).builds.map(({ system }) => system)).toEqual([
      "mine",
      "mine",
      "yours",
    ]);
    await expect(history(ledger, { system: ["min"] })).rejects.toMatchObject({ fix: "choose one of mine, yours" });
  });

  it("begin where `since` or `last` says", async () => {
    const { ledger } = await ledgerWith(...nights(1, 1, 1, 1));
    expect((await history(ledger, { since: ["c1ff"] })).commits).toEqual(["c1", "c2", "c3"]);
    expect((await history(ledger, { last: ["2"] })).commits).toEqual(["c2", "c3"]);
    await expect(history(ledger, { since: ["abcd"] })).rejects.toThrow("no build");
    await expect(history(ledger, { last: ["0"] })).rejects.toThrow("last");
  });
});

describe("a history's changes", () => {
  it("leave out what the machine's load explains, and nothing else", async () => {
    /** Six nights on four cores, of which the last three have some load, and times that are some multiples of the usual. */
    const found = async (loadAverage: number, a: number, b: number) => {
      const runs = nights(1, 1, 1, a, a, a).map((run, at) =>
        at < 3 ? run : { ...run, times: { ...run.times, b: Number(run.times.b) * b }, result: { loadAverage } },
      );
      const { changes, tables } = await history((await ledgerWith(...runs)).ledger);
      const noted = tables[0]?.notes.some((note) => note.includes("moved with the machine's load at c3fffff"));
      return [changes.map(({ operation }) => operation), noted];
    };
    const all = ["whole workload", "a", "b"];
    expect(await found(2.1, 1.5, 1.5)).toEqual([[], true]);
    expect(await found(0.6, 1.5, 1.5)).toEqual([all, false]);
    expect(await found(1.3, 1.8, 1.8)).toEqual([all, false]);
    expect(await found(20, 3, 3)).toEqual([all, false]);
    expect(await found(2.1, 0.7, 1.4)).toEqual([[], true]);
    expect(await found(2.1, 3, 1)).toEqual([["a"], true]);
  });

  it("name the first slow build, and fail the command on request until it is accepted", async () => {
    const { ledger } = await ledgerWith(...nights(1, 1, 1, 1.4, 1.4, 1.4));
    const report = (...more: string[]) => callAssay(["report", "history", "--ledger", ledger.directory, ...more]);
    const plain = await report("--json");
    expect(plain.code).toBe(0);
    expect(JSON.parse(plain.stdout).changes).toMatchObject([
      { operation: "whole workload", build: 3, ratio: expect.closeTo(1.4 ** 0.5, 1) },
      { operation: "a", build: 3, previous: 2, ratio: expect.closeTo(1.4, 1) },
    ]);
    for (const format of ["table", "markdown", "html"]) {
      const { code, stdout } = await report("--fail-on-regression", "--format", format);
      expect([code, stdout]).toEqual([1, expect.stringContaining("slower since c3fffff, by 1.4 times")]);
    }
    expect((await report("--format", "svg")).stdout).toMatch(/c3fffff[\s\S]*slower|slower[\s\S]*c3fffff/);
    expect((await report("--fail-on-regression", "--param", "since=c3ff")).code).toBe(0);
    expect((await callAssay(["report", "runs", "--fail-on-regression", "--ledger", ledger.directory])).code).toBe(2);
  });

  it.each([
    ["machine", { result: { machine: { ...MACHINE, cores: 2 } } }],
    ["data", { scale: 2 }],
    ["workload", { samples: 9 }],
  ])("are not sought across a change of %s", async (what, change) => {
    const { ledger } = await ledgerWith(...nights(1, 1, 1), ...[3, 4, 5].map((at) => night(at, 2, change)));
    const { commits, changes, tables } = await history(ledger);
    expect([commits.length, changes]).toEqual([6, []]);
    expect(tables[0]?.notes[0]).toContain(`breaks at c3fffff, with another ${what}:`);
  });

  it("take no time from a failure or an unchecked answer", async () => {
    const broken = [3, 4, 5].map((at) => night(at, 1, { times: { a: 0.001, b: "wrong" } }));
    const { changes, tables } = await history((await ledgerWith(...nights(1, 1, 1), ...broken)).ledger);
    expect([changes, tables[0]?.lead]).toEqual([[], expect.stringContaining("Failing in the newest build: b.")]);
    const unchecked = [3, 4, 5].map((at) => night(at, 2, { unchecked: true }));
    expect((await history((await ledgerWith(...nights(1, 1, 1), ...unchecked)).ledger)).changes).toEqual([]);
  });
});

describe("a build that was run several times", () => {
  /** Each build's runs, as the multiples of `a` in them. */
  const repeated = (...builds: number[][]) => builds.flatMap((runs, at) => runs.map((a) => night(at, a)));
  const rowOf = ({ tables }, name: string) =>
    tables[1].rows.find(([first]) => first.text === name).map(({ text }) => text);

  it("has its middle time, so that one odd run is no change and a real step is one", async () => {
    const flat = repeated([0.7, 1, 1], [1, 1, 0.7], [1, 0.7, 1], [1, 1, 1.5], [0.7, 1, 1.5], [1, 1, 1.5]);
    const same = await history((await ledgerWith(...flat)).ledger);
    expect([same.changes, rowOf(same, "a").slice(1, 3)]).toEqual([[], ["1.01 ms", "0.995 ms"]]);
    expect(same.tables[1].notes).toContain("Each time is the median of its build's latest 3 runs.");
    const stepped = repeated([1, 2], [2, 1], [1, 1], [1.4, 2], [2, 1.4], [1.4, 1.4]);
    const { changes } = await history((await ledgerWith(...stepped)).ledger);
    expect(changes.at(-1)).toMatchObject({ operation: "a", build: 3, ratio: expect.closeTo(1.4, 1) });
  });

  it("counts only its latest runs, as many as the other builds have, and only those with the latest settings", async () => {
    const resettled = night(2, 3, { configuration: { cache: "on" } });
    const { ledger } = await ledgerWith(...repeated([0.5, 2, 2], [1, 1], [1, 1], [1, 1]), resettled);
    expect(rowOf(await history(ledger), "a")).toEqual(["a", "1.01 ms", "2.97 ms", "1.01 ms", "2.00 ms"]);
  });

  it("hides no failure behind a run that went well", async () => {
    const flaky = night(1, 1, { times: { a: 0.001, b: "wrong" } });
    const found = await history((await ledgerWith(night(0), night(0), flaky, night(1))).ledger);
    expect([rowOf(found, "b")[1], found.tables[0].lead]).toEqual(["wrong", expect.stringContaining("Failing")]);
  });
});
