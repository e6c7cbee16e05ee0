/** Loads ReMark's data and answers its reads, in a process of its own: `reference-child.js CONTENDER DATA REQUESTS`. */
import { readFileSync } from "node:fs";
import { packageFile } from "../src/package.js";
import { peakMegabytes } from "./peak-memory.js";

export type Contender = "reference" | "oxigraph";

export interface Measurement {
  readonly loadSeconds: number;
  readonly peakMegabytes: number;
  /** For each operation, the seconds and rows of all its requests. */
  readonly reads: Readonly<Record<string, { readonly seconds: number; readonly rows: number }>>;
}

const [contender, data, requests] = process.argv.slice(2) as [Contender, string, string];

/** Answers a query, and gives the function that counts the rows outside the clock. */
type Answerer = (text: string) => () => number;

async function reference(): Promise<Answerer> {
  const { Evaluator } = await import("../src/operations/reference/evaluator.js");
  const { sizeOf } = await import("../src/reference/sparql/allowed.js");
  const { loadDataset } = await import("../src/reference/sparql/load.js");
  (await import("../src/reference/sparql/parser/parse.js")).prepareParser();
  const evaluator = new Evaluator(loadDataset(data));
  return (text) => {
    const ruling = evaluator.rule({ text, whole: true });
    return () => ("expected" in ruling && ruling.expected.form !== "digest" ? sizeOf(ruling.expected) : Number.NaN);
  };
}

/** As the built-in system has it, with its heap grown in large steps. */
async function oxigraph(): Promise<Answerer> {
  const { importOxigraph } = await import("../src/systems/oxigraph/heap.js");
  const { oxigraph: library, heap } = await importOxigraph(packageFile("node_modules/oxigraph"));
  const [store, bytes] = [new library.Store(), readFileSync(data)];
  heap.reserve(4 * bytes.length);
  store.load(bytes, { format: "application/n-triples" });
  return (text) => {
    const graph = /\bCONSTRUCT\b/.test(text);
    const answer = store.query(text, { results_format: graph ? "nt" : "json" }) as string;
    return () => (graph ? answer.split("\n").length - 1 : (JSON.parse(answer).results?.bindings.length ?? 1));
  };
}

const started = performance.now();
const answer = await { reference, oxigraph }[contender]();
const loadSeconds = (performance.now() - started) / 1e3;
const loaded = peakMegabytes();
const reads = Object.entries<string[]>(JSON.parse(readFileSync(requests, "utf8"))).map(([name, texts]) => {
  let [seconds, rows] = [0, 0];
  for (const text of texts) {
    const before = performance.now();
    const count = answer(text);
    seconds += (performance.now() - before) / 1e3;
    rows += count();
  }
  return [name, { seconds, rows }];
});
console.log(
  JSON.stringify({ loadSeconds, peakMegabytes: loaded, reads: Object.fromEntries(reads) } satisfies Measurement),
);
