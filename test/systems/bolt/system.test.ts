import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { publicDisclosure } from "../../../src/evidence/records/things.js";
import type { Request } from "../../../src/operations/operation.js";
import { cleanUp } from "../../../src/systems/cleanup.js";
import { listSystems, resolveSystem } from "../../../src/systems/resolve.js";
import { startAssay } from "../../support/cli.js";
import { configFrom, yamlBlocksOf } from "../commanded/entries.js";
import { failureOf } from "../managed.js";
import { loadPath, PASSWORD, served } from "./servers.js";
import { type Backend, refusal } from "./stand-in.js";

const NONE = { systems: new Map() };
const WRITES = /CREATE|DELETE|DROP|SET |drop/;
const query = (text: string, more: Partial<Request> = {}): Request => ({
  dialect: "cypher",
  form: "select",
  text,
  ...more,
});
const untilReset: Backend = async ({ interrupted }) => {
  await interrupted;
  throw refusal("Neo.ClientError.Transaction.Terminated", "terminated");
};

describe("memgraph", () => {
  const product = "memgraph";

  test("says that it was never tried, and has no default address", async () => {
    const { config } = await served();
    const title = expect.stringContaining("not run against the real system");
    const install = expect.stringContaining("boltUrl");
    expect(await listSystems(NONE)).toContainEqual({ name: product, title, available: false, install });
    expect(await listSystems(config)).toContainEqual({ name: product, title, available: true });
  });

  test("loads, answers reads with their types, and removes its own nodes only", async () => {
    const { yard, replay, system } = await served({ database: "bench", configuration: { password: "x" } });
    const connection = await yard.start(system);
    expect(publicDisclosure(connection.disclosure)).toMatchObject({
      transport: "bolt",
      configuration: { password: "***" },
    });
    expect(connection.disclosure.version).toBe("3.7.2");
    expect(await loadPath(yard, connection)).toBeGreaterThan(0);
    expect([replay.nodes.length, replay.links.flat(), replay.indexed]).toEqual([4, [0n, 1n, 1n, 2n], true]);

    replay.replies.push([/^RETURN \$v/, ({ parameters }) => [[parameters.v ?? null]]]);
    const reply = await connection
      .prepare(query("RETURN $v", { parameters: { v: [2n ** 53n + 1n, 2, "é"] } }))
      .send(60);
    expect(reply.body.toString()).toContain('[9007199254740993,2.0,"é"]');
    expect(replay.runs.at(-1)?.extra).toEqual({ db: "bench", mode: "r", tx_timeout: 60_000n });
    const update = connection.prepare(query("CREATE ()", { form: "update" })).send(60);
    expect(await failureOf(update)).toMatchObject({ outcome: "unsupported" });

    replay.nodes.push("Person");
    await connection.stop();
    expect([replay.nodes, replay.links, replay.indexed, yard.left()]).toEqual([["Person"], [], false, []]);
  });

  test.each([{ nodes: ["Node"] }, { indexed: true }])(
    "refuses a database with %o, and writes nothing",
    async (held) => {
      const { yard, replay, system } = await served();
      const connection = await yard.start(system);
      Object.assign(replay, held);
      const refused = {
        message: expect.stringContaining("is not empty"),
        fix: expect.stringContaining("assay cleanup"),
      };
      await expect(yard.start(system)).rejects.toMatchObject(refused);
      await expect(loadPath(yard, connection)).rejects.toMatchObject(refused);
      await connection.stop();
      expect([replay.runs.filter(({ text }) => WRITES.test(text)), yard.left()]).toEqual([[], []]);
    },
  );

  test("names the library that a server lacks", async () => {
    const { yard, replay, system } = await served();
    replay.replies.push([/mg.procedures/, []]);
    await expect(yard.start(system)).rejects.toMatchObject({ fix: "install MAGE on it" });
  });

  test("leaves kept data to cleanup, which goes only where assay.yaml says", async () => {
    const { yard, replay, system, config } = await served();
    const connection = await yard.start(system);
    await loadPath(yard, connection);
    expect(await connection.keep()).toContain("assay cleanup");
    const note = readFileSync(join(yard.leftovers, readdirSync(yard.leftovers)[0] ?? ""), "utf8");
    expect(note).not.toContain(PASSWORD);
    expect(await cleanUp(yard.leftovers, NONE, { systems: [] })).toMatchObject([{ result: "failed" }]);
    expect(replay.nodes).toHaveLength(4);
    expect(await cleanUp(yard.leftovers, config, { systems: [] })).toMatchObject([{ result: "removed" }]);
    expect([replay.holdsNothing, yard.left()]).toEqual([true, []]);
  });
});

