import type { Explanation, Rewrite } from "../evidence/run.js";
import { checkReply } from "../operations/check.js";
import type { Resource } from "../operations/exhaustion.js";
import { judgeReply } from "../operations/judge.js";
import type { Aftermath, Check, Operation, Read, Request, Write } from "../operations/operation.js";
import { type Reply, SystemFailure, type Verdict } from "../operations/reply.js";
import type { Probe } from "../operations/standard.js";
import { type CpuMeter, metered } from "../systems/process/cpu-meter.js";
import type { Asked, PreparedRequest } from "../systems/system.js";
import { explanationOf } from "./filing.js";

/** A request that was answered as it should be. */
export interface Success {
  readonly outcome: "correct" | "unchecked";
  readonly reply: Reply;
  readonly rows: number | null;
  readonly deviations: readonly string[];
  readonly notes?: readonly string[];
  readonly digest?: string;
  readonly rewrites: readonly Rewrite[];
}

export interface Failure {
  readonly outcome: "wrong" | "error" | "timeout" | "unsupported";
  readonly explanation: Explanation;
  readonly rewrites: readonly Rewrite[];
  /** The system may be dead or still working. */
  readonly unsettled: boolean;
  /** What it ran out of, where that is known to be the cause. */
  readonly exhausted?: Resource;
  /** What came back, if anything did. */
  readonly reply?: Reply;
  readonly notes?: readonly string[];
}

export type Attempt = Success | Failure;

export function failed(attempt: Attempt): attempt is Failure {
  return "explanation" in attempt;
}

/** Turns a fault of the system into a failure. Anything else is a fault of the harness, and is thrown on. */
export function failureOf(error: unknown, request?: string, rewrites: readonly Rewrite[] = []): Failure {
  if (!(error instanceof SystemFailure)) throw error;
  const explanation = { message: error.message, request };
  const { outcome, state, exhausted } = error;
  return { outcome, explanation, rewrites, unsettled: state === "unsettled", exhausted };
}

/** Sends one request and checks its reply. Only the sending is inside the clock. */
export async function ask(
  connection: Asked,
  { request, expected, standard }: Pick<Read, "request" | "expected" | "standard">,
  timeoutSeconds: number,
  meter?: CpuMeter,
): Promise<Attempt> {
  let sent: { text: string; rewrites: readonly Rewrite[] } = { text: request.text, rewrites: [] };
  let reply: Reply;
  try {
    const prepared = connection.prepare(request);
    sent = prepared;
    const [received, cpuSeconds] = await metered(meter, () => prepared.send(timeoutSeconds));
    reply = meter ? { ...received, cpuSeconds } : received;
  } catch (error) {
    return failureOf(error, sent.text, sent.rewrites);
  }
  return judge(reply, { request, expected, standard }, sent);
}

/** Checks the reply to a request that was sent as `sent`. */
export async function judge(
  reply: Reply,
  { request, expected, standard }: Pick<Read, "request" | "expected" | "standard">,
  sent: { readonly text: string; readonly rewrites: readonly Rewrite[] },
): Promise<Attempt> {
  const verdict =
    standard && request.form !== "update"
      ? await judgeReply(reply, request.form, standard)
      : checkReply(reply, request.form, expected);
  return attemptOf(verdict, reply, { text: sent.text, rewrites: sent.rewrites, query: request });
}

export function attemptOf(
  verdict: Verdict,
  reply: Reply,
  sent: { readonly text: string; readonly rewrites: readonly Rewrite[]; readonly query?: Request },
): Attempt {
  // Node 20 takes microseconds to add to an object that began with a spread.
  if ("rows" in verdict) return { reply, rewrites: sent.rewrites, ...verdict };
  return {
    outcome: verdict.outcome,
    explanation: explanationOf(verdict, reply, sent),
    notes: verdict.notes,
    rewrites: sent.rewrites,
    unsettled: false,
    reply,
  };
}

/** For an attempt whose reply is no answer, or was not read: it must not count as an empty one. */
export function uncounted(attempt: Attempt): Attempt {
  return failed(attempt) ? attempt : { ...attempt, rows: null };
}

/** @param doubts is given the reasons of the steps that could not be checked */
export async function firstFailure(
  connection: Asked,
  steps: readonly (Check | { readonly request: Request })[],
  timeoutSeconds: number,
  doubts: string[] = [],
): Promise<Failure | undefined> {
  for (const step of steps) {
    const attempt = await ask(connection, step, timeoutSeconds);
    if (failed(attempt)) return attempt;
    if (attempt.outcome === "unchecked") doubts.push(...(attempt.notes ?? []));
  }
  return undefined;
}

