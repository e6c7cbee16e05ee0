import { describe, expect, it } from "vitest";
import { importArchive } from "../../src/evidence/bundle/import.js";
import { Catalogue } from "../../src/evidence/catalogue.js";
import type { Ledger } from "../../src/evidence/ledger.js";
import { newUuid } from "../../src/evidence/record.js";
import { annotationRecord } from "../../src/evidence/records/annotation.js";
import type { Arguments } from "../../src/reporting/header.js";
import { madeUpRun } from "../support/evidence.js";
import { addLadders, CONTRACT_EXAMPLE, ledgerWithLadders, SAMPLE_LADDERS, SAMPLE_MATRIX } from "../support/ladders.js";
import { localReport, usualReport } from "../support/reports.js";

async function tables(ledger: Ledger, name: string, given: Arguments = {}) {
  const [section] = await localReport(await Catalogue.open(ledger), name, given);
  return (section?.tables ?? []).map(({ title, columns, rows, notes }) => ({
    title,
    columns: columns.map(({ label }) => label),
    rows: rows.map((row) => row.map(({ text }) => text)),
    notes: notes.join("\n"),
  }));
}

const sample = await ledgerWithLadders(...SAMPLE_LADDERS);

describe("the ladder", () => {
  it("ends at the first failure, and blames neither a harness error nor a skip on the system", async () => {
    const [alpha, big, inMemory] = await tables(sample.ledger, "ladder");
    expect(alpha?.rows.map((row) => row[2])).toEqual(["green", "harness error", "green", "green", "oom"]);
    expect(alpha?.rows[3]).toEqual(["18", "GU-05-SM-D00", "green", "46.3 s", "42.0 s", "4.21 s", "479 MB", "168 MB"]);
    expect(alpha?.notes).toContain("First failure: SCALE 22, oom in ingest: it was oom.");
    expect(alpha?.notes).toContain(
      "At SCALE 12 the harness (not the system) failed in generate: it was harness_error. It was retried.",
    );
    expect(big?.notes).toMatch(
      /^None of these notches ended red.*\nSCALE 22 was skipped as out of envelope: the edge list alone/,
    );
    expect(inMemory?.rows[0]?.[2]).toBe("green* (no reopen)");
    expect(inMemory?.notes).toContain("less than the contract's green");
  });

  it("keeps a resumed ladder together, and shows only each system's latest", async () => {
    const batch = newUuid();
    const { ledger } = await ledgerWithLadders(
      { steps: [{ scale: 15 }] },
      { batch, steps: [{ scale: 6 }] },
      { system: "beta", batch: newUuid(), steps: [{ scale: 6, error: "harness_error" }] },
      { batch, steps: [{ scale: 8 }] },
    );
    const found = await tables(ledger, "ladder");
    expect(found.map(({ rows }) => rows.map(([scale]) => scale))).toEqual([["6", "8"], ["6"]]);
    expect(found[1]?.notes).toContain("It has yet to be retried.");
  });
});

describe("the largest green GSI", () => {
  it("is given with what ended each ladder", async () => {
    expect(await tables(sample.ledger, "largest-green")).toMatchObject([
      {
        title: "Largest green GSI, within 2 GB of memory, 10 GB of disk, 600 s a step",
        rows: [
          ["alpha 1.0", "GU-05-SM-D00", "18", "oom at SCALE 22"],
          ["big 1.0", "GU-05-SM-D00", "18", "skipped at SCALE 22"],
        ],
      },
      {
        title: expect.stringMatching(/; no reopen$/),
        rows: [["in-memory 1.0", "GU-03-XS-D01* (no reopen)", "12", "timeout at SCALE 18"]],
      },
    ]);
  });

  it("ranks apart a ladder whose notches held the searches too", async () => {
    const phases = [{ name: "construction", seconds: 1, spentBy: "system" }] as const;
    const { ledger } = await ledgerWithLadders(
      {
        steps: [
          { scale: 6, details: { phases } },
          { scale: 8, error: "oom" },
        ],
      },
      { system: "spared", steps: [{ scale: 6 }, { scale: 8 }] },
    );
    expect((await tables(ledger, "largest-green")).map(({ rows }) => rows.map((row) => row.join(", ")))).toEqual([
      ["spared 1.0, GU-02-XS-D07, 8, no larger notch tried"],
      ["alpha 1.0, GU-01-XS-D19, 6, oom at SCALE 8"],
    ]);
  });

  it("never mixes envelopes or generators, and counts nothing retracted, derived or past a failure", async () => {
    const { ledger, nodes } = await ledgerWithLadders(
      { steps: [{ scale: 6 }, { scale: 8 }] },
      { batch: newUuid(), steps: [{ scale: 18, evidence: { machine_envelope: { rss_bytes: 64e9 } } }] },
      { batch: newUuid(), steps: [{ scale: 15, evidence: { generator: CONTRACT_EXAMPLE.generator } }] },
      { system: "eager", steps: [{ scale: 6, error: "incorrect_validation" }, { scale: 12 }] },
      { ...SAMPLE_MATRIX, batch: newUuid() },
    );
    await ledger.append({ records: [annotationRecord(nodes[1] ?? "", { retractionReason: "a busy machine" })] });
    const found = await tables(ledger, "largest-green");
    expect(found.map(({ rows }) => rows.map((row) => row.join(", ")))).toEqual([
      ["alpha 1.0, GU-05-SM-D00, 18, no larger notch tried"],
      ["alpha 1.0, GU-04-XS-D00, 15, no larger notch tried"],
      ["alpha 1.0, GU-01-XS-D19, 6, no larger notch tried", "eager 1.0, none, , incorrect_validation at SCALE 6"],
    ]);
    expect(found[1]?.notes).toContain("Generator: graph500 3.0.0");
    expect((await tables(ledger, "ladder"))[1]?.rows[1]?.[2]).toBe("passed after a red");
  });
});

