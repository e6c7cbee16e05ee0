import { afterEach, expect, it, vi } from "vitest";
import { findInstalled } from "../../../src/systems/install/installed.js";
import { RDF4J } from "../../../src/systems/rdf4j/packaging.js";
import { rdf4j } from "../../../src/systems/rdf4j/system.js";
import { locateVirtuoso } from "../../../src/systems/virtuoso/locate.js";
import { virtuoso } from "../../../src/systems/virtuoso/system.js";
import { runStandIn } from "../../support/spb.js";

const binary = "/usr/bin/virtuoso-t";

afterEach(() => vi.unstubAllEnvs());

it.skipIf(!process.env.CI && !locateVirtuoso(binary))(
  "shows Virtuoso's queries the graphs that SPB writes, and not those that it clears",
  { timeout: 180_000 },
  async () => {
    const { operations, evidence } = await runStandIn(virtuoso("virtuoso", { binary }), { compares: true });
    // Its own graphs, with hundreds of resources, are not counted.
    expect(evidence).toMatchObject({ pass: true, gsi: expect.stringMatching(/^GD-01-XS-D1\d$/) });
    expect([operations.insert?.outcome, operations.Q5?.outcome]).toEqual(["correct", "correct"]);
    expect(operations.insert?.deviations.join()).toContain("another spelling");
    expect(["Q1", "Q2", "Q3", "Q4"].map((name) => operations[name]?.rows)).toEqual([3, 2, 1, 0]);
    expect(operations.Q1?.rewrites.map(({ name }) => name)).toEqual(["materialised-rdfs"]);
  },
);

it.skipIf(!process.env.CI && !findInstalled(RDF4J))("lets SPB's queries see the union of RDF4J's graphs", async () => {
  const { operations, evidence } = await runStandIn(await rdf4j("rdf4j"), { compares: true });
  expect(evidence).toMatchObject({ pass: true });
  expect(["Q1", "Q2", "Q3", "Q4"].map((name) => operations[name]?.rows)).toEqual([3, 2, 1, 0]);
  expect(operations.Q1?.rewrites.map(({ name }) => name)).toEqual(["materialised-rdfs"]);
});
