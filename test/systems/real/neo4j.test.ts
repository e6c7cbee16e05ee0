// A start is slow, so the server that graph-assay starts is kept, and then stands for one of the user's own.
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Ledger } from "../../../src/evidence/ledger.js";
import { cellOf } from "../../../src/operations/inva/network.js";
import { writeNetwork } from "../../../src/operations/inva/network-files.js";
import { parseValue } from "../../../src/operations/rows.js";
import { checkSystem } from "../../../src/runner/system-check/check.js";
import { smallGraphs } from "../../../src/runner/system-check/graphs.js";
import { BoltClient } from "../../../src/systems/bolt/client.js";
import { BoltConnection } from "../../../src/systems/bolt/connection.js";
import { cleanUp } from "../../../src/systems/cleanup.js";
import { findInstalled } from "../../../src/systems/install/installed.js";
import { NEO4J_PACKAGING } from "../../../src/systems/neo4j/packaging.js";
import { PLAIN_NEO4J } from "../../../src/systems/neo4j/product.js";
import { resolveSystem } from "../../../src/systems/resolve.js";
import type { Connection, System } from "../../../src/systems/system.js";
import { scratch } from "../../support/cli.js";
import { climbed, endings } from "../../support/climb.js";
import { configFrom } from "../commanded/entries.js";
import { invaContract, sampleNetwork } from "../inva-contract.js";
import { failureOf, isRunning, Yard } from "../managed.js";

const NONE = { systems: new Map() };
const installed = findInstalled(NEO4J_PACKAGING);
const PLAIN_OWN = ["scope-none", "scope-k-hop", "single-source-paths", "closeness", "diameter", "average-path-length"];
const ENDLESS = "UNWIND range(1, 99999) AS a UNWIND range(1, 99999) AS b WITH a + b AS c WHERE c < 0 RETURN count(*)";

/** The local address of each socket of a process, in the kernel's hexadecimal. */
function addressesOf(pid: number): string[] {
  const files = readdirSync(`/proc/${pid}/fd`).map((file) => readlinkSync(`/proc/${pid}/fd/${file}`));
  const sockets = ["tcp", "tcp6", "udp", "udp6"]
    .filter((kind) => readdirSync(`/proc/${pid}/net`).includes(kind))
    .flatMap((kind) => readFileSync(`/proc/${pid}/net/${kind}`, "utf8").split("\n"))
    .map((line) => line.trim().split(/\s+/));
  return sockets.flatMap((fields) => (files.includes(`socket:[${fields[9]}]`) ? (fields[1] as string) : []));
}

