import { mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { namedNode } from "oxigraph";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import type { Request } from "../../../src/operations/operation.js";
import { StoreConnection } from "../../../src/reporting/store/connection.js";
import { cleanUp } from "../../../src/systems/cleanup.js";
import { type Endpoint, endpointAt } from "../../../src/systems/sparql/endpoint.js";
import { endpointSystem } from "../../../src/systems/sparql/system.js";
import type { Connection, RdfFile, StartOptions } from "../../../src/systems/system.js";
import { type Fault, plain, startEndpoint, type TestEndpoint } from "../../support/endpoint.js";
import {
  acknowledge,
  delay,
  hang,
  isSelect,
  isUpdate,
  refuseBlankNodesInData,
  when,
} from "../../support/endpoint-faults.js";

const AUTHORS = 700;
const FOREIGN = "INSERT DATA { <urn:x> <urn:name> 1 GRAPH <urn:theirs> { <urn:y> <urn:name> 2 } }";
const request = (form: Request["form"], text: string): Request => ({ dialect: "sparql", form, text });
const NAMED = request("select", "SELECT (COUNT(*) AS ?n) { ?a <urn:name> [ <urn:given> ?g ; <urn:family> ?f ] }");
const INSERT = request("update", 'INSERT DATA { <urn:new> <urn:name> [ <urn:given> "a" ; <urn:family> "b" ] }');

let folder: string;
let file: RdfFile;
let endpoint: TestEndpoint;
let foreign: string[];

beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), "assay-test-"));
  const author = (i: number): string =>
    `<urn:a${i}> <urn:name> _:n${i} .\n_:n${i} <urn:given> "g\\u0022 } }" .\n_:n${i} <urn:family> "f${i}" .\n`;
  file = { path: join(folder, "data.nt"), format: "ntriples", triples: AUTHORS * 3 };
  await writeFile(file.path, Array.from({ length: AUTHORS }, (_, i) => author(i)).join(""));
  endpoint = await startEndpoint({ server: "Test/1.2" });
  endpoint.store.update(FOREIGN);
  foreign = endpoint.quads();
});

afterEach(async () => {
  await endpoint.close();
  await rm(folder, { recursive: true });
});

const notes = (): Promise<string[]> => readdir(join(folder, "notes")).catch(() => []);

function start(given: Partial<Endpoint> = {}, options: Partial<StartOptions> = {}): Promise<Connection> {
  const defaults = { preloaded: false, timeoutSeconds: 10, signal: new AbortController().signal };
  const system = endpointSystem({ ...endpointAt(endpoint.url), ...given });
  return system.start({ leftovers: join(folder, "notes"), ...defaults, ...options });
}

async function count(connection: Connection, query = NAMED): Promise<number> {
  return Number(JSON.parse((await connection.prepare(query).send(10)).body.toString()).results.bindings[0].n.value);
}

async function expectClean(): Promise<void> {
  expect(endpoint.quads()).toEqual(foreign);
  expect(await notes()).toEqual([]);
}

