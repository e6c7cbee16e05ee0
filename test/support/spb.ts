import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { vi } from "vitest";
import { packageFile } from "../../src/package.js";
import type { Envelope } from "../../src/runner/envelope/guard.js";
import type { SpbOptions } from "../../src/suites/spb/manifest.js";
import type { System } from "../../src/systems/system.js";
import { scratch } from "./cli.js";
import { experiment } from "./experiment.js";

/** What the stand-in does besides an honest run. */
export interface Conduct {
  readonly crash?: boolean;
  readonly hang?: boolean;
  /** Executions that the results log counts, and the brief log lacks. */
  readonly surplus?: number;
  /** What its validation phase prints. */
  readonly validation?: string;
  /** Whether it has validation files, and checks a write and Q5 by their text, as the driver does. */
  readonly compares?: boolean;
  /** Whether that validation also deletes a work that was loaded, and asks for it. */
  readonly deletes?: boolean;
}

const INSERT =
  "INSERT DATA { GRAPH <urn:graph:{{{id}}}> { <urn:work:{{{id}}}> a <urn:Post> ; <urn:about> <urn:other> } }";
const CLEAR = "CLEAR GRAPH <urn:graph:{{{id}}}>";
/** After the writes, works 1 and 4 are posts about the other topic, 2 is gone, and 3 is about the first. */
const READS = [
  "CONSTRUCT WHERE { ?work <urn:tag> ?topic }",
  "SELECT * { ?work a <urn:Work> }",
  "SELECT * { ?work <urn:tag> <urn:topic> }",
  "SELECT * { <urn:work:2> ?p ?o }",
];

const COMPARED = {
  "data/sparql/aggregation/query5.txt": "SELECT ?at { <urn:work:9> <urn:at> ?at }",
  "data/validation/entities.txt": "",
  "data/validation/dbpediaLocations.txt": "",
  "data/validation/geonamesIDs.txt": "",
  "data/validation/query1Validation.txt": "[ResultsAcceptType]\napplication/x-turtle\n\n[Results]\n",
  "data/validation/query5Validation.txt": `[ResultsAcceptType]\r\napplication/sparql-results+xml\r\n\r\n[Results]\r
    <sparql xmlns='http://www.w3.org/2005/sparql-results#'><head><variable name='at'/></head><results><result>
    <binding name='at'><literal datatype='http://www.w3.org/2001/XMLSchema#dateTime'>2011-06-23T11:44:04.500Z</literal>
    </binding></result></results></sparql>`,
};

/** A folder as the driver's build leaves it, and a JAVA_HOME whose java is the stand-in. Gives the jar. */
export function standInDriver(conduct: Conduct = {}): string {
  const folder = join(scratch(), "the driver é");
  const manifest = "Main-Class: example.TestDriver\r\nBenchmark-Release-Version: 0.0.stand-in\r\n";
  const reads = Array.from({ length: 12 }, (_, at) => [
    `data/sparql/aggregation/query${at + 1}.txt`,
    READS[at] ?? `SELECT * { VALUES ?read${at + 1} { {{{id}}} } }`,
  ]);
  const files = {
    "spb.jar": zipSync({ "META-INF/MANIFEST.MF": strToU8(manifest) }),
    "bin/java": `#!/bin/sh\nexec "${process.execPath}" "${packageFile("test/support/spb-driver.mjs")}" "$@"\n`,
    "definitions.properties": JSON.stringify(conduct),
    "data/ontologies/model.ttl": `@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
      <urn:Post> rdfs:subClassOf [ rdfs:subClassOf <urn:Work> ] . <urn:about> rdfs:subPropertyOf <urn:tag> .`,
    "data/datasets/none": "",
    "data/dictionaries/none": "",
    "data/validation/none": "",
    "data/sparql/editorial/insert.txt": INSERT,
    "data/sparql/editorial/update.txt": `${CLEAR} ;\n${INSERT}`,
    "data/sparql/editorial/delete.txt": CLEAR,
    ...Object.fromEntries(reads),
    ...(conduct.compares && COMPARED),
  };
  for (const [name, content] of Object.entries<string>(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content, { mode: 0o755 });
  }
  vi.stubEnv("JAVA_HOME", folder);
  return join(folder, "spb.jar");
}

export const SPB_CHOICES = { size: 1000, warmUp: 0, duration: 1, readers: 1, writers: 1, seed: 0 };

export async function runStandIn(system: System, given: Conduct & Partial<SpbOptions> & Envelope = {}) {
  const { crash, hang, surplus, validation, compares, memoryBytes = 2 ** 33, seconds = 200, ...own } = given;
  const driver = standInDriver({ crash, hang, surplus, validation, compares });
  const options = {
    ...SPB_CHOICES,
    driver,
    logs: scratch(),
    maxRss: memoryBytes,
    maxTime: seconds,
    timeout: 60,
    ...own,
  };
  const { runs, ledger } = await experiment("spb", options, [system]);
  const [run, logs] = [runs[0], join(options.logs, "1")];
  const operations = Object.fromEntries(run.json.operations.map((operation) => [operation.name, operation]));
  return { ...run, ledger, logs, operations, evidence: run.json.evidence };
}
