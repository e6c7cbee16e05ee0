import { createHash } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, it, onTestFinished } from "vitest";
import { type SelectResults, select } from "../../src/index.js";
import { startAssay } from "../support/cli.js";
import { pin, pinLines } from "./pin.js";
import { BATCHES, RELEASED, RUNS, releasedWorkplace } from "./released.js";
import { ASSAY_NS, recordsIn, TYPE, workloadsOf } from "./workplace.js";

const { cwd, ledger, json } = releasedWorkplace();
/** These reports refuse runs that are not alike. */
const COMPARING = ["compare", "side-by-side"];

const records = recordsIn(ledger);
const filesIn = (folder: string): string[] =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => statSync(join(folder, name)).isFile())
    .sort();

async function column(query: string): Promise<string[]> {
  const { results } = await select(ledger, query);
  return results.bindings.map(({ x }) => x?.value ?? "").sort();
}

it("has the files that the release wrote, unchanged", () => {
  const hash = createHash("sha256");
  for (const name of filesIn(RELEASED)) hash.update(readFileSync(join(RELEASED, name)));
  expect(hash.digest("hex")).toBe("5354f422cfbd99e337ce4e4bd61be3afe4ecbd9ff031fa33c838167afbbb50d4");
});

it("opens the ledger whole", async () => {
  const names = filesIn(join(ledger, "records"));
  const lines = names.flatMap((name) =>
    readFileSync(join(ledger, "records", name), "utf8")
      .trimEnd()
      .split("\n"),
  );
  const stored = await column("SELECT (?g AS ?x) { GRAPH ?g { ?s ?p ?o } FILTER STRSTARTS(STR(?g), 'ni:') }");
  expect([new Set(stored).size, stored.length]).toEqual([names.length, lines.length]);
  for (const [kind, count] of Object.entries({ Run: 21, Measurement: 48, Dataset: 12, Annotation: 26, Gate: 1 })) {
    const written = records.getSubjects(TYPE, ASSAY_NS + kind, null).map(({ value }) => value);
    expect(written, kind).toHaveLength(count);
    expect(await column(`SELECT ?x { ?x a assay:${kind} }`), kind).toEqual(written.sort());
  }
  expect(await column("SELECT DISTINCT ?x { ?run assay:batch ?x }")).toEqual(Object.values(BATCHES).sort());
  expect(await column("SELECT ?x { ?run assay:retracted true ; assay:batch ?x }")).toEqual([BATCHES.retracted]);
  expect(await column(`SELECT ?x { <${RUNS.oxigraph}> assay:doi ?x }`)).toEqual(["10.5555/fixture-run"]);
});

it.each(["assay-ledger", "bundle"])("verifies %s", async (path) => {
  const verified = await json(`verify ${path}`);
  expect(verified).toMatchObject({ verified: true, findings: [] });
  pin(`verify-${path}`, verified);
});

it("gives every named report, with the rows that it had", async () => {
  // One service answers them all, where the command would start some fifty times.
  const { child, ended } = startAssay(["serve", "--port", "0", "--workers", "1"], { cwd });
  onTestFinished(async () => {
    child.kill();
    await ended;
  });
  const listening = once(createInterface({ input: child.stdout as NodeJS.ReadableStream }), "line");
  const [url] = await Promise.race([listening, ended.then(({ stderr }) => Promise.reject(new Error(stderr)))]);

  const listed = await json("report --list");
  const runs = (await column("SELECT ?x { ?x a assay:Run }")).map((run) => ["run", run]);
  const pair = [RUNS.oxigraph, RUNS.comunica].map((run) => ["run", run]);
  const [data = ""] = await column("SELECT ?x { ?x prov:wasGeneratedBy/a assay:Derivation }");
  const lines: string[] = [];
  for (const { name, parameters } of listed.reports) {
    const given = new URLSearchParams([
      ["format", "json"],
      ...(parameters.run?.default ? (COMPARING.includes(name) ? pair : runs) : []),
      ...(parameters.data ? [["data", data]] : []),
      ...(parameters.of ? [["of", "10.5555/fixture"]] : []),
    ]);
    const response = await fetch(`${url}/reports/${name}?${given}`);
    const text = await response.text();
    expect.soft(response.status, `${name}: ${text.slice(0, 500)}`).toBe(200);
    if (!response.ok) continue;
    const { head, results }: SelectResults = JSON.parse(text).sections[0].results;
    lines.push(
      `${name} rows: ${results.bindings.length}`,
      ...head.vars.map((variable) => `${name} ?${variable}: column`),
      ...Object.keys(parameters).map((key) => `${name} ${key}: parameter`),
    );
  }
  pinLines("reports", lines);
});

it("verifies and imports the archive, whole", async () => {
  const other = releasedWorkplace({ empty: true });
  pin("import-archive", await other.json("import bundle.zip"));
  for (const folder of ["records", "blobs"])
    expect(filesIn(join(other.ledger, folder))).toEqual(expect.arrayContaining(filesIn(join(ledger, folder))));
});

it("imports the bundle and reproduces its run, with the same data and workload", async () => {
  const other = releasedWorkplace({ empty: true });
  pin("import", await other.json("import bundle"));
  pin("reproduce", await other.json(`reproduce ${RUNS.oxigraph}`));
  const [again] = recordsIn(other.ledger).getSubjects(`${ASSAY_NS}reproduces`, RUNS.oxigraph, null);
  const [before, after] = workloadsOf(other.ledger, [{ id: RUNS.oxigraph }, { id: again?.value ?? "none" }]);
  expect(after).toEqual(before);
});
