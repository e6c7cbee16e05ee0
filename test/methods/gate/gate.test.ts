import { describe, expect, it } from "vitest";
import { passesGate } from "../../../src/evidence/gate.js";
import { ERROR_RATE, errorRateAt, judgeRatios, LOOKS } from "../../../src/evidence/gate-statistics.js";
import type { Outcome } from "../../../src/operations/operation.js";
import { NAMES, simulate } from "./simulate.js";

it("draws Student's t interval on the log scale", () => {
  // The mean is 0.2 and the standard error 0.1 / sqrt(3); t for 2 degrees of freedom is 4.303.
  const { ratio, low, high } = judgeRatios("a", [0.1, 0.2, 0.3], 0.05, 0.05);
  expect([ratio, low, high].map((value) => Math.log(value ?? 0).toFixed(3))).toEqual(["0.200", "-0.048", "0.448"]);
});

it.each([3, 4, 5, 20, 100])("spends half of the error rate on a retest of %i rounds", (rounds) => {
  const early = LOOKS.filter((look) => look < rounds).map((look) => errorRateAt("retest, early", 2, look));
  const spent = early.reduce((sum, rate) => sum + rate, errorRateAt("retest, last", 2, rounds));
  expect(2 * spent).toBeCloseTo(ERROR_RATE / 2, 12);
});

describe("a gate's times", () => {
  it("retest a clear suspect without the marginal ones, and those if there is no other", async () => {
    const retested = async (factors) => {
      const { operations } = await simulate({}, { factors }, { spread: 0.03, budget: { seconds: 30, leastRounds: 5 } });
      return operations.filter(({ message }) => message === "retested").map(({ name }) => name);
    };
    expect(await retested({ op1: 1.075, op2: 1.15 })).toEqual(["op2"]);
    expect(await retested({ op1: 1.075 })).toEqual(["op1"]);
  });

  it("say no-change, and stop early, when both are steady and alike", async () => {
    const gate = await simulate({}, {}, { spread: 0.002 });
    expect(gate.verdict).toBe("no-change");
    expect(gate.seconds).toBeLessThan(30);
  });

  it("say inconclusive, within the budget, when they are too noisy", async () => {
    const gate = await simulate({}, {}, { spread: 0.3 });
    expect(gate.verdict).toBe("inconclusive");
    expect(gate.seconds).toBeLessThanOrEqual(60);
    expect(gate.operations.map(({ name }) => name)).toEqual(NAMES);
  });

  it.each(["op3", "load time", "resting memory"])("name %s when it is 20% worse", async (name) => {
    const gate = await simulate({}, { factors: { [name]: 1.2 } });
    expect(gate).toMatchObject({ verdict: "regression", regressions: [name] });
    expect(gate.of(name)?.low).toBeGreaterThan(1.05);
    expect(gate.of(name)?.high).toBeGreaterThan(1.2);
  });

  it("say improvement, but never in place of a regression", async () => {
    expect((await simulate({}, { factors: { op1: 0.5 } }, { spread: 0.002 })).verdict).toBe("improvement");
    expect((await simulate({}, { factors: { op1: 0.1, op2: 1.5 } })).regressions).toEqual(["op2"]);
  });

  it("keep their error rate when every operation is right at the threshold", async () => {
    const factors = Object.fromEntries(NAMES.map((name) => [name, 1.05]));
    let alarms = 0;
    for (let seed = 0; seed < 100; seed++) {
      if ((await simulate({}, { factors }, { seed, spread: 0.05 })).verdict === "regression") alarms++;
    }
    expect(alarms).toBeLessThanOrEqual(5);
  });

  it("give no interval from two rounds", async () => {
    const gate = await simulate({}, { factors: { op0: 3 } }, { budget: { seconds: 7, leastRounds: 1 } });
    expect(gate).toMatchObject({ verdict: "inconclusive", rounds: 2 });
    expect(gate.of("op0")).toMatchObject({ low: null, message: "too few rounds" });
  });
});

