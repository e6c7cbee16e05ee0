import type { EventLoopUtilization } from "node:perf_hooks";
import type { Strain } from "../evidence/run.js";

/** Beyond this, a reply usually finds the harness busy with another, and waits for it inside the clock. */
const MOST_UTILISATION = 0.8;

export function strainSince(before: EventLoopUtilization): Strain {
  const { utilization } = performance.eventLoopUtilization(before);
  return { utilisation: utilization, bottleneck: utilization > MOST_UTILISATION };
}
