import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { checkAnswer } from "../../../src/operations/inva/check.js";
import type { GraphRead, InvaAnswer, Scope } from "../../../src/operations/inva/requests.js";
import { packageFile } from "../../../src/package.js";
import { Exploration } from "../../../src/suites/inva/oracle/exploration.js";
import { IGRAPH } from "../../../src/systems/igraph/packaging.js";
import { sampleNetwork } from "../inva-contract.js";
import { installedFile } from "./installed.js";

const PYTHON = installedFile(IGRAPH, "bin", "python");

test.skipIf(!existsSync(PYTHON) && !process.env.CI)("INVA's oracle gives igraph's answers", () => {
  const networks = [false, true].flatMap((directed) =>
    [9, 40, 90, 300].map((size) => sampleNetwork(directed, size, String(size))),
  );
  const input = JSON.stringify(
    networks.map(({ directed, nodes, sources, targets }) => ({
      directed,
      nodes: [...nodes],
      sources: [...sources],
      targets: [...targets],
    })),
  );
  const output = execFileSync(PYTHON, [packageFile("test/systems/real/inva-oracle.py")], { input, encoding: "utf8" });
  const cases: [Scope | GraphRead, InvaAnswer][][] = JSON.parse(output);
  expect(cases.flat()).toHaveLength(15 * networks.length);
  for (const [at, network] of networks.entries()) {
    const oracle = new Exploration(network);
    for (const [request, answer] of cases[at] ?? []) {
      const expected = oracle.take(request);
      expect(checkAnswer(request, expected, answer, network.directed), request.operation).toMatchObject({
        outcome: "correct",
      });
      // A centrality is judged by rank, and the oracle's values must be right too.
      if (!["degree", "closeness", "betweenness", "pagerank"].includes(request.operation)) continue;
      const values = Array.from(expected.values ?? [], (value) => expect.closeTo(value, 8));
      expect(answer.values, request.operation).toEqual(values);
    }
  }
});
