import { InputError } from "../errors.js";
import type { GateResult } from "./gate.js";
import type { RunJson } from "./json.js";

/** Runs have ended, and something of them could not be written. Their results are still good, and travel with the error. */
export class Unsaved extends InputError {
  constructor(
    cause: InputError,
    readonly runs: readonly RunJson[],
    readonly gate?: Omit<GateResult, "logRatios">,
  ) {
    super(cause.message, cause.fix);
  }
}

/** Waits for a write that follows the end of a run. */
export function saving<Result>(run: RunJson, write: Promise<Result>): Promise<Result> {
  return write.catch((error) => {
    throw error instanceof InputError ? new Unsaved(error, [run]) : error;
  });
}
