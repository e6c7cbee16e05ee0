import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { afterEach, describe, expect, it, vi } from "vitest";
import { Catalogue } from "../../src/evidence/catalogue.js";
import { Ledger } from "../../src/evidence/ledger.js";
import { blobsOf, linksOf, niUri, sha256 } from "../../src/evidence/record.js";
import { annotationRecord } from "../../src/evidence/records/annotation.js";
import { machineRecord } from "../../src/evidence/records/things.js";
import { select } from "../../src/index.js";
import { scratch } from "../support/cli.js";
import { ledgerWith, MACHINE, madeUpRun } from "../support/evidence.js";

const disk = vi.hoisted(() => ({ writesLeft: Number.POSITIVE_INFINITY }));

// A disk that fills up half-way through a file.
vi.mock("node:fs/promises", async (original) => {
  const fs = await original<typeof import("node:fs/promises")>();
  const writeFile = async (path: string, content: string, options?: { flag?: string }) => {
    if (options?.flag !== "wx" || disk.writesLeft-- > 0) return fs.writeFile(path, content, options);
    await fs.writeFile(path, "half a rec", options);
    throw Object.assign(new Error("no space left on device"), { code: "ENOSPC" });
  };
  return { ...fs, writeFile };
});
afterEach(() => {
  disk.writesLeft = Number.POSITIVE_INFINITY;
});

const times = { a: 0.001, b: 0.002 };

async function values(ledger: Ledger, query: string) {
  const { results } = await select(ledger.directory, query);
  return results.bindings.map((row) => Object.values(row)[0]?.value);
}

describe("the ledger", () => {
  it("stores sorted N-Triples under their hash, each in its own named graph", async () => {
    const { ledger } = await ledgerWith({ times });
    for (const hash of ledger.recordHashes()) {
      const text = readFileSync(ledger.recordPath(hash), "utf8");
      expect(sha256(text)).toBe(hash);
      expect(text.trimEnd().split("\n")).toEqual(text.trimEnd().split("\n").sort());
    }
    const graphs = await values(ledger, "SELECT DISTINCT ?g { GRAPH ?g { ?s assay:shapesVersion ?v } }");
    expect(graphs.sort()).toEqual(ledger.recordHashes().map(niUri).sort());
  });

  it("gives a thing the same IRI in every release", () => {
    expect(machineRecord(MACHINE).node).toMatchInlineSnapshot(
      `"urn:graph-assay:machine:df8f78a1d3872e8fea57ec092d3b8ddab26fe8e2dffafe56abb872f5f2c7c93f"`,
    );
  });

  it("holds everything that a run links to, and nothing that it cannot reach", async () => {
    const { ledger, nodes } = await ledgerWith({ times });
    const catalogue = await Catalogue.open(ledger);
    const closure = catalogue.closure(nodes);
    expect(closure.map(({ hash }) => hash).sort()).toEqual(ledger.recordHashes());
    expect(closure.flatMap(linksOf).filter((node) => !catalogue.entry(node))).toEqual([]);
    expect(closure.flatMap(blobsOf)).toEqual(readdirSync(ledger.path("blobs")));
  });

  it("writes nothing when one record is refused", async () => {
    const ledger = new Ledger(scratch());
    const evidence = await madeUpRun({ times, result: { machine: { ...MACHINE, cpuModel: "" } } });
    await expect(ledger.append(evidence)).rejects.toThrow(/machine-disclosed/);
    expect(readdirSync(ledger.directory)).toEqual([]);
  });

  it.each([0, 1, 2, 3])(
    "keeps finished records and leaves no half one when the disk fills at write %i",
    async (writes) => {
      const { ledger, nodes } = await ledgerWith({ times });
      const evidence = await madeUpRun({ times, system: "beta", samples: 9 });
      disk.writesLeft = writes;
      await expect(ledger.append(evidence)).rejects.toMatchObject({ fix: expect.stringContaining("free some space") });
      const catalogue = await Catalogue.open(ledger);
      expect(catalogue.damaged).toEqual([]);
      expect(catalogue.runs().map(({ node }) => node)).toEqual(nodes);
      expect(readdirSync(ledger.path(".pending"))).toEqual([]);
    },
  );

  it("leaves out a record that has changed, and names it", async () => {
    const { ledger, nodes } = await ledgerWith({ times }, { times });
    const path = ledger.recordPath((await Catalogue.open(ledger)).resolve(nodes[0] ?? "").hash);
    writeFileSync(path, readFileSync(path, "utf8").replace("0.001", "0.000"));
    expect(await values(ledger, "SELECT ?run { ?run a assay:Run }")).toEqual([nodes[1]]);
    const catalogue = await Catalogue.open(ledger);
    catalogue.closure(nodes);
    expect(catalogue.damaged.map((file) => file.path)).toEqual([path]);
  });

  it("refuses a later format", () => {
    const folder = scratch();
    writeFileSync(`${folder}/FORMAT`, "2\n");
    expect(() => new Ledger(folder)).toThrow(/format "2"/);
  });

  it("sweeps up the temporary files of dead writers only", async () => {
    const ledger = new Ledger(scratch());
    mkdirSync(ledger.path(".pending"));
    for (const name of [`${process.pid}-live`, "2147483646-dead"]) writeFileSync(ledger.path(".pending", name), "");
    await ledger.sweep();
    expect(readdirSync(ledger.path(".pending"))).toEqual([`${process.pid}-live`]);
  });
});

describe("the index", () => {
  it("counts no triple twice after ledgers are merged by copying", async () => {
    const [one, other] = [await ledgerWith({ times }), await ledgerWith({ times, system: "beta" })];
    const machine = machineRecord(MACHINE);
    // The same machine, as a release with other shapes would record it.
    const later = machine.text.replace(/shapesVersion> "\d+"/, 'shapesVersion> "1"');
    writeFileSync(other.ledger.recordPath(sha256(later)), later);
    cpSync(other.ledger.directory, one.ledger.directory, { recursive: true });

    const count = (pattern: string) => values(one.ledger, `SELECT (COUNT(*) AS ?n) { ${pattern} }`);
    expect(await count("?s ?p ?o")).toEqual(await count("SELECT DISTINCT ?s ?p ?o { ?s ?p ?o }"));
    expect(await count("?run assay:machine/assay:cpuModel ?cpu ; assay:dataset/dcterms:title ?title")).toEqual(["2"]);
  });

  it("derives each DOI once, and the latest title alone", async () => {
    const { ledger } = await ledgerWith({ times });
    const data = (await Catalogue.open(ledger)).runs()[0]?.dataset ?? "";
    await ledger.append({
      records: [
        annotationRecord(data, { doi: "10.1/a", title: "Old", created: new Date(1000) }),
        annotationRecord(data, { doi: "10.1/a", title: "New", created: new Date(2000) }),
      ],
    });
    expect(await values(ledger, "SELECT ?doi { ?data assay:doi ?doi }")).toEqual(["10.1/a"]);
    expect(await values(ledger, "SELECT ?title { ?data a assay:Dataset ; dcterms:title ?title }")).toEqual(["New"]);
  });

  it("honours FROM", async () => {
    const { ledger } = await ledgerWith({ times });
    const graph = niUri(machineRecord(MACHINE).hash);
    expect(await values(ledger, `SELECT ?type FROM <${graph}> { ?s a ?type }`)).toEqual([
      expect.stringMatching(/Machine$/),
    ]);
  });
});
