import { scrub } from "../../secrets/scrub.js";
import type { Description } from "../build.js";
import type { Name } from "../vocabulary.js";

/** No oracle saw another tool's answers, so none is `correct` or `wrong`. */
export type PeerOutcome = "unchecked" | "error" | "timeout";

export interface Execution {
  readonly outcome: PeerOutcome;
  /** Null for a failure. */
  readonly seconds: number | null;
  /** Which of the operation's requests it was, where the tool varies them. */
  readonly choice?: number;
}

/** All that some files say of an operation's times, in seconds. */
export interface Totals {
  /** Absent if the file does not say. */
  readonly count?: number;
  readonly mean: number;
  readonly min?: number;
  readonly max?: number;
}

export interface PeerOperation {
  readonly name: string;
  readonly outcome: PeerOutcome;
  /** Why it failed. */
  readonly message?: string;
  /** In the order in which they began, if the file has them. */
  readonly executions?: readonly Execution[];
  readonly totals?: Totals;
  /** The rows of every answer, if they were counted and agree. */
  readonly rows?: number;
  /** Further statements about its measurement. */
  readonly also?: Description;
}

/** What another tool's file says of one system under one workload. */
export interface PeerRun {
  readonly tool: {
    readonly suite: string;
    readonly version: string;
    readonly clock: Name;
    readonly transport?: string;
  };
  /** The same for the runs of one start of the tool, and for no others. */
  readonly batch: string;
  /** The tool's own name for the run. */
  readonly source?: string;
  readonly started?: Date;
  readonly ended?: Date;
  readonly systemName?: string;
  readonly systemVersion?: string;
  readonly dataTitle?: string;
  readonly clients?: number;
  /** Whether the file says that a warm-up went before. */
  readonly warmedUp?: boolean;
  readonly timeoutSeconds?: number;
  readonly operations: readonly PeerOperation[];
  /** What qualifies all its times. */
  readonly caveats: readonly string[];
  /** Further statements about the run, once the user has named its system. */
  also?(system: { readonly name: string; readonly version: string }): Description;
}

/** What the user knows, and the file may not say. */
export type Stated = Pick<PeerRun, "systemName" | "systemVersion" | "started">;

/** A tool's error message, as it may be recorded. */
export function quoted(message: string): string {
  return scrub(message, "echo").slice(0, 2000);
}
