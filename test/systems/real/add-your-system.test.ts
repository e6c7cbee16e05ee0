import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { packageFile } from "../../../src/package.js";
import { IGRAPH } from "../../../src/systems/igraph/packaging.js";
import { runAssay, scratch } from "../../support/cli.js";
import { yamlBlocksOf } from "../commanded/entries.js";
import { installedFile } from "./installed.js";

const PAGE = "systems/adapters.md";
const page = readFileSync(packageFile("docs", PAGE), "utf8");
const blockOf = (language: string): string =>
  new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "ms").exec(page)?.[1] ?? "";
const programs = installedFile(IGRAPH, "bin");

test.skipIf(!process.env.CI && !existsSync(programs))("the manual's adapter is short, and passes", async () => {
  const cwd = scratch();
  expect(blockOf("python").trimEnd().split("\n").length).toBeLessThanOrEqual(60);
  writeFileSync(join(cwd, "adapter.py"), blockOf("python"));
  writeFileSync(join(cwd, "assay.yaml"), yamlBlocksOf(PAGE)[0] ?? "");
  const args = blockOf("sh").trim().split(" ").slice(1);
  const { code, stdout, stderr } = await runAssay(args, {
    cwd,
    env: { PATH: programs + delimiter + process.env.PATH },
  });
  expect([code, stderr]).toEqual([0, ""]);
  expect(stdout).toMatch(/^bfs( +correct){5}$/m);
  expect(stdout).toMatch(/^wcc( +correct){5}$/m);
  expect(stdout).toContain("mine passes");
});
