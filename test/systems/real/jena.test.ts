import { existsSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { findInstalled } from "../../../src/systems/install/installed.js";
import { JENA } from "../../../src/systems/jena/packaging.js";
import { jena } from "../../../src/systems/jena/system.js";
import { runAssay } from "../../support/cli.js";
import { column, send, Yard } from "../managed.js";
import { COUNT, DATA, storeContract } from "../store-contract.js";

const installed = process.env.JENA_HOME || findInstalled(JENA);

describe.skipIf(!process.env.CI && !installed)("Jena", () => {
  describe("as a store", () => {
    storeContract(
      () => jena("jena", { javaOptions: ["-Xmx512m"] }),
      "emptied",
      (started) => {
        test("discloses itself, and counts blocks rather than its sparse files' sizes", async () => {
          const { connection } = started();
          const { version, indexes, configuration } = connection.disclosure;
          expect(version).toMatch(/^\d+\.\d+\.\d+/);
          expect(version).toBe(jena("jena").disclosure.version);
          if (!process.env.JENA_HOME)
            expect(configuration["installed packages"]).toContain(findInstalled(JENA)?.checksum);
          expect(indexes).toMatch(/SPO, POS, OSP/);
          expect(configuration.javaOptions).toBe("-Xmx512m");
          expect(connection.capabilities).not.toContain("rdfs-entailment");
          const { diskBytes } = await connection.footprint();
          expect(diskBytes).toBeGreaterThan(1e5);
          expect(diskBytes).toBeLessThan(50e6);
        });

        test("keeps its data through a restart", async () => {
          const { connection } = started();
          expect(connection.reopen).toBeDefined();
          await connection.reopen?.();
          expect(await column(connection, COUNT)).toEqual([String(DATA.length)]);
        });
      },
    );
  });

  test("entails by the schema as updated, and sends a long answer whole", async () => {
    const yard = new Yard();
    onTestFinished(() => yard.close());
    const connection = await yard.start(jena("jena", { entailment: "rdfs" }));
    await connection.load(yard.file(["<urn:a> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <urn:Book> ."]), 60);
    const subclass = "<urn:Book> <http://www.w3.org/2000/01/rdf-schema#subClassOf> <urn:Work>";
    await send(connection, "update", `INSERT DATA { ${subclass} }`);
    const asked = { dialect: "sparql", form: "ask", text: "ASK { <urn:a> a <urn:Work> }", entailment: "rdfs" } as const;
    expect(JSON.parse(String((await connection.prepare(asked).send(60)).body)).boolean).toBe(true);
    const digits = [..."abcde"].map((name) => `VALUES ?${name} { 0 1 2 3 4 5 6 7 8 9 }`).join(" ");
    expect(await column(connection, `SELECT (CONCAT(STR(?a), "é") AS ?x) { ${digits} }`)).toHaveLength(100_000);
  });

  test("answers all of ReMark with RDFS on request", async () => {
    const { code, stdout } = await runAssay("run remark --system jena-rdfs --scale 0.03 --samples 1 --json".split(" "));
    const operations: { outcome: string }[] = JSON.parse(stdout).runs[0].operations;
    expect(operations.filter(({ outcome }) => outcome === "correct")).toHaveLength(27);
    expect(code).toBe(0);
  });
});

test.skipIf(!process.env.CI && !existsSync("/usr/share/java/jena-tdb2.jar"))(
  "Debian's Jena runs where none is installed",
  async () => {
    const yard = new Yard();
    onTestFinished(() => yard.close());
    onTestFinished(() => void vi.unstubAllEnvs());
    vi.stubEnv("ASSAY_SYSTEMS", yard.folder).stubEnv("JENA_HOME", "");
    const connection = await yard.start(jena("jena"));
    expect(connection.disclosure.configuration).not.toHaveProperty("installed packages");
    await connection.load(yard.file(DATA), 60);
    expect(await column(connection, COUNT)).toEqual([String(DATA.length)]);
  },
);
