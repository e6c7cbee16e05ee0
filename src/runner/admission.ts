/* A system that cannot do what a trial asks fails its run, so that no run passes with nothing measured. */
import { someOf } from "../errors.js";
import type { RunResult } from "../evidence/run.js";
import { isFailure } from "../operations/operation.js";
import { SystemFailure } from "../operations/reply.js";
import { failureOf } from "./attempt.js";
import type { Session } from "./session.js";
import type { NamedFailure } from "./tally.js";

/** The check that a run fails when all of its operations are unsupported. */
export const SUPPORT = "support";

/** Whether a system can be given RDF. One without SPARQL fails at its load, and is lost. */
export function admitToRdf(session: Session): boolean {
  if (session.supports("sparql")) return true;
  const failure = failureOf(
    new SystemFailure("unsupported", "the system has no SPARQL, and this suite is for RDF stores"),
  );
  session.tally.check("load", failure);
  session.lose("loading", failure);
  return false;
}

/** Fails a run whose operations are all unsupported, unless a check has failed it already. */
export function requireSupport(result: RunResult): { result: RunResult; failure?: NamedFailure } {
  const { operations, checks } = result;
  const idle = operations.length > 0 && operations.every(({ outcome }) => outcome === "unsupported");
  if (!idle || checks.some(({ outcome }) => isFailure(outcome))) return { result };
  const reasons = new Set(operations.flatMap(({ explanation }) => explanation?.message ?? []));
  const message = `nothing was measured, since every operation is unsupported: ${someOf([...reasons], 3)}`;
  const failure = { ...failureOf(new SystemFailure("unsupported", message)), name: SUPPORT };
  const check = { name: SUPPORT, outcome: "error", explanation: failure.explanation } as const;
  return { result: { ...result, checks: [...checks, check] }, failure };
}
