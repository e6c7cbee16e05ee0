import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { parse, stringify } from "yaml";
import { scratch } from "../../support/cli.js";
import { blocks, read } from "../../support/manual.js";

/** What actionlint finds in the workflow of a repository that has installed graph-assay. */
function findings(workflow: string): string {
  const cwd = scratch();
  for (const folder of [".git", ".github/workflows", "node_modules/graph-assay"]) {
    mkdirSync(join(cwd, folder), { recursive: true });
  }
  writeFileSync(join(cwd, "node_modules/graph-assay/action.yml"), read("action.yml"));
  writeFileSync(join(cwd, ".github/workflows/gate.yml"), workflow);
  const { error, stdout, stderr } = spawnSync("actionlint", {
    cwd,
    encoding: "utf8",
  });
  expect(error, "put actionlint on the PATH").toBeUndefined();
  return stdout + stderr;
}

it("passes the guide's workflow, which is held to the action's inputs", () => {
  const [workflow = ""] = blocks("docs/guides/ci.md", "yaml");
  expect(findings(workflow)).toBe("");
  expect(findings(workflow.replace("candidate: head", "contender: head"))).toContain(
    'input "contender" is not defined',
  );
});

// It does not look into an action's steps, so they are given to it as a workflow's.
it("passes the action's steps", () => {
  const { inputs, runs } = parse(read("action.yml"));
  const on = {
    workflow_call: { inputs: Object.fromEntries(Object.keys(inputs).map((name) => [name, { type: "string" }])) },
  };
  const workflow = stringify({ on, jobs: { gate: { "runs-on": "ubuntu-latest", steps: runs.steps } } });
  expect(findings(workflow)).toBe("");
  expect(findings(workflow.replace("inputs.baseline", "inputs.base"))).toContain('"base" is not defined');
});
