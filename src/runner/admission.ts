/* A system that cannot do what a trial asks fails its run, so that no run passes with nothing measured. */
import { SystemFailure } from "../operations/reply.js";
import { failureOf } from "./attempt.js";
import type { Session } from "./session.js";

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
