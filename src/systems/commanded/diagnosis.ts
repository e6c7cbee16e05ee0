import { dirname } from "node:path";
import { SystemFailure } from "../../operations/reply.js";
import { freeBytes } from "../process/disk.js";
import type { Recipe } from "./recipe.js";

/** A write can fail with some blocks left, since stores grow their files in steps. */
const FULL_BYTES = 2 ** 20;

export async function isDiskFull(folder: string): Promise<boolean> {
  return ((await freeBytes(folder)) ?? FULL_BYTES) < FULL_BYTES;
}

/**
 * Puts the cause and the fix before a failure that comes of too little disk or memory. The disk is looked at too: a full
 * one has no room for the log that would say so, and a write to a mapped file fails as a fault of memory.
 */
export async function diagnosed(
  error: unknown,
  { name, builtin }: Pick<Recipe, "name" | "builtin">,
  folder: string,
  moreMemory = "free some of the machine's, or use less data",
): Promise<unknown> {
  if (!(error instanceof SystemFailure) || error instanceof Diagnosed) return error;
  const exhausted = (await isDiskFull(folder)) ? "disk" : error.exhausted;
  if (!exhausted) return error;
  const moreDisk = `free some in ${dirname(folder)}, or name a larger disk in ${builtin ? "TMPDIR" : "its dataDir"}`;
  // Nothing says who sent a SIGKILL.
  const hedge = exhausted === "memory" && /SIGKILL|code 137/.test(error.message) ? "probably " : "";
  const cause = `${name} ${hedge}ran out of ${exhausted === "disk" ? `disk space; ${moreDisk}` : `memory; ${moreMemory}`}`;
  return new Diagnosed("error", `${cause}: ${error.message}`, error.state, exhausted);
}

class Diagnosed extends SystemFailure {}
