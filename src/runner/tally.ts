import { hash } from "node:crypto";
import type { CheckResult, Explanation, OperationResult, Rewrite } from "../evidence/run.js";
import type { Sample } from "../evidence/samples.js";
import { isFailure, OUTCOMES, type Outcome, type Parameters } from "../operations/operation.js";
import type { Step } from "../operations/session.js";
import type { OperationLabel } from "../operations/workload.js";
import { type Attempt, type Failure, failed } from "./attempt.js";

interface Progress {
  outcome: Outcome;
  explanation?: Explanation;
  readonly rewrites: Map<string, Rewrite>;
  readonly deviations: Set<string>;
  readonly notes: Set<string>;
  /** Each timed request that had an unchecked answer, with that answer's digest. */
  readonly answers: Set<string>;
  /** How many of its samples are `unchecked`. */
  unchecked: number;
  /** Where its samples are. */
  readonly places: number[];
}

export interface NamedFailure extends Failure {
  readonly name: string;
}

/** What a session has seen so far: samples, outcomes, checks and taints. */
export class Tally {
  readonly checks: CheckResult[] = [];
  readonly taints: string[] = [];
  /** The first wrong answer, error or timeout, with the name of its check or operation. */
  firstFailure?: NamedFailure;
  /** Whether the store's files left the page cache after the last load or restart, and why not, if they ever stayed. */
  pageCacheDropped = false;
  pageCacheKept?: string;
  private taken: Sample[] = [];
  private readonly operations = new Map<string, Progress>();
  /** Where the sample of each step of a mix is. */
  private readonly places = new Map<Step<OperationLabel>, number>();
  private tainted = false;

  get samples(): readonly Sample[] {
    return this.taken;
  }

  /** Whether the operation has ended without a time, so that more samples would add nothing. */
  hasEnded(plan: OperationLabel): boolean {
    return this.operations.get(plan.name)?.explanation !== undefined;
  }

  /** Whether the operation has an outcome so far. */
  knows(plan: OperationLabel): boolean {
    return this.operations.has(plan.name);
  }

  end(plan: OperationLabel, outcome: Outcome, explanation: Explanation): void {
    Object.assign(this.progressOf(plan), { outcome, explanation });
  }

  add(
    step: Step<OperationLabel>,
    position: number,
    parameters: Parameters,
    attempt: Attempt,
    startSeconds?: number,
  ): void {
    const { plan, phase, group, choice, mix } = step;
    if (mix !== undefined) this.places.set(step, this.taken.length);
    this.progressOf(plan).places.push(this.taken.length);
    const success = failed(attempt) ? undefined : attempt;
    this.taken.push({
      operation: plan.name,
      phase,
      position,
      group,
      choice,
      outcome: attempt.outcome,
      seconds: success?.reply.seconds ?? null,
      ownSeconds: success?.reply.ownSeconds ?? null,
      cpuSeconds: success?.reply.cpuSeconds,
      edgesTraversed: success?.reply.edgesTraversed,
      rows: success?.rows ?? null,
      tainted: this.tainted,
      pageCacheDropped: (this.pageCacheDropped && phase.startsWith("cold")) || undefined,
      ...(mix !== undefined && { mix, startSeconds }),
    });
    this.heed(step, parameters, attempt);
  }

  /** Says what a later check showed of a step of a mix, which has been `unchecked` so far. */
  revise(step: Step<OperationLabel>, parameters: Parameters, attempt: Attempt): void {
    const at = this.places.get(step) as number;
    const found = failed(attempt) ? { seconds: null, ownSeconds: null, cpuSeconds: undefined } : { rows: attempt.rows };
    this.taken[at] = { ...(this.taken[at] as Sample), outcome: attempt.outcome, ...found };
    const progress = this.progressOf(step.plan);
    if (--progress.unchecked === 0 && progress.outcome === "unchecked") progress.outcome = "correct";
    // An operation is explained by the first of its gravest failures.
    if (!progress.explanation || OUTCOMES.indexOf(attempt.outcome) < OUTCOMES.indexOf(progress.outcome))
      this.heed(step, parameters, attempt);
  }

