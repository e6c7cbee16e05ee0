import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { expect, it } from "vitest";
import type { GateResult, Judgement } from "../../../src/evidence/gate.js";
import { judgeSeries } from "../../../src/evidence/gate-statistics.js";
import { newUuid, sha256 } from "../../../src/evidence/record.js";
import { gateEvidence } from "../../../src/evidence/records/gate.js";
import { inventoryOf, verifyInventory } from "../../../src/evidence/verify/verify.js";
import { packageFile } from "../../../src/package.js";
import { madeUpRun } from "../../support/evidence.js";
import { simulate } from "./simulate.js";

const operations = ["op0", "op1", "op2"];

/** Records a gate's runs, and gives a function that verifies them with any result, whose hashes all fit. */
async function recorded({ runs }: Awaited<ReturnType<typeof simulate>>) {
  const [batch, times] = [newUuid(), Object.fromEntries(operations.map((name) => [name, 1]))];
  const sides = await Promise.all(runs.map((result) => madeUpRun({ batch, times, result })));
  return async (result: GateResult, edit = (text: string) => text) => {
    const { gate, blobs = [] } = gateEvidence(result, { baseline: sides[0].run.node, candidate: sides[1].run.node });
    const text = edit(gate.text);
    const evidence = {
      records: [...sides.flatMap(({ records }) => records), { ...gate, text, hash: sha256(text) }],
      blobs: [...sides.flatMap((side) => side.blobs ?? []), ...blobs],
    };
    const { findings } = await verifyInventory(
      inventoryOf(evidence, ({ hash }) => hash),
      "test",
    );
    return findings.map(({ focus, path, message }) => `${focus.split("#")[1] ?? "gate"} ${path ?? message}`);
  };
}

it.each([
  ["ends early", {}, { spread: 0.002 }],
  ["runs out of budget", {}, { spread: 0.3, budgetSeconds: 15 }],
  ["narrows to some operations and a figure", { factors: { op0: 1.07, "load time": 1.3 } }, { spread: 0.01 }],
  [
    "has an operation below the floor",
    { factors: { op0: 1.3 } },
    { limits: { threshold: 0.05, margin: 0.2, floor: 0.5 } },
  ],
  ["has a wrong answer", { outcomes: { op0: "wrong" } }, {}],
  ["loses its candidate", { result: { checks: [{ name: "load", outcome: "error" }] } }, {}],
])("verifies a gate that %s", async (_, candidate, options) => {
  const gate = await simulate({}, candidate, { operations, ...options });
  expect(await (await recorded(gate))(gate)).toEqual([]);
});

it("refuses a verdict, interval or ratio that the samples do not give", async () => {
  const gate = await simulate({}, { factors: { op0: 1.3, "load time": 1.6 } }, { operations });
  const verify = await recorded(gate);
  const [slow, ...others] = gate.operations;
  const withSlow = (change: Partial<Judgement>) => ({ ...gate, operations: [{ ...slow, ...change }, ...others] });
  expect(slow.verdict).toBe("regression");

  expect(await verify({ ...gate, verdict: "no-change" })).toEqual(["gate assay:verdict"]);
  expect(await verify(withSlow({ verdict: "no-change" }))).toEqual(["operation/op0 assay:verdict"]);
  expect(await verify(withSlow({ low: 1.01, verdict: "inconclusive" }))).toContain("operation/op0 assay:lowRatio");
  expect(await verify({ ...gate, operations: others })).toEqual(["gate op0 has no judgement."]);
  expect(await verify({ ...gate, figures: gate.figures.slice(1) })).toEqual(["gate load time has no judgement."]);
  expect(await verify({ ...gate, rounds: 1, confidence: 0.999 })).toEqual([
    "gate assay:rounds",
    "gate assay:confidence",
  ]);
  const figures = gate.figures.map((figure) => ({ ...figure, ratio: 1 }));
  expect(await verify({ ...gate, figures })).toContain("figure/load%20time assay:ratio");

  const level = gate.logRatios.op0.map(() => 0);
  const forged = {
    ...withSlow(judgeSeries([{ name: "op0", logRatios: level, usual: 1, limits: { ...gate, floor: 0 } }])[0]),
    logRatios: { ...gate.logRatios, op0: level },
  };
  expect(await verify(forged)).toContain("operation/op0 Its log ratios are not those that its samples give.");
});

/** Made-up gates that were played and judged by the rules of version 1. */
const FIRST_GATES = JSON.parse(
  String(gunzipSync(readFileSync(packageFile("test/fixtures/first-gates.json.gz")))),
  (key, value) => (key === "started" || key === "ended" ? new Date(value) : value),
);

it.each(Object.keys(FIRST_GATES))(
  "verifies a gate of version 1 that %s by its own rules, and by no others",
  async (what) => {
    const overall = { name: "whole workload", verdict: "inconclusive", ratio: null, low: null, high: null, rounds: 0 };
    const gate = { ...FIRST_GATES[what], overall, margin: 0.15, floorSeconds: 0, summary: "none" };
    const verify = await recorded(gate);
    const asFirst = (text: string) =>
      text
        .replace(/^.*(#whole\/|#margin>|#floorSeconds>|#conclusion>).*\n/gm, "")
        .replace(/(#shapesVersion> ")\d+/, "$11");
    expect(await verify(gate, asFirst)).toEqual([]);
    expect(await verify({ ...gate, verdict: "improvement" }, asFirst)).toEqual(["gate assay:verdict"]);
    expect(await verify(gate)).not.toEqual([]);
  },
);
