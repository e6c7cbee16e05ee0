import { execFile } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import type { OperationJson, RunJson } from "../../src/evidence/json.js";
import { readJsonResults } from "../../src/operations/results-json.js";
import { callAssay } from "../support/call.js";
import { ASSAY, runAssay } from "../support/cli.js";
import { acknowledge, editRows, isUpdate, when } from "../support/endpoint-faults.js";
import { Site } from "../support/endpoint-run.js";

const DATA = Array.from({ length: 30 }, (_, at) => `<urn:s${at}> <urn:n> "${at}" .\n`).join("");

function write(folder: string, files: Record<string, string>): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

const filesIn = (folder: string): string[] =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name.includes("."))
    .sort();
const read = (...path: string[]): string => readFileSync(join(...path), "utf8");

/** Runs a printed command in a shell, as a user would, and gives its one operation. */
function replay(command: string, cwd: string): Promise<OperationJson | undefined> {
  const script = `assay() { "$NODE" "$MAIN" "$@" --json; }; ${command}`;
  const env = { ...process.env, NODE: process.execPath, MAIN: ASSAY, ASSAY_LEDGER: "replays" };
  return new Promise((resolve, reject) =>
    execFile("sh", ["-c", script], { cwd, env }, (_, stdout, stderr) =>
      stdout ? resolve(JSON.parse(stdout).runs[0].operations[0]) : reject(new Error(stderr)),
    ),
  );
}

const answer = (...values: string[]): string =>
  JSON.stringify({
    head: { vars: ["n"] },
    results: { bindings: values.map((value) => ({ n: { type: "literal", value } })) },
  });

it("files a wrong answer whole, replays it, and gives the same folder from a bundle", async (context) => {
  const site = await Site.open(context);
  const { folder: cwd } = site;
  const endpoint = await site.endpoint({
    fault: editRows((rows) => rows.map((row) => ({ ...row, n: { type: "literal", value: `${row.n?.value}!` } }))),
  });
  const right = Array.from({ length: 30 }, (_, at) => String(at));
  write(cwd, {
    "data.nt": DATA,
    "q/sub/it's.rq": "SELECT ?n { ?s ?p ?n }",
    "q/sub/it's.csv": "p\nurn:n\n",
    "q/sub/it's.1.srj": answer(...right),
  });
  const args = ["--system", endpoint.url, "--data", "data.nt", "--samples", "1", "--ledger", "my ledger"];
  const { stdout, code } = await runAssay(["run", "queries", "q", ...args], { cwd });
  expect(code).toBe(1);
  expect(stdout).toContain("… and 25 more");
  const [, where = "", command = ""] = /whole: (.*)\n {2}replay: (.*)\n/.exec(stdout) ?? [];
  const folder = join(cwd, where);
  expect(filesIn(folder)).toEqual(expect.arrayContaining(["README.md", "data.nt", "diff.txt", "received.srj"]));
  expect(read(folder, "queries/sub-it-s.rq")).toMatch(/\?s +<urn:n> +\?n/);
  const values = (name: string) => (readJsonResults(read(folder, name)) as { rows: string[][] }).rows.flat().sort();
  expect(values("queries/sub-it-s.srj")).toEqual(right.map((value) => `"${value}"`).sort());
  expect(values("received.srj")).toEqual(right.map((value) => `"${value}!"`).sort());
  expect(read(folder, "diff.txt").match(/^[-+] \?n=/gm)).toHaveLength(60);
  expect(read(folder, "README.md")).not.toContain(cwd);
  expect(await replay(command, cwd)).toMatchObject({
    outcome: "wrong",
    message: expect.stringContaining("30 missing"),
  });

  await callAssay(["export", "--out", "bundle", "--ledger", "my ledger"], { cwd });
  expect(await callAssay(["import", "bundle"], { cwd })).toMatchObject({ code: 0 });
  write(cwd, { "other.nt": `${DATA}<urn:a> <urn:b> <urn:c> .\n` });
  const refused = await callAssay(["findings", "--data", "other.nt"], { cwd });
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining("other.nt is not the data of run") });
  const { findings } = JSON.parse((await callAssay(["findings", "--data", "data.nt", "--json"], { cwd })).stdout);
  expect(findings).toMatchObject([{ triples: 30, query: read(folder, "queries/sub-it-s.rq") }]);
  const moved = join(cwd, "attached");
  renameSync(join(cwd, findings[0].folder), moved);
  expect(filesIn(moved).map((name) => [name, read(moved, name)])).toEqual(
    filesIn(folder).map((name) => [name, read(folder, name)]),
  );

  endpoint.fault = undefined;
  expect(await replay(/```sh\n(.*)\n/.exec(read(moved, "README.md"))?.[1] ?? "", moved)).toMatchObject({
    outcome: "correct",
  });
}, 120_000);

it("replays a ReMark update that was not applied, on data that is generated again", async (context) => {
  const site = await Site.open(context);
  const endpoint = await site.endpoint({
    fault: when((call) => isUpdate(call) && /DELETE/.test(call.text), acknowledge),
  });
  const { runs } = await site.run([endpoint.url], ["remove-triple"]);
  const [operation] = (runs[0] as unknown as RunJson).operations;
  expect(operation).toMatchObject({ outcome: "wrong", message: expect.stringContaining("reading back") });
  const again = await callAssay(["findings", "--ledger", site.ledger, "--json"], { cwd: site.folder });
  const finding = JSON.parse(again.stdout).findings.find(({ step }: { step: string }) => step === "operation");
  expect(read(site.folder, finding.folder, "data.nt")).toBe(
    read(site.folder, operation?.finding?.folder ?? "", "data.nt"),
  );
  const command = `${finding.replay} --samples 1`;
  expect(await replay(command, site.folder)).toMatchObject({
    outcome: "wrong",
    message: expect.stringContaining(String(operation?.message)),
  });
  endpoint.fault = undefined;
  expect(await replay(command, site.folder)).toMatchObject({ outcome: "correct" });
}, 120_000);

it("keeps a secret that an endpoint echoes out of the ledger, and replays under load without data", async (context) => {
  const site = await Site.open(context);
  const { folder: cwd } = site;
  const secret = "s3cr3t-0123456789";
  const endpoint = await site.endpoint({ fault: editRows(() => [{ n: { type: "literal", value: `key ${secret}` } }]) });
  write(cwd, { "q/one.rq": 'SELECT ("1" AS ?n) {}', "q/one.srj": answer("1") });
  const args = ["--system", `${endpoint.url}?token=${secret}`, "--clients", "2", "--duration", "0.2", "--json"];
  const { stdout, stderr } = await runAssay(["run", "queries", "q", "--ledger", site.ledger, ...args], { cwd });
  const { diff, finding }: OperationJson = JSON.parse(stdout).runs[0].operations[0];
  expect(diff).toBe('@ differs in ?n\n- ?n="1"\n+ ?n="key ***"');
  expect(read(cwd, finding?.folder ?? "", "received.srj")).toContain("key ***");
  expect(stdout + stderr + (await site.ledgerText())).not.toContain(secret);
  expect(finding?.replay).toMatch(/queries --system '.*token=\*\*\*#withheld=\w{6}' --clients 2 --duration 0.2$/);
  expect(await replay(finding?.replay ?? "", cwd)).toMatchObject({ outcome: "wrong" });
}, 120_000);
