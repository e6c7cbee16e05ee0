import { describe, expect, it } from "vitest";
import type { LedgerRecord } from "../../../src/evidence/record.js";
import { OUR_GENERATOR, type ScaleEvidence } from "../../../src/evidence/scale/schema.js";
import type { Step } from "../../../src/evidence/scale/step.js";
import { validateRecord } from "../../../src/evidence/validate.js";
import type { Name } from "../../../src/evidence/vocabulary.js";
import { auditRecords } from "../../../src/reporting/audit.js";
import { madeUpRun, written } from "../../support/evidence.js";
import { CONTRACT_EXAMPLE, cell, madeUpStep, stepRecords } from "../../support/ladders.js";

const recordOf = async (step: Step) => (await stepRecords(step)).run;
const green = await recordOf(madeUpStep({ scale: 6 }));
const red = await recordOf(madeUpStep({ scale: 6, error: "oom" }));
const skipped = await recordOf(madeUpStep({ scale: 6, error: "out_of_envelope_skip" }));
const derived = await recordOf(madeUpStep(cell(6, 0.5, 0.19, { evidence: { notes: "NOTE" } })));

function edited(record: LedgerRecord, from: string | RegExp, to: string): LedgerRecord {
  expect(record.text).toMatch(from);
  return { ...record, text: record.text.replace(from, to) };
}

function without(record: LedgerRecord, predicate: Name): LedgerRecord {
  return edited(record, new RegExp(`.* ${written(predicate)} .*\n`, "g"), "");
}

async function broken(record: LedgerRecord) {
  return [...new Set((await validateRecord(record)).map(({ rule }) => rule))].sort();
}

describe("official-track", () => {
  it("takes our generator, Graph500's, a comparable notch, and plain words in a derived cell", async () => {
    const comparable = madeUpStep({ scale: 6, evidence: { teps: 1e6 }, details: { graph500Comparable: true } });
    const plain = edited(derived, "NOTE", "medium fill, too large; not an official Graph500 submission");
    for (const record of [green, await recordOf({ evidence: CONTRACT_EXAMPLE }), await recordOf(comparable), plain]) {
      expect(await broken(record)).toEqual([]);
    }
  });

  it.each<[string, () => LedgerRecord | Promise<LedgerRecord>]>([
    [
      "another edgefactor",
      () => edited(green, `${written("assay:stepEdgefactor")} "16"`, `${written("assay:stepEdgefactor")} "8"`),
    ],
    ["another generator", () => edited(green, '"graph-assay"', '"splitmix"')],
    ["our generator without its note", () => without(green, "assay:notes")],
    ["a green without a generator", () => without(green, "assay:stepGenerator")],
    ["a ranking class in a derived cell", () => edited(derived, "NOTE", "on a par with the Small class")],
    ["a derived submission", () => edited(derived, "NOTE", "our Graph500 submission")],
    [
      "a comparable derived cell",
      () => recordOf(madeUpStep(cell(6, 0.5, 0.19, { evidence: { teps: 1 }, details: { graph500Comparable: true } }))),
    ],
    [
      "a comparable notch without TEPS",
      () => recordOf(madeUpStep({ scale: 6, details: { graph500Comparable: true } })),
    ],
  ])("refuses %s", async (_, make) => {
    expect(await broken(await make())).toEqual(["official-track"]);
  });
});

describe("a pass", () => {
  const { workloads_run: all } = CONTRACT_EXAMPLE;
  const released = { ...OUR_GENERATOR, source: "pkg:npm/graph-assay@0.1.0", commit: null };

  it.each<[string, string, Partial<ScaleEvidence>]>([
    ["past its timeout", "pass-earned", { wall_time_s: 600.5 }],
    ["above its memory", "pass-earned", { rss_peak_bytes: 2e9 + 1 }],
    ["above its disk", "pass-earned", { disk_used_bytes: 2e10 }],
    ["without ingest", "pass-earned", { workloads_run: all.filter((name) => name !== "ingest") }],
    ["without a hop query", "pass-earned", { workloads_run: all.slice(0, -1) }],
    ["with BFS and no TEPS", "pass-earned", { workloads_run: [...all, "graph500_bfs"] }],
    ["without the project's checksum", "pass-earned", { artifact_checksums: {} }],
    ["whose generator cannot be found", "generator-pinned", { generator: released }],
  ])("is refused %s", async (_, rule, evidence) => {
    expect(await broken(await recordOf(madeUpStep({ scale: 6, evidence })))).toEqual([rule]);
  });

  it("is taken at its limits, and a red step past them", async () => {
    const evidence = { wall_time_s: 600, rss_peak_bytes: 2e9 };
    expect(await broken(await recordOf(madeUpStep({ scale: 6, evidence })))).toEqual([]);
    const late = madeUpStep({ scale: 6, error: "timeout", evidence: { wall_time_s: 601 } });
    expect(await broken(await recordOf(late))).toEqual([]);
  });

  it("draws a warning if its generator's release is unknown", async () => {
    const generator = { name: "graph500", source: "https://example.org", version: "unknown" };
    const { records } = await stepRecords(madeUpStep({ scale: 6, evidence: { generator } }));
    expect((await auditRecords(records)).map(({ rule }) => rule)).toEqual(["generator-unknown"]);
  });
});

describe("failure-class", () => {
  it("takes a failed step with its class, and refuses one without, or with an unknown one", async () => {
    expect(await broken(red)).toEqual([]);
    expect(await broken(without(red, "assay:errorClass"))).toEqual(["failure-class"]);
    expect(await broken(edited(red, '"oom"', '"crash"'))).toEqual(["failure-class"]);
  });
});

describe("a run without a dataset or measurements", () => {
  it("is taken only if it is a step that did not pass", async () => {
    expect(await broken(skipped)).toEqual([]);
    const passed = edited(
      without(skipped, "assay:errorClass"),
      `${written("assay:pass")} "false"`,
      `${written("assay:pass")} "true"`,
    );
    expect(await broken(passed)).toEqual(["dataset-hash", "pass-earned", "run-complete"]);
    expect(await broken(without(red, "assay:dataset"))).toEqual(["dataset-hash"]);
    const { run } = await madeUpRun({ times: { a: "wrong" } });
    expect(await broken(without(run, "assay:measurement"))).toEqual(["run-complete"]);
    expect(await broken(without(run, "assay:clock"))).toEqual(["run-complete"]);
  });
});

describe("workload-complete", () => {
  const ldbc = { benchmark: "snb", workload: "bi", sf_or_dataset: 0.1, spec_version: "2.2.4" };

  it.each([
    [false, true, null, ["ingest", "snb_bi"]],
    [false, false, "Partial: reads only", ["ingest", "snb_bi"]],
    [true, false, null, ["ingest", "snb_bi"]],
    [true, undefined, null, ["ingest", "reopen"]],
  ])(
    "warns: %s, if complete is %s, with the notes %s after %j",
    async (warns, workloadComplete, notes, workloads_run) => {
      const evidence = { track: "ldbc" as const, scale: null, edgefactor: null, ldbc, notes, workloads_run };
      const { records } = await stepRecords(madeUpStep({ scale: 6, evidence, details: { workloadComplete } }));
      expect((await auditRecords(records)).map(({ rule, severity }) => `${severity} ${rule}`)).toEqual(
        warns ? ["warning workload-complete"] : [],
      );
    },
  );
});