describe.skipIf(!installed && !process.env.CI)("Neo4j", { timeout: 600_000 }, () => {
  let yard: Yard;
  let ours: Connection;
  let boltUrl: string;
  let pid: number;
  beforeAll(async () => {
    yard = new Yard();
    // These halve the CPU time of a start, and nothing is timed here.
    const quick = ["-XX:TieredStopAtLevel=1", "-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote"];
    const config = await configFrom(yard, JSON.stringify({ systems: { neo4j: { javaOptions: quick } } }));
    ours = await yard.start(await resolveSystem("neo4j", config), { memoryBytes: 2 ** 31 });
  });
  afterAll(async () => {
    await cleanUp(yard.leftovers, NONE, { systems: [] });
    await yard.close();
    expect(isRunning(pid)).toBe(false);
  });

  const send = (text: string, form: "select" | "update" = "select", seconds = 120) =>
    ours.prepare({ dialect: "cypher", form, text }).send(seconds);
  const rows = async (text: string) => Object(parseValue((await send(text)).body.toString())).rows;

  test("imports every value as it is, within its envelope, and listens on loopback only", async () => {
    const sample = sampleNetwork(true);
    const values = [...sample.nodes].map((id) => `line\n${id},\r\n;`);
    const network = {
      ...sample,
      columns: [...sample.columns, { name: "n_text", of: "nodes", type: "string", values } as const],
    };
    expect(await ours.explorer?.load(await writeNetwork(network, "parquet", scratch()), 300)).toBeGreaterThan(0);
    for (const [of, match, ids] of [
      ["nodes", "(x:Node) WITH x, [x.id] AS ids", [network.nodes]],
      ["links", "(a)-[x:LINK]->(b) WITH x, [a.id, b.id] AS ids", [network.sources, network.targets]],
    ] as const) {
      const columns = network.columns.filter((column) => column.of === of);
      const expected = [...ids[0]].map((_, row) => [
        ids.map((each) => BigInt(each[row] as number)),
        Object.fromEntries(columns.map((column) => [column.name, cellOf(column, row)])),
      ]);
      const properties = columns.map(({ name }) => `.${name}`).join();
      expect(await rows(`MATCH ${match} RETURN ids, x {${properties}} ORDER BY ids`)).toEqual(expected);
    }
    expect(ours.disclosure.configuration).toMatchObject({
      "java options": expect.stringContaining("-Xmx1024m"),
      "server.memory.pagecache.size": "256m",
      GDS: (await rows("RETURN gds.version()"))[0][0],
    });
    const { diskBytes = 0, residentBytes = 0 } = await ours.footprint();
    expect([diskBytes > 1e4, diskBytes < 1e7, residentBytes > 1e8]).toEqual([true, true, true]);

    pid = ours.processIds?.()[0] as number;
    expect([...new Set(addressesOf(pid))]).toEqual([expect.stringMatching(/0100007F:\w+$/)]);
    const reporting =
      "SHOW SETTINGS YIELD name, value WHERE name =~ '.*(usage_report|telemetry).*' RETURN DISTINCT value";
    expect(await rows(reporting)).toEqual([["false"]]);
  });

  test("cancels a late read and stays as it was, and keeps an update through a restart", async () => {
    expect(await failureOf(send("nonsense ("))).toMatchObject({ outcome: "error", state: "ready" });
    await send("MATCH (n) DETACH DELETE n WITH count(*) AS gone CREATE (:Node {id: 9007199254740993})", "update");
    expect(await failureOf(send(ENDLESS, "select", 0.5))).toMatchObject({ outcome: "timeout", state: "unsettled" });
    expect([await ours.recover(60), isRunning(pid)]).toEqual(["intact", true]);
    await ours.reopen?.();
    expect([isRunning(pid), await rows("MATCH (n) RETURN n.id")]).toEqual([false, [[2n ** 53n + 1n]]]);
    pid = ours.processIds?.()[0] as number;
  });

  describe("as a server that we did not start", () => {
    const server = () => ({ name: "neo4j", boltUrl, driverFolder: `${installed?.folder}/node_modules/neo4j-driver` });
    const theirs = async (): Promise<System> =>
      resolveSystem("neo4j", await configFrom(yard, `systems: { neo4j: { boltUrl: "${boltUrl}" } }`));
    /** Asks as of a server without GDS, and in INVA only what then differs. */
    const plain = async (): Promise<System> => {
      const system = await theirs();
      return {
        ...system,
        async start(options) {
          const connection = new BoltConnection(
            server(),
            new BoltClient(server()),
            PLAIN_NEO4J,
            options,
            system.disclosure,
          );
          Object.assign(connection.explorer.offer, { operations: PLAIN_OWN });
          return connection;
        },
      };
    };
    let client: BoltClient;
    const ask = (text: string) => client.within(120).ask(text);
    beforeAll(async () => {
      boltUrl = /bolt:\S+/.exec(await ours.keep())?.[0] ?? "";
      client = new BoltClient(server());
    });
    afterAll(() => client.close());

    test("is refused while it holds a node or an index", async () => {
      await expect(yard.start(await theirs())).rejects.toThrow(/is not empty$/);
      await ask("MATCH (n) DELETE n");
      await expect(yard.start(await theirs())).rejects.toThrow("it has an index on :Node");
      await ask(`DROP CONSTRAINT ${(await ask("SHOW CONSTRAINTS YIELD name"))[0]?.[0]}`);
    });

    test.each([
      ["with", theirs, "bc bfs lcc pr sssp tc wcc"],
      ["without", plain, "bfs lcc tc"],
    ])("is right in every kernel that it has %s GDS", async (_, system, kernels) => {
      const options = { leftovers: yard.leftovers, timeoutSeconds: 120, signal: new AbortController().signal };
      const { checks } = await checkSystem(await system(), options, smallGraphs());
      expect(checks.filter(({ outcome }) => outcome !== "correct" && outcome !== "unsupported")).toEqual([]);
      const right = checks.filter(({ outcome }) => outcome === "correct").map(({ name }) => name.split(" ")[0]);
      expect(right).toEqual(expect.arrayContaining(kernels.split(" ")));
    });

    test("climbs the scale ladder", async () => {
      const ladder = await climbed(await theirs(), { scales: [6] }, { ledger: new Ledger(scratch()) });
      expect(endings(ladder), ladder.steps.at(-1)?.json.failure?.message).toEqual(["6 green"]);
    });

    describe("in INVA with GDS", () => invaContract(theirs, { brief: true }));
    describe("in INVA without GDS", () => invaContract(plain, { brief: true }));

    test("is left with no node, index or copy", async () => {
      const texts = ["MATCH (n) RETURN n.id", "SHOW RANGE INDEXES", "CALL gds.graph.list() YIELD graphName"];
      for (const text of texts) expect(await ask(text)).toEqual([]);
    });
  });
});
