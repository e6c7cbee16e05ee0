import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { packageFile } from "../../src/package.js";
import { checkSystem, type SystemCheck } from "../../src/runner/system-check/check.js";
import { smallGraphs } from "../../src/runner/system-check/graphs.js";
import { lineSystem } from "../../src/systems/line/system.js";
import { resolveSystem } from "../../src/systems/resolve.js";
import type { System } from "../../src/systems/system.js";
import { runAssay, scratch } from "../support/cli.js";
import { configFrom } from "./commanded/entries.js";
import { Yard } from "./managed.js";

const FAULTY = [process.execPath, packageFile("test/systems/faulty-adapter.mjs")];
const faulty = (...faults: string[]): System => lineSystem({ name: "faulty", command: [...FAULTY, ...faults] });
const builtin = (name: string): Promise<System> => resolveSystem(name, { systems: new Map() });

function newYard(): Yard {
  const yard = new Yard();
  onTestFinished(() => yard.close());
  return yard;
}

async function check(system: System, graphs = 1, onStep?): Promise<SystemCheck> {
  const yard = newYard();
  const options = { leftovers: yard.leftovers, timeoutSeconds: 60, signal: new AbortController().signal, onStep };
  try {
    return await checkSystem(system, options, smallGraphs().slice(0, graphs));
  } finally {
    expect(yard.left()).toEqual([]);
  }
}

test("the reference kernels are right in every variant on every graph", async () => {
  const { pass, checks } = await check(await builtin("reference"), 5);
  expect(checks.filter(({ outcome }) => outcome !== "correct")).toEqual([]);
  expect([pass, checks.length]).toEqual([true, 95]);
});

test("each step is announced, further along than the last", async () => {
  const steps = [];
  const { checks } = await check(await builtin("reference"), 2, (done, total, text) =>
    steps.push({ share: done / total, text }),
  );
  expect(steps.map(({ text }) => text)).toEqual(checks.map(({ graph, name }) => `${graph}: ${name}`));
  expect(steps.every(({ share }, at) => share > (steps[at - 1]?.share ?? -1) && share < 1)).toBe(true);
});

test("an RDF store is asked in SPARQL", async () => {
  const { pass, checks } = await check(await builtin("oxigraph"));
  expect(pass).toBe(true);
  expect(checks.filter(({ name, outcome }) => name.startsWith("sparql") && outcome === "correct")).toHaveLength(5);
});

test("wrong rows, wrong values and a crash are each found, and the graph is loaded again for the rest", async () => {
  const { pass, checks } = await check(faulty("rows", "crash"));
  const found = Object.fromEntries(checks.map((each) => [each.name, each]));
  expect(pass).toBe(false);
  expect(found["sql: vertices"]).toMatchObject({ outcome: "wrong", message: "returned 1 of 139 rows" });
  expect(found.wcc).toMatchObject({ outcome: "wrong", request: '{"kernel":"wcc"}', diff: expect.any(String) });
  expect(found.lcc).toMatchObject({ outcome: "error", message: expect.stringContaining("code 7") });
  expect(found["tc cycle"]).toMatchObject({ outcome: "unsupported", message: expect.stringContaining("not on 139") });
});

test("an adapter cannot pass by failing to load, by refusing everything or by declaring nothing", async () => {
  expect(await check(faulty("load"))).toMatchObject({ pass: false, checks: [{ name: "load", outcome: "error" }] });
  expect(await check(faulty("refuse"))).toMatchObject({ pass: false });
  await expect(check(faulty("empty"))).rejects.toThrow("declares no dialect and no kernel");
});

test("a system that takes part only in INVA is pointed to the command that checks it", async () => {
  await expect(check(faulty("inva"))).rejects.toMatchObject({
    fix: expect.stringContaining("assay run inva --system faulty"),
  });
});

test("the command shows a failure in full, and exits with 1", async () => {
  const cwd = scratch();
  writeFileSync(join(cwd, "assay.yaml"), JSON.stringify({ systems: { mine: { command: FAULTY } } }));
  const { code, stdout } = await runAssay(["systems", "check", "mine"], { cwd });
  expect(code).toBe(1);
  expect(stdout).toMatch(/^wcc +wrong +wrong +correct +correct +wrong$/m);
  expect(stdout).toMatch(/wcc on directed: wrong: .*\n {2}\{"kernel":"wcc"\}\n {2}- vertex/);
  expect(stdout).toContain("mine fails: 3 wrong");
});

test("a Python that is missing, or lacks the library, is refused with the fix", async () => {
  const yard = newYard();
  writeFileSync(join(yard.folder, "bare"), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  const config = await configFrom(yard, "systems: { igraph: { binary: ./bare }, networkit: { binary: ./none } }");
  await expect(resolveSystem("igraph", config)).rejects.toMatchObject({
    fix: expect.stringContaining("assay systems install igraph"),
  });
  await expect(resolveSystem("networkit", config)).rejects.toThrow("there is no program");
});