describe("loading", () => {
  it("loads in batches that keep blank nodes whole, and leaves only what was there", async () => {
    const connection = await start();
    expect(await connection.load(file, 30)).toBeGreaterThan(0);
    expect(endpoint.calls.filter(({ text }) => text.includes("<urn:family>"))).toHaveLength(3);
    expect(await count(connection)).toBe(AUTHORS);
    expect(connection.disclosure).toMatchObject({ version: "Test/1.2", configuration: { queryUrl: endpoint.url } });
    expect(connection.disclosure.configuration.load).toMatch(/^INSERT DATA in batches/);
    expect(JSON.stringify(connection.disclosure)).not.toContain("scratch");
    await connection.clear(10);
    expect(await count(connection)).toBe(0);
    await connection.load(file, 30);
    await Promise.all([connection.stop(), connection.stop()]);
    await expectClean();
  });

  it("uses separate URLs, and sends the file once under Digest", async () => {
    const auth = { scheme: "digest", user: "ann", password: "hunter2" } as const;
    await endpoint.close();
    endpoint = await startEndpoint({ auth });
    const [queryUrl, updateUrl, graphStoreUrl] = ["/query", "/update", "/store"].map((path) => endpoint.urlOf(path));
    const connection = await start({ queryUrl, updateUrl, graphStoreUrl, credentials: auth, version: "9" });
    await connection.load(file, 30);
    expect(await count(connection)).toBe(AUTHORS);
    expect(endpoint.calls.filter(({ text }) => text.includes("<urn:a0>")).map(({ kind }) => kind)).toEqual(["upload"]);
    expect(connection.disclosure).toMatchObject({ version: "9", configuration: { load: "one Graph Store POST" } });
    await connection.stop();
    expect(endpoint.quads()).toEqual([]);
  });

  it("falls back on INSERT WHERE, and says so", async () => {
    endpoint.fault = refuseBlankNodesInData;
    const connection = await start();
    await connection.load(file, 30);
    const prepared = connection.prepare(INSERT);
    await prepared.send(10);
    expect(await count(connection)).toBe(AUTHORS + 1);
    expect(prepared.rewrites.map(({ name }) => name)).toEqual(["named-graph", "insert-where"]);
    expect(connection.disclosure.configuration.load).toContain("INSERT WHERE");
    await connection.stop();
  });

  it("writes nothing to a preloaded store, and reads the graph that is named", async () => {
    const all = request("select", "SELECT (SUM(?o) AS ?n) { ?s ?p ?o }");
    for (const [graph, sum] of [[undefined, 1] as const, ["urn:theirs", 2] as const]) {
      const connection = await start({ graph }, { preloaded: true });
      expect(await count(connection, all)).toBe(sum);
      expect(connection.capabilities).toEqual(["sparql"]);
      expect(() => connection.prepare(INSERT)).toThrow(/preloaded/);
      await connection.stop();
    }
    expect(endpoint.calls.filter(({ kind }) => kind !== "query")).toEqual([]);
  });
});

describe("a wrong Graph Store URL", () => {
  const into =
    (graph?: string): Fault =>
    ({ text }) => {
      endpoint.store.load(text, { format: "nt", to_graph_name: graph ? namedNode(graph) : undefined });
      return plain(200, "");
    };

  it.each([
    ["writes in the default graph", into(), /ignores the graph that is named.*was removed.*correct graphStoreUrl/],
    ["writes in another graph", into("urn:theirs"), /ignores the graph that is named.*was removed/],
    ["belongs to another dataset", acknowledge, /queryUrl does not show.*delete <urn:graph-assay:scratch:/],
    ["takes no triples", () => plain(415, "no"), /refused one triple: .*415.*correct graphStoreUrl/],
  ])("gets one triple and no more if it %s", async (_name, fault, message) => {
    endpoint.fault = when(({ kind }) => kind === "upload", fault);
    await expect(start({ graphStoreUrl: endpoint.urlOf("/store") })).rejects.toThrow(message);
    const uploads = endpoint.calls.filter(({ kind }) => kind === "upload");
    expect(uploads.map(({ text, request }) => [request.method, text.split("\n").length])).toEqual([["POST", 2]]);
    await expectClean();
  });

  it("leaves a triple that it cannot remove to cleanup, which finds it", async () => {
    endpoint.fault = (call) =>
      call.kind === "upload" ? into()(call) : call.text.startsWith("DELETE") ? acknowledge(call) : call.honest();
    await expect(start({ graphStoreUrl: endpoint.urlOf("/store") })).rejects.toThrow(/still there.*assay cleanup/);
    const clean = () => cleanUp(join(folder, "notes"), { systems: new Map() }, { systems: [] });
    expect(await clean()).toMatchObject([{ result: "failed" }]);
    endpoint.fault = undefined;
    expect(await clean()).toMatchObject([{ result: "removed" }]);
    await expectClean();
  });

  it("gets none of a ledger either", async () => {
    endpoint.fault = when(({ kind }) => kind === "upload", into());
    const store = new StoreConnection({ ...endpointAt(endpoint.url), graphStoreUrl: endpoint.urlOf("/store") }, folder);
    const inserted = store.insert(store.graphs.records, "<urn:a> <urn:b> <urn:c> .\n").finally(() => store.close());
    await expect(inserted).rejects.toMatchObject({ fix: expect.stringContaining("correct graphStoreUrl") });
    await expectClean();
  });
});

