/* How a run within an envelope is put in the words of the scale contract. */
import type { ErrorClass, ScaleEvidence } from "../../evidence/scale/schema.js";
import type { System } from "../../systems/system.js";
import type { NamedFailure } from "../tally.js";
import type { Envelope } from "./guard.js";
import type { Account } from "./phases.js";

/** The scale contract's class for the first thing that went wrong in a run. */
function errorClassOf(failure: Pick<NamedFailure, "name" | "outcome" | "exhausted">): ErrorClass {
  const { name, outcome, exhausted } = failure;
  if (exhausted) return exhausted === "memory" ? "oom" : "disk_exhaustion";
  if (outcome === "timeout") return "timeout";
  // Neither depends on the graph: a missing program, a wrong address, or a system that cannot do what the suite asks.
  if (name === "start" || outcome === "unsupported") return "harness_error";
  // The contract has no class for a crash or a refusal. The system owed an answer, and gave no right one.
  return "incorrect_validation";
}

/** Why a step of the scale contract is not green. */
export interface Setback {
  readonly errorClass: ErrorClass;
  readonly phase: string;
  readonly message: string;
}

export function setbackOf(failure: NamedFailure): Setback {
  return { errorClass: errorClassOf(failure), phase: failure.name, message: failure.explanation.message };
}

/** The contract's timeout is on the whole step. If only the harness's share took it past that, the system is not to blame. */
export function overrun({ harnessSeconds, systemSeconds }: Account, { seconds }: Envelope = {}): Setback | undefined {
  if (seconds === undefined || harnessSeconds + systemSeconds <= seconds) return undefined;
  const shares = `the system took ${systemSeconds.toFixed(1)} s and the harness ${harnessSeconds.toFixed(1)} s`;
  const message = `${shares}, which together are above the envelope's ${seconds} s; allow more time`;
  return { errorClass: "harness_error", phase: "envelope", message };
}

/** A limit that cannot be enforced is not claimed. */
export function claimedEnvelope({ managed }: System, envelope: Envelope = {}): ScaleEvidence["machine_envelope"] {
  const { diskBytes = null, memoryBytes = null, seconds = null } = envelope;
  return { disk_bytes: managed ? diskBytes : null, rss_bytes: managed ? memoryBytes : null, timeout_s: seconds };
}

export function envelopeNotes({ managed }: System): string[] {
  return managed ? [] : ["The system was not started here, so its memory and disk were neither seen nor limited."];
}
