import { permutation } from "../../../src/datasets/random.js";
import type { RunResult } from "../../../src/evidence/run.js";
import type { Sample } from "../../../src/evidence/samples.js";
import { type GateRules, type GateStage, runGate } from "../../../src/methods/gate/gate.js";
import { isTimed, type Outcome } from "../../../src/operations/operation.js";
import { MACHINE } from "../../support/evidence.js";

export const NAMES = Array.from({ length: 12 }, (_, index) => `op${index}`);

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
  /** Of the answers of each round. */
  digests?: Record<string, (round: number) => string>;
  result?: Partial<RunResult>;
}

/** A gate on made-up systems. Each process has a bias of its own for each operation, and a round takes 3 s. */
export function simulate(
  baseline: Side,
  candidate: Side,
  { seed = 1, spread = 0.02, ...options } = {} as Partial<GateRules> & { seed?: number; spread?: number },
) {
  const normal = noise(seed);
  let clock = 0;
  const run = (
    { factors = {}, outcomes = {}, digests = {}, result }: Side,
    names: readonly string[],
    group: number,
    stage: GateStage,
  ): RunResult => {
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
      const [outcome, seconds] = [outcomes[operation] ?? "correct", value(operation)];
      const sample: Sample = { ...rest, operation, outcome, seconds: isTimed(outcome) ? seconds : null };
      return [...Array(stage === "retest" ? 4 : 1).fill({ ...sample, phase: "warm-up" }), sample, sample];
    });
    return {
      systemName: "made-up",
      disclosure: {
        name: "made-up",
        title: "A store",
        version: "1",
        transport: "http",
        configuration: { cache: "off" },
        storage: "unknown",
        indexes: "unknown",
      },
      managed: true,
      machine: MACHINE,
      started: new Date(0),
      ended: new Date(0),
      timeoutSeconds: 1,
      figures: { loadSeconds: value("load time"), restingMemoryBytes: 1e8 * value("resting memory") },
      checks: [],
      operations: names.map((name) => ({
        name,
        outcome: outcomes[name] ?? "correct",
        answerDigest: digests[name]?.(group),
        rewrites: [],
        deviations: [],
      })),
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
    play: async (round, names, stage) => {
      clock += 3;
      return [run(baseline, names, round, stage), run(candidate, names, round, stage)];
    },
    ...options,
  }).then(({ result, runs }) => ({
    ...result,
    runs,
    seconds: clock,
    of: (name: string) => [...result.operations, ...result.figures].find((judged) => judged.name === name),
    regressions: [...result.operations, ...result.figures]
      .filter(({ verdict }) => verdict === "regression")
      .map(({ name }) => name),
  }));
}
