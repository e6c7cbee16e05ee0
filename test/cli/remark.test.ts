import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { beforeAll, describe, expect, it } from "vitest";
import { Catalogue } from "../../src/evidence/catalogue.js";
import { Ledger } from "../../src/evidence/ledger.js";
import { sha256 } from "../../src/evidence/record.js";
import type { RunJson } from "../../src/index.js";
import { callAssay } from "../support/call.js";
import { runAssay, scratch, startAssay } from "../support/cli.js";

const TINY = ["--scale", "0.01", "--samples", "2"];
const ONE = ["run", "remark", "--system", "oxigraph", ...TINY, "--only", "title-of-document"];

const RESULTS_QUERY = `SELECT ?system ?operation ?seconds ?hash ?doi WHERE {
  ?run a assay:Run ; assay:system/dcterms:title ?system ; assay:dataset ?data ; assay:measurement ?m .
  ?m assay:operation/dcterms:identifier ?operation ; assay:outcome assay:Correct ;
     assay:cacheState assay:Warm ; assay:medianSeconds ?seconds .
  ?data assay:contentHash ?hash .
  OPTIONAL { ?data assay:doi ?doi }
}`;

describe("ReMark on the embedded stores", () => {
  const cwd = scratch();
  const assay = (...args: string[]) => callAssay(args, { cwd });
  let runs: RunJson[] = [];

  beforeAll(async () => {
    const ended = await assay("run", "remark", "--system", "oxigraph", "--system", "comunica", ...TINY, "--json");
    expect(ended.code, ended.stderr).toBe(0);
    runs = JSON.parse(ended.stdout).runs;
  });

  it("answers everything correctly that needs no entailment", () => {
    expect(runs.map(({ system, pass }) => [system, pass])).toEqual([
      ["oxigraph", true],
      ["comunica", true],
    ]);
    for (const { operations, dataset, figures } of runs) {
      expect(operations).toHaveLength(27);
      expect(operations.filter(({ outcome }) => outcome !== "correct")).toMatchObject([
        { name: "instances-by-entailment", outcome: "unsupported", medianSeconds: null },
      ]);
      expect(figures.triplesCounted).toBe(dataset.triples);
      expect(dataset.contentHash).toBe(`rdf1:${sha256(readFileSync(dataset.files[0].path))}`);
    }
  });

  it("keeps in the ledger the very times that it printed", async () => {
    const { bindings } = JSON.parse((await assay("query", RESULTS_QUERY, "--format", "json")).stdout).results;
    const printed = runs.flatMap(({ operations }) => operations.flatMap(({ medianSeconds }) => medianSeconds ?? []));
    expect(bindings.map(({ seconds }) => Number(seconds.value)).sort()).toEqual(printed.sort());
  });

  it("lists and reports the runs", async () => {
    expect((await assay("runs")).stdout).toContain(runs[1].id.slice(0, 8));
    expect((await assay("report")).stdout).toMatch(/coauthors +[\d.]+ +[\d.]+ ms +[\d.]+ ms/);
    expect((await assay("runs", runs[0].id.slice(0, 6))).stdout).toMatch(/machine +cpuModel/);
    const [stored] = JSON.parse((await assay("runs", runs[0].id, "--json")).stdout).runs;
    expect(runs[0].operations).toMatchObject(stored.operations);
  });

  it("reads a query file with a byte order mark and CRLF, and answers every form", async () => {
    writeFileSync(join(cwd, "ask.rq"), "\ufeff# any run?\r\nASK {\r\n ?run a assay:Run }\r\n");
    expect((await assay("query", "ask.rq")).stdout).toBe("true\n");
    expect((await assay("query", "CONSTRUCT WHERE { ?m a assay:Machine }")).stdout).toContain("#Machine>");
    const names = "SELECT ?name { ?run assay:systemName ?name } ORDER BY ?name";
    expect((await assay("query", names, "--format", "csv")).stdout).toBe("name\ncomunica\noxigraph\n");
  });
});

