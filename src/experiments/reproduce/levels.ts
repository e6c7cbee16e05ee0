import { numbersAt } from "../../evidence/findings.js";
import type { Pointer } from "../../evidence/rdf.js";
import type { Given } from "../../options/schema.js";

/** The options that put a system under the load that some runs had. */
export function levelOptions(runs: readonly Pointer[]): Given {
  const loaded = runs.filter((run) => run.at("assay:windowSeconds") || run.at("assay:sharedQueue") === "true");
  const closed = loaded.filter((run) => !run.at("assay:offeredRate"));
  return {
    clients: numbersAt(closed, "assay:clients"),
    rate: numbersAt(loaded, "assay:offeredRate"),
    duration: numbersAt(loaded, "assay:durationSeconds")[0],
    writeShare: numbersAt(loaded, "assay:writeShare")[0] || undefined,
  };
}
