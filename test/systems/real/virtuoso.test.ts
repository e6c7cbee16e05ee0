import { readdirSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { locateVirtuoso } from "../../../src/systems/virtuoso/locate.js";
import { VIRTUOSO } from "../../../src/systems/virtuoso/packaging.js";
import { virtuoso } from "../../../src/systems/virtuoso/system.js";
import { column, failureOf, isRunning, send, Yard } from "../managed.js";
import { COUNT, DATA, storeContract } from "../store-contract.js";
import { installedFile } from "./installed.js";

const BUILDS = [
  { source: "Debian", binary: "/usr/bin/virtuoso-t" },
  { source: "conda-forge", binary: installedFile(VIRTUOSO, "bin/virtuoso-t") },
];

function pidIn(yard: Yard): number {
  const [folder = ""] = readdirSync(yard.scratch);
  return Number(/VIRT_PID=(\d+)/.exec(readFileSync(join(yard.scratch, folder, "data/virtuoso.lck"), "utf8"))?.[1]);
}

for (const { source, binary } of BUILDS) {
  describe.skipIf(!process.env.CI && !locateVirtuoso(binary))(`Virtuoso from ${source}`, () => {
    describe("as a store", () => {
      const system = (): ReturnType<typeof virtuoso> =>
        virtuoso("virtuoso", { binary, ini: { SPARQL: { ResultSetMaxRows: "5000" } } });

      storeContract(system, "intact", (started) => {
        test("discloses its version, settings and indexes, and no port, path or secret", async () => {
          const { connection } = started();
          const { version, configuration, indexes } = connection.disclosure;
          const [built = ""] = await column(connection, 'SELECT (bif:sys_stat("st_dbms_ver") AS ?x) {}');
          expect(version.split(".").at(-1)).toBe(built.split(".").at(-1));
          expect(configuration["SPARQL.ResultSetMaxRows"]).toBe("5000");
          expect(indexes).toMatch(/RDF_QUAD \(PSOG\).*RDF_QUAD_POGS \(POSG\)/);
          expect(JSON.stringify(connection.disclosure)).not.toMatch(/127\.0\.0\.1|scratch|[0-9a-f]{32}/);
          expect((await connection.footprint()).diskBytes).toBeGreaterThan(1e6);
        });

        test("applies the user's settings", async () => {
          const reply = await send(
            started().connection,
            "select",
            "SELECT * { ?a ?b ?c . ?d <urn:number> ?e } LIMIT 6000",
          );
          expect(reply.hint?.says).toBe("X-SPARQL-MaxRows: 5000");
        });

        test("rewrites only what this build needs", () => {
          const { connection } = started();
          const rewrites = (form: "update" | "select", text: string): string[] =>
            connection.prepare({ dialect: "sparql", form, text }).rewrites.map((rewrite) => rewrite.name);
          const old = connection.disclosure.version.startsWith("7.2.5.");
          expect(rewrites("select", COUNT)).toEqual([]);
          expect(rewrites("update", "INSERT DATA { <urn:a> <urn:p> 1 }")).toEqual(["named-graph"]);
          expect(rewrites("update", "INSERT DATA { <urn:a> <urn:p> [] }").includes("insert-where")).toBe(old);
        });

        test("keeps acknowledged updates across its death and a reopen", async () => {
          const { connection, yard } = started();
          await send(connection, "update", "INSERT DATA { <urn:new> <urn:p> 1 }");
          process.kill(pidIn(yard), "SIGKILL");
          const failure = await failureOf(send(connection, "select", COUNT));
          expect(failure).toMatchObject({ outcome: "error", state: "unsettled" });
          expect(await connection.recover(60)).toBe("intact");
          expect(await column(connection, COUNT)).toEqual([String(DATA.length + 1)]);

          await send(connection, "update", "DELETE DATA { <urn:new> <urn:p> 1 }");
          const before = pidIn(yard);
          await connection.reopen?.();
          expect(isRunning(before)).toBe(false);
          expect(await column(connection, COUNT)).toEqual([String(DATA.length)]);
        });
      });
    });

    test("a kept server answers queries, and takes updates only with the key", async () => {
      const yard = new Yard();
      onTestFinished(() => yard.close());
      const connection = await yard.start(virtuoso("virtuoso", { binary }));
      await connection.load(yard.file(DATA), 60);
      const [, pid, url = "", file = ""] =
        /pid (\d+).* at (\S+) .* are in (.*)\)\./.exec(await connection.keep()) ?? [];
      onTestFinished(async () => {
        process.kill(Number(pid), "SIGKILL");
        await expect.poll(() => isRunning(Number(pid)), { timeout: 30_000 }).toBe(false);
      });

      const keyed = /update URL: (\S+)/.exec(readFileSync(file, "utf8"))?.[1] ?? "";
      const insert = async (to: string, value: number): Promise<boolean> => {
        const update = `INSERT DATA { GRAPH <urn:graph-assay:data> { <urn:new> <urn:p> ${value} } }`;
        const response = await fetch(to, { method: "POST", body: new URLSearchParams({ update }) });
        await response.text();
        return response.ok;
      };
      expect([await insert(keyed, 1), await insert(url, 2), await insert(`${keyed}0`, 3)]).toEqual([
        true,
        false,
        false,
      ]);
      expect((await fetch(new URL("/sql", url))).status).toBe(403);
      const answer = await fetch(`${url}&${new URLSearchParams({ query: COUNT })}`, {
        headers: { accept: "text/csv" },
      });
      expect(await answer.text()).toContain(String(DATA.length + 1));
    });

    test("a start that is aborted leaves nothing", async () => {
      const yard = new Yard();
      onTestFinished(() => yard.close());
      const start = yard.start(virtuoso("virtuoso", { binary }), { signal: AbortSignal.timeout(500) });
      await expect(start).rejects.toMatchObject({ name: "TimeoutError" });
      expect(yard.left()).toEqual([]);
    });
  });
}

test.skipIf(!process.env.CI && !locateVirtuoso())(
  "Virtuoso gets buffers for its data, and has timeouts of its own",
  async () => {
    const yard = new Yard();
    onTestFinished(() => yard.close());
    const connection = await yard.start(virtuoso("virtuoso", { ini: { SPARQL: { MaxQueryExecutionTime: "1" } } }));
    const first = pidIn(yard);
    const large = yard.file([]);
    truncateSync(large.path, 200_000 * 8700);
    await connection.fitTo?.(large);
    expect(connection.disclosure.configuration["Parameters.NumberOfBuffers"]).toBe("200000");
    const [folder = ""] = readdirSync(yard.scratch);
    expect(readFileSync(join(yard.scratch, folder, "data/virtuoso.ini"), "utf8")).toContain("NumberOfBuffers = 200000");
    expect(pidIn(yard)).not.toBe(first);
    const endless = "SELECT (SUM(STRLEN(CONCAT(STR(?c), STR(?f), STR(?i)))) AS ?x) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }";
    const request = connection.prepare({ dialect: "sparql", form: "select", text: endless, user: "unconfined" });
    const message = expect.stringContaining("its own time limit");
    expect(await failureOf(request.send(120))).toMatchObject({ outcome: "timeout", state: "ready", message });
  },
);
