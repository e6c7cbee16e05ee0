import { permutation } from "../../../src/datasets/random.js";
import { judgementsIn } from "../../../src/evidence/gate.js";
import type { RunResult } from "../../../src/evidence/run.js";
import type { Sample } from "../../../src/evidence/samples.js";
import { runGate } from "../../../src/methods/gate/gate.js";
import { Rounds } from "../../../src/methods/gate/standing.js";
import { isTimed, type Outcome } from "../../../src/operations/operation.js";
import { MACHINE } from "../../support/evidence.js";

export const NAMES = Array.from({ length: 12 }, (_, index) => `op${index}`);

/** Seeded, nearly normal noise with a standard deviation of 1. */
export function noise(seed: number): () => number {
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
  /** Of a round with some operations. */
  peak?: (names: readonly string[]) => number;
}

/** A gate on made-up systems. Each process has a bias of its own for each operation, and a round takes 3 s. */
export function simulate(
  baseline: Side,
  candidate: Side,
  { seed = 1, spread = 0.02, ...options } = {} as Record<string, unknown> & { seed?: number; spread?: number },
) {
  const normal = noise(seed);
  let clock = 0;
  const run = (
    { factors = {}, outcomes = {}, digests = {}, result, peak }: Side,
    names: readonly string[],
    group: number,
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
      return [{ ...sample, phase: "warm-up" }, sample, sample];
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
      figures: {
        loadSeconds: value("load time"),
        restingMemoryBytes: 1e8 * value("resting memory"),
        ...(peak && { peakMemoryBytes: 1e8 * peak(names) * value("peak") }),
      },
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
  const limits = { threshold: 0.05, margin: 0.15, floor: 1e-5 };
  const rules = { operations: NAMES, limits, knownFailures: [], unchecked: false, ...options };
  const [rounds, said, played] = [new Rounds(rules), [], []];
  return runGate({
    budgetSeconds: 60,
    ...rules,
    now: () => clock,
    say: (text) => said.push(text),
    play: async (round, focus) => {
      clock += 3;
      played.push(focus);
      return rounds.add([run(baseline, focus.operations, round), run(candidate, focus.operations, round)], focus.whole);
    },
  }).then((result) => ({
    ...result,
    runs: rounds.runs(),
    said,
    played,
    seconds: clock,
    of: (name: string) => judgementsIn(result).find((judged) => judged.name === name),
    regressions: judgementsIn(result)
      .filter(({ verdict }) => verdict === "regression")
      .map(({ name }) => name),
  }));
}
