import type { Explanation, OperationResult, Rewrite } from "../../evidence/run.js";
import type { Sample } from "../../evidence/samples.js";
import { valueIn } from "../../grouped.js";
import { OUTCOMES, type Outcome } from "../../operations/operation.js";
import type { OperationPlan } from "../../operations/workload.js";
import { type Attempt, type Failure, failed } from "../../runner/attempt.js";
import type { Acknowledged, Showing } from "../../runner/concurrent.js";
import type { Entry } from "./pool.js";

/** A sample whose outcome may yet change: an update is judged only when it is read back. */
export type Draft = { -readonly [Key in keyof Sample]: Sample[Key] };

export interface Logged {
  readonly entry: Entry;
  readonly sample: Draft;
}

/** An update that was sent, and is still to be judged and undone. */
export type Pending = Logged & Pick<Acknowledged, "from" | "to">;

/** When a request was due and how long it took from then, in seconds since its phase began. */
export interface Timing {
  readonly phase: "warm-up" | "timed";
  readonly group: number;
  readonly start: number;
  readonly seconds: number;
}

const NOT_READ_BACK = "unchecked: some of its updates could not be read back";

interface Notes {
  failure?: { readonly outcome: Outcome; readonly explanation: Explanation };
  readonly rewrites: Map<string, Rewrite>;
  readonly deviations: Set<string>;
  readonly checking: Set<string>;
}

/** What one level has seen. Unlike in an ordinary run, an operation that fails stays in the mix. */
export class Log {
  readonly samples: Draft[] = [];
  readonly pending: Pending[] = [];
  /** Whether the system may be dead or still working. */
  unsettled = false;
  /** Whether the store may hold an update. */
  written = false;
  readonly #notes = new Map<OperationPlan, Notes>();

  add(entry: Entry, { phase, group, start, seconds }: Timing, attempt: Attempt, repeat: boolean): Draft {
    const success = failed(attempt) ? undefined : attempt;
    const sample: Draft = {
      operation: entry.plan.name,
      phase,
      position: this.samples.length + 1,
      group,
      choice: entry.choice,
      outcome: attempt.outcome,
      seconds: success ? seconds : null,
      ownSeconds: null,
      rows: entry.plan.kind === "read" ? (success?.rows ?? null) : null,
      tainted: false,
      startSeconds: start,
      repeat,
    };
    this.samples.push(sample);
    const notes = this.#notesOf(entry.plan);
    for (const rewrite of attempt.rewrites) notes.rewrites.set(rewrite.name, rewrite);
    if (failed(attempt)) this.fail({ entry, sample }, attempt);
    for (const deviation of success?.deviations ?? []) notes.deviations.add(deviation);
    for (const note of attempt.notes ?? []) notes.checking.add(note);
    return sample;
  }

  /** An operation is explained by the first of its gravest failures. */
  fail({ entry, sample }: Logged, { outcome, explanation, unsettled }: Failure): void {
    this.unsettled ||= unsettled;
    if (OUTCOMES.indexOf(outcome) < OUTCOMES.indexOf(sample.outcome)) sample.outcome = outcome;
    sample.seconds = null;
    const notes = this.#notesOf(entry.plan);
    if (notes.failure && OUTCOMES.indexOf(notes.failure.outcome) <= OUTCOMES.indexOf(outcome)) return;
    notes.failure = { outcome, explanation: { ...explanation, parameters: entry.operation.parameters } };
  }

  /** Says what the store's state showed of an update. */
  settle(logged: Logged, showing: Showing): void {
    if ("explanation" in showing) this.fail(logged, showing);
    else logged.sample.outcome = showing.outcome;
    for (const note of showing.notes ?? []) this.#notesOf(logged.entry.plan).checking.add(note);
  }

  /** The results of those operations that were asked for. */
  results(): Map<string, OperationResult> {
    const unchecked = new Set<string>();
    for (const { operation, outcome } of this.samples) if (outcome === "unchecked") unchecked.add(operation);
    const results = [...this.#notes].map(
      ([{ name, kind, restore }, { failure, rewrites, deviations, checking }]): OperationResult => {
        const outcome = unchecked.has(name) ? "unchecked" : "correct";
        return {
          name,
          outcome,
          ...failure,
          rewrites: [...rewrites.values()],
          deviations: [...deviations],
          checking: [...checking, ...(kind === "write" && !restore && outcome === "unchecked" ? [NOT_READ_BACK] : [])],
        };
      },
    );
    return new Map(results.map((result) => [result.name, result]));
  }

  #notesOf(plan: OperationPlan): Notes {
    return valueIn(this.#notes, plan, () => ({ rewrites: new Map(), deviations: new Set(), checking: new Set() }));
  }
}
