import { existsSync, readdirSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { annotateNode } from "../../../src/evidence/bundle/annotate.js";
import { Catalogue } from "../../../src/evidence/catalogue.js";
import { readAnswer } from "../../../src/operations/answer.js";
import { indexOf } from "../../../src/reporting/local.js";
import { StoreConnection } from "../../../src/reporting/store/connection.js";
import { selectIn } from "../../../src/reporting/store/outside-store.js";
import { answerOwnQuery } from "../../../src/reporting/store/own-query.js";
import { synchronise } from "../../../src/reporting/store/sync.js";
import type { BuiltinConnection } from "../../../src/systems/commanded/builtin-connection.js";
import { FUSEKI } from "../../../src/systems/fuseki/packaging.js";
import { findInstalled } from "../../../src/systems/install/installed.js";
import { OXIGRAPH_SERVER } from "../../../src/systems/oxigraph-server/packaging.js";
import { RDF4J } from "../../../src/systems/rdf4j/packaging.js";
import { resolveSystem } from "../../../src/systems/resolve.js";
import { SparqlClient } from "../../../src/systems/sparql/client.js";
import { endpointAt } from "../../../src/systems/sparql/endpoint.js";
import { experiment } from "../../support/experiment.js";
import { fixtureLedger, rowsOfEveryReport } from "../../support/fixture-ledger.js";
import { Yard } from "../managed.js";

const THEIRS = "INSERT DATA { <urn:a> <urn:b> <urn:c> . GRAPH <urn:theirs> { <urn:d> <urn:e> <urn:f> } }";
const EVERYTHING = "SELECT * { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } } ORDER BY ?g ?s";
const RUNS = "SELECT ?run { ?run a <https://w3id.org/graph-assay/ns#Run> } ORDER BY STR(?run)";

// Each is started as a built-in, and from then on known only by the URLs that its users know.
describe.each([
  { packaging: OXIGRAPH_SERVER, paths: ["/", "/query"] },
  { packaging: FUSEKI, paths: ["/data/sparql", "/data", "/data/query"] },
  { packaging: RDF4J, paths: ["/rdf4j-server/repositories/data"] },
])("$packaging.name by its URL", ({ packaging, paths }) => {
  const missing = !process.env.CI && !findInstalled(packaging);
  let yard: Yard;
  let urls: string[];
  let client: SparqlClient;
  const contents = async () => readAnswer(await client.send({ form: "select", text: EVERYTHING }, 60), "select").rows;

  beforeAll(async () => {
    if (missing) return;
    yard = new Yard();
    const connection = await yard.start(await resolveSystem(packaging.name, { systems: new Map() }));
    urls = paths.map((path) => new URL(path, (connection as BuiltinConnection).queryUrl).href);
    client = new SparqlClient({ queryUrl: urls[0] });
    await client.send({ form: "update", text: THEIRS }, 60);
  });
  afterAll(async () => {
    await client?.close();
    await yard?.close();
  });

  test.skipIf(missing)("runs ReMark in a graph of its own, and leaves nothing behind", async () => {
    const before = await contents();
    for (const url of urls) {
      const only = url === urls[0] ? undefined : ["title-of-document", "add-triple"];
      const { runs, ledger } = await experiment("remark", { scale: [0.02], samples: 1, only }, [url]);
      const [{ pass, operations }] = runs.map(({ json }) => json);
      const correct = operations.filter(({ outcome }) => outcome === "correct");
      expect([url, pass, correct.length]).toEqual([url, true, only?.length ?? 26]);
      expect(await contents()).toEqual(before);
      expect(existsSync(ledger.leftovers) ? readdirSync(ledger.leftovers) : []).toEqual([]);
    }
  });

  test.skipIf(missing)("holds a ledger, and gives every report the embedded store's rows", async () => {
    const ledger = fixtureLedger();
    const store = new StoreConnection(endpointAt(urls[0]), ledger.directory);
    onTestFinished(() => store.close());
    const first = await Catalogue.open(ledger);
    await synchronise(store, first);
    await annotateNode(first, first.runs()[0].node, { retractionReason: "a test, in ünïcödé" });
    const catalogue = await Catalogue.open(ledger);
    await synchronise(store, catalogue);
    expect(await rowsOfEveryReport(catalogue, (scope) => selectIn(store, catalogue, scope))).toEqual(
      await rowsOfEveryReport(catalogue, (scope) => indexOf(catalogue, scope).select),
    );
    const csv = { format: "text/csv" };
    expect(await answerOwnQuery(store, RUNS, csv)).toBe(indexOf(catalogue).query(RUNS, csv));
  });
});
