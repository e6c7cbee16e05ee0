import { expect, test } from "vitest";
import { findInstalled } from "../../../src/systems/install/installed.js";
import { OXIGRAPH_SERVER } from "../../../src/systems/oxigraph-server/packaging.js";
import { callAssay } from "../../support/call.js";

test.runIf(findInstalled(OXIGRAPH_SERVER) || process.env.CI)(
  "runs Explore and Update on Oxigraph's server with 4 clients",
  async () => {
    const command = "run bsbm --system oxigraph-server --use-case update --products 40 --mixes 8 --clients 4 --json";
    const { code, stdout } = await callAssay(command.split(" "));
    const [{ operations, mixes }] = JSON.parse(stdout).runs;
    expect(operations.filter(({ outcome }) => outcome !== "correct")).toEqual([]);
    expect([code, operations.length, mixes.count, mixes.clients]).toEqual([0, 13, 8, 4]);
    expect(mixes.qmph).toBeCloseTo((3600 * 8) / mixes.wallSeconds, 6);
  },
);
