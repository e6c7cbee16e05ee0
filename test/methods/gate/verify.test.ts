import { expect, it } from "vitest";
import type { GateResult, Judgement } from "../../../src/evidence/gate.js";
import { judgeRatios } from "../../../src/evidence/gate-statistics.js";
import { newUuid, sha256 } from "../../../src/evidence/record.js";
import { gateEvidence } from "../../../src/evidence/records/gate.js";
import { inventoryOf, verifyInventory } from "../../../src/evidence/verify/verify.js";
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
  ["runs out of budget", {}, { spread: 0.3, threshold: 0.2, budget: { seconds: 15, leastRounds: 1 } }],
  ["has two rounds", {}, { budget: { seconds: 7, leastRounds: 1 } }],
  ["retests operations and a figure", { factors: { op0: 1.15, op1: 1.12, "load time": 1.15 } }, { spread: 0.08 }],
  ["retests a figure alone", { factors: { "load time": 1.2 } }, { spread: 0.08, seed: 2 }],
  ["loses its candidate", { result: { checks: [{ name: "load", outcome: "error" }] } }, {}],
])("verifies a gate that %s", async (what, candidate, options) => {
  const gate = await simulate({}, candidate, { operations, ...options });
  expect([...gate.operations, ...gate.figures].some(({ message }) => message === "retested")).toBe(
    /retests/.test(what),
  );
  expect(await (await recorded(gate))(gate)).toEqual([]);
});

it("refuses a verdict, interval or ratio that the samples do not give", async () => {
  const gate = await simulate({}, { factors: { op0: 1.3, "load time": 1.3 } }, { operations });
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
  const forged = { ...withSlow(judgeRatios("op0", level, 0.01, 0.05)), logRatios: { ...gate.logRatios, op0: level } };
  expect(await verify(forged)).toContain("operation/op0 Its log ratios are not those that its samples give.");
});

it("judges outcomes by the rules that the record names", async () => {
  const gate = await simulate({ outcomes: { op0: "error" } }, { outcomes: { op0: "wrong" } }, { operations });
  const verify = await recorded(gate);
  const [first, ...others] = gate.operations;
  const lenient = { ...first, verdict: "inconclusive", answers: undefined };
  const earlier = { ...gate, verdict: "inconclusive", operations: [lenient, ...others] };
  expect(await verify(gate)).toEqual([]);
  expect(await verify(earlier)).toEqual(["operation/op0 assay:verdict", "operation/op0 assay:answers"]);
  expect(await verify(earlier, (text) => text.replace(/(#shapesVersion> ")\d+/, "$11"))).toEqual([]);
});