describe("bad usage", () => {
  it.each([
    [["run", "remark"], /--system is missing/],
    [["run", "remark", "--system", "oxygraph"], /oxygraph[\s\S]*oxigraph/],
    [[...ONE, "--scale", "1,5"], /--scale[\s\S]*a point for decimals/],
    [[...ONE, "--seed", "-1"], /--seed/],
    [[...ONE, "--only", "nothing"], /no operation "nothing"[\s\S]*coauthors/],
    [[...ONE, "--preloaded"], /--preloaded: oxigraph/],
    [[...ONE, "--model", "missing.ttl"], /missing\.ttl/],
    [[...ONE, "--config", "missing.yaml"], /missing\.yaml/],
    [[...ONE, "--ledger", "/dev/null/ledger"], /cannot write to the ledger/],
    [["generate", "remark", "--format", "xml"], /ntriples, parquet/],
    [["query", "SELECT ?x {"], /line 1/],
    [["query", "missing.rq"], /cannot read missing\.rq/],
    [["query", "DROP ALL"], /read-only/],
    [["report"], /holds no run/],
    [["report", "nothing"], /no report "nothing"/],
    [["runs", "abc"], /no run in/],
  ])("%j exits 2 with a cause and a fix", async (args, cause) => {
    const { code, stdout, stderr } = await callAssay(args);
    expect(stderr).toMatch(cause);
    expect(stderr).toContain("fix:");
    expect(stderr).not.toMatch(/^\s+at /m);
    expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
  });
});

describe("a ledger in use", () => {
  async function expectWhole(ledger: Ledger, runs: number) {
    for (const name of readdirSync(ledger.path("records"))) {
      expect(name).toBe(`${sha256(readFileSync(ledger.path("records", name)))}.nt`);
    }
    expect((await Catalogue.open(ledger)).runs()).toHaveLength(runs);
  }

  it("takes two runs at once", async () => {
    const ledger = new Ledger(join(scratch(), "new"));
    const both = await Promise.all([0, 1].map(() => runAssay([...ONE, "--ledger", ledger.directory])));
    expect(both.map(({ code }) => code)).toEqual([0, 0]);
    await expectWhole(ledger, 2);
  });

  it.each(["SIGINT", "SIGKILL"] as const)("keeps the finished run after %s in the next", async (signal) => {
    const ledger = new Ledger(scratch());
    const temporary = scratch();
    const args = [...ONE, "--system", "comunica", "--in-turn", "--samples", "1500", "--ledger", ledger.directory];
    const { child, ended } = startAssay(args, { env: { TMPDIR: temporary } });
    await expect.poll(async () => (await Catalogue.open(ledger)).runs(), { timeout: 90_000 }).toHaveLength(1);
    await setTimeout(700);
    child.kill(signal);
    expect(await ended).toMatchObject(signal === "SIGINT" ? { code: 130 } : { signal });
    await expectWhole(ledger, 1);
    await expect.poll(() => readdirSync(temporary), { timeout: 10_000 }).toEqual([]);
  });
});

it("generates gzipped N-Triples and Parquet with one content hash, and exports a workload", async () => {
  const cwd = scratch();
  const generate = async (...args: string[]) =>
    JSON.parse((await callAssay(["generate", "remark", "--scale", "0.01", "--json", ...args], { cwd })).stdout).dataset;
  const [zipped, tables] = [await generate("--gzip", "--out", "a"), await generate("--format", "parquet")];
  expect(tables).toMatchObject({ id: zipped.id, contentHash: zipped.contentHash });
  for (const file of [...zipped.files, ...tables.files]) expect(sha256(readFileSync(file.path))).toBe(file.sha256);

  expect((await callAssay(["run", "remark", ...TINY, "--export-workload", "out"], { cwd })).code).toBe(0);
  expect(existsSync(join(cwd, "out", "workload.ttl"))).toBe(true);
});
