import { createReadStream, existsSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

/** One operation in the last block of the results log. */
export interface Count {
  readonly runs: number;
  readonly errors: number;
}

/** What the results log says when the benchmark ends. */
export interface Results {
  readonly counts: ReadonlyMap<string, Count>;
  readonly operationsPerSecond: number;
  readonly queriesPerSecond: number;
}

/** A line of the brief log, from after the warm-up. */
export interface Execution {
  readonly name: string;
  /** `wrong` is a write that the driver did not find applied when it looked. */
  readonly outcome: "unchecked" | "error" | "wrong";
  readonly id: number;
  readonly milliseconds: number;
  readonly rows: number | null;
}

const WRITES =
  /\((\d+) CW Inserts \((\d+) errors\), (\d+) CW Updates \((\d+) errors\), (\d+) CW Deletions \((\d+) errors/;
const READ = /^\s*(\d+)\s+(Q\d+)\s+queries \(.*, (\d+) errors\)/;
const RATE = /^\s*(\S+) average (operations|queries) per second/;
const EXECUTED =
  /\[(?:query(\d+)|(insert|update|delete))\.txt, id:(\d+), [^\]]*\] Query executed, execution time : (\d+) ms(?:, results : (\d+))? ?(.*)/;

/** For a write that fails its spot check, the driver logs the time since 1970 as the duration. */
const TIME_OF_DAY_MILLISECONDS = 1e12;

/** A log's lines, with those of the parts that have rolled over: .1 is the newest of them. */
async function* linesOf(folder: string, log: string): AsyncGenerator<string> {
  const path = join(folder, `semantic_publishing_benchmark_${log}.log`);
  const parts = existsSync(path) ? [path] : [];
  while (parts.length > 0 && existsSync(`${path}.${parts.length}`)) parts.unshift(`${path}.${parts.length}`);
  for (const part of parts)
    yield* createInterface({ input: createReadStream(part), crlfDelay: Number.POSITIVE_INFINITY });
}

/** The log gains a block each second. This is the last whole one, if there is any. */
export async function readResults(folder: string): Promise<Results | undefined> {
  let last: Results | undefined;
  let counts = new Map<string, Count>();
  let operationsPerSecond = Number.NaN;
  const count = (name = "", runs?: string, errors?: string): unknown =>
    counts.set(name, { runs: Number(runs), errors: Number(errors) });
  for await (const line of linesOf(folder, "results")) {
    const [writes, read, rate] = [WRITES.exec(line), READ.exec(line), RATE.exec(line)];
    if (line.startsWith("Seconds : ")) counts = new Map();
    if (writes) ["insert", "update", "delete"].map((name, at) => count(name, writes[2 * at + 1], writes[2 * at + 2]));
    if (read) count(read[2], read[1], read[3]);
    if (rate?.[2] === "operations") operationsPerSecond = Number(rate[1]);
    else if (rate) last = { counts, operationsPerSecond, queriesPerSecond: Number(rate[1]) };
  }
  return last;
}

export async function readExecutions(folder: string): Promise<Execution[]> {
  const executions: Execution[] = [];
  for await (const line of linesOf(folder, "queries_brief")) {
    const [, read, write, id, time, rows, aside = ""] = EXECUTED.exec(line) ?? [];
    const failed = aside.includes("query error");
    // Any other remark marks a query of the warm-up.
    if (time === undefined || (aside.trim() !== "" && !failed)) continue;
    const milliseconds = Number(time);
    const outcome = failed ? (milliseconds > TIME_OF_DAY_MILLISECONDS ? "wrong" : "error") : "unchecked";
    executions.push({
      name: write ?? `Q${read}`,
      outcome,
      id: Number(id),
      milliseconds,
      rows: rows ? Number(rows) : null,
    });
  }
  return executions;
}

/** The driver's validation phase, whose findings are only printed. */
export class Validation {
  /** By operation. */
  readonly errors = new Map<string, number>();
  /** Why the findings on reads say nothing of the store, if so. */
  flaw?: string;
  private subject?: string;

  /** Takes each line of the driver's standard output. */
  hear(line: string): void {
    const [, write, read] = /^\s*(?:validating (INSERT|UPDATE|DELETE) operation|Query (\d+)) :\s*$/.exec(line) ?? [];
    const errors = /^\s*(\d+) errors\b/.exec(line)?.[1];
    if (write ?? read) this.subject = write?.toLowerCase() ?? `Q${read}`;
    if (errors !== undefined && this.subject) {
      this.errors.set(this.subject, Number(errors));
      this.subject = undefined;
    }
    if (/Warning : Incon\w+ number of/.test(line)) this.flaw ??= "the reference data is not the official one";
    if (line.includes("No validation data files")) this.flaw ??= "data/validation has no .nq files";
  }
}
