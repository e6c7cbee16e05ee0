import { expect, it } from "vitest";
import { Ledger } from "../../../src/evidence/ledger.js";
import type { StepJson } from "../../../src/suites/scale/record.js";
import { reference } from "../../../src/systems/reference/system.js";
import type { System } from "../../../src/systems/system.js";
import { scratch } from "../../support/cli.js";
import { climbed, pairsSystem } from "../../support/climb.js";

const ledger = new Ledger(scratch());

async function run(
  system: System,
  { scales = [6], ...choices }: Record<string, unknown> = {},
): Promise<StepJson | undefined> {
  return (await climbed(system, { scale: scales, ...choices }, { ledger }, "graph500")).steps[0]?.json;
}

it("searches from 64 roots, and counts tuples as the reference implementation does", async () => {
  const json = await run(reference("reference"), { scales: [10] });
  expect(json?.graph500).toMatchObject({ SCALE: 10, edgefactor: 16, NBFS: 64, bfs_median_nedge: 16_239 });
  expect(json?.operations).toMatchObject(["bfs", "sssp"].map((name) => ({ name, outcome: "correct", samples: 64 })));
  expect(json?.operations[0]?.medianSeconds).toBeCloseTo(json?.graph500?.bfs_median_time ?? 0, 12);
  expect(json?.evidence).toMatchObject({
    teps: json?.graph500?.bfs_harmonic_mean_TEPS,
    workloads_run: ["generate", "graph500_construction", "graph500_bfs", "graph500_sssp"],
    driver: { name: "graph-assay" },
  });
});

it("gives no TEPS when a search breaks a rule", async () => {
  const json = await run(pairsSystem("far"));
  expect(json).toMatchObject({
    graph500: undefined,
    failure: { phase: "sssp", message: expect.stringContaining("breaks rule") },
    evidence: { pass: false, error_class: "incorrect_validation", teps: null },
  });
});

it.each([
  ["no-sssp", undefined, "sssp did not run"],
  ["none", 8, "8 roots were asked for"],
])("gives no TEPS for less than the whole benchmark (%s, %s)", async (fault, samples, reason) => {
  const json = await run(pairsSystem(fault), { samples });
  expect(json?.evidence).toMatchObject({ pass: true, teps: null, notes: expect.stringContaining(reason) });
});

it("follows the queries of a notch, from every usable root of a tiny graph", async () => {
  const { steps } = await climbed(pairsSystem(), { scales: [6], graph500: true }, { ledger });
  expect(steps[0]?.json.graph500?.NBFS).toBe(61);
  expect(steps[0]?.json.evidence.teps).toBeGreaterThan(0);
  expect(steps[0]?.json.evidence.workloads_run).toHaveLength(8);
});

it("does not call a notch green at which nothing could be asked", async () => {
  const { steps } = await climbed(reference("reference"), { scales: [6, 8] }, { ledger });
  expect(steps.map(({ json }) => json.evidence)).toMatchObject([
    { error_class: "harness_error", notes: expect.stringContaining("--graph500") },
  ]);
});
