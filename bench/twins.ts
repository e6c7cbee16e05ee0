/* Twins in `assay run`, on an endpoint that slows steadily: how often the overall interval covers the true ratio of 1. */
import { once } from "node:events";
import { mkdir, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { namedNode, Store } from "oxigraph";
import { median } from "simple-statistics";
import { ALLOWANCE } from "../src/evidence/comparison.js";
import type { ComparisonJson } from "../src/experiments/comparisons.js";
import { run } from "../src/experiments/library.js";
import { loadAverage } from "../src/runner/machine.js";
import type { Benchmark, Figure } from "./benchmark.js";

const EXPERIMENTS = 20;
const SAMPLES = 20;
/** An answer waits this long at first, and longer with each request of an experiment. */
const MILLISECONDS = { first: 1, more: 0.02 };

const DATA = Array.from({ length: 50 }, (_, at) => `<urn:s${at}> <urn:p${at % 5}> "${at}" .\n`).join("");
const QUERIES = {
  "one.rq": "SELECT ?o WHERE { <urn:s7> ?p ?o }",
  "some.rq": "SELECT ?s ?o WHERE { ?s <urn:p1> ?o }",
  "all.rq": "SELECT * WHERE { ?s ?p ?o }",
};

/** Each path is a store of its own, and all slow down together. */
async function slowingEndpoint(): Promise<{ url: string; reset(): void; close(): void }> {
  const stores = new Map<string, Store>();
  let served = 0;
  const server = createServer(async (request, response) => {
    const { pathname, searchParams: fields } = new URL(request.url ?? "", "http://127.0.0.1");
    const [body, direct] = [
      await text(request),
      /sparql-(query|update)/.exec(request.headers["content-type"] ?? "")?.[1],
    ];
    for (const [name, value] of direct ? [[direct, body] as const] : new URLSearchParams(body))
      fields.append(name, value);
    const store = stores.get(pathname) ?? new Store();
    stores.set(pathname, store);
    // A timer would round to whole milliseconds.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, MILLISECONDS.first + MILLISECONDS.more * served++);
    const [query, update, graph] = ["query", "update", "default-graph-uri"].map((name) => fields.get(name));
    if (update) store.update(update);
    if (!query) return void response.writeHead(update ? 204 : 400).end();
    const type = "application/sparql-results+json";
    const answer = store.query(query, { results_format: type, ...(graph && { default_graph: namedNode(graph) }) });
    response.setHeader("content-type", type).end(answer);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    reset: () => (served = 0),
    close: () => server.close().closeAllConnections(),
  };
}

function ratios(all: readonly ComparisonJson[]): string {
  const values = all.map(({ ratio }) => ratio ?? Number.NaN);
  const [middle, least, most] = [median(values), Math.min(...values), Math.max(...values)].map((one) => one.toFixed(3));
  return `median ${middle}, from ${least} to ${most}`;
}

function figuresOf(interleaved: readonly ComparisonJson[], inTurn: readonly ComparisonJson[]): Figure[] {
  const of = (count: number): string => `${count} of ${EXPERIMENTS}`;
  const covering = (less: number): number =>
    interleaved.filter(({ low, high }) => low !== null && high !== null && low * less <= 1 && high / less >= 1).length;
  const called = (all: readonly ComparisonJson[]): string =>
    of(all.filter((one) => [one, ...one.operations].some(({ verdict }) => verdict !== "undecided")).length);
  const reach = median(interleaved.map(({ ratio, high }) => (high ?? Number.NaN) / (ratio ?? Number.NaN) - 1));
  return [
    {
      name: "interleaved, the overall interval covers 1",
      measured: of(covering(1)),
      target: { text: "at least 18", met: covering(1) >= 18 },
    },
    {
      name: "interleaved, the same without the allowance for processes",
      measured: of(covering(1 + ALLOWANCE.overall)),
    },
    { name: "interleaved, ratio", measured: `${ratios(interleaved)}; median reach ${(100 * reach).toFixed(1)}%` },
    { name: "interleaved, anything called faster or slower", measured: called(interleaved) },
    { name: "--in-turn, ratio", measured: ratios(inTurn) },
    { name: "--in-turn, anything called faster or slower", measured: called(inTurn) },
    { name: "load average at the end", measured: loadAverage()?.toFixed(2) ?? "unknown" },
  ];
}

export const twins: Benchmark = async (scratch) => {
  const [dir, data] = [join(scratch, "queries"), join(scratch, "data.nt")];
  await mkdir(dir);
  await writeFile(data, DATA);
  for (const [name, query] of Object.entries(QUERIES)) await writeFile(join(dir, name), query);
  const endpoint = await slowingEndpoint();
  const options = { dir, data: [data], samples: SAMPLES, ledger: join(scratch, "ledger") };
  const system = ["a", "b"].map((path) => `${endpoint.url}/${path}`);
  const experiment = async (seed: number, inTurn: boolean): Promise<ComparisonJson> => {
    endpoint.reset();
    const [comparison] = (await run("queries", { ...options, system, seed, inTurn })).comparisons ?? [];
    if (!comparison) throw new Error("the experiment gave no comparison");
    return comparison;
  };
  const [interleaved, inTurn]: [ComparisonJson[], ComparisonJson[]] = [[], []];
  try {
    for (let seed = 1; seed <= EXPERIMENTS; seed++) {
      interleaved.push(await experiment(seed, false));
      inTurn.push(await experiment(seed, true));
    }
  } finally {
    endpoint.close();
  }
  return figuresOf(interleaved, inTurn);
};
