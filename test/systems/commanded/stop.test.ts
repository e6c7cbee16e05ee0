import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { afterEach, beforeEach, expect, test } from "vitest";
import { packageFile } from "../../../src/package.js";
import { cleanUp } from "../../../src/systems/cleanup.js";
import type { Config } from "../../../src/systems/config.js";
import { isRunning, Yard } from "../managed.js";
import { configOf, DAEMON, pidOf, systemOf } from "./entries.js";

let yard: Yard;
beforeEach(() => {
  yard = new Yard();
});
afterEach(() => yard.close());

async function resultsOfCleanup(config: Config): Promise<string[]> {
  return (await cleanUp(yard.leftovers, config, { systems: [] })).map(({ result }) => result);
}

test("the watchdog runs stop after kill -9, and cleanup does not run it again", async () => {
  const config = await configOf(yard, {
    ...DAEMON,
    stop: `echo $WORD >> stops; ${DAEMON.stop}`,
    env: { WORD: "it's" },
  });
  const built = (name: string): string => JSON.stringify(pathToFileURL(packageFile(`dist/src/systems/${name}.js`)));
  const script = `
    const system = await (await import(${built("resolve")})).resolveSystem("mine", await (await import(${built("config")})).loadConfig());
    await system.start({ leftovers: "leftovers", timeoutSeconds: 60, signal: new AbortController().signal });
    console.log("up");`;
  const harness = spawn(process.execPath, ["--input-type=module", "-e", script], { cwd: yard.folder });
  await Promise.race([once(harness.stdout, "data"), text(harness.stderr).then((said) => expect.fail(said))]);
  const [folder = ""] = readdirSync(yard.scratch);
  const pid = Number(readFileSync(join(yard.scratch, folder, "data/pid"), "utf8"));
  harness.kill("SIGKILL");
  await expect.poll(() => [isRunning(pid), readdirSync(yard.scratch)], { timeout: 20_000 }).toEqual([false, []]);
  expect(new Set(await resultsOfCleanup(config))).toEqual(new Set(["removed"]));
  expect([readFileSync(join(yard.folder, "stops"), "utf8"), yard.left()]).toEqual(["it's\n", []]);
});

test("cleanup ends a kept server with the command of the local assay.yaml", async () => {
  const connection = await yard.start(await systemOf(yard, { ...DAEMON, stop: "touch noted" }));
  const pid = await pidOf(connection);
  expect(await connection.keep()).toMatch(/still running.*127.0.0.1:\d+/);
  const notes = readdirSync(yard.leftovers).map((name) => readFileSync(join(yard.leftovers, name), "utf8"));
  expect(notes.join()).not.toContain("touch");
  expect(await resultsOfCleanup({ systems: new Map() })).toEqual(["failed", "removed", "in-use"]);
  expect(isRunning(pid)).toBe(true);
  expect(await resultsOfCleanup(await configOf(yard, DAEMON))).toEqual(["removed", "removed"]);
  await expect.poll(() => isRunning(pid), { timeout: 20_000 }).toBe(false);
  expect([existsSync(join(yard.folder, "noted")), yard.left()]).toEqual([false, []]);
});

test("a stop command that fails is reported, and its server is left to cleanup", async () => {
  const system = await systemOf(yard, { ...DAEMON, stop: "echo no such container; false" });
  const { signal } = new AbortController();
  const connection = await system.start({ leftovers: yard.leftovers, preloaded: false, timeoutSeconds: 60, signal });
  const failure = await connection.stop().catch((error: Error) => error.message);
  expect(await resultsOfCleanup(await configOf(yard, DAEMON))).toEqual(["removed", "removed"]);
  expect(failure).toMatch(/still running.*assay cleanup.*no such container/s);
});
