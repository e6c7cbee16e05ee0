import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { verifyPath } from "../../src/evidence/verify/verify.js";
import { ASSAY, scratch, startAssay } from "../support/cli.js";
import { ledgerWith } from "../support/evidence.js";

const { ledger } = await ledgerWith({ times: { a: 0.001, b: "wrong" } });
const ALL = ["query", "SELECT * { ?s ?p ?o }", "--format", "csv", "--ledger", ledger.directory];

/** Runs the binary where no file can grow beyond some blocks of 512 bytes. */
function cramped(blocks: number, args: string[], { cwd = scratch(), redirect = "" } = {}) {
  const script = `ulimit -f ${blocks}; exec "$@" ${redirect}`;
  const ended = spawnSync("sh", ["-c", script, "sh", process.execPath, ASSAY, ...args], { cwd, encoding: "utf8" });
  return { ...ended, cwd };
}

describe.skipIf(process.platform === "win32")("with no room on the disk", { timeout: 60_000 }, () => {
  it.each([[ALL], [["--help"]]])("output that is cut off is an error (%#)", (args) => {
    const { status, stderr } = cramped(1, args, { redirect: "> out.txt" });
    expect([status, stderr]).toEqual([
      2,
      expect.stringMatching(/cannot write all of the output: EFBIG.*\n.*free some/),
    ]);
  });

  it("--out keeps the earlier file, and leaves no other", () => {
    const cwd = scratch();
    writeFileSync(join(cwd, "out.json"), "earlier");
    const { status } = cramped(1, ["report", "--json", "--out", "out.json", "--ledger", ledger.directory], { cwd });
    expect([status, readdirSync(cwd), readFileSync(join(cwd, "out.json"), "utf8")]).toEqual([
      2,
      ["out.json"],
      "earlier",
    ]);
  });

  it("a run that cannot be recorded prints its results, and leaves a ledger that verifies", async () => {
    const cwd = scratch();
    writeFileSync(join(cwd, "data.nt"), "<urn:a> <urn:p> <urn:b> .\n");
    const queries = scratch();
    writeFileSync(join(queries, "all.rq"), "SELECT * { ?s ?p ?o }");
    const args = ["run", "queries", queries, "--data", "data.nt", "--system", "oxigraph", "--samples", "2", "--json"];
    // There is room for the recipe, and not for the run.
    const { status, stdout, stderr } = cramped(18, [...args, "--ledger", "ledger"], { cwd });
    expect([status, stderr]).toEqual([2, expect.stringContaining("cannot write to the ledger")]);
    expect(JSON.parse(stdout).runs).toMatchObject([
      { pass: true, operations: [{ name: "all", outcome: "correct", medianSeconds: expect.any(Number) }] },
    ]);
    expect(await verifyPath(join(cwd, "ledger"))).toMatchObject({ verified: true, runs: 0, findings: [] });
    expect(readdirSync(join(cwd, "ledger", ".pending"))).toEqual([]);
  });

  it("a closed pipe ends the command quietly, but not as a success", async () => {
    const { child, ended } = startAssay(ALL);
    const exited = new Promise((resolve) => child.on("close", resolve));
    let said = "";
    child.stderr?.on("data", (text) => {
      said += text;
    });
    ended.catch(() => {});
    child.stdout?.destroy();
    expect([await exited, said]).toEqual([141, ""]);
  });
});