describe("a gate's outcomes", () => {
  it.each<[Outcome, Outcome, string]>([
    ["correct", "wrong", "regression"],
    ["correct", "error", "regression"],
    ["correct", "timeout", "regression"],
    ["correct", "unsupported", "regression"],
    ["correct", "unchecked", "regression"],
    ["unchecked", "wrong", "regression"],
    ["wrong", "correct", "improvement"],
    ["wrong", "wrong", "inconclusive"],
    ["unchecked", "unchecked", "inconclusive"],
    ["unsupported", "unsupported", "no-change"],
  ])("from %s to %s is %s, with no ratio", async (before, after, verdict) => {
    const gate = await simulate({ outcomes: { op0: before } }, { outcomes: { op0: after }, factors: { op0: 0.01 } });
    expect(gate.of("op0")).toMatchObject({ verdict, ratio: null });
  });

  it.each<[Outcome, Outcome, string | undefined, boolean]>([
    ["correct", "wrong", "newly-wrong", false],
    ["error", "wrong", "newly-wrong", false],
    ["unsupported", "wrong", "newly-wrong", false],
    ["wrong", "wrong", "wrong-in-both", false],
    ["wrong", "error", undefined, false],
    ["timeout", "timeout", undefined, false],
    ["wrong", "correct", "fixed", true],
    ["error", "correct", "fixed", true],
    ["unsupported", "unsupported", undefined, true],
  ])("from %s to %s is called %s, and passes: %s", async (before, after, answers, passes) => {
    const gate = await simulate({ outcomes: { op0: before } }, { outcomes: { op0: after } });
    expect([gate.of("op0")?.answers, passesGate(gate, false)]).toEqual([answers, passes]);
  });

  it("blame neither build for unchecked answers that differ in any round, and compare no times of those", async () => {
    const outcomes = { op0: "unchecked", op1: "unchecked" } as const;
    const gate = await simulate(
      { outcomes, digests: { op0: String, op1: String } },
      { outcomes, digests: { op0: (round) => (round === 2 ? "other" : String(round)), op1: String } },
      { unchecked: true },
    );
    expect(gate.of("op0")).toMatchObject({ verdict: "inconclusive", answers: "differ", ratio: null });
    expect(gate.of("op1")?.ratio).toBeCloseTo(1, 1);
    expect([passesGate(gate, false), passesGate(gate, true)]).toEqual([true, false]);
  });

  it("fail a gate that could compare no operation", async () => {
    const outcomes = Object.fromEntries(NAMES.map((name) => [name, "unchecked" as const]));
    const gate = await simulate({ outcomes }, { outcomes });
    expect([gate.verdict, passesGate(gate, false)]).toEqual(["inconclusive", false]);
  });

  it("call it fixed when only the baseline's updates do harm", async () => {
    const state = (outcome: Outcome) => ({ result: { checks: [{ name: "state-after-updates", outcome }] } });
    const [harmful, harmless] = [state("wrong"), state("correct")];
    const gates = [
      await simulate(harmful, harmless),
      await simulate(harmful, harmful),
      await simulate(harmless, harmful),
    ];
    expect(gates.map((gate) => [gate.of("state-after-updates")?.answers, passesGate(gate, false)])).toEqual([
      ["fixed", true],
      ["wrong-in-both", false],
      ["newly-wrong", false],
    ]);
  });

  it("pass over a known failure of both, but not one that is new", async () => {
    const [wrong, known] = [{ outcomes: { op0: "wrong" as const } }, { knownFailures: ["op0"] }];
    const both = await simulate(wrong, wrong, known);
    expect(both.of("op0")).toMatchObject({ verdict: "no-change", answers: "wrong-in-both" });
    expect(passesGate(both, false)).toBe(true);
    expect((await simulate({}, wrong, known)).of("op0")?.verdict).toBe("regression");
  });

  it("make a lost count a regression, and a baseline that fails no improvement", async () => {
    const result = { checks: [{ name: "count-after-load", outcome: "wrong" as const }] };
    expect(await simulate({}, { result })).toMatchObject({ regressions: ["count-after-load"], rounds: 1 });
    expect((await simulate({ result, outcomes: { op0: "error" } }, {})).verdict).toBe("inconclusive");
  });
});
