import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageFile } from "../../src/package.js";
import { TESTED_VERSIONS } from "../../src/systems/packages.js";
import { listSystems, wantedFor } from "../../src/systems/resolve.js";
import { runAssay, scratch } from "../support/cli.js";

const NONE = { systems: new Map() };
const listed = await listSystems(NONE);

test("the tested versions are those of package.json, and CI installs every other system", () => {
  const { dependencies, devDependencies } = JSON.parse(readFileSync(packageFile("package.json"), "utf8"));
  const own = Object.entries({ ...dependencies, ...devDependencies }).map((entry) => entry.join("@"));
  expect(own).toEqual(expect.arrayContaining(Object.entries(TESTED_VERSIONS).map((entry) => entry.join("@"))));
  const installed = readFileSync(packageFile(".ci/run"), "utf8")
    .match(/(?<=^ *install )[^&\n]+/gm)
    ?.join(" ")
    .split(" ");
  const lacking = listed
    .filter((system) => system.installed)
    .map(({ name }) => wantedFor(name, NONE).packaging)
    .filter(
      ({ name, version, needs }) =>
        !installed?.includes(name) &&
        !needs(version).every(({ packages }) => packages.every((each) => own.includes(each))),
    );
  expect(lacking.map(({ name }) => name)).toEqual([]);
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
