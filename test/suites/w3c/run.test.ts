import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { Store } from "oxigraph";
import { expect, it } from "vitest";
import type { RunJson } from "../../../src/evidence/json.js";
import { callAssay } from "../../support/call.js";
import { scratch } from "../../support/cli.js";
import { Site } from "../../support/endpoint-run.js";
import { BIRDS, folderOf, HEAD } from "./suite.js";

const birds = folderOf(BIRDS);

async function run(args: string[], cwd = scratch()): Promise<RunJson & { code: number | null }> {
  const { code, stdout, stderr } = await callAssay(["run", ...args, "--json"], { cwd });
  expect(stdout, stderr).toContain('"runs"');
  return { ...JSON.parse(stdout).runs[0], code };
}

/** The tests' last names, by outcome. */
function outcomesOf({ operations }: RunJson): Record<string, string> {
  const found: Record<string, string> = {};
  for (const { name, outcome } of operations)
    found[outcome] = `${found[outcome] ?? ""} ${name.split("/").at(-1)}`.trim();
  return found;
}

it("runs the listed tests, reports by feature, writes EARL, and files wrong answers that replay", async () => {
  const cwd = scratch();
  const ran = await run(["w3c", birds, "--system", "oxigraph", "--earl", "earl.ttl"], cwd);
  expect(ran.code).toBe(1);
  expect(outcomesOf(ran)).toEqual({
    correct: "wren owl ordered named from valid malformed move drop broken heard",
    wrong: "false-owl false-silence false-malformed false-move",
    unsupported: "optional far http fetch",
  });

  const { stdout } = await callAssay(["report", "w3c"], { cwd });
  expect(stdout).toContain(ran.dataset.contentHash?.slice("rdf1:".length, "rdf1:".length + 12));
  expect(stdout).toMatch(/sparql11\/read +13 +7\/10\n.*sparql11\/write +5 +3\/4\n.*all of sparql11 +18 +10\/14/);
  expect(stdout).toMatch(/unsupported +1 +LOAD would make/);
  expect(stdout).toMatch(/sparql11\/write\/false-move +wrong/);
  expect((await callAssay(["verify"], { cwd })).code).toBe(0);

  const earl = new Store();
  earl.load(readFileSync(join(cwd, "earl.ttl"), "utf8"), { format: "text/turtle" });
  const said = earl.query(
    `PREFIX earl: <http://www.w3.org/ns/earl#> PREFIX doap: <http://usefulinc.com/ns/doap#>
     SELECT (STRAFTER(STR(?outcome), "#") AS ?word) (COUNT(DISTINCT ?test) AS ?tests) {
       [] earl:test ?test ; earl:subject/doap:name "oxigraph" ; earl:result/earl:outcome ?outcome
       FILTER STRSTARTS(STR(?test), "http://birds.example/tests#") } GROUP BY ?outcome ORDER BY ?word`,
    { results_format: "text/csv" },
  );
  expect(said).toBe("word,tests\r\nfailed,4\r\ninapplicable,1\r\npassed,11\r\nuntested,3\r\n");

  const wrong = ran.operations.filter(({ outcome }) => outcome === "wrong");
  expect(readFileSync(resolve(cwd, wrong[0]?.finding?.folder ?? "", "data.nt"), "utf8")).toMatch(
    /^\S+\/owl> <urn:sings> "hoot" \.\n$/,
  );
  for (const { finding } of wrong) {
    const again = await run(finding?.replay.split(" ").slice(2) ?? [], cwd);
    expect(again.operations.map(({ outcome }) => outcome)).toEqual(["wrong"]);
  }
});

it("keeps to a graph of its own on an endpoint", async (context) => {
  const endpoint = await (await Site.open(context)).endpoint();
  endpoint.store.update('INSERT DATA { <urn:theirs:crow> <urn:sings> "caw" }');
  const held = (): string => endpoint.store.dump({ format: "application/n-quads" });
  const before = held();
  expect(outcomesOf(await run(["w3c", birds, "--system", endpoint.url, "--only", "sparql11"]))).toEqual({
    correct: "wren owl ordered valid malformed",
    wrong: "false-owl false-silence false-malformed",
    unsupported: "named from optional far http move false-move drop broken fetch",
  });
  expect(held()).toBe(before);
  expect(endpoint.calls.filter(({ text }) => /elsewhere|urn:nest|ALL|EVERYTHING/.test(text))).toEqual([]);
});