it("sets the system's time, memory and disk against size, for green notches only", async () => {
  const found = await tables(sample.ledger, "growth");
  expect(found.map(({ title }) => title)).toEqual([
    "The system's time against size",
    "Peak memory against size",
    "Disk against size",
  ]);
  expect(found[0]?.columns).toEqual(["SCALE", "vertices", "alpha", "big", "in-memory*"]);
  expect(found[0]?.rows.at(-1)).toEqual(["18", "262,144", "42.0 s", "25.3 s", ""]);
});

it("shows the measured GSI of each derived cell beside its target, in no words of the ranking", async () => {
  const { ledger } = await ledgerWithLadders(SAMPLE_MATRIX);
  const [matrix] = await tables(ledger, "density-matrix");
  expect(matrix?.columns.slice(2)).toEqual([
    "SCALE 6",
    "SCALE 12",
    "SCALE 12, exact density",
    "SCALE 15, envelope exception",
  ]);
  expect(matrix?.rows).toEqual([
    ["D00-D09", "0.05", "GU-01-XS-D04 green", "GU-03-XS-D02 green", "", "GU-04-XS-D01 green"],
    ["D30-D69", "0.5", "GU-01-XS-D19† green", "", "GU-03-XS-D50 green", ""],
    ["D90-D100", "0.95", "GU-01-XS-D27† green", "timeout", "", ""],
  ]);
  expect(JSON.stringify(matrix)).not.toMatch(/\b(toy|mini|small|medium|large|huge|ranking|submission|official)\b/i);
  expect(usualReport(await Catalogue.open(ledger))).toBe("density-matrix");
});

it("gives TEPS only to steps that passed, and calls comparable only what the harness saw to be", async () => {
  const graph500 = { NBFS: 64, construction_time: 0.5, bfs_harmonic_stddev_TEPS: 2e5, sssp_harmonic_mean_TEPS: 3e6 };
  const details = { graph500, graph500Comparable: true };
  const { ledger } = await ledgerWithLadders(
    { suite: "graph500", steps: [{ scale: 12, evidence: { teps: 4.5e7 }, details }] },
    {
      suite: "graph500",
      system: "wrong",
      steps: [{ scale: 12, error: "incorrect_validation", evidence: { teps: 9e9 } }],
    },
  );
  await importArchive(ledger, Buffer.from(JSON.stringify({ ...CONTRACT_EXAMPLE, teps: 1e9 })), "application/json");
  expect((await tables(ledger, "teps"))[0]?.rows.map((row) => row.slice(3, 11))).toEqual([
    ["12", "pass", "45.0 M/s", "200 k/s", "3.00 M/s", "64", "500 ms", "yes"],
    ["12", "incorrect_validation", "", "", "", "", "", "no"],
    ["22", "pass", "1.00 G/s", "", "", "", "", "unverified: imported"],
  ]);
  expect(usualReport(await Catalogue.open(ledger))).toBe("teps");
});

describe("the other reports", () => {
  it("list every step, and call neither a skip nor a harness error a failure", async () => {
    for (const name of ["runs", "summary"]) {
      const results = (await tables(sample.ledger, name))[0]?.rows.map((row) => row.at(-1));
      expect(results).toHaveLength(12);
      expect(results?.filter((result) => result === "skipped" || result === "harness error")).toHaveLength(2);
    }
    expect(await tables(sample.ledger, "scale-up")).toEqual([]);
    expect(await tables(sample.ledger, "audit")).toEqual([]);
  });

  it("leave an earlier ladder out of a later command's summary", async () => {
    const { ledger } = await ledgerWithLadders();
    await addLadders(ledger, { steps: [{ scale: 6 }] });
    await ledger.append(await madeUpRun({ times: { a: 0.001 }, result: { started: new Date("2030-01-01") } }));
    const catalogue = await Catalogue.open(ledger);
    expect(usualReport(catalogue)).toBe("summary");
    expect((await localReport(catalogue, "summary")).map(({ name }) => name)).not.toContain("ladder");
    expect(await tables(ledger, "ladder")).toHaveLength(1);
  });
});
