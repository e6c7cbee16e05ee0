import type { TaskResult } from "../reference/task.js";
import type { TaskSummary } from "../reference/task-summary.js";
import type { Resource } from "./exhaustion.js";
import type { Answer, Row } from "./request.js";
import type { Spill } from "./spill.js";

/** What a system sent back, unparsed, so that parsing stays outside the clock. */
export interface Reply {
  /** The round trip that the client saw: from handing over the request to the last byte of the reply. */
  readonly seconds: number;
  /** The adapter's own clock, where it has one. */
  readonly ownSeconds?: number;
  /** What the system's processes spent on it, where that is known exactly. */
  readonly cpuSeconds?: number;
  /** Of a task, where the system counts them. */
  readonly edgesTraversed?: number;
  /** Spent on inflating after the last byte. A clock of the caller's own has to leave it out. */
  readonly inflatingSeconds?: number;
  /** What was unusual in the way that it came. It is recorded with the answer. */
  readonly deviations?: readonly string[];
  /** In lower case and without parameters; empty if the system named none. */
  readonly mediaType: string;
  readonly body: Buffer;
  /** In place of `body`, for a long reply to a user's query. Whoever reads it closes it. */
  readonly spill?: Spill;
  /** The system's own hint that the answer may be incomplete, such as a row-cap header. It explains a wrong answer. */
  readonly hint?: { readonly says: string; readonly fix: string };
}

/** What a system gave for a graph task. */
export interface TaskReply {
  readonly result: TaskResult;
  /** In place of `result`, which is then empty, from an engine that prints no more than this. */
  readonly summary?: TaskSummary;
  /** The round trip, which includes writing the result out. */
  readonly seconds: number;
  /** The adapter's own clock, stopped with the result in memory. Kernels are compared by it. A server has none. */
  readonly ownSeconds?: number;
  /** The CPU time of all the system's threads while that clock ran, if the adapter can see it. */
  readonly cpuSeconds?: number;
  /** The least time that the clock can show, where it is coarse. An `ownSeconds` of 0 is then no fault, and no time. */
  readonly clockStepSeconds?: number;
  /** How the system's own definition was turned into the task's, such as by scaling. */
  readonly conversions: readonly { readonly name: string; readonly reason: string }[];
}

/** The system under test failed. Anything else that is thrown is a fault of the harness, and is never blamed on it. */
export class SystemFailure extends Error {
  override readonly name = "SystemFailure";

  /**
   * @param state `unsettled` when the system may be dead or still working, so that it needs recovery
   * @param exhausted what it ran out of, where that is known to be the cause
   */
  constructor(
    readonly outcome: "error" | "timeout" | "unsupported",
    message: string,
    readonly state: "ready" | "unsettled" = "ready",
    readonly exhausted?: Resource,
  ) {
    super(message);
  }
}

/** A wrong answer in full, beside one right answer. */
export interface Answers {
  readonly expected: Answer;
  readonly received: Answer;
  /** The rows at fault, in the columns of `expected`, where the two may also differ in ways that are allowed. */
  readonly fault?: { readonly missing: readonly Row[]; readonly unexpected: readonly Row[] };
}

/** How a reply compares with the expectation. */
export type Verdict =
  | {
      readonly outcome: "correct" | "unchecked";
      /** Solutions or triples returned; 1 for ASK. */
      readonly rows: number;
      /** Honest differences worth noting, such as xsd:int for xsd:integer. */
      readonly deviations: readonly string[];
      /** What was checked, and against what, where that is not the whole answer against the suite's own oracle. */
      readonly notes?: readonly string[];
      /** Of an unchecked answer, for comparing systems with each other. */
      readonly digest?: string;
    }
  | {
      /** `error` when the reply cannot be read at all, and `unsupported` when it shows that the system lacks a feature. */
      readonly outcome: "wrong" | "error" | "unsupported";
      readonly message: string;
      /** A few missing (`- `) and unexpected (`+ `) rows, from `shortDiff`. */
      readonly diff?: string;
      readonly fix?: string;
      /** So that a wrong answer can be filed. */
      readonly answers?: Answers;
      readonly notes?: readonly string[];
    };

/** The verdict on an answer of so many rows that nothing could check. */
export function uncheckedRows(rows: number, why: string): Verdict & { outcome: "unchecked" } {
  return { outcome: "unchecked", rows, deviations: [], notes: [`unchecked: ${why}`] };
}
