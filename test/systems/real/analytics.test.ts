import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { KernelRunJson } from "../../../src/suites/kernels/trial.js";
import { listSystems } from "../../../src/systems/resolve.js";
import { runAssay, scratch } from "../../support/cli.js";

const listed = await listSystems({ systems: new Map() });
const absent = !process.env.CI && !listed.find(({ name }) => name === "igraph")?.available;

test.skipIf(absent)("igraph and the baseline are right under every layout", { timeout: 180_000 }, async () => {
  const cwd = scratch();
  const edges = Array.from(
    { length: 300 },
    (_, at) => `${1 + (at % 83)} ${2 * ((at * at) % 61) + 1} ${1 + (at % 7)}\n`,
  );
  writeFileSync(join(cwd, "graph.txt"), edges.join(""));
  const args = "run analytics --system igraph --data graph.txt --undirected --threads 1 --samples 2 --json";
  const { code, stdout, stderr } = await runAssay(args.split(" "), { cwd });
  expect(code, stderr).toBe(0);
  const runs: KernelRunJson[] = JSON.parse(stdout).runs;
  expect(runs.map(({ system, ordering, packed }) => `${system} ${ordering} ${packed}`)).toEqual(
    ["default true", "degree true", "reverse-degree true", "default false"].flatMap((layout) => [
      `igraph ${layout}`,
      `reference ${layout}`,
    ]),
  );
  const others = runs.flatMap(({ system, operations }) =>
    operations.flatMap(({ name, outcome }) => (outcome === "correct" ? [] : `${system} ${name} ${outcome}`)),
  );
  expect(new Set(others)).toEqual(new Set(["igraph cdlp unsupported"]));
});
