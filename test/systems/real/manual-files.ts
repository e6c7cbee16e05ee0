import { copyFileSync, cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { parse } from "yaml";
import { packageFile } from "../../../src/package.js";
import { testData } from "../../conformance/data.js";
import { blocks } from "../../support/manual.js";

const EDGES = Array.from({ length: 60 }, (_, at) => [1 + (at % 17), 18 + ((at * at + at) % 11)]);
const lines = (format: (source: number, target: number) => string) =>
  EDGES.map(([source, target]) => `${format(source, target)}\n`).join("");
const IDS = Array.from({ length: 28 }, (_, at) => at + 1);
const TURTLE = '<urn:film:1> <urn:title> "Metropolis" .\n';

/** The manual's campaign with one system, one sample and one value of each option, since each cell is a process. */
function smallerCampaign() {
  const campaign = parse(blocks("docs/reference/commands.md", "yaml")[0]);
  for (const run of campaign.runs) {
    run.systems = [run.systems].flat()[0];
    run.options.samples = 1;
    for (const values of Object.values<unknown[]>(run.matrix ?? {})) values.splice(1);
  }
  return JSON.stringify(campaign);
}

/** Small stand-ins, in the working directory, for the files that the manual speaks of. */
export function writeManualFiles(endpoint: string) {
  const standIns = {
    ...Object.fromEntries(
      ["virtuoso", "comunica", "jena", "jena-rdfs", "release", "branch", "debian", "conda", "mine"].map((name) => [
        name,
        { builtin: "oxigraph" },
      ]),
    ),
    ...Object.fromEntries(["ligra", "spark", "neo4j"].map((name) => [name, { builtin: "reference" }])),
    archive: { queryUrl: endpoint },
  };
  cpSync(packageFile("test/suites/watdiv/library"), "watdiv", { recursive: true });
  const edgeList = lines((source, target) => `${source} ${target}`);
  const files = {
    "assay.yaml": JSON.stringify({ systems: standIns }),
    "nightly.yaml": smallerCampaign(),
    "wiki-Vote.txt": edgeList,
    "wiki-Vote.txt.gz": gzipSync(edgeList),
    "graph.txt": edgeList,
    "roads.mtx": `%%MatrixMarket matrix coordinate pattern general\n28 28 60\n${edgeList}`,
    "roads.gr": `p sp 28 60\n${lines((source, target) => `a ${source} ${target} 5`)}`,
    "payments.csv": `payer,payee,amount\n${lines((source, target) => `${source},${target},9.5`)}`,
    "links.csv": `source,target\n${lines((source, target) => `${source},${target}`)}`,
    "accounts.csv": `id,kind\n${IDS.map((id) => `${id},k${id % 3}\n`).join("")}`,
    "people.csv": `id,age\n${IDS.map((id) => `${id},${20 + id}\n`).join("")}`,
    "wiki-Talk.v": IDS.join("\n"),
    "wiki-Talk.e": edgeList,
    "wiki-Talk.properties": [
      "vertex-file = wiki-Talk.v",
      "edge-file = wiki-Talk.e",
      "directed = true",
      "algorithms = wcc",
    ]
      .map((line) => `graph.wiki-Talk.${line}\n`)
      .join(""),
    "data.ttl": TURTLE,
    "schema.ttl": "<urn:title> a <urn:Property> .\n",
    "dumps/films.ttl": TURTLE,
    "dump.ttl.gz": gzipSync(TURTLE),
    "films.ttl.gz": gzipSync(TURTLE),
    "queries/rate.ru": "INSERT DATA { <urn:film> <urn:stars> 5 }",
    "queries/titles.rq": "SELECT ?title { ?film <urn:title> ?title }",
    "results.rq": blocks("docs/reference/ledger.md", "sparql")[0],
    "results.ttl": readFileSync(packageFile("test/reporting/kernel-results.ttl")),
    "output.csv":
      "name;id;error;errorDescription;failures;hash;replication;results;time;timeMax;timeMin;times;timestamps\nq;0;false;;0;abc;2;1;3;4;2;2 4;3\n",
  };
  for (const folder of ["queries", "dumps"]) mkdirSync(folder);
  for (const [name, content] of Object.entries(files)) writeFileSync(name, content);
  copyFileSync(testData("iguana", "iguana-4.1-results-mock.ttl"), "iguana-results.ttl");
  for (const ending of ["properties", "v", "e"]) {
    copyFileSync(testData("graphalytics", `example-directed.${ending}`), `example-directed.${ending}`);
  }
}
