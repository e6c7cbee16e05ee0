import { expect, onTestFinished, test } from "vitest";
import { checkSystem } from "../../../src/runner/system-check/check.js";
import { smallGraphs } from "../../../src/runner/system-check/graphs.js";
import { resolveSystem } from "../../../src/systems/resolve.js";
import { configFrom } from "../commanded/entries.js";
import { Yard } from "../managed.js";

const home = process.env.ASSAY_GAP;

test.skipIf(!home)("GAP's programs, built in ASSAY_GAP, are right in all that they print", async () => {
  const yard = new Yard();
  onTestFinished(() => yard.close());
  const gap = await resolveSystem("gap", await configFrom(yard, `systems: { gap: { home: ${JSON.stringify(home)} } }`));
  const options = { leftovers: yard.leftovers, timeoutSeconds: 60, threads: 1, signal: new AbortController().signal };
  const { checks, pass } = await checkSystem(gap, options, smallGraphs());
  expect(pass).toBe(true);
  const right = checks.filter(({ outcome }) => outcome === "correct").map(({ name }) => name.split(" ")[0]);
  expect(right).toEqual(expect.arrayContaining(["bfs", "pr", "wcc", "tc"]));
});
