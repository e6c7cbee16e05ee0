import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { callAssay } from "../support/call.js";
import { scratch } from "../support/cli.js";
import { CONTRACT_EXAMPLE } from "../support/ladders.js";

it("imports the contract's example, shows it as a ladder, and gives the same JSON back", async () => {
  const cwd = scratch();
  const assay = async (...args: string[]) => {
    const { code, stdout, stderr } = await callAssay(args, { cwd });
    expect(code, stderr).toBe(0);
    return stdout;
  };
  writeFileSync(join(cwd, "step.json"), JSON.stringify(CONTRACT_EXAMPLE, null, 2));
  const [id] = JSON.parse(await assay("import", "step.json", "--json")).runs;
  expect(JSON.parse(await assay("runs", id, "--json")).runs[0].evidence).toStrictEqual(CONTRACT_EXAMPLE);
  expect(await assay("report")).toMatch(
    /^Experiment \w+: pass\n[\s\S]*\nLadder: graphforge 0\.5\.x .*\(imported\)[\s\S]*22 +GU-06-MD-D00 +green +123 s/,
  );
  await assay("export", "--out", "bundle");
  expect(JSON.parse(readFileSync(join(cwd, "bundle/evidence", `${id}.json`), "utf8"))).toStrictEqual(CONTRACT_EXAMPLE);
  await assay("verify", "bundle");
});