test("a wrong password is named as the cause, and a server's message never shows the right one", async () => {
  const { yard, replay, system, config } = await served();
  replay.replies.push([/^leak/, () => Promise.reject(new Error(`near ${PASSWORD}`))]);
  const leak = (await yard.start(system)).prepare(query("leak")).send(60);
  expect(await failureOf(leak)).toMatchObject({ outcome: "error", state: "ready", message: "memgraph: near ***" });
  vi.stubEnv("BOLT_PASSWORD", "another");
  expect((await failureOf(yard.start(await resolveSystem("memgraph", config)))).message).toContain("passwordEnv");
});

test("a late request is cancelled and its data reloaded, unless the server goes on with it", async () => {
  const { yard, replay, system, close } = await served();
  const connection = await yard.start(system);
  await loadPath(yard, connection);
  const late = refusal(
    "Memgraph.TransientError.MemgraphError.MemgraphError",
    "aborted because of transaction timeout.",
  );
  replay.replies.push(
    [/^slow/, untilReset],
    [/^ended/, () => Promise.reject(late)],
    [/^deaf/, () => new Promise(() => {})],
  );
  for (const [text, seconds, recovery] of [
    ["slow", 0.2, "emptied"],
    ["ended", 60, "emptied"],
    ["deaf", 0.2, "busy"],
  ] as const) {
    await connection.noop(60);
    const failure = await failureOf(connection.prepare(query(text)).send(seconds));
    expect(failure).toMatchObject({ outcome: "timeout", state: "unsettled" });
    expect(await connection.recover(recovery === "busy" ? 1 : 60)).toBe(recovery);
    expect(replay.holdsNothing).toBe(true);
  }
  // A stop would wait for that request.
  close();
});

test("a server that has gone is reported with what is left on it, and the note stays", async () => {
  const { yard, system, close } = await served();
  const connection = await yard.start(system);
  await loadPath(yard, connection);
  close();
  expect(await failureOf(connection.noop(60))).toMatchObject({ outcome: "error", state: "unsettled" });
  expect((await failureOf(connection.stop())).message).toMatch(
    /labelled Assay_\w+ on memgraph may be left.*assay cleanup/s,
  );
  expect(yard.left()).toHaveLength(1);
});

test("Ctrl-C in the middle of a load leaves the database empty", async () => {
  const { yard, replay } = await served();
  writeFileSync(join(yard.folder, "graph.el"), "0 1\n1 2\n");
  const args = "run analytics --system memgraph --data graph.el --undirected --kernels wcc".split(" ");
  const { child, ended } = startAssay(args, { cwd: yard.folder });
  let held = 0;
  const interrupt: Backend = (run) => {
    held = replay.nodes.length;
    child.kill("SIGINT");
    return untilReset(run);
  };
  replay.replies.push([/CREATE \(a\)/, interrupt]);
  const { stderr } = await ended;
  expect([held, replay.holdsNothing], stderr).toEqual([3, true]);
  expect(
    readdirSync(join(yard.folder, "assay-ledger"), { recursive: true }).filter((path) =>
      /leftovers.+json/.test(String(path)),
    ),
  ).toEqual([]);
});

test("assay.yaml takes the manual's entries, and no address with credentials or routing", async () => {
  const { yard } = await served();
  vi.stubEnv("NEO4J_PASSWORD", "x");
  const config = await configFrom(
    yard,
    yamlBlocksOf("systems/servers.md").find((text) => text.includes("boltUrl")) ?? "",
  );
  for (const name of ["neo4j", "memgraph"]) expect((await resolveSystem(name, config)).managed).toBe(false);
  for (const url of ["bolt://me:hidden@127.0.0.1:1", "neo4j://127.0.0.1:1"]) {
    const error = await configFrom(yard, `systems: { neo4j: { boltUrl: "${url}" } }`).catch((thrown) => thrown);
    expect(`${error.message} ${error.fix}`).toMatch(/^(?!.*hidden).*without credentials/);
  }
  const lone = await configFrom(yard, 'systems: { neo4j: { boltUrl: "bolt://127.0.0.1:1", user: me } }');
  await expect(resolveSystem("neo4j", lone)).rejects.toThrow("only one of user and passwordEnv");
  for (const [entry, cause] of [
    ["user: me", "has user but no boltUrl"],
    ['boltUrl: "bolt://127.0.0.1:1", javaOptions: [-Xmx1g]', "has javaOptions and a boltUrl"],
  ])
    await expect(resolveSystem("neo4j", await configFrom(yard, `systems: { neo4j: { ${entry} } }`))).rejects.toThrow(
      cause,
    );
});