export const UNDOING = "undoing the update";

/** Reports a failure that came after an update as the update's own, with both texts. */
export function after(write: Write, stage: string, failure: Failure): Failure {
  const { message, request, filing } = failure.explanation;
  const updates = [write.request, ...(stage === UNDOING ? write.undo : [])];
  return {
    ...failure,
    outcome: failure.outcome === "unsupported" ? "error" : failure.outcome,
    explanation: {
      ...failure.explanation,
      message: `${stage}: ${message}`,
      request: `${write.request.text.trim()}\n\n# ${stage}\n${request ?? ""}`,
      ...(filing && { filing: { ...filing, update: updates.map(({ text }) => text).join("\n;\n") } }),
    },
  };
}

/** An attempt, and whether the store is known to hold the data as loaded afterwards. */
export interface Execution {
  readonly attempt: Attempt;
  readonly restored: boolean;
}

async function executeWrite(
  connection: Asked,
  write: Write,
  timeoutSeconds: number,
  meter?: CpuMeter,
): Promise<Execution> {
  const update = await ask(connection, { request: write.request }, timeoutSeconds, meter);
  if (failed(update) && update.unsettled) return { attempt: update, restored: false };
  const doubts: string[] = write.applied.length > 0 ? [] : ["unchecked: no query reads the update back"];
  const notApplied = failed(update) ? undefined : await firstFailure(connection, write.applied, timeoutSeconds, doubts);
  const failure = failed(update) ? update : notApplied && after(write, "reading back after the update", notApplied);
  if (failure?.unsettled) return { attempt: failure, restored: false };

  // An update that failed may have been applied in part, so it is undone like any other.
  const undo = [...write.undo.map((request) => ({ request })), ...write.undone];
  const notUndone = await firstFailure(connection, undo, timeoutSeconds);
  if (failure) return { attempt: { ...failure, unsettled: notUndone?.unsettled ?? false }, restored: !notUndone };
  if (notUndone) return { attempt: after(write, UNDOING, notUndone), restored: false };
  const done = { ...(update as Success), rows: null };
  return { attempt: doubts.length > 0 ? { ...done, notes: doubts } : { ...done, outcome: "correct" }, restored: true };
}

/** An update that cannot be undone. It is `correct` if a probe of the state that it leaves is, and none fails. */
async function executeLasting(
  connection: Asked,
  write: Write,
  { probes, notes }: Aftermath,
  timeoutSeconds: number,
  meter?: CpuMeter,
): Promise<Attempt> {
  const said = [...notes];
  const telling: Probe[] = [];
  const waiting = [...probes];
  for (const probe of waiting) {
    const before = probe.before && (await ask(connection, { ...probe, standard: probe.before }, timeoutSeconds));
    if (!before || !failed(before)) telling.push(probe);
    else if (before.unsettled) return after(write, "reading the data before the update", before);
    else {
      said.push(
        `a comparison of the state was left out, since it failed before the update too: ${before.explanation.message}`,
      );
      if (probe.instead) waiting.push(probe.instead);
    }
  }
  const update = await ask(connection, { request: write.request }, timeoutSeconds, meter);
  if (failed(update)) return update;
  let { outcome } = update;
  for (const probe of telling) {
    const attempt = await ask(connection, probe, timeoutSeconds);
    if (failed(attempt)) return after(write, "reading back after the update", attempt);
    if (attempt.outcome === "correct") outcome = "correct";
    said.push(...(attempt.notes ?? []));
  }
  if (outcome === "unchecked" && !said.some((note) => note.startsWith("unchecked: "))) {
    said.push("unchecked: nothing says what state the update should leave");
  }
  return { ...update, outcome, rows: null, notes: said };
}

/** Executes an operation. An update is read back, undone and read back again, all outside the clock and the meter. */
export async function execute(
  connection: Asked,
  operation: Operation,
  timeoutSeconds: number,
  meter?: CpuMeter,
): Promise<Execution> {
  if (operation.kind === "write" && operation.aftermath) {
    return {
      attempt: await executeLasting(connection, operation, operation.aftermath, timeoutSeconds, meter),
      restored: false,
    };
  }
  if (operation.kind === "write") return executeWrite(connection, operation, timeoutSeconds, meter);
  return { attempt: await ask(connection, operation, timeoutSeconds, meter), restored: true };
}

/** A request that the system refuses to prepare fails when it is sent, like any other that it refuses. */
export function preparedOrFailing(connection: Asked, request: Request): PreparedRequest {
  try {
    return connection.prepare(request);
  } catch (error) {
    return { text: request.text, rewrites: [], send: () => Promise.reject(error) };
  }
}
