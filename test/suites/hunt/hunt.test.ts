import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { PLANTED } from "../../../bench/hunt-faults.js";
import { packageFile } from "../../../src/package.js";
import { callAssay } from "../../support/call.js";
import { scratch } from "../../support/cli.js";
import { plain, startEndpoint } from "../../support/endpoint.js";

const ADAPTER = packageFile("dist/bench/hunt-planted-adapter.js");
const ONE = '"1"^^<http://www.w3.org/2001/XMLSchema#integer>';
const planted = (name: string) => ({
  command: [process.execPath, ADAPTER, String(PLANTED.findIndex(([fault]) => fault === name))],
});

function place(systems: object = {}): string {
  const cwd = scratch();
  writeFileSync(join(cwd, "assay.yaml"), JSON.stringify({ systems }));
  return cwd;
}

async function assay(cwd: string, line: string) {
  const ended = await callAssay([...line.split(" "), "--json"], { cwd });
  expect(ended.code, ended.stderr).toBeLessThan(2);
  return { code: ended.code, ...JSON.parse(ended.stdout) };
}

it("finds a planted fault, files it once, and tells the builds that have it from those that do not", async () => {
  const systems = { faulty: planted("MINUS needs no shared variable"), sound: planted("none") };
  const cwd = place(systems);
  const { code, findings } = await assay(cwd, "hunt --system faulty --requests 200 --witness sound --label old");
  expect([code, findings.length]).toEqual([1, 1]);
  const [{ name, folder, triples, query, replay }] = findings;
  expect([name, triples, query]).toEqual([expect.stringMatching(/^minus-missing-row-/), 1, "SELECT * { MINUS {} }"]);
  const readme = readFileSync(join(cwd, folder, "README.md"), "utf8");
  for (const part of ["18.5, Minus", "plain gear confirms", "sound 1 agrees with the reference"])
    expect(readme).toContain(part);
  const replayed = await assay(cwd, `${replay.replace("assay ", "")} --samples 1`);
  expect(replayed.runs[0].operations).toMatchObject([{ outcome: "wrong" }]);

  const clean = await assay(cwd, "hunt --system sound --requests 100 --label new");
  expect([clean.code, clean.findings, clean.runs[0].requestsChecked]).toEqual([0, [], 100]);
  const table = await callAssay(["report", "faults", "--format", "csv"], { cwd });
  expect(table.stdout).toContain(`${name},planted 1 old,planted 1 new`);

  const known = { faulty: { ...systems.faulty, knownFailures: ["minus-missing-row"] } };
  writeFileSync(join(cwd, "assay.yaml"), JSON.stringify({ systems: known }));
  expect(await assay(cwd, "hunt --system faulty --requests 0 --no-witnesses")).toMatchObject({ code: 0, findings: [] });
  expect((await callAssay(["verify"], { cwd })).code).toBe(0);
});

it("goes on after a store has crashed or hung, and files both", async () => {
  const cwd = place({ frail: { command: [process.execPath, "frail.mjs"] } });
  const frail = `
    const parse = JSON.parse;
    JSON.parse = (line, ...more) => {
      if (line.includes('"op":"query"') && line.includes("GROUP_CONCAT")) process.exit(9);
      if (line.includes('"op":"query"') && line.includes("ASK { ?STOP ?p ?o }")) for (;;);
      return parse(line, ...more);
    };
    await import(${JSON.stringify(ADAPTER)});`;
  writeFileSync(join(cwd, "frail.mjs"), frail);
  for (const [name, text] of Object.entries({ a: "SELECT (GROUP_CONCAT(?s) AS ?t) {}", b: "ASK { ?STOP ?p ?o }" })) {
    mkdirSync(join(cwd, name, "queries"), { recursive: true });
    writeFileSync(join(cwd, name, "data.nt"), "<urn:s> <urn:p> <urn:o> .\n");
    writeFileSync(join(cwd, name, "queries", "q.rq"), text);
  }
  const { findings } = await assay(cwd, "hunt --system frail --from a b --timeout 3 --no-witnesses");
  expect(findings.map(({ name }) => name.slice(0, -7))).toEqual(["ask-timeout", "group_concat-error"]);
  expect(readdirSync(join(cwd, findings[1].folder))).toEqual(expect.arrayContaining(["data.nt", "queries"]));
});

it("cuts and names anew a finding that fails in another way on fresh data", async () => {
  const fault = planted("MINUS needs no shared variable").command.at(-1);
  const cwd = place({ worn: { command: [process.execPath, "worn.mjs", fault] } });
  const worn = `
    const parse = JSON.parse;
    let updated = false;
    JSON.parse = (line, ...more) => {
      if (line.includes('"op":"load"')) updated = false;
      if (line.includes("INSERT DATA")) updated = true;
      return parse(updated ? line.replace("MINUS", "MINUS MINUS") : line, ...more);
    };
    await import(${JSON.stringify(ADAPTER)});`;
  writeFileSync(join(cwd, "worn.mjs"), worn);
  const { findings } = await assay(cwd, "hunt --system worn --requests 200 --no-witnesses");
  expect(findings.map(({ name }) => name.slice(0, -7))).toEqual(["minus-missing-row"]);
});

