import { afterAll, expect, test, vi } from "vitest";
import { publicDisclosure } from "../../../src/evidence/records/things.js";
import { commandedSystem } from "../../../src/systems/commanded/system.js";
import { Yard } from "../managed.js";
import { configFrom, yamlBlocksOf } from "./entries.js";

const yard = new Yard();
afterAll(() => yard.close());

test.each([
  ["systems/configuration.md", ["staging", "virtuoso-small", "my-store"]],
  ["systems/rdf-stores.md", ["jena-next"]],
  ["systems/servers.md", ["my-build", "virtuoso-daemon", "qlever", "graphdb"]],
])("every entry of %s is valid", async (page, expected) => {
  vi.stubEnv("VIRTUOSO_PASSWORD", "hunter2");
  vi.stubEnv("QLEVER_TOKEN", "hunter2");
  const names: string[] = [];
  for (const block of yamlBlocksOf(page)) {
    for (const [name, entry] of (await configFrom(yard, block)).systems) {
      names.push(name);
      if (entry.kind !== "server") continue;
      const { user = "", ...configuration } = publicDisclosure(commandedSystem(name, entry).disclosure).configuration;
      expect(user).not.toMatch(/^dba/);
      expect(configuration.queryUrl).toMatch(/^http:\/\/127\.0\.0\.1:\{port\}\//);
      expect(JSON.stringify(configuration)).not.toMatch(/hunter2|\*\*\*/);
    }
  }
  expect(names).toEqual(expect.arrayContaining(expected));
});

test("a placeholder in a list needs no quotes", async () => {
  const config = await configFrom(yard, "systems: { a: { start: [x, {port}], queryUrl: 'http://127.0.0.1:{port}' } }");
  expect(config.systems.get("a")).toMatchObject({ start: ["x", "{port}"] });
});
