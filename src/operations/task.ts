import type { Task, TaskResult } from "../reference/task.js";
import type { TaskSummary } from "../reference/task-summary.js";
import type { Parameters } from "./operation.js";
import type { Verdict } from "./reply.js";

/** A kernel, with the check of its result. The verdict's `rows` may count its work, such as the edges of TEPS. */
export interface GraphTask {
  readonly task: Task;
  readonly parameters?: Parameters;
  check(result: TaskResult): Verdict | Promise<Verdict>;
  /** For a system that prints only a summary: see `checkSummary`. Without it, such a system is `unsupported`. */
  checkSummary?(summary: TaskSummary): Verdict | Promise<Verdict>;
}

/** What was measured of an execution whose answer passed its check. */
export interface Timing {
  readonly roundTripSeconds: number;
  /** A task has it, unless the system is a server. */
  readonly ownSeconds?: number;
  readonly rows: number | null;
}
