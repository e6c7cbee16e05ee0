import { randomBytes } from "node:crypto";
import { rmSync } from "node:fs";
import { mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { annotateNode } from "../../../src/evidence/bundle/annotate.js";
import { Catalogue } from "../../../src/evidence/catalogue.js";
import { PROLOGUE } from "../../../src/evidence/vocabulary.js";
import { indexOf } from "../../../src/reporting/local.js";
import { readQuery } from "../../../src/reporting/query.js";
import { StoreConnection } from "../../../src/reporting/store/connection.js";
import { selectIn } from "../../../src/reporting/store/outside-store.js";
import { answerOwnQuery, roundsNumbers } from "../../../src/reporting/store/own-query.js";
import { synchronise } from "../../../src/reporting/store/sync.js";
import type { ServerConnection } from "../../../src/systems/commanded/connection.js";
import { SparqlClient } from "../../../src/systems/sparql/client.js";
import type { Connection } from "../../../src/systems/system.js";
import { locateVirtuoso } from "../../../src/systems/virtuoso/locate.js";
import { VIRTUOSO } from "../../../src/systems/virtuoso/packaging.js";
import { virtuoso } from "../../../src/systems/virtuoso/system.js";
import { runAssay } from "../../support/cli.js";
import { fixtureLedger, rowsOfEveryReport } from "../../support/fixture-ledger.js";
import { installedFile } from "./installed.js";

const BUILDS = [
  { source: "Debian", binary: "/usr/bin/virtuoso-t", fault: undefined },
  {
    source: "conda-forge",
    binary: installedFile(VIRTUOSO, "bin/virtuoso-t"),
    // A fault of 7.2.16 itself, which it has under most of the plans that it draws: see docs/systems/rdf-stores.md.
    fault: { name: "instances-by-path", outcome: "wrong" },
  },
];
const FOREIGN = "INSERT DATA { GRAPH <urn:theirs> { <urn:a> <http://purl.org/dc/terms/title> 'theirs' } }";
const GRAPH_SIZES = "SELECT ?g (COUNT(*) AS ?n) { GRAPH ?g { ?s ?p ?o } } GROUP BY ?g ORDER BY ?g";

for (const { source, binary, fault } of BUILDS) {
  const expectNoOtherFault = (ran: { failed: unknown[] }): void =>
    expect(ran).toMatchObject(fault && ran.failed.length > 0 ? { code: 1, failed: [fault] } : { code: 0, failed: [] });
  const installation = locateVirtuoso(binary);

  describe.skipIf(!process.env.CI && !installation)(`Virtuoso from ${source}, as somebody else's endpoint`, () => {
    const secret = `k${randomBytes(16).toString("hex")}`;
    let folder: string;
    let server: ServerConnection;
    let origin: string;
    let before: string;

    async function graphSizes(): Promise<string> {
      const client = new SparqlClient({ queryUrl: server.queryUrl });
      const reply = await client.send({ form: "select", text: GRAPH_SIZES }, 60).finally(() => client.close());
      return reply.body.toString();
    }

    async function run(system: string): Promise<{ code: number | null; output: string; failed: unknown[] }> {
      const ledger = join(folder, "ledger");
      const args = ["run", "remark", "--system", system, "--scale", "0.01", "--samples", "3", "--json"];
      const { code, stdout, stderr } = await runAssay([...args, "--ledger", ledger], {
        cwd: folder,
        env: { STORE_PASSWORD: secret },
      });
      expect(stdout, stderr).not.toBe("");
      expect(stdout + stderr).not.toContain(secret);
      expect(await graphSizes()).toBe(before);
      const files = await readdir(ledger, { recursive: true });
      expect(files.filter((file) => /leftovers.*\.json$/.test(file))).toEqual([]);
      const operations: { name: string; outcome: string }[] = JSON.parse(stdout).runs[0].operations;
      const failed = operations.filter(
        ({ name, outcome }) => outcome !== "correct" && name !== "instances-by-entailment",
      );
      return { code, output: stdout + stderr, failed };
    }

    beforeAll(async () => {
      folder = await mkdtemp(join(tmpdir(), "assay-test-"));
      if (!installation) throw new Error(`Virtuoso is not installed at ${binary}`);
      const { signal } = new AbortController();
      const options = { leftovers: join(folder, "notes"), preloaded: false, timeoutSeconds: 180, signal };
      server = (await virtuoso("virtuoso", { binary }, secret).start(options)) as Connection & ServerConnection;
      origin = new URL(server.queryUrl).origin;
      await server.prepare({ dialect: "sparql", form: "update", text: FOREIGN, user: "unconfined" }).send(60);
      before = await graphSizes();
      expect(before).toContain("urn:theirs");
    });

    afterAll(async () => {
      await server?.stop();
      await rm(folder, { recursive: true });
    });

    test("from assay.yaml, with Digest and the Graph Store", async () => {
      const mine = {
        queryUrl: `${origin}/sparql`,
        updateUrl: `${origin}/sparql-auth`,
        graphStoreUrl: `${origin}/sparql-graph-crud-auth`,
        auth: { type: "digest", user: "dba", passwordEnv: "STORE_PASSWORD" },
      };
      await writeFile(join(folder, "assay.yaml"), JSON.stringify({ systems: { mine } }));
      expectNoOtherFault(await run("mine"));
    });

    test("by a URL with credentials, loaded in batches", async () => {
      expectNoOtherFault(await run(`${origin.replace("//", `//dba:${secret}@`)}/sparql-auth`));
    });

    test("says what to do when it may not write", async () => {
      const { code, output } = await run(`${origin}/sparql`);
      expect(code).toBe(1);
      expect(output).toMatch(/first write was refused.*--preloaded/);
    });

    test("holds a ledger, and gives every named report's rows", async () => {
      const ledger = fixtureLedger();
      const catalogue = await Catalogue.open(ledger);
      const graphStoreUrl = source === "Debian" ? `${origin}/sparql-graph-crud-auth` : undefined;
      const credentials = { scheme: "digest", user: "dba", password: secret };
      const endpoint = {
        name: "mine",
        queryUrl: `${origin}/sparql`,
        updateUrl: `${origin}/sparql-auth`,
        graphStoreUrl,
        credentials,
      };
      const store = new StoreConnection(endpoint, ledger.directory);
      onTestFinished(() => store.close());
      await synchronise(store, catalogue);
      rmSync(ledger.recordPath(catalogue.runs().find(({ suite }) => suite === "queries").hash));
      await annotateNode(catalogue, catalogue.runs().at(-1).node, { retractionReason: "a test" });
      const changed = await Catalogue.open(ledger);
      await synchronise(store, changed);

      expect(await rowsOfEveryReport(changed, (scope) => selectIn(store, changed, scope))).toEqual(
        await rowsOfEveryReport(changed, (scope) => indexOf(changed, scope).select),
      );
      const own = `${PROLOGUE} SELECT ?pass (COUNT(*) AS ?runs) {
        ?run assay:pass ?pass FILTER NOT EXISTS { ?run assay:retracted true } } GROUP BY ?pass ORDER BY ?runs`;
      const csv = { format: "text/csv" };
      expect(await answerOwnQuery(store, own, csv)).toBe(indexOf(changed).query(own, csv));
      const sums = "BASE <http://e/a/b> SELECT (10 -2 -3 AS ?a) (60 / 4 * 10 AS ?b) (xsd:string(<../p>) AS ?p) {}";
      const served = { ...csv, baseIri: "http://service/sparql" };
      expect(await answerOwnQuery(store, readQuery(sums, "sums").text, served)).toBe("a,b,p\r\n5,150,http://e/p\r\n");
      expect(await answerOwnQuery(store, own, served)).toBe(indexOf(changed).query(own, csv));
      expect(await roundsNumbers(store)).toBe(source === "Debian");
    });
  });
}
