import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageFile } from "../../src/package.js";
import { missingPackages, TESTED_VERSIONS } from "../../src/systems/packages.js";
import { runAssay, scratch } from "../support/cli.js";

test("the tested versions are the optional peers, and those that are installed for the tests", () => {
  const { peerDependenciesMeta, devDependencies } = JSON.parse(readFileSync(packageFile("package.json"), "utf8"));
  const script = readFileSync(packageFile("scripts/install-systems"), "utf8");
  for (const [name, version] of Object.entries(TESTED_VERSIONS)) {
    expect(peerDependenciesMeta[name]).toEqual({ optional: true });
    expect(devDependencies[name] === version || script.includes(`${name}@${version}`), name).toBe(true);
  }
});

test("a missing package is refused with its install command", () => {
  expect(() => missingPackages("system kuzu", ["kuzu"])).toThrow(
    expect.objectContaining({ fix: "npm install kuzu@0.11.3" }),
  );
});

test("assay systems lists the graph systems, and the user's own package comes first", async () => {
  const cwd = scratch();
  mkdirSync(join(cwd, "node_modules/kuzu"), { recursive: true });
  writeFileSync(join(cwd, "node_modules/kuzu/package.json"), '{ "version": "9.9.9" }');
  const { systems } = JSON.parse((await runAssay(["systems", "--json"], { cwd })).stdout);
  expect(systems).toContainEqual(expect.objectContaining({ name: "kuzu", available: true, version: "9.9.9" }));
  const names = systems.map(({ name }: { name: string }) => name);
  expect(names).toEqual(
    expect.arrayContaining(["duckdb", "falkordb", "graphforge", "igraph", "networkit", "reference"]),
  );
});
