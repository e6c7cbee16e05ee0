import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { publicDisclosure } from "../../../src/evidence/records/things.js";
import { freePorts } from "../../../src/systems/process/ports.js";
import { resolveSystem } from "../../../src/systems/resolve.js";
import type { Connection } from "../../../src/systems/system.js";
import { startProxy } from "../../support/proxy.js";
import { column, failureOf, isRunning, send, Yard } from "../managed.js";
import { COUNT, DATA } from "../store-contract.js";
import { configOf, DAEMON, FOREGROUND, pidOf, STORE, systemOf } from "./entries.js";

const FEW = DATA.slice(0, 5);
const SHELL_STORE = STORE.map((word) => `'${word}'`).join(" ");
const linux = process.platform === "linux";
let yard: Yard;
beforeEach(() => {
  yard = new Yard();
});
afterEach(() => yard.close());

async function start(entry: object): Promise<Connection> {
  return yard.start(await systemOf(yard, entry));
}

async function loaded(entry: object): Promise<Connection> {
  const connection = await start(entry);
  expect(await connection.load(yard.file(FEW), 60)).toBeGreaterThan(0);
  expect(await column(connection, COUNT)).toEqual(["5"]);
  return connection;
}

describe("a server that works", () => {
  test("is measured, reopened and stopped in the foreground, with no rewrite", async () => {
    const connection = await loaded(FOREGROUND);
    const first = await pidOf(connection);
    const count = connection.prepare({ dialect: "sparql", form: "select", text: COUNT });
    expect(count).toMatchObject({ text: COUNT, rewrites: [] });
    await connection.reopen?.();
    expect((await count.send(60)).body.toString()).toContain('"5"');
    const second = await pidOf(connection);
    expect([isRunning(first), isRunning(second)]).toEqual([false, true]);
    const { residentBytes, diskBytes } = await connection.footprint();
    expect(diskBytes).toBeGreaterThan(0);
    if (linux) expect(residentBytes).toBeGreaterThan(20e6);
    expect(connection.disclosure).toMatchObject({
      version: "Small/1.0",
      configuration: { queryUrl: "http://127.0.0.1:{port}/sparql", "start command": JSON.stringify(FOREGROUND.start) },
    });
    await connection.stop();
    expect([isRunning(second), yard.left()]).toEqual([false, []]);
  });

  test("is never reached through a proxy, by us or by its commands", async () => {
    const proxy = await startProxy();
    onTestFinished(() => void vi.unstubAllEnvs());
    vi.stubEnv("http_proxy", proxy.origin);
    vi.stubEnv("NO_PROXY", "store.example");
    const load = `test "$no_proxy" = store.example,localhost,127.0.0.1 && ${SHELL_STORE} load {file} {dataDir}`;
    const { disclosure } = await loaded({ ...FOREGROUND, load, loadWhen: "before-start" });
    expect([proxy.asked, disclosure.configuration.proxy]).toEqual([[], undefined]);
  });

  test("is loaded before it starts, from a path that the shell must not read", async () => {
    const load = `sleep 0.2; ${SHELL_STORE} load {file} {dataDir}`;
    const connection = await start({ ...FOREGROUND, load, loadWhen: "before-start" });
    expect(await connection.footprint()).toEqual({});
    expect(await connection.load(yard.file(FEW), 60)).toBeGreaterThan(0.2);
    expect(await column(connection, COUNT)).toEqual(["5"]);
  });

  test("runs beside itself, each on its own port and folder, within the user's folder", async () => {
    const system = await systemOf(yard, {
      ...FOREGROUND,
      dataDir: "disk",
      graphStoreUrl: "http://127.0.0.1:{port}/store",
    });
    const one = await yard.start(system);
    const other = await yard.start(system);
    await one.load(yard.file(FEW), 60);
    expect([await column(one, COUNT), await column(other, COUNT)]).toEqual([["5"], ["0"]]);
    expect(readdirSync(join(yard.folder, "disk"))).toHaveLength(2);
    await Promise.all([one.stop(), other.stop()]);
    expect(readdirSync(join(yard.folder, "disk"))).toEqual([]);
  });

  test("has unknown memory as a daemon, unless a pid is given", async () => {
    const unseen = await start({ ...DAEMON, ready: "http://127.0.0.1:{port}/ping" });
    expect([(await unseen.footprint()).residentBytes, unseen.cpuSeconds()]).toEqual([undefined, undefined]);
    const seen = await start({ ...DAEMON, pid: "cat {dataDir}/pid" });
    if (linux) expect((await seen.footprint()).residentBytes).toBeGreaterThan(20e6);
    const pids = [await pidOf(unseen), await pidOf(seen)];
    await Promise.all([unseen.stop(), seen.stop()]);
    expect([pids.filter(isRunning), yard.left()]).toEqual([[], []]);
  });

  test("does not take a client in the foreground for the server", async () => {
    const client = `${SHELL_STORE} daemon {port} {dataDir}; while [ -f {dataDir}/pid ]; do sleep 0.1; done`;
    const connection = await start({ start: client, stop: `${DAEMON.stop}; rm {dataDir}/pid` });
    expect((await connection.footprint()).residentBytes).toBeUndefined();
    expect(connection.disclosure.configuration["memory and CPU"]).toMatch(/^unknown/);
  });

  test("may be sent to the background by the shell, and use a graph and an entailment URL", async () => {
    const connection = await loaded({
      start: `${SHELL_STORE} serve {port} & echo $! > {tempDir}/pid`,
      stop: 'kill "$(cat {tempDir}/pid)"',
      graph: "urn:data",
      entailmentUrl: "http://127.0.0.1:{port}/rdfs",
    });
    expect(connection.reopen).toBeUndefined();
    expect(connection.capabilities).toContain("rdfs-entailment");
    const text = "SELECT (<urn:path> AS ?x) {}";
    const entailed = connection.prepare({ dialect: "sparql", form: "select", text, entailment: "rdfs" });
    expect(entailed.rewrites.map(({ name }) => name)).toEqual(["named-graph"]);
    expect((await entailed.send(60)).body.toString()).toContain("urn:path:/rdfs");
    expect(await column(connection, text)).toEqual(["urn:path:/sparql"]);
  });
});

