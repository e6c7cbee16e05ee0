import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../../errors.js";
import { SystemFailure } from "../../operations/reply.js";
import type { Config } from "../config.js";
import type { Leftover } from "../leftovers.js";
import { Child, type Command, runToEnd } from "../process/child.js";
import { STOP_SCRIPT } from "../process/watchdog.js";
import { answering } from "./address.js";
import type { Values } from "./placeholders.js";
import { Recipe } from "./recipe.js";

const POLL_MILLISECONDS = 25;

/** Leaves the stop command where the watchdog finds it. While that file exists, the server may be running. */
export async function armStop(folder: string, { command, cwd = ".", env = {} }: Command): Promise<void> {
  const quote = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;
  const exports = Object.entries(env).map((pair) => `export ${quote(pair.join("="))}\n`);
  const script = `${exports.join("")}cd ${quote(cwd)} && exec ${command.map(quote).join(" ")}\n`;
  await writeFile(join(folder, STOP_SCRIPT), script, { mode: 0o600 });
}

export function disarmStop(folder: string): Promise<void> {
  return rm(join(folder, STOP_SCRIPT), { force: true });
}

/** Runs the stop command, if there is one. Its failure is returned, since it does not matter if the server is gone. */
export async function runStop(recipe: Recipe, folder: string, values: Values): Promise<SystemFailure | undefined> {
  if (!recipe.entry.stop) return undefined;
  try {
    const log = join(folder, `stop-${randomUUID()}.log`);
    const child = await Child.start(recipe.command(recipe.entry.stop, values), log, () => {});
    await runToEnd(child, `the stop command of ${recipe.name}`, recipe.stopSeconds);
    return undefined;
  } catch (error) {
    if (error instanceof SystemFailure) return error;
    throw error;
  }
}

/** Whether a condition comes to hold in time. */
export async function within(seconds: number, holds: () => Promise<boolean>): Promise<boolean> {
  const deadline = performance.now() + seconds * 1000;
  while (!(await holds())) {
    if (performance.now() > deadline) return false;
    await sleep(POLL_MILLISECONDS);
  }
  return true;
}

/** For `assay cleanup`. A note may come from anyone, so the command is that of the local assay.yaml. */
export async function stopLeftover(leftover: Leftover & { kind: "server" }, config: Config): Promise<void> {
  const { system, directory, ports } = leftover;
  // The watchdog has stopped it, and a second stop could reach a server that was started since.
  if (!existsSync(join(directory, STOP_SCRIPT))) return;
  const entry = config.systems.get(system);
  if (entry?.kind !== "server" || !entry.stop) {
    throw new InputError(
      `assay.yaml has no system ${system} with a stop command`,
      "give --config the file that the run used",
    );
  }
  const recipe = new Recipe(system, entry);
  const values = recipe.values(directory, ports);
  const failure = await runStop(recipe, directory, values);
  if (!(await within(failure ? 0 : recipe.stopSeconds, async () => !(await answering(recipe.urls(values)))))) {
    throw failure ?? new Error(`it still answers ${recipe.stopSeconds} s after its stop command`);
  }
  await disarmStop(directory);
}
