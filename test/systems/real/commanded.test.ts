import { existsSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { resolveSystem } from "../../../src/systems/resolve.js";
import { configFrom, yamlBlocksOf } from "../commanded/entries.js";
import { column, send, Yard } from "../managed.js";
import { COUNT, DATA } from "../store-contract.js";

test.skipIf(!process.env.CI && !existsSync("/usr/bin/virtuoso-t"))("the manual's Virtuoso entry works", async () => {
  const yard = new Yard();
  onTestFinished(() => yard.close());
  vi.stubEnv("VIRTUOSO_PASSWORD", "dba");
  const block = yamlBlocksOf("systems/servers.md").find((text) => text.includes("virtuoso-daemon:")) ?? "";
  const connection = await yard.start(await resolveSystem("virtuoso-daemon", await configFrom(yard, block)));
  expect(connection.disclosure.version).toMatch(/^Virtuoso\/07/);

  expect(await connection.load(yard.file(DATA), 60)).toBeGreaterThan(0);
  await send(connection, "update", 'INSERT DATA { <urn:b> <urn:part> [ <urn:name> "new" ] }');
  await connection.reopen?.();
  expect(await column(connection, COUNT)).toEqual([String(DATA.length + 2)]);
  const { residentBytes, diskBytes } = await connection.footprint();
  expect(residentBytes).toBeGreaterThan(50e6);
  expect(diskBytes).toBeGreaterThan(1e6);
  expect(connection.cpuSeconds()).toBeGreaterThan(0);

  await connection.stop();
  expect(yard.left()).toEqual([]);
});
