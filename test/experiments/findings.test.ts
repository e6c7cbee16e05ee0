import { lstatSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, it } from "vitest";
import { Catalogue } from "../../src/evidence/catalogue.js";
import { openAmong } from "../../src/evidence/rdf.js";
import { Filings } from "../../src/evidence/records/filing.js";
import type { Filing } from "../../src/evidence/run.js";
import { type FolderOptions, writeFindings } from "../../src/experiments/findings/folders.js";
import type { Answer } from "../../src/operations/answer.js";
import { compare } from "../../src/operations/check.js";
import type { Request } from "../../src/operations/operation.js";
import { attemptOf, type Failure } from "../../src/runner/attempt.js";
import { findSuite } from "../../src/suites/registry.js";
import { scratch } from "../support/cli.js";
import { ledgerWith, type MadeUpRun } from "../support/evidence.js";

const query: Request = { dialect: "sparql", form: "graph", text: "CONSTRUCT WHERE { ?s ?p ?o }" };
const graph = (...objects: string[]): Answer => ({
  form: "graph",
  triples: objects.map((o) => ["<urn:s>", "<urn:p>", o]),
});
const filing: Filing = { query, expected: graph("<urn:a>"), received: graph("<urn:b>") };

async function file(
  filings: Record<string, Filing | undefined>,
  options: Partial<FolderOptions> = {},
  run: Partial<MadeUpRun> = {},
) {
  const operations = Object.entries(filings).map(([name, own]) => ({
    ...{ name, outcome: "wrong" as const, rewrites: [], deviations: [] },
    explanation: { message: "it was wrong", request: query.text, diff: "- x", filing: own },
  }));
  const times = Object.fromEntries(operations.map(({ name, outcome }) => [name, outcome]));
  const { ledger, nodes } = await ledgerWith({ times, result: { operations }, ...run });
  const facts = openAmong(nodes[0] ?? "", (await Catalogue.open(ledger)).closure(nodes));
  const write = () => writeFindings(ledger, facts, { out, ...options });
  const out = scratch();
  const filed = await write();
  return { filed, write, read: (name: string, at = 0) => readFileSync(join(filed[at]?.folder ?? "", name), "utf8") };
}

it("gives each operation a folder of its own, whatever its name, and overwrites none", async () => {
  const { filed, read, write } = await file({ "../a.check": filing, "../A check": filing });
  expect(filed.map(({ folder }) => folder.split("/").at(-1))).toEqual(["-A-check", "-a-check-2"]);
  expect(read("queries/-a-check-2.nt", 1)).toBe("<urn:s> <urn:p> <urn:a> .\n");
  await expect(write()).rejects.toThrow("it exists");
});

it("links large data, with its named graphs, in place of copying it", async () => {
  const [path, quads] = [join(scratch(), "default.nt"), join(scratch(), "named.nq")];
  writeFileSync(path, "<urn:s> <urn:p> <urn:a> .\n");
  writeFileSync(quads, "<urn:s> <urn:p> <urn:a> <urn:g> .\n");
  const named = { path: quads, quads: 1, graphs: ["<urn:g>"] };
  const { filed, read } = await file(
    { q: filing },
    { file: { path, format: "ntriples", triples: 1, named }, copiedBytes: 10 },
  );
  expect(read("data.nq")).toBe("<urn:s> <urn:p> <urn:a> .\n<urn:s> <urn:p> <urn:a> <urn:g> .\n");
  expect(lstatSync(join(filed[0]?.folder ?? "", "data.nq")).isSymbolicLink()).toBe(true);
  expect(read("README.md")).toContain("assay run queries queries --data data.nq --system alpha");
});

it("does not send an update again to data that it has changed for good", async () => {
  const { filed, read } = await file({ u: { ...filing, update: "CLEAR ALL" } }, {}, { preloaded: true });
  expect([read("update.ru"), read("queries/u.rq")]).toEqual(["CLEAR ALL", query.text]);
  expect(filed[0]?.replay).toMatch(/queries --system alpha$/);
});

it("replays a query under entailment with its suite, narrowed to the operation", async () => {
  const origin = { suite: await findSuite("remark"), recipe: { options: { seed: "2", timeout: 30 }, inputs: [] } };
  const { filed } = await file({ q: { ...filing, query: { ...query, entailment: "rdfs" } } }, origin, {
    suite: "remark",
  });
  expect(filed[0]?.replay).toMatch(/^assay run remark (--scale 1 )?--seed 2 --only q --system alpha$/);
});

it("files what a record has, and replays another suite from its recipe", async () => {
  const inputs = [{ option: "data", name: "g.txt", sha256: "0".repeat(64), bytes: 1, kept: false }];
  const recipe = { options: { data: "g.txt", baseline: false, kernels: ["bfs", "pr"] }, inputs };
  const origin = { suite: await findSuite("analytics"), recipe, given: { data: "my data/g.txt" } };
  const { filed, read } = await file({ q: undefined }, origin, { suite: "analytics" });
  const rest = "--kernels bfs --kernels pr --no-baseline --system alpha";
  expect(filed[0]?.replay).toBe(`assay run analytics --data 'my data/g.txt' ${rest}`);
  expect(read("README.md")).toContain("```diff\n- x\n```");
  expect(read("README.md")).toContain(`--data g.txt ${rest}`);
  expect(read("README.md")).not.toContain("my data");
});

it("leaves out a part that is too large, and says so", () => {
  const filings = new Filings({ file: 200, run: 1000 });
  const long = graph(...Array.from({ length: 20 }, (_, at) => `<urn:${at}>`));
  const described = filings.describe({ message: "", filing: { ...filing, received: long } });
  expect(described["assay:tooLargeToFile"]).toEqual(["diff", "received"]);
  expect(filings.blobs.map(String)).toEqual([query.text, "<urn:s> <urn:p> <urn:a> .\n"]);
});

it("masks the folder that a store resolved a relative IRI against", () => {
  const expected = { rule: "isomorphic", triples: [["<urn:s>", "<urn:p>", "<urn:a>"]] } as const;
  const verdict = compare(expected, graph(`<${pathToFileURL("a").href}>`));
  const reply = { seconds: 1, mediaType: "", body: Buffer.alloc(0) };
  const { explanation } = attemptOf(verdict, reply, { text: query.text, rewrites: [], query }) as Failure;
  expect(explanation.filing?.received).toEqual(graph("<file:///***/a>"));
  expect(explanation.diff).toContain("+ ?s=<urn:s> ?p=<urn:p> ?o=<file:///***/a>");
});
