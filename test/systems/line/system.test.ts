import { readdirSync, readFileSync } from "node:fs";
import { afterEach, beforeEach, expect, test } from "vitest";
import { packageFile } from "../../../src/package.js";
import { withhold } from "../../../src/secrets/scrub.js";
import { type LineOptions, lineSystem } from "../../../src/systems/line/system.js";
import type { Connection } from "../../../src/systems/system.js";
import { column, failureOf, isRunning, send, Yard } from "../managed.js";

const command = [process.execPath, packageFile("test/systems/line/scripted-adapter.mjs")];

let yard: Yard;
beforeEach(() => {
  yard = new Yard();
});
afterEach(() => yard.close());

function start(options: Partial<LineOptions> = {}): Promise<Connection> {
  return yard.start(lineSystem({ name: "mine", command, ...options }));
}

async function ask(connection: Connection, text: string, seconds?: number): Promise<string> {
  return (await send(connection, "select", text, seconds)).body.toString();
}

test("takes the disclosure and the known capabilities from hello", async () => {
  const connection = await start({ configuration: { build: "debug" } });
  expect(connection.disclosure).toMatchObject({ title: "Scripted", configuration: { mode: "test", build: "debug" } });
  expect(connection.capabilities).toEqual(["sparql"]);
  expect(await send(connection, "select", "pid")).toMatchObject({ mediaType: "text/plain", ownSeconds: 0.25 });
});

test("reads replies out of order, in pieces, in parts and by file", async () => {
  const connection = await start();
  expect(await Promise.all([ask(connection, "hold"), ask(connection, "release")])).toEqual(["first", "second"]);
  expect(await ask(connection, "pieces")).toBe("😀");
  expect(await ask(connection, "parts")).toBe("two\nlines 😀");
  expect(await ask(connection, "file")).toBe("by file");
  expect(readdirSync(yard.scratch, { recursive: true }).join()).not.toContain("answer.txt");
});

test("a load's time leaves out the adapter's conversion, which cannot exceed it", async () => {
  const connection = await start();
  const before = performance.now();
  const seconds = await connection.load(yard.file(["<urn:a> <urn:b> <urn:c> ."]), 60);
  expect(seconds).toBeGreaterThan(0);
  expect(seconds).toBeLessThan((performance.now() - before) / 1000 - 0.19);
  expect((await failureOf(connection.load(yard.file([]), 60))).message).toContain("conversionSeconds of 1000");
});

test("an adapter that names no graphFormat gets a graph as N-Triples, even without SPARQL", async () => {
  const connection = await start({ env: { CAPABILITY: "cypher" } });
  const graph = { directed: true, vertices: 2, edges: 1, weighted: false, raw: false };
  const file = { ...yard.file(["<urn:a> <urn:b> <urn:c> ."]), graph };
  expect(await connection.load(file, 60)).toBeGreaterThan(0);
  expect((await failureOf(connection.load({ ...file, format: "pairs" }, 60))).message).toBe(
    "mine loads graphs as ntriples, not pairs",
  );
});

test("an error or an unsupported request leaves the adapter ready", async () => {
  const connection = await start();
  expect(await failureOf(ask(connection, "refuse"))).toMatchObject({ outcome: "error", state: "ready" });
  expect(await failureOf(ask(connection, "dance"))).toMatchObject({ outcome: "unsupported", state: "ready" });
  expect(await ask(connection, "stored")).toBe("nothing");
});

test.each([
  ["stray", /wrote "Loading the index" to standard output/],
  ["stranger", /no request is waiting for/],
  ["bodiless", /one of body and bodyFile/],
  ["outside", /bare name of a file/],
  ["absent", /bodyFile that cannot be read/],
  ["fatal", /cannot go on: corrupt/],
  ["crash", /exited with code 7.*out of cheese \*\*\*$/s],
])("%s is an unsettled error", async (text, message) => {
  withhold({ kind: "token", value: "hush" });
  const connection = await start({ env: { TOKEN: "hush" } });
  const failure = await failureOf(ask(connection, text));
  expect(failure).toMatchObject({ outcome: "error", state: "unsettled", message: expect.stringMatching(message) });
  expect(await connection.recover(60)).toBe("emptied");
  expect(await ask(connection, "stored")).toBe("nothing");
});