describe("starting and stopping", () => {
  it.each([
    [401, "credentials"],
    [403, "credentials that may write"],
    [404, "updateUrl"],
    [405, "updateUrl"],
  ])("says what to do about %i on the first write", async (status, advice) => {
    endpoint.fault = when(isUpdate, () => plain(status, "no"));
    await expect(start()).rejects.toThrow(new RegExp(`${status}.*${advice}.*--preloaded`));
    await expectClean();
  });

  it("notes the graph before the first write, and drops it when the start is interrupted", async () => {
    const controller = new AbortController();
    let noted: string[] | undefined;
    endpoint.fault = when(isUpdate, async (context) => {
      noted ??= await notes();
      controller.abort();
      return delay(50)(context);
    });
    await expect(start({}, { signal: controller.signal })).rejects.toMatchObject({ name: "AbortError" });
    expect(noted).toHaveLength(1);
    await expectClean();
  });

  it("lets a batch under way end before it drops the graph", async () => {
    const connection = await start();
    endpoint.fault = when(({ text }) => text.includes("<urn:family>"), delay(200));
    const load = connection.load(file, 30).catch((error) => error);
    await vi.waitUntil(() => endpoint.calls.at(-1)?.text.includes("<urn:family>"), { interval: 5, timeout: 10_000 });
    await connection.stop();
    expect(await load).toMatchObject({ name: "SystemFailure" });
    await expectClean();
  });

  it("drops the graph while a query hangs", async () => {
    const connection = await start();
    await connection.load(file, 30);
    endpoint.fault = when(isSelect, hang);
    const query = count(connection).catch((error) => error);
    await connection.stop();
    expect(await query).toMatchObject({ name: "SystemFailure" });
    await expectClean();
  });

  it.each([
    ["is refused", when(isUpdate, () => plain(500, "no"))],
    ["is acknowledged and not done", when(isUpdate, acknowledge)],
  ])("keeps the note if the drop %s", async (_name, fault) => {
    const connection = await start();
    await connection.load(file, 30);
    endpoint.fault = fault;
    await expect(connection.stop()).rejects.toThrow(/urn:graph-assay:scratch:.*assay cleanup/);
    expect(await notes()).toHaveLength(1);
  });

  it("keeps the note if a write may still be applied", async () => {
    const connection = await start();
    endpoint.fault = when(({ text }) => text.includes("urn:new"), hang);
    await expect(connection.prepare(INSERT).send(0.2)).rejects.toMatchObject({ outcome: "timeout" });
    expect(await connection.recover(0.5)).toBe("busy");
    await expect(connection.stop()).rejects.toThrow(/may yet apply.*assay cleanup/);
    expect(await notes()).toHaveLength(1);
  });
});

describe("recovery", () => {
  it.each([
    ["intact", "the request ends", delay(400), {}, 10],
    ["busy", "it does not", hang, {}, 0.5],
    ["intact", "the store cancels on disconnect", hang, { cancelsOnDisconnect: true }, 2],
  ])("is %s when %s", async (recovery, _name, fault, given, seconds) => {
    const connection = await start(given);
    await connection.load(file, 30);
    endpoint.fault = when(isSelect, fault);
    await expect(connection.prepare(NAMED).send(0.2)).rejects.toMatchObject({ outcome: "timeout", state: "unsettled" });
    expect(await connection.recover(seconds)).toBe(recovery);
    await connection.stop();
    await expectClean();
  });

  it("is busy when a store that should cancel stays slow", async () => {
    const connection = await start({ cancelsOnDisconnect: true });
    endpoint.fault = (context) => (isSelect(context) ? hang(context) : delay(150)(context));
    await expect(connection.prepare(NAMED).send(0.2)).rejects.toMatchObject({ outcome: "timeout" });
    expect(await connection.recover(0.6)).toBe("busy");
    await connection.stop();
  });

  it("throws while the store is down, and sees that it came back empty", async () => {
    const connection = await start();
    await connection.load(file, 30);
    await endpoint.close();
    await expect(connection.recover(1)).rejects.toMatchObject({ name: "SystemFailure" });
    endpoint.store.update("DROP ALL");
    await endpoint.listen();
    expect(await connection.recover(5)).toBe("emptied");
    await connection.stop();
  });
});