test("an endpoint sends only the queries that need entailment to its entailmentUrl", async () => {
  const [port] = await freePorts(1);
  const at = (path: string): string => `http://127.0.0.1:${port}/${path}`;
  await start({ start: [...STORE, "serve", `${port}`], queryUrl: at("sparql") });
  const endpoint = await systemOf(yard, { queryUrl: at("sparql"), entailmentUrl: at("rdfs") });
  const connection = await yard.start(endpoint, { preloaded: true });
  const text = "SELECT (<urn:path> AS ?x) {}";
  const entailed = await connection.prepare({ dialect: "sparql", form: "select", text, entailment: "rdfs" }).send(60);
  expect(connection.capabilities).toContain("rdfs-entailment");
  expect(entailed.body.toString()).toContain("urn:path:/rdfs");
  expect(await column(connection, text)).toEqual(["urn:path:/sparql"]);
});

describe("a server that fails", () => {
  test("is restarted after its death, whose message has its last output and no secret", async () => {
    vi.stubEnv("STORE_KEY", "hunter2");
    const connection = await loaded({ ...FOREGROUND, secretEnv: ["STORE_KEY"] });
    const { message, state } = await failureOf(send(connection, "ask", "ASK { <urn:die> ?p ?o }"));
    expect([message, state]).toEqual([expect.stringMatching(/code 7.*giving up, with \*\*\*/s), "unsettled"]);
    expect(await connection.recover(60)).toBe("emptied");
    expect(await column(connection, COUNT)).toEqual(["0"]);
  });

  test("is killed and restarted after a timeout", async () => {
    const connection = await start(FOREGROUND);
    const pid = await pidOf(connection);
    const values = [..."abcdefghij"].map((name) => `VALUES ?${name} { 0 1 2 3 4 5 6 7 8 9 }`).join(" ");
    const endless = send(connection, "select", `SELECT (COUNT(*) AS ?x) { ${values} }`, 0.2);
    expect(await failureOf(endless)).toMatchObject({ outcome: "timeout" });
    await connection.recover(60);
    expect([isRunning(pid), await column(connection, COUNT)]).toEqual([false, ["0"]]);
  });

  test("is not taken for persistent when it comes back empty", async () => {
    const connection = await loaded({ start: [...STORE, "serve", "{port}"], persistent: true });
    await expect(connection.reopen?.()).rejects.toThrow(/came back empty.*persistent: false/);
  });

  test.each<[object, RegExp]>([
    [{ start: "echo no licence; exit 3" }, /start command of mine exited with code 3.*no licence/s],
    [{ start: "true" }, /has ended.*stop command/],
    [{ start: "sleep 60", ready: "echo not yet; false", startTimeout: 1 }, /not ready within 1 s.*ready command/s],
  ])("explains %j, and leaves nothing", async (entry, expected) => {
    expect((await failureOf(start(entry))).message).toMatch(expected);
    expect(yard.left()).toEqual([]);
  });

  test("quotes a load that fails, and discloses it without its secrets", async () => {
    const load = "echo {file} --password hunter2 http://me:hunter3@127.0.0.1/; exit 4";
    const connection = await start({ ...FOREGROUND, load, loadWhen: "before-start" });
    const { message } = await failureOf(connection.load(yard.file(FEW), 60));
    expect(message).toMatch(/load command of mine exited with code 4.*it's \*.nt --password \*\*\*/s);
    expect(message + JSON.stringify(publicDisclosure(connection.disclosure))).not.toContain("hunter");
  });

  test("runs stop when the start is interrupted", async () => {
    const controller = new AbortController();
    const system = await systemOf(yard, { start: "touch started", stop: "touch stopped" });
    const starting = yard.start(system, { signal: controller.signal });
    await expect.poll(() => existsSync(join(yard.folder, "started")), { timeout: 20_000 }).toBe(true);
    controller.abort(new Error("interrupted"));
    await expect(starting).rejects.toThrow("interrupted");
    expect([existsSync(join(yard.folder, "stopped")), yard.left()]).toEqual([true, []]);
  });
});

describe("what is refused", () => {
  test("a stranger at the URL, which is not stopped either", async () => {
    const stranger = createServer().listen(0, "127.0.0.1");
    onTestFinished(() => void stranger.close());
    await once(stranger, "listening");
    const queryUrl = `http://127.0.0.1:${(stranger.address() as AddressInfo).port}/`;
    await expect(start({ queryUrl, start: "touch ran", stop: "touch ran" })).rejects.toThrow(/another server/);
    expect([existsSync(join(yard.folder, "ran")), yard.left()]).toEqual([false, []]);
  });

  test("a second start on a fixed port, even before the first listens", async () => {
    const queryUrl = `http://127.0.0.1:${(await freePorts(1))[0]}/`;
    const entry = { ...FOREGROUND, queryUrl, load: "cp {file} {dataDir}", loadWhen: "before-start" };
    const first = await start(entry);
    await expect(start(entry)).rejects.toThrow(/another server/);
    await first.stop();
    await start(entry);
  });

  test("a data folder that is not empty, and a store that has data of its own", async () => {
    const own = join(yard.folder, "own");
    mkdirSync(own);
    writeFileSync(join(own, "store.nq"), "<urn:a> <urn:b> <urn:c> .\n");
    await expect(start({ ...FOREGROUND, dataDir: "own" })).rejects.toThrow(/dataDir is not empty.*store.nq/);
    await expect(start({ start: [...STORE, "serve", "{port}", own] })).rejects.toThrow(/already holds triples/);
    expect(readdirSync(own)).toEqual(["store.nq"]);
  });

  test.each<[object, RegExp]>([
    [{}, /start is missing/],
    [{ start: [] }, /start is not valid/],
    [{ start: ["./absent"] }, /start starts with .\/absent/],
    [{ start: "x", command: ["x"] }, /both start and command/],
    [{ start: "x {data_dir}" }, /\{data_dir\}, which is no placeholder/],
    [{ start: "x {file}" }, /start has \{file\}/],
    [{ start: "x", load: "y" }, /load does not have \{file\}/],
    [{ start: "x", dataDir: "d" }, /no command has \{dataDir\}/],
    [{ start: "x", pid: "y", pidFile: "z" }, /as well as pid/],
  ])("the entry %j", async (entry, expected) => {
    await expect(configOf(yard, entry).then((config) => resolveSystem("mine", config))).rejects.toThrow(expected);
  });
});