it("reports once what one detour cures, keeps the other forms on record, and leaves other faults apart", async () => {
  const cwd = place();
  const requests = {
    minus: "SELECT * { GRAPH ?g { MINUS {} } }",
    bind: "SELECT * { GRAPH ?g { BIND(?g AS ?seen) } }",
    // This has a graph variable too, which is not its fault.
    paths: "SELECT * { GRAPH ?g { ?s <urn:p>|<urn:p> ?o } }",
    chain: "SELECT * { BIND(9 - 3 - 2 AS ?n) }",
  };
  for (const [name, text] of Object.entries(requests)) {
    mkdirSync(join(cwd, name, "queries"), { recursive: true });
    writeFileSync(join(cwd, name, "data.nq"), "<urn:s> <urn:p> <urn:o> <urn:g> .\n");
    writeFileSync(join(cwd, name, "queries", "q.rq"), text);
  }
  const hunt = "hunt --system oxigraph --no-witnesses";
  await assay(cwd, `${hunt} --from ${Object.keys(requests).join(" ")}`);
  const kinds = (all: { name: string }[]) => all.map(({ name }) => name.slice(0, -7));
  const { findings, runs } = await assay(cwd, `${hunt} --requests 0`);
  const apart = ["alternative-path-graph-missing-row", "subtract-wrong-value"];
  expect(kinds(findings)).toEqual([apart[0], "graph-minus-missing-row", apart[1]]);
  expect(kinds(runs[0].checks.filter(({ sameFaultAs }) => sameFaultAs === findings[1].name))).toEqual(["graph-bound"]);
  expect(readFileSync(join(cwd, findings[1].folder, "README.md"), "utf8")).toContain("BIND(?g AS ?seen)");
  const { stdout } = await callAssay(["report", "hunt", "--format", "csv"], { cwd });
  expect(stdout.match(/^oxigraph,[\w-]+/gm)).toHaveLength(3);
  expect(stdout).toContain("graph-bound");

  const known = { builtin: "oxigraph", knownFailures: ["graph-bound", "operator-chain"] };
  writeFileSync(join(cwd, "assay.yaml"), JSON.stringify({ systems: { oxigraph: known } }));
  expect(kinds((await assay(cwd, `${hunt} --requests 0`)).findings)).toEqual([apart[0]]);
});

it("joins forms across outcomes and sibling constructs, but not faults that only look alike", async () => {
  const cwd = place({ frail: { command: [process.execPath, "frail.mjs"] } });
  // It loses the rows of a closure of <urn:p>, and those of a sum. An average is lost only with DISTINCT.
  const frail = `
    const parse = JSON.parse;
    JSON.parse = (line, ...more) =>
      parse(line.replace(/<urn:p> ?[*+][^}]*|(?:SUM.|AVG.DISTINCT)[^}]*/, "$& FILTER(false)"), ...more);
    await import(${JSON.stringify(ADAPTER)});`;
  writeFileSync(join(cwd, "frail.mjs"), frail);
  const hunted = async (system: string, requests: string[]) => {
    const folders = requests.map((text, at) => {
      mkdirSync(join(cwd, system + at, "queries"), { recursive: true });
      writeFileSync(join(cwd, system + at, "data.nt"), `<urn:s> <urn:p> ${ONE} .\n`);
      writeFileSync(join(cwd, system + at, "queries", text.startsWith("INSERT") ? "q.ru" : "q.rq"), text);
      return system + at;
    });
    const hunt = `hunt --system ${system} --no-witnesses --ledger ${system}`;
    await assay(cwd, `${hunt} --from ${folders.join(" ")}`);
    const { runs } = await assay(cwd, `${hunt} --requests 0`);
    return runs[0].checks
      .filter(({ outcome }) => outcome !== "correct")
      .map(({ name, sameFaultAs = "" }) => `${name.slice(0, -7)} ${sameFaultAs.slice(0, -7)}`.trim());
  };
  const closures = ["+", "*"].map((times) => `SELECT * { ?s <urn:p>${times} ?o }`);
  const totals = ["SUM(", "AVG(DISTINCT "].map((call) => `SELECT (${call}?o) AS ?n) { ?s ?p ?o }`);
  expect((await hunted("frail", [...closures, ...totals])).sort()).toEqual([
    "avg-distinct-wrong-type",
    "plus-path-missing-row",
    "sum-wrong-value",
    "zero-length-path-missing-row plus-path-missing-row",
  ]);
  const templates = ["CONSTRUCT", "INSERT"].map((form) => `${form} { ?o ?p ?s } WHERE { ?s ?p ?o }`);
  expect(await hunted("comunica", templates)).toEqual(["construct-error", "update-extra-row construct-error"]);
});

