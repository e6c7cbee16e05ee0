import { readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { Store } from "oxigraph";
import { describe, expect, it, onTestFinished } from "vitest";
import { importPath } from "../../../src/evidence/bundle/import.js";
import { Ledger } from "../../../src/evidence/ledger.js";
import { readXmlResults } from "../../../src/operations/results-xml.js";
import { ForeignData } from "../../../src/suites/spb/bridge/foreign.js";
import { rdfXml, resultsXml } from "../../../src/suites/spb/bridge/xml.js";
import { planSpb } from "../../../src/suites/spb/conduct.js";
import { outcomesOf } from "../../../src/suites/spb/outcomes.js";
import { Spellings } from "../../../src/suites/spb/spellings.js";
import { oxigraph } from "../../../src/systems/oxigraph/system.js";
import { endpointAt } from "../../../src/systems/sparql/endpoint.js";
import { endpointSystem } from "../../../src/systems/sparql/system.js";
import { fromRdfJs, integer, iri, tagged, text } from "../../../src/terms.js";
import { scratch } from "../../support/cli.js";
import { type EndpointOptions, plain, startEndpoint } from "../../support/endpoint.js";
import { editRows } from "../../support/endpoint-faults.js";
import { runStandIn, SPB_CHOICES, standInDriver } from "../../support/spb.js";

async function endpoint(options: EndpointOptions = {}, userInfo?: string) {
  const server = await startEndpoint(options);
  onTestFinished(() => server.close());
  return { server, system: endpointSystem(endpointAt(server.urlOf("/sparql", userInfo))) };
}

const allowWrites = true;

describe("a run of the driver", { timeout: 120_000 }, () => {
  it("gives a store without union or inference the right data, and says that it did", async () => {
    const { operations, evidence, ledger } = await runStandIn(oxigraph("oxigraph"));
    expect(["Q1", "Q2", "Q3", "Q4"].map((name) => operations[name]?.rows)).toEqual([3, 2, 1, 0]);
    // Neither the warm-up nor what ended after the last whole block counts.
    expect(operations.Q1).toMatchObject({ outcome: "unchecked", samples: 3, medianSeconds: 0.02, p99Seconds: 0.03 });
    expect(operations.Q1?.checking).toEqual([expect.stringMatching(/^unchecked: .* without data.validation.query1/)]);
    expect(operations.insert?.rewrites.map(({ name }) => name)).toEqual(["mirrored-graphs", "materialised-rdfs"]);
    expect(evidence).toMatchObject({
      track: "ldbc",
      pass: true,
      gsi: "GD-01-XS-D13",
      driver: { version: "0.0.stand-in" },
      ldbc: { benchmark: "spb", workload: "basic", complete: false, scores: { "queries-per-second": 36 } },
    });
    expect(evidence?.notes).toMatch(/^Partial .* does not infer.*Unaudited.*bridge.*Every answer of Q4 was empty/);
    expect(evidence?.rss_peak_bytes).toBeGreaterThan(0);
    expect((await importPath(new Ledger(scratch()), ledger.directory)).runs).toHaveLength(1);
  });

  it("sends requests as they stand to a store that unites and infers, and is then complete", async () => {
    const { server, system } = await endpoint();
    server.fault = ({ kind, text, honest }) => {
      if (kind !== "query") return honest();
      const [type, format] = text.startsWith("CONSTRUCT")
        ? ["application/n-triples", "nt"]
        : ["application/json", "json"];
      const inferring = text.replace(
        /(:thing> \S+#type>) \?class }$/,
        "$1/<http://www.w3.org/2000/01/rdf-schema#subClassOf>* ?class }",
      );
      const body = server.store.query(inferring, { use_default_graph_as_union: true, results_format: format });
      return plain(200, body as string, { "content-type": type });
    };
    const validation =
      "\tvalidating INSERT operation :\n\t\t0 errors\n\tQuery 1 : \n\t\t0 errors found in 3 validation values";
    const { operations, evidence } = await runStandIn(system, { allowWrites, validate: true, validation });
    expect(server.calls.map(({ text }) => text)).toContain("CLEAR GRAPH <urn:graph:2>");
    expect(evidence?.notes).toMatch(/^Complete workload/);
    expect(["insert", "Q1", "Q2"].map((name) => operations[name]?.outcome)).toEqual([
      "correct",
      "correct",
      "unchecked",
    ]);
    expect(operations.Q1).toMatchObject({ rewrites: [], checking: [expect.stringMatching(/^partly checked/)] });
    expect(server.quads().join()).not.toContain("probe");
  });

  it("gives a failed or invalid operation no time, the run no rate, and nobody the password", async () => {
    const { system } = await endpoint(
      {
        auth: { scheme: "basic", user: "me", password: "hunter2" },
        fault: ({ text, honest }) => (text.includes("?read7 { 2") ? plain(500, "no luck, hunter2") : honest()),
      },
      "me:hunter2",
    );
    const validation = "\tvalidating UPDATE operation :\n\t\t4 errors";
    const run = await runStandIn(system, { allowWrites, validate: true, validation, writers: 0 });
    expect(run.operations.update).toMatchObject({ outcome: "wrong", medianSeconds: null });
    expect(run.operations.Q7).toMatchObject({
      outcome: "error",
      medianSeconds: null,
      message: expect.stringContaining("no luck"),
    });
    expect(run.evidence).toMatchObject({ pass: false, error_class: "incorrect_validation" });
    expect(run.evidence?.ldbc?.scores).toEqual({});
    expect(run.evidence?.ldbc?.missing).toContain("insert, delete not run");
    for (const folder of [run.logs, run.ledger.path("records")]) {
      for (const name of readdirSync(folder)) expect(readFileSync(join(folder, name), "utf8")).not.toContain("hunter2");
    }
  });

  it("validates by default, takes another spelling for a deviation, and says why the rest is unchecked", async () => {
    const { operations } = await runStandIn((await endpoint()).system, { allowWrites, compares: true });
    const respelt = expect.arrayContaining([
      expect.stringMatching(/another spelling: "[^"]*04.5Z".* for "[^"]*04.500Z"/),
    ]);
    expect([operations.insert, operations.Q5]).toMatchObject(
      Array(2).fill({ outcome: "correct", deviations: respelt }),
    );
    expect([operations.Q1, operations.Q2]).toMatchObject([
      { outcome: "unchecked", checking: ["unchecked: the driver's validation expects nothing of it"] },
      { outcome: "unchecked", checking: ["unchecked: the driver's validation did not report on it"] },
    ]);
  });

  it("fails a write whose value has changed, and blames no read on a store that lacks the inference", async () => {
    const { server, system } = await endpoint();
    server.fault = ({ kind, text, honest }) => {
      if (kind === "query" || !text.includes("04.500Z")) return honest();
      server.store.update(text.replaceAll("04.500Z", "04.501Z"));
      return plain(200, "");
    };
    const { operations } = await runStandIn(system, { allowWrites, compares: true });
    expect(operations.insert).toMatchObject({ outcome: "wrong", message: "the driver's validation found 1 errors" });
    expect(operations.Q5).toMatchObject({
      outcome: "unchecked",
      checking: [expect.stringContaining("missed 1 values")],
    });
  });

  it("does not count a validation on other data than the official", async () => {
    const validation =
      "\tWarning : Inconistent number of entities\n\tQuery 2 : \n\t\t4 errors found in 3 validation values";
    const run = await runStandIn((await endpoint()).system, { allowWrites, validate: true, validation });
    expect(run.operations.Q2?.outcome).toBe("unchecked");
    expect(run.evidence?.notes).toContain("validation of reads does not count");
  });

  it.each([
    [{ crash: true }, "harness_error", /exited with code 1.*no Creative Works at http:\S+\*\*\*/s],
    [{ surplus: 5 }, "harness_error", /counts 8 of Q1, and the brief log has 4/],
    [{ hang: true, seconds: 1 }, "timeout", /longer than the envelope's 1 s/],
  ])("records %o as a failed step without times", async (conduct, errorClass, message) => {
    const { json, evidence } = await runStandIn((await endpoint()).system, { allowWrites, ...conduct });
    expect(evidence).toMatchObject({ pass: false, error_class: errorClass });
    expect(json.checks.map((check) => check.message).join()).toMatch(message);
    const ended = errorClass === "harness_error" ? [] : Array(15).fill(["timeout", null]);
    expect(json.operations.map(({ outcome, medianSeconds }) => [outcome, medianSeconds])).toEqual(ended);
  });

  it("launches nothing on a store that hides named graphs, where deletions would go unnoticed", async () => {
    const { server } = await endpoint();
    server.fault = ({ text, honest }) =>
      text.startsWith("SELECT") && text.includes("GRAPH")
        ? plain(200, '{"head":{"vars":["class"]},"results":{"bindings":[]}}', { "content-type": "application/json" })
        : honest();
    const { json } = await runStandIn(endpointSystem(endpointAt(server.url)), { allowWrites });
    expect(json.checks).toMatchObject([{ name: "probe", message: expect.stringContaining("does not see the named") }]);
    expect(server.quads()).toEqual([]);
  });

  it.each([
    ["<urn:x> <urn:y> 1 GRAPH <urn:graph:2> { <urn:x> <urn:y> 1 }", /the graph <urn:graph:2>, which held triples/],
    ["GRAPH <urn:graph:4> { <urn:x> <urn:y> 1 }", /the graph <urn:graph:4>, which held triples/],
    ["<urn:work:2> <urn:y> 1", /<urn:work:2>, which the default graph described/],
    ["<urn:x> <urn:y> 1 GRAPH <urn:theirs> { <urn:work:2> <urn:y> 1 }", /^passed$/],
  ])("deletes nothing from a store that holds %s", async (theirs, ending) => {
    const { server, system } = await endpoint();
    server.store.update(`INSERT DATA { ${theirs} }`);
    const before = server.quads();
    const ended = await runStandIn(system, { allowWrites }).then(
      ({ json }) => (json.pass ? "passed" : "failed"),
      (error) => error.message,
    );
    expect(ended).toMatch(ending);
    expect(server.quads()).toEqual(expect.arrayContaining(before));
  });

  it("changes no graph of a store that cuts the list of its graphs off", async () => {
    const { server, system } = await endpoint({ fault: editRows((rows) => rows.slice(0, 1)) });
    server.store.update("INSERT DATA { GRAPH <urn:a> { <urn:x> <urn:y> 1 } GRAPH <urn:b> { <urn:x> <urn:y> 1 } }");
    const before = server.quads();
    await expect(runStandIn(system, { allowWrites })).rejects.toThrow(/too many graphs to tell/);
    expect(server.quads().filter((quad) => !quad.includes("rdf-schema#"))).toEqual(before);
  });

  it("stops a store that outgrows the envelope", async () => {
    expect((await runStandIn(oxigraph("oxigraph"), { memoryBytes: 2 ** 20 })).evidence?.error_class).toBe("oom");
  });
});

it.each(["DROP ALL", "CLEAR DEFAULT", "DELETE WHERE { GRAPH <urn:g> { ?s ?p ?o } }", "CLEAR GRAPH undeclared:g"])(
  "keeps %s from a store that was not started here",
  (update) => expect(() => new ForeignData(new Set()).guardUpdate(update)).toThrow(/was not sent/),
);

it("fails a read that misses values on a store that infers", () => {
  const { operations } = outcomesOf(["Q2"], {
    results: { counts: new Map(), operationsPerSecond: 0, queriesPerSecond: 0 },
    executions: [],
    validation: { errors: new Map([["Q2", 4]]) },
    refusals: new Map(),
    rewrites: [],
    materialised: false,
    expected: new Map(),
    spellings: new Spellings([]),
  });
  expect(operations).toMatchObject([{ outcome: "wrong" }]);
});

it("refuses what it can before anything starts", async () => {
  const { server, system } = await endpoint();
  const choices = { ...SPB_CHOICES, driver: standInDriver() };
  expect(() => planSpb([system], choices)).toThrow(/graphs of its own choosing/);
  expect(server.calls).toEqual([]);
  expect(() => planSpb([], { ...choices, set: ["clearDatabase=true"] })).toThrow(/"clearDatabase" cannot be set/);
  expect(() => planSpb([], { ...choices, set: ["loadOntologies=no\nx"] })).toThrow(/needs a number, true or false/);
  expect(() => planSpb([], { ...choices, driver: import.meta.filename })).toThrow(/cannot read .* as a jar/);
  rmSync(join(dirname(choices.driver), "data/datasets"), { recursive: true });
  expect(() => planSpb([], choices)).toThrow(/no data\/datasets beside/);
});

it("writes XML that gives the same terms back", () => {
  const terms = [iri("urn:a?b&c='d'"), text('<&>"\\n\r\n😀 '), tagged("é", "en-gb"), integer(7), text("")];
  const answer = { form: "select", variables: ["a", "b"], rows: terms.map((term) => [null, term]) } as const;
  expect(readXmlResults(resultsXml(answer))).toEqual(answer);
  expect(resultsXml(answer)).toContain("c='d'");
  const store = new Store();
  const property = iri("http://example.org/1/2nd_p.x");
  store.load(rdfXml(terms.map((term) => ["_:0", property, term])), { format: "application/rdf+xml" });
  const read = store.match().map(({ predicate, object }) => `${fromRdfJs(predicate)} ${fromRdfJs(object)}`);
  expect(read.sort()).toEqual(terms.map((term) => `${property} ${term}`).sort());
});
