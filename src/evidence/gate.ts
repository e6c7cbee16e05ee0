import type { OperationResult, RunResult } from "./run.js";

/** The baseline's and the candidate's, in that order. */
export type Pair<Value> = readonly [baseline: Value, candidate: Value];

/** What a gate's rules read of one system's run. Its record and its samples hold all of it. */
export interface Side extends Pick<RunResult, "checks" | "taints" | "samples"> {
  readonly operations: readonly Pick<OperationResult, "name" | "outcome" | "answerDigest">[];
}

/** How the answers of two builds stand to each other. They `differ` where there is no oracle, and neither is blamed. */
export const ANSWERS = ["newly-wrong", "wrong-in-both", "differ", "fixed"] as const;
export type Answers = (typeof ANSWERS)[number];

/** What a gate says of one operation or figure, and of the candidate as a whole. */
export type GateVerdict = "regression" | "improvement" | "no-change" | "inconclusive";

/** The name of the measure that is the geometric mean of all the operations that were timed. */
export const WHOLE = "whole workload";

/** The message of an operation that is right in both builds, and that no time is to decide. */
export const STILL_CORRECT = "correct on both, and not timed";

export interface Judgement {
  readonly name: string;
  readonly verdict: GateVerdict;
  /** Candidate over baseline; null, like its bounds, where there is none. */
  readonly ratio: number | null;
  /** The bound on which an alarm rests, and the one on which a pass does. Each is one-sided. */
  readonly low: number | null;
  readonly high: number | null;
  /** The rounds behind the ratio. */
  readonly rounds: number;
  /** Of an unstable one: the rounds that would decide it, if its ratio and spread stayed as they are. */
  readonly roundsNeeded?: number;
  /** Why the verdict does not come from times, or why they do not decide it. */
  readonly message?: string;
  readonly answers?: Answers;
  /** It fails the gate even if it is no regression. */
  readonly fails?: boolean;
}

export interface GateResult {
  readonly verdict: GateVerdict;
  /** One sentence on what was found, and what was ruled out. */
  readonly summary: string;
  /** As shares: 0.05 is 5%. The whole workload is held to the threshold, and each operation to the margin. */
  readonly threshold: number;
  readonly margin: number;
  /** A smaller difference in an operation's time does not count. */
  readonly floorSeconds: number;
  /** Of an alarm, and of a pass. */
  readonly confidence: number;
  readonly rounds: number;
  /** Of an inconclusive gate: the budget that would decide its unstable measures. */
  readonly secondsNeeded?: number;
  /** The geometric mean of the operations that were timed. */
  readonly overall: Judgement;
  readonly operations: readonly Judgement[];
  /** Load time and memory, where they can be seen, and any start, load or count that failed. */
  readonly figures: readonly Judgement[];
  /** The natural logarithm of each round's ratio, by operation or figure. */
  readonly logRatios: Readonly<Record<string, readonly number[]>>;
  readonly started: Date;
  readonly ended: Date;
}

/** Whether a judgement fails the gate, with or without `--strict`. */
export function failsGate({ verdict, fails }: Judgement): boolean {
  return verdict === "regression" || fails === true;
}

/** Whether no operation got as far as bounds on its time, and the answers alone have not decided the gate. */
export function judgedNothing({ verdict, operations }: Pick<GateResult, "verdict" | "operations">): boolean {
  const judged = operations.some(({ high, message }) => high !== null || message === STILL_CORRECT);
  return verdict !== "regression" && verdict !== "improvement" && !judged;
}

export function judgementsIn({
  overall,
  operations,
  figures,
}: Pick<GateResult, "overall" | "operations" | "figures">): Judgement[] {
  return [overall, ...operations, ...figures];
}

export function passesGate(result: GateResult, strict: boolean): boolean {
  if (judgementsIn(result).some(failsGate) || judgedNothing(result)) return false;
  return !strict || result.verdict !== "inconclusive";
}

export function answersInWords(answers: string): string {
  return answers === "differ" ? "answers differ" : answers.replaceAll("-", " ");
}