it("joins the type errors that fail a request, but no function that is missing or trips", async () => {
  const refusals = [
    [/ABS\(<urn:o>/, "abs() needs a number"],
    [/STRLEN\(<urn:o>/, "E7: the argument of strlen is no string"],
    [/CEIL\(/, "ceil() is not implemented"],
    [/FLOOR\(<urn:o>/, "null pointer"],
    [/CONTAINS\("a", "b"/, "contains() ran off its end"],
    [/^SELECT.*IF\(/, "the stream broke"],
    [/IF\(/, "no value"],
  ] as const;
  const endpoint = await startEndpoint({
    fault: ({ text, honest }) => {
      const refusal = refusals.find(([call]) => call.test(text.replace(/\s+/g, " ")));
      return refusal ? plain(500, refusal[1]) : honest();
    },
  });
  onTestFinished(() => endpoint.close());
  const calls = [
    "ABS(<urn:o>)",
    "STRLEN(<urn:o>)",
    "CEIL(<urn:o>)",
    "FLOOR(<urn:o>)",
    'CONTAINS("a", "b")',
    "IF(?x, 1, 1)",
  ];
  const requests = [...calls.map((call) => `SELECT * { FILTER ${call} }`), "INSERT {} WHERE { FILTER IF(?y, 1, 1) }"];
  const cwd = place();
  for (const [at, text] of requests.entries()) {
    mkdirSync(join(cwd, `f${at}`, "queries"), { recursive: true });
    writeFileSync(join(cwd, `f${at}`, "data.nt"), "<urn:s> <urn:p> <urn:o> .\n");
    writeFileSync(join(cwd, `f${at}`, "queries", text.startsWith("INSERT") ? "q.ru" : "q.rq"), text);
  }
  const hunt = `hunt --system ${endpoint.url} --no-witnesses`;
  await assay(cwd, `${hunt} --from ${requests.map((_, at) => `f${at}`).join(" ")}`);
  const { runs } = await assay(cwd, `${hunt} --requests 0`);
  const forms = runs[0].checks
    .filter(({ outcome }) => outcome === "error")
    .map(({ name, sameFaultAs = "" }) => `${name.slice(0, -7)} ${sameFaultAs.slice(0, -7)}`.trim());
  expect(forms.sort()).toEqual([
    "abs-error",
    "ceil-error",
    "contains-error",
    "filter-if-error",
    "filter-if-update-error filter-if-error",
    "floor-error",
    "strlen-error abs-error",
  ]);
});

it("writes only in its own graph of an endpoint", async () => {
  const endpoint = await startEndpoint();
  onTestFinished(() => endpoint.close());
  endpoint.store.update("PREFIX : <http://example.org/> INSERT DATA { :a :p :b GRAPH :g { :a :p :c } }");
  const before = endpoint.quads();
  const { runs, findings } = await assay(place(), `hunt --system ${endpoint.url} --requests 60 --no-witnesses`);
  expect(runs[0].requestsChecked).toBe(60);
  expect(findings.filter(({ query }) => /GRAPH|FROM/.test(query))).toEqual([]);
  expect(endpoint.quads()).toEqual(before);
});

it("shrinks a wrong answer of another suite, data and query", async () => {
  const cwd = place();
  const row = (at: number) => `<urn:s${at}> <urn:n> ${at} ; <urn:label> "s${at}" .`;
  writeFileSync(join(cwd, "data.ttl"), Array.from({ length: 300 }, (_, at) => row(at)).join("\n"));
  const where = "?s <urn:n> ?n OPTIONAL { ?s <urn:label> ?label } FILTER(?n > 250)";
  writeFileSync(join(cwd, "left.rq"), `SELECT ?s ?label (?n - ?n - 1 AS ?left) { ${where} } ORDER BY ?s`);
  const { runs } = await assay(cwd, "run queries left.rq --data data.ttl --system oxigraph --samples 1");
  const { code, findings } = await assay(cwd, `shrink ${runs[0].id} --no-witnesses --out bugs`);
  expect([code, findings]).toMatchObject([
    1,
    [{ triples: 1, query: "SELECT (?n - ?n - 1 AS ?left) { ?s <urn:n> ?n }" }],
  ]);
  const refused = await callAssay(["shrink", runs[0].id, "--only", "other"], { cwd });
  expect([refused.code, refused.stderr]).toEqual([2, expect.stringContaining("no wrong answer to other")]);
});