test("a timeout kills the adapter and what it started", async () => {
  const connection = await start();
  const pids = [Number(await ask(connection, "pid")), Number(await ask(connection, "sleeper"))];
  expect(await failureOf(ask(connection, "spin", 0.1))).toMatchObject({ outcome: "timeout", state: "unsettled" });
  await expect.poll(() => pids.filter(isRunning), { timeout: 30_000 }).toEqual([]);
});

test("a crash takes the adapter's children with it", async () => {
  const connection = await start();
  const sleeper = Number(await ask(connection, "sleeper"));
  await failureOf(ask(connection, "crash"));
  await expect.poll(() => isRunning(sleeper), { timeout: 30_000 }).toBe(false);
});

test.runIf(process.platform === "linux")("measures and kills a descendant outside the process group", async () => {
  const connection = await start();
  const { residentBytes = 0 } = await connection.footprint();
  const grandchild = Number(await ask(connection, "grandchild"));
  expect((await connection.footprint()).residentBytes).toBeGreaterThan(residentBytes + 1e8);
  expect(connection.cpuSeconds()).toBeGreaterThan(0);
  await connection.stop();
  await expect.poll(() => isRunning(grandchild), { timeout: 30_000 }).toBe(false);
});

test("reopen keeps the data folder, and clear empties it", async () => {
  const connection = await start();
  const pid = await ask(connection, "pid");
  await send(connection, "update", "kept");
  await connection.reopen?.();
  expect(await ask(connection, "pid")).not.toBe(pid);
  expect(await ask(connection, "stored")).toBe("kept");
  await connection.clear(60);
  expect(await ask(connection, "stored")).toBe("nothing");
});

test("stop ends a request under way, and nothing starts after it", async () => {
  const connection = await start();
  const [failure] = await Promise.all([failureOf(ask(connection, "spin")), connection.stop()]);
  expect(failure.state).toBe("unsettled");
  await failureOf(connection.recover(60));
  expect(yard.left()).toEqual([]);
});

test("an adapter that cannot be kept is stopped", async () => {
  expect(await (await start()).keep()).toContain("could not be kept running");
  expect(yard.left()).toEqual([]);
});

test.each<[Partial<LineOptions>, RegExp]>([
  [{ command: ["./no-such-adapter"] }, /cannot start \.\/no-such-adapter.*ENOENT/],
  [{ env: { PROTOCOL: "2" } }, /speaks protocol 1/],
  [{ command: ["sh", "-c", "echo no licence >&2; exit 3"] }, /exited with code 3.*no licence/s],
])("a failed start leaves nothing: %j", async (options, message) => {
  expect((await failureOf(start(options))).message).toMatch(message);
  expect(yard.left()).toEqual([]);
});

test("an aborted start leaves nothing", async () => {
  const silent = lineSystem({ name: "mine", command: ["sleep", "120"] });
  await expect(yard.start(silent, { signal: AbortSignal.timeout(100) })).rejects.toMatchObject({
    name: "TimeoutError",
  });
  expect(yard.left()).toEqual([]);
});

test("the adapter in the manual works", async () => {
  const source = /```js\n(.*?)```/s.exec(readFileSync(packageFile("docs/systems/adapters.md"), "utf8"))?.[1] ?? "";
  const connection = await start({
    command: [process.execPath, "--input-type=module", "-e", source],
    cwd: packageFile(),
  });
  await connection.load(yard.file(['<urn:a> <urn:p> "loaded" .']), 60);
  await send(connection, "update", 'INSERT DATA { <urn:a> <urn:p> "added" }');
  expect(await column(connection, "SELECT ?x { ?s ?p ?x }")).toEqual(["added", "loaded"]);
});
