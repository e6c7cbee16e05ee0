import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { findInstalled } from "../../../src/systems/install/installed.js";
import { pythonSystem } from "../../../src/systems/python/system.js";
import { listSystems, resolveSystem } from "../../../src/systems/resolve.js";
import type { System } from "../../../src/systems/system.js";
import { TULIP } from "../../../src/systems/tulip/packaging.js";
import { invaContract } from "../inva-contract.js";
import { exploring } from "../inva-steps.js";

const NONE = { systems: new Map() };
const listed = await listSystems(NONE);
const absent = (name: string): boolean => !process.env.CI && !listed.find((each) => each.name === name)?.available;
const system = (name: string): Promise<System> => resolveSystem(name, NONE);

describe.skipIf(absent("networkit"))("networkit", () => invaContract(() => system("networkit")));

describe.skipIf(absent("igraph"))("igraph", () => {
  describe("contract", () => invaContract(() => system("igraph"), { knownFaults: ["closeness"] }));

  test("leaves the closeness of a node that reaches none undefined, and has the others right", async () => {
    const links = [[0, 1] as const, [1, 2] as const];
    const ask = await exploring(system("igraph"), { directed: true, nodes: 4, links });
    expect((await ask({ operation: "closeness" })).values).toEqual([2 / 3, 1, Number.NaN, Number.NaN]);
  });
});

describe.skipIf(!process.env.CI && !existsSync("/usr/lib/python3/dist-packages/tulip"))("tulip from Debian", () => {
  const debian = () => pythonSystem("tulip", TULIP, { binary: "/usr/bin/python3" });
  describe("contract", () => invaContract(debian, { knownFaults: ["pagerank"] }));

  test("gives an infinite directed PageRank to a node that links to a dangling one", async () => {
    const ask = await exploring(debian(), { directed: true, nodes: 2, links: [[0, 1]] });
    expect((await ask({ operation: "pagerank" })).values).toEqual([Number.NaN, expect.closeTo(0.075)]);
  });
});

describe.skipIf(!process.env.CI && !findInstalled(TULIP))("tulip", () => {
  describe("contract", () => invaContract(() => system("tulip")));

  test("gives a new subgraph the minimum of a deleted one", async () => {
    const columns = [{ name: "n_score", of: "nodes", type: "number", values: Float64Array.of(1, 2) } as const];
    const ask = await exploring(system("tulip"), { nodes: 2, columns });
    const minima = [];
    for (const node of [1, 0]) {
      await ask({ operation: "scope-k-hop", within: "network", attributes: ["n_score"], node, hops: 1 });
      minima.push((await ask({ operation: "minimum", of: "nodes", attribute: "n_score" })).value);
    }
    expect(minima).toEqual([2, 2]);
  });

  test("has the undirected PageRank of a path right", async () => {
    const ask = await exploring(system("tulip"), { nodes: 3, links: [[0, 1] as const, [1, 2] as const] });
    const right = [19 / 74, 36 / 74, 19 / 74].map((rank) => expect.closeTo(rank, 1));
    expect((await ask({ operation: "pagerank" })).values).toEqual(right);
  });
});

test.for(["igraph", "tulip"])(
  "%s reads strings with line ends, spaces and signs as they are",
  async (name, { skip }) => {
    skip(absent(name));
    const values = ["a\nb", "a\r\nb", "a\rb", "\n\n", " a ", "# a", '"', "a,b", "long".repeat(50_000)];
    const columns = [{ name: "n_text", of: "nodes", type: "string", values } as const];
    const ask = await exploring(system(name), { nodes: values.length, columns });
    for (const value of values) {
      const filter = { attribute: "n_text", comparison: "=", value } as const;
      expect((await ask({ operation: "count", of: "nodes", filter })).value, JSON.stringify(value.slice(0, 9))).toBe(1);
    }
  },
);