it.for([
  [500, /\{ \?x \}/, "unchecked"],
  [403, /\{ \?x \}/, "error"],
  [400, /./, "error"],
] as const)("does not take a %i to %s for the refusal of bad syntax", async ([status, refused, outcome], context) => {
  let begun = false;
  const endpoint = await (await Site.open(context)).endpoint({
    fault({ kind, text, honest }) {
      begun ||= text.includes("{ ?x }");
      return begun && kind === "query" && refused.test(text) ? { status, headers: {}, body: "no" } : honest();
    },
  });
  const ran = await run(["w3c", birds, "--system", endpoint.url, "--only", "sparql11/read/malformed"]);
  expect(outcomesOf(ran)).toEqual({ [outcome]: "malformed" });
});

it("takes a test that newly fails for a regression", async (context) => {
  const site = await Site.open(context);
  const lenient = await site.endpoint({
    fault: ({ text, honest }) => (text.includes("{ ?x }") ? { status: 200, headers: {}, body: "" } : honest()),
  });
  const systems = ["--baseline", (await site.endpoint()).url, "--candidate", lenient.url];
  const only = ["--only", "sparql11/read/wren", "sparql11/read/malformed"];
  const { code, stdout } = await callAssay(["gate", "--suite", "w3c", birds, ...systems, ...only, "--json"]);
  const { verdict, operations } = JSON.parse(stdout);
  expect([code, verdict]).toEqual([1, "regression"]);
  expect(operations).toContainEqual(
    expect.objectContaining({ name: "sparql11/read/malformed", verdict: "regression" }),
  );
});

it("passes a gate in one round while the same tests pass, and the gate verifies", async () => {
  const cwd = scratch();
  const systems = "systems: { oxigraph: { knownFailures: ['http://birds.example/tests#false-owl'] } }";
  writeFileSync(join(cwd, "assay.yaml"), systems);
  const only = ["--only", ...["wren", "false-owl", "malformed", "http"].map((name) => `sparql11/read/${name}`)];
  const args = [
    "gate",
    "--suite",
    "w3c",
    birds,
    "--baseline",
    "oxigraph",
    "--candidate",
    "oxigraph",
    "--strict",
    ...only,
  ];
  const { code, stderr } = await callAssay(args, { cwd });
  expect(stderr).toContain("no-change after 1 round");
  expect(code).toBe(0);
  const verified = await callAssay(["verify"], { cwd });
  expect(verified.code, verified.stdout).toBe(0);
});

it("names the commit only while the files are as they are in it", async () => {
  const dir = folderOf(BIRDS);
  const git = (...words: string[]): string =>
    execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.org", ...words], {
      cwd: dir,
      stdio: "pipe",
    }).toString();
  for (const words of ["init", "add .", "commit -m birds"]) git(...words.split(" "));
  const edition = async () =>
    (await run(["w3c", join(dir, "sparql"), "--system", "oxigraph", "--only", "sparql11/read/http"])).dataset;
  const committed = await edition();
  expect(committed.title).toContain(`at commit ${git("rev-parse", "HEAD").trim()}`);
  appendFileSync(join(dir, "sparql/sparql11/read/owl.rq"), " ");
  const edited = await edition();
  expect(edited.title).not.toContain("commit");
  expect(edited.contentHash).not.toBe(committed.contentHash);
});

it.each<[string, () => string[], RegExp]>([
  ["a folder without a manifest", () => [scratch()], /holds no manifest/],
  ["an unknown test", () => [birds, "--only", "sparql1"], /no test or feature "sparql1"/],
  ["a mistyped test", () => [birds, "--only", "sparql11/raed"], /did you mean sparql11\/read\?/],
  ["a report that cannot be written", () => [birds, "--earl", "absent/earl.ttl"], /--earl: cannot write/],
  ["a manifest that is not Turtle", () => [folderOf({ "manifest.ttl": "<> <" })], /manifest.ttl.* is not Turtle/],
  ["a missing file", () => [folderOf({ "manifest.ttl": `${HEAD} <> mf:include (<gone.ttl>) .` })], /gone.ttl/],
  [
    "a file outside the folder",
    () => {
      const dir = folderOf({ "in/manifest.ttl": `${HEAD} <> mf:include (<%2E%2E/out.ttl>) .` });
      writeFileSync(join(dir, "out.ttl"), "");
      return [join(dir, "in")];
    },
    /is outside/,
  ],
])("refuses %s", async (_, args, message) => {
  const { code, stderr } = await callAssay(["run", "w3c", ...args(), "--system", "oxigraph"]);
  expect(stderr).toMatch(message);
  expect(code).toBe(2);
});
