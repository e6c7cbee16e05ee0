import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeEach, describe, expect, test } from "vitest";
import { checkAnswer } from "../../../src/operations/inva/check.js";
import { writeNetwork } from "../../../src/operations/inva/network-files.js";
import { Exploration } from "../../../src/suites/inva/oracle/exploration.js";
import { loadConfig } from "../../../src/systems/config.js";
import { UNDIRECTED_ONLY } from "../../../src/systems/cytoscape/inva.js";
import { cytoscape, removeLeftover } from "../../../src/systems/cytoscape/system.js";
import type { Explorer } from "../../../src/systems/explorer.js";
import { listSystems, resolveSystem } from "../../../src/systems/resolve.js";
import { invaContract, sampleNetwork } from "../inva-contract.js";
import { failureOf, Yard } from "../managed.js";
import { StandIn } from "./stand-in.js";

describe("the contract, on a stand-in", async () => {
  const server = await new StandIn().listen();
  afterAll(() => server.close());
  // The analyzer declines the smallest scopes. Its answers are checked below.
  invaContract(() => cytoscape("cytoscape", { restUrl: server.url }), { knownFaults: UNDIRECTED_ONLY });
});

describe("a session", () => {
  const network = sampleNetwork(false);
  const whole = { operation: "scope-none", within: "network", attributes: [] } as const;
  const around = (row: number) =>
    ({ ...whole, operation: "scope-k-hop", node: network.nodes.at(row) ?? 0, hops: 1 }) as const;
  let server: StandIn;
  let yard: Yard;
  beforeEach(async () => {
    [server, yard] = [await new StandIn().listen(), new Yard()];
  });
  afterEach(() => yard.close().finally(() => server.close()));

  async function configured(entry = `{ restUrl: "${server.url}" }`) {
    writeFileSync(join(yard.folder, "assay.yaml"), `systems:\n  cytoscape: ${entry}\n`);
    return loadConfig(join(yard.folder, "assay.yaml"));
  }
  const start = async () => yard.start(await resolveSystem("cytoscape", await configured()));
  const files = () => writeNetwork(network, "parquet", join(yard.folder, "files"));
  async function loaded() {
    const connection = await start();
    const explorer = connection.explorer as Explorer;
    await explorer.load(await files(), 60);
    return { connection, explorer };
  }
  const names = () => [...server.networks.values()].map(({ name }) => name);

  test("is listed as untried, and has no default address", async () => {
    const listed = (await listSystems(await configured())).find(({ name }) => name === "cytoscape");
    expect(listed).toMatchObject({
      available: true,
      title: expect.stringContaining("not run against the real system"),
    });
    expect(() => cytoscape("cytoscape", {})).toThrow("has no restUrl");
    await expect(configured(`{ restUrl: "${server.url}/networks" }`)).rejects.toThrow("restUrl");
    expect(server.requests).toEqual([]);
  });

  test("is refused if it holds a network, at the start or at the load, and nothing is written", async () => {
    const { explorer, disclosure } = await start();
    expect(disclosure.version).toBe("3.10.4");
    server.open("mine");
    await expect(start()).rejects.toThrow("the Cytoscape session is not empty");
    await expect(explorer?.load(await files(), 60)).rejects.toThrow("not empty");
    expect(server.requests.filter((asked) => !asked.startsWith("GET"))).toEqual([]);
  });

  test("gives the analyzer's measures of the scope, except in the smallest", async () => {
    const { explorer } = await loaded();
    const state = new Exploration(network);
    for (const scope of [whole, { ...around(0), hops: 2 }]) {
      state.take(scope);
      await explorer.send(scope, 60);
      for (const operation of UNDIRECTED_ONLY) {
        const { answer } = await explorer.send({ operation }, 60);
        expect(checkAnswer({ operation }, state.take({ operation }), answer, false).outcome).toBe("correct");
      }
    }
    await explorer.send(around(-1), 60);
    expect((await failureOf(explorer.send({ operation: "degree" }, 60))).outcome).toBe("unsupported");
  });

  test("makes scopes without a search of all pairs, loses what was loaded, and keeps a network that was opened meanwhile", async () => {
    const { connection, explorer } = await loaded();
    for (const row of [0, 1]) await explorer.send(around(row), 60);
    expect([names().length, server.pairsSearched]).toEqual([2, 0]);
    server.open("mine");
    await connection.stop();
    expect([names(), yard.left()]).toEqual([["mine"], []]);
  });

  test("is cleaned after --keep, but only at an address that assay.yaml names", async () => {
    await (await loaded()).connection.keep();
    const leftover = { kind: "networks", system: "cytoscape", restUrl: server.url, label: names()[0] ?? "" } as const;
    await expect(removeLeftover(leftover, await configured("{}"))).rejects.toThrow("has no system cytoscape at");
    expect(names()).toHaveLength(1);
    await removeLeftover(leftover, await configured());
    expect(names()).toEqual([]);
  });

  test.each([
    [200, { data: {}, errors: [{ message: "no such column" }] }, "no such column"],
    [500, "out of memory", "HTTP 500"],
    [200, "<html>", "not CyREST's"],
  ])("reports a failed command (%s, %j)", async (status, reply, cause) => {
    const { explorer } = await loaded();
    server.intercept = async (asked) => (asked.includes("/commands/") ? [status, reply] : undefined);
    const failure = await failureOf(explorer.send(around(0), 60));
    expect(failure).toMatchObject({ outcome: "error", message: expect.stringContaining(cause) });
  });

  test("is emptied after a timeout, of the subnetwork that came late too", async () => {
    const { connection, explorer } = await loaded();
    let release = (): void => undefined;
    const held = new Promise<undefined>((resolve) => {
      release = () => resolve(undefined);
    });
    server.intercept = async (asked) => (asked.endsWith("network/create") ? held : undefined);
    expect(await failureOf(explorer.send(around(0), 0.5))).toMatchObject({ outcome: "timeout", state: "unsettled" });
    release();
    expect([await connection.recover(60), names()]).toEqual(["emptied", []]);
  });
});
