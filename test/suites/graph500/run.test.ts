import { expect, it } from "vitest";
import { Ledger } from "../../../src/evidence/ledger.js";
import type { StepJson } from "../../../src/suites/scale/record.js";
import { reference } from "../../../src/systems/reference/system.js";
import type { System } from "../../../src/systems/system.js";
import { scratch } from "../../support/cli.js";
import { climbed, ENVELOPE, pairsSystem } from "../../support/climb.js";
import { CONTRACT_EXAMPLE } from "../../support/ladders.js";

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

it("gives TEPS for BFS alone, and none for fewer roots", async () => {
  expect((await run(pairsSystem("no-sssp")))?.evidence).toMatchObject({ track: "graph500", teps: expect.any(Number) });
  const notes = expect.stringContaining("8 roots were asked for");
  expect((await run(pairsSystem(), { samples: 8 }))?.evidence).toMatchObject({ pass: true, teps: null, notes });
});

it("is cited by its notch, whose figures it leaves alone, and runs no SSSP there", async () => {
  const { steps } = await climbed(pairsSystem("far"), { scales: [6], graph500: true }, { ledger });
  const [searches, notch] = steps.map(({ json }) => json);
  expect(searches?.graph500?.NBFS).toBe(61);
  expect(searches?.evidence.teps).toBeGreaterThan(0);
  expect(notch?.evidence).toMatchObject({
    track: "official",
    pass: true,
    teps: searches?.evidence.teps,
    workloads_run: [...CONTRACT_EXAMPLE.workloads_run, "graph500_construction", "graph500_bfs"],
    notes: expect.stringContaining(`Graph500-comparable: BFS was validated in run ${searches?.id}`),
  });
  expect(notch?.phases?.map(({ name }) => name)).not.toContain("bfs");
});

it("costs a system no notch that it would have had without the kernel", async () => {
  const systems = ["slow-search", "no-kernels"].map((name) => ({ ...pairsSystem(name), name }));
  const choices = { scales: [3, 4], graph500: true, envelope: { ...ENVELOPE, seconds: 5 } };
  const { steps } = await climbed(systems, choices, { ledger });
  expect(
    steps.map(({ json: { system, evidence } }) => [system, evidence.track, evidence.scale, evidence.error_class]),
  ).toEqual([
    ["slow-search", "graph500", 3, "timeout"],
    ...[3, 4].flatMap((scale) => systems.map(({ name }) => [name, "official", scale, null])),
  ]);
  expect(steps.slice(-2).map(({ json }) => json.evidence.notes)).toEqual([
    "Engineering green, and not Graph500-comparable: its search ended with timeout at SCALE 3.",
    "Engineering green, and not Graph500-comparable: the system has no such kernel.",
  ]);
});

it("gives no notch to a system that has only the kernels", async () => {
  const { steps } = await climbed(reference("reference"), { scales: [3, 4], graph500: true }, { ledger });
  expect(steps.map(({ json }) => json.evidence)).toMatchObject([3, 4].map((scale) => ({ track: "graph500", scale })));
});

it("does not call a notch green at which nothing could be asked", async () => {
  const { steps } = await climbed(reference("reference"), { scales: [6, 8] }, { ledger });
  expect(steps.map(({ json }) => json.evidence)).toMatchObject([
    { error_class: "harness_error", notes: expect.stringContaining("--graph500") },
  ]);
});