  private heed({ plan, phase, choice }: Step<OperationLabel>, parameters: Parameters, attempt: Attempt): void {
    const progress = this.progressOf(plan);
    const success = failed(attempt) ? undefined : attempt;
    if (attempt.outcome === "unchecked") progress.unchecked++;
    for (const rewrite of attempt.rewrites) progress.rewrites.set(rewrite.name, rewrite);
    for (const deviation of success?.deviations ?? []) progress.deviations.add(deviation);
    for (const note of attempt.notes ?? []) progress.notes.add(note);
    if (success?.digest && phase === "timed") progress.answers.add(`${choice} ${success.digest}`);
    if (OUTCOMES.indexOf(attempt.outcome) < OUTCOMES.indexOf(progress.outcome)) progress.outcome = attempt.outcome;
    if (failed(attempt)) progress.explanation = { ...attempt.explanation, parameters };
    if (failed(attempt) && attempt.outcome !== "unsupported") this.firstFailure ??= { ...attempt, name: plan.name };
  }

  /** Says what a later look at the data showed of a write that has been `unchecked` so far. */
  settle(plan: OperationLabel, outcome: "correct" | "unchecked" | "wrong", explanation: Explanation): void {
    const [progress, finding] = [this.operations.get(plan.name), explanation.message];
    if (!progress || this.hasEnded(plan)) return;
    if (outcome === "wrong") {
      this.end(plan, outcome, explanation);
    } else if (progress.outcome === "unchecked") {
      progress.outcome = outcome;
      progress.notes.add(outcome === "unchecked" ? `unchecked: ${finding}` : finding);
      for (const at of progress.places) this.taken[at] = { ...(this.taken[at] as Sample), outcome };
    }
  }

  /** Notes a check. One that is made twice keeps its first failure. */
  check(name: string, failure?: Failure): void {
    const outcome = failure?.outcome === "unsupported" ? "error" : (failure?.outcome ?? "correct");
    if (failure) this.firstFailure ??= { ...failure, name };
    this.note({ name, outcome, explanation: failure?.explanation });
  }

  /** Notes a check that could not be made. */
  unchecked(name: string, message: string): void {
    this.note({ name, outcome: "unchecked", explanation: { message } });
  }

  private note(result: CheckResult): void {
    const index = this.checks.findIndex(({ name }) => name === result.name);
    const earlier = this.checks[index]?.outcome;
    if (earlier === undefined) this.checks.push(result);
    else if (!isFailure(earlier) && result.outcome !== "correct") this.checks[index] = result;
  }

  /** Marks the samples from now on, or all of them, as unfit for any ratio. */
  taint(which: "later" | "all", reason: string): void {
    if (!this.tainted || which === "all") this.taints.push(reason);
    this.tainted = true;
    if (which === "all") this.taken = this.taken.map((sample) => ({ ...sample, tainted: true }));
  }

  result(plan: OperationLabel): OperationResult {
    const progress = this.operations.get(plan.name);
    if (!progress) throw new Error(`the suite never asked for ${plan.name}`);
    const { outcome, explanation, rewrites, deviations, notes, answers } = progress;
    const digested = outcome === "unchecked" && answers.size > 0;
    return {
      name: plan.name,
      outcome,
      explanation,
      rewrites: [...rewrites.values()],
      deviations: [...deviations],
      ...(notes.size > 0 && { checking: [...notes] }),
      ...(digested && { answerDigest: hash("sha256", [...answers].sort().join("\n")) }),
    };
  }

  private progressOf(plan: OperationLabel): Progress {
    const progress = this.operations.get(plan.name) ?? {
      outcome: "correct",
      rewrites: new Map(),
      deviations: new Set(),
      notes: new Set(),
      answers: new Set(),
      unchecked: 0,
      places: [],
    };
    this.operations.set(plan.name, progress);
    return progress;
  }
}
