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

export interface Judgement {
  readonly name: string;
  readonly verdict: GateVerdict;
  /** Candidate over baseline; null, like the ends of its interval, where there is none. */
  readonly ratio: number | null;
  readonly low: number | null;
  readonly high: number | null;
  /** The rounds behind the ratio. */
  readonly rounds: number;
  /** Why the verdict does not come from times, where it does not. */
  readonly message?: string;
  readonly answers?: Answers;
  /** It fails the gate even if it is no regression. */
  readonly fails?: boolean;
}

export interface GateResult {
  readonly verdict: GateVerdict;
  /** As a share: 0.05 is 5%. */
  readonly threshold: number;
  /** That all the intervals hold together. */
  readonly confidence: number;
  readonly rounds: number;
  /** Each round took both systems through a whole sequence, step by step. */
  readonly inLockstep?: boolean;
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

/** Whether no operation was timed, and nothing was found to have changed. */
export function judgedNothing({ verdict, operations, figures }: GateResult): boolean {
  const timed = operations.some(({ ratio }) => ratio !== null);
  const improved = [...operations, ...figures].some((judgement) => judgement.verdict === "improvement");
  return verdict === "inconclusive" && !timed && !improved;
}

export function passesGate(result: GateResult, strict: boolean): boolean {
  if ([...result.operations, ...result.figures].some(failsGate) || judgedNothing(result)) return false;
  return !strict || result.verdict !== "inconclusive";
}

export function answersInWords(answers: string): string {
  return answers === "differ" ? "answers differ" : answers.replaceAll("-", " ");
}
