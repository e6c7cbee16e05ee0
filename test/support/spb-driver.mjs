// Stands in for `java -jar DRIVER test.properties`: it speaks HTTP and writes logs as SPB's driver does, on a tiny model.
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";

const lines = readFileSync(process.argv.at(-1), "latin1").trim().split("\n");
const given = Object.fromEntries(lines.map((line) => line.split(" = ").map((part) => part.replace(/\\(.)/g, "$1"))));
/** The test's wishes. */
const conduct = JSON.parse(readFileSync(given.definitionsPath, "utf8"));
const log = (name, text) => appendFileSync(`logs/semantic_publishing_benchmark_${name}.log`, `${text}\n`);
writeFileSync("logs/given.json", JSON.stringify(given));

async function post(type, body, accept = "*/*") {
  const response = await fetch(given.endpointURL, { method: "POST", headers: { "content-type": type, accept }, body });
  if (!response.ok) throw new Error(`HTTP ${response.status} for URL: ${given.endpointURL}`);
  return response.text();
}

function send(field, file, id, accept) {
  const text = readFileSync(`${given.queriesPath}/${file}.txt`, "utf8").replaceAll("{{{id}}}", id);
  return post("application/x-www-form-urlencoded; charset=utf-8", `${field}=${encodeURIComponent(text)}`, accept);
}

await post("application/x-turtle", readFileSync(`${given.ontologiesPath}/model.ttl`));
await post(
  "text/x-nquads",
  [1, 2, 3].map((n) => `<urn:work:${n}> <urn:about> <urn:topic> <urn:graph:${n}> .\n`).join(""),
);
if (conduct.crash) throw new Error(`no Creative Works at ${given.endpointURL}`);
if (conduct.hang) await new Promise((resolve) => setTimeout(resolve, 60_000));
if (given.validateQueryResults === "true") console.log(conduct.compares ? await compared() : conduct.validation);

async function compared() {
  const values = { boolean: "false", dateTime: "2011-06-23T11:44:04.500Z" };
  const [live, at] = Object.entries(values).map(
    ([type, text]) => `"${text}"^^<http://www.w3.org/2001/XMLSchema#${type}>`,
  );
  const xml = "application/sparql-results+xml";
  const ask = (field, text) => post("application/x-www-form-urlencoded", `${field}=${encodeURIComponent(text)}`, xml);
  const missing = (answer, ...sought) => sought.filter((text) => !answer.includes(text)).length;
  await ask("update", `INSERT DATA { GRAPH <urn:graph:9> { <urn:work:9> <urn:live> ${live} ; <urn:at> ${at} } }`);
  const written = await ask("query", "#  Query Name : validateInsert\nSELECT * { GRAPH <urn:graph:9> { ?s ?p ?o } }");
  const read = await send("query", "aggregation/query5", 0, xml);
  if (conduct.deletes) {
    await send("update", "editorial/delete", 3);
    const left = await ask("query", "#  Query Name : validateDelete\nASK { GRAPH <urn:graph:3> { ?s ?p ?o } }");
    console.log(`\tvalidating DELETE operation :\n\t\t${missing(left, ">false<")} errors`);
  }
  return `\tvalidating INSERT operation :\n\t\t${missing(written, ...Object.values(values))} errors
    Query 1 : \n\t\t0 errors found\n\tQuery 5 : \n\t\t${missing(read, values.dateTime)} errors found`;
}

const counts = {};
async function execute(name, id, work) {
  counts[name] ??= { runs: 0, errors: 0 };
  const answer = await work().catch(() => undefined);
  counts[name][answer === undefined ? "errors" : "runs"]++;
  const rows = name.startsWith("query")
    ? `, results : ${answer?.match(/<result>|<rdf:Description/g)?.length ?? 0}`
    : "";
  const remark = answer === undefined ? ", query error!" : "";
  log(
    "queries_brief",
    `7 : \t[${name}.txt, id:${id}, Thread-1] Query executed, execution time : ${10 * id} ms${rows} ${remark}`,
  );
}

log(
  "queries_brief",
  "1 : \t[query1.txt, id:0, Thread-1] Query executed, execution time : 9000 ms, results : 1 , has been started during the warmup phase",
);
if (given.editorialAgents !== "0") {
  for (const [name, id] of [
    ["insert", 4],
    ["update", 1],
    ["delete", 2],
  ]) {
    await execute(name, id, () => send("update", `editorial/${name}`, id));
  }
}
const reads = Array.from({ length: 12 }, (_, at) => at + 1);
for (const id of [1, 2, 3]) {
  for (const n of reads) {
    const accept = n === 1 ? "application/rdf+xml" : "application/sparql-results+xml";
    await execute(`query${n}`, id, () => send("query", `aggregation/query${n}`, id, accept));
  }
}
const write = (name, label) => `${counts[name]?.runs ?? 0} CW ${label} (${counts[name]?.errors ?? 0} errors)`;
log("results", "9 : \n\nSeconds : 1");
log(
  "results",
  `\t\t3 operations (${write("insert", "Inserts")}, ${write("update", "Updates")}, ${write("delete", "Deletions")})`,
);
log("results", "\t\t3.0000 average operations per second");
for (const n of reads) {
  const { runs, errors } = counts[`query${n}`];
  log(
    "results",
    `\t\t${runs + (conduct.surplus ?? 0)}     Q${n}   queries (avg : 20      ms, min : 10      ms, max : 30      ms, ${errors} errors)`,
  );
}
log("results", "\t\t36.0000 average queries per second\n\nSeconds : 2\n\t\t99    Q1   queries (avg : 1 ms, 0 errors)");
log("queries_brief", "8 : \t[query1.txt, id:4, Thread-1] Query executed, execution time : 8000 ms, results : 1 ");
