import { describe, expect, it } from "vitest";
import { permutation } from "../../src/datasets/random.js";
import type { RunResult } from "../../src/evidence/run.js";
import type { Sample } from "../../src/evidence/samples.js";
import { type GateOptions, runGate } from "../../src/gate/gate.js";
import { ERROR_RATE, errorRateAt, judgeRatios, LOOKS } from "../../src/gate/statistics.js";
import type { Outcome } from "../../src/operations/operation.js";
import { MACHINE } from "../support/evidence.js";

const NAMES = Array.from({ length: 12 }, (_, index) => `op${index}`);

/** Seeded, nearly normal noise with a standard deviation of 1. */
function noise(seed: number): () => number {
  const place = permutation(String(seed), "noise", 2 ** 30);
  let drawn = 0;
  const uniform = () => place(drawn++) / 2 ** 30;
  return () => 2 * (uniform() + uniform() + uniform() - 1.5);
}

interface Side {
  factors?: Record<string, number>;
  outcomes?: Record<string, Outcome>;
  result?: Partial<RunResult>;
}

/** A gate on made-up systems. Each process has a bias of its own for each operation, and a round takes 3 s. */
function simulate(
  baseline: Side,
  candidate: Side,
  { seed = 1, spread = 0.02, ...options } = {} as Partial<GateOptions> & { seed?: number; spread?: number },
) {
  const normal = noise(seed);
  let clock = 0;
  const run = ({ factors = {}, outcomes = {}, result }: Side, names: readonly string[], group: number): RunResult => {
    const value = (name: string) => (factors[name] ?? 1) * Math.exp(spread * normal());
    const samples = names.flatMap((operation) => {
      const rest = {
        phase: "timed",
        position: 1,
        group,
        choice: 0,
        ownSeconds: null,
        rows: 1,
        tainted: false,
      } as const;
      const sample: Sample = { ...rest, operation, outcome: "correct", seconds: value(operation) };
      return [sample, sample];
    });
    return {
      systemName: "made-up",
      disclosure: {} as RunResult["disclosure"],
      managed: true,
      machine: MACHINE,
      started: new Date(0),
      ended: new Date(0),
      timeoutSeconds: 1,
      figures: { loadSeconds: value("load time"), restingMemoryBytes: 1e8 * value("resting memory") },
      checks: [],
      operations: names.map((name) => ({ name, outcome: outcomes[name] ?? "correct", rewrites: [], deviations: [] })),
      samples,
      taints: [],
      ...result,
    };
  };
  return runGate({
    operations: NAMES,
    threshold: 0.05,
    budget: { seconds: 60, leastRounds: 5 },
    knownFailures: [],
    unchecked: false,
    now: () => clock,
    play: async (round, names) => {
      clock += 3;
      return [run(baseline, names, round), run(candidate, names, round)];
    },
    ...options,
  }).then(({ result }) => ({
    ...result,
    seconds: clock,
    of: (name: string) => [...result.operations, ...result.figures].find((judged) => judged.name === name),
    regressions: [...result.operations, ...result.figures]
      .filter(({ verdict }) => verdict === "regression")
      .map(({ name }) => name),
  }));
}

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

  it("pass over a known failure of both, but not one that is new", async () => {
    const [wrong, known] = [{ outcomes: { op0: "wrong" as const } }, { knownFailures: ["op0"] }];
    expect((await simulate(wrong, wrong, known)).of("op0")?.verdict).toBe("no-change");
    expect((await simulate({}, wrong, known)).of("op0")?.verdict).toBe("regression");
  });

  it("make a lost count a regression, and a baseline that fails no improvement", async () => {
    const result = { checks: [{ name: "count-after-load", outcome: "wrong" as const }] };
    expect(await simulate({}, { result })).toMatchObject({ regressions: ["count-after-load"], rounds: 1 });
    expect((await simulate({ result, outcomes: { op0: "error" } }, {})).verdict).toBe("inconclusive");
  });
});
