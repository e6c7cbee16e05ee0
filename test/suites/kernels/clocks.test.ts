import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { openGraph } from "../../../src/curation/graph-data.js";
import { Catalogue } from "../../../src/evidence/catalogue.js";
import { planAnalytics } from "../../../src/suites/analytics/plan.js";
import type { KernelRunJson } from "../../../src/suites/kernels/trial.js";
import type { System } from "../../../src/systems/system.js";
import { runAssay } from "../../support/cli.js";
import { command, kernelSystem, runAnalytics } from "../../support/kernel-systems.js";
import { localReport } from "../../support/reports.js";

const given = command();
afterAll(() => rmSync(given.folder, { recursive: true }));

const runs: Record<string, KernelRunJson> = {};
const timeouts: Record<string, number> = {};

function heard(system: System): System {
  const start: System["start"] = (options) => {
    timeouts[system.name] = options.timeoutSeconds;
    return system.start(options);
  };
  return { ...system, start };
}

beforeAll(async () => {
  const path = join(given.folder, "path.txt");
  writeFileSync(path, "0 1\n1 2\n2 3\n");
  const data = await openGraph(given.ledger, path, { directed: false });
  const options = { seed: "1", samples: 6, kernels: ["wcc"], orderings: ["default"] } as const;
  const systems = [
    kernelSystem("reference"),
    kernelSystem("engine", { loadsInEachTask: true, reply: () => ({ ownSeconds: 0, clockStepSeconds: 1e-3 }) }),
    { ...kernelSystem("server", { reply: () => ({ ownSeconds: undefined, seconds: 0.25 }) }), roundSeconds: () => 5 },
  ].map(heard);
  const plan = await planAnalytics(given.ledger, data, options);
  for (const { json } of await runAnalytics(plan, systems, { ...given, threads: [1] })) runs[json.system] = json;
});

test("an answer that was too fast for the engine's clock is correct, and has no time", () => {
  expect(runs.engine).toMatchObject({ pass: true, operations: [{ outcome: "correct", medianSeconds: null }] });
  expect(runs.engine?.operations[0]?.evps).toBeUndefined();
});

test("our writing of an engine's input is no load time", () => {
  expect([runs.engine?.figures.loadSeconds, runs.reference?.figures.loadSeconds]).toEqual([undefined, 0.5]);
  expect(runs.engine?.preprocessing.map(({ name }) => name)).toEqual(["write-pairs", "write-input"]);
});

test("a server's round trips are never set against an adapter's clock", async () => {
  expect(runs.server?.operations).toMatchObject([{ medianSeconds: 0.25, evps: undefined }]);
  const sections = await localReport(await Catalogue.open(given.ledger), "analytics");
  const tables = (name: string) => sections.find((section) => section.name === name)?.tables ?? [];
  const [own, trips] = tables("analytics");
  expect(own?.columns.map(({ label }) => label)).toEqual(["operation", "reference", "engine"]);
  expect(own?.rows[0]?.[2]?.text).toBe("correct, no time");
  expect(trips?.title).toContain("by round trip");
  expect(trips?.columns.map(({ label }) => label)).toEqual(["operation", "server"]);
  expect(tables("cost")[0]?.rows.map(([system]) => system?.text)).toEqual(["engine"]);
  expect((await runAssay(["verify", "--ledger", join(given.folder, "ledger")])).code).toBe(0);
});

test("a default timeout grows by the rounds that the graph's diameter may need", () => {
  expect(timeouts).toEqual({ reference: 600, engine: 600, server: 600 + 2 * 3 * 5 });
});
