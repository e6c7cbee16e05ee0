import { onTestFinished } from "vitest";
import { listSystems, resolveSystem } from "../../src/systems/resolve.js";
import type { System } from "../../src/systems/system.js";
import { configFrom } from "./commanded/entries.js";
import { Yard } from "./managed.js";

const listed = await listSystems({ systems: new Map() });

export const absent = (name: string): boolean =>
  !process.env.CI && !listed.find((each) => each.name === name)?.available;

/** These halve the CPU time of a start. */
const QUICK = ["-XX:TieredStopAtLevel=1", "-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote"];

/** A built-in system for a test that times nothing, and so does not warm it. */
export async function quickSystem(name: string): Promise<System> {
  const yard = new Yard();
  onTestFinished(() => yard.close());
  const config = await configFrom(yard, JSON.stringify({ systems: { neo4j: { javaOptions: QUICK } } }));
  return { ...(await resolveSystem(name, config)), jit: false };
}
