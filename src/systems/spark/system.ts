import { InputError } from "../../errors.js";
import { SystemFailure } from "../../operations/reply.js";
import type { BuiltinEntry } from "../config-schema.js";
import { pythonSystem } from "../python/system.js";
import type { System } from "../system.js";
import { checkMaster, reachMaster } from "./master.js";
import { SPARK } from "./packaging.js";

/** A few times what a round takes on one core: about a second to schedule its jobs, and 2 s for a million edges. */
const roundSeconds = (edges: number): number => 5 + 1e-5 * edges;

/** Without a master, Spark runs in a process on this machine. */
export async function spark(name: string, { master = "", ...options }: BuiltinEntry = {}): Promise<System> {
  if (master) checkMaster(master);
  const system = await pythonSystem(name, { ...SPARK, env: { ASSAY_SPARK_MASTER: master } }, options);
  const start: System["start"] = async (given) => {
    await reachMaster(master || "local").catch((error) => {
      throw error instanceof InputError ? new SystemFailure("error", `${error.message}; ${error.fix}`) : error;
    });
    return system.start(given);
  };
  return { ...system, start, roundSeconds };
}
