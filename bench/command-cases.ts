/* What users do, through each door. */
import { join } from "node:path";
import { findInstalled } from "../src/systems/install/installed.js";
import { OXIGRAPH_SERVER } from "../src/systems/oxigraph-server/packaging.js";
import * as inputs from "./command-inputs.js";

/**
 * In each text, `{n}` stands for the size, `{in}` for the input's path, `{data}` for `ASSAY_TEST_DATA` and `{spb}` for
 * `ASSAY_SPB_DRIVER`. In a command, the word `{in}/*` stands for every file of the input.
 */
export interface Case {
  readonly door: "command" | "npx" | "library" | "service";
  /** The words after `assay`, a call of the library, or the path that a new service is first asked for. To `/bundles` the input is posted. */
  readonly text: string;
  /** What a size counts, and then the small size and the large one. */
  readonly sizes?: readonly [unit: string, small: number, large: number];
  /** How many times as large the large input is, where its size does not say so. */
  readonly growth?: number;
  readonly input?: inputs.Input;
  /** The most seconds, by size. */
  readonly seconds?: Readonly<Record<number, number>>;
  /** The most memory at the large size. */
  readonly megabytes?: number;
  /** A program that does the like, if it is installed. */
  readonly peer?: { readonly name: string; readonly program?: string; readonly text: string };
}

type Rest = Omit<Case, "door" | "text">;

const command = (text: string, rest: Rest = {}): Case => ({ door: "command", text, ...rest });
const library = (text: string, rest: Rest): Case => ({ door: "library", text, ...rest });

const RUNS: Rest = { sizes: ["runs", 20, 200], input: inputs.ledger };
const QUICK: Rest = { ...RUNS, seconds: { 20: 0.4 } };
const SERVED: Rest = { ...RUNS, sizes: ["runs", 1000, 10_000] };
const EDGES: Rest = { sizes: ["edges", 300_000, 3_000_000], input: inputs.edges };
const FEWER_EDGES: Rest = { ...EDGES, sizes: ["edges", 30_000, 300_000] };
const TRIPLES: Rest = { sizes: ["triples", 100_000, 1_000_000], input: inputs.triples };
const FEWER_TRIPLES: Rest = { ...TRIPLES, sizes: ["triples", 10_000, 100_000] };
const SMALL_SCALES: Rest = { sizes: ["scale", 0.05, 0.5] };
const [OXIGRAPH, QUERIES] = ["--system oxigraph", "run queries {in}/queries --data {in}/data.nt"];
const MINE = "--system mine --repo {in} --config {in}/assay.yaml";
const COUNT = "SELECT(COUNT(*)AS?n){?run(a)assay:Run}";
const native = findInstalled(OXIGRAPH_SERVER);

export const CASES: readonly Case[] = [
  command("--version", { peer: { name: "an empty Node.js", program: process.execPath, text: "-e 0" } }),
  { door: "npx", text: "--version", seconds: { 0: 0.52 } },
  command("systems"),

  command("runs --ledger {in}", QUICK),
  command(`query ${COUNT} --ledger {in}`, QUICK),
  command("report --ledger {in}", QUICK),
  command("report --ledger {in}", { sizes: ["queries", 200, 2000], input: inputs.wideLedger, seconds: { 2000: 2 } }),
  command("report --out report.html --ledger {in}", RUNS),
  command("report history --ledger {in}", RUNS),
  command("audit --ledger {in}", RUNS),
  command("samples --out samples.csv --ledger {in}", RUNS),
  command("verify {in}", { ...RUNS, seconds: { 200: 3 } }),
  command("export --out bundle.zip --ledger {in}", RUNS),
  command("import {in}", { ...RUNS, input: inputs.bundle }),
  command("site --out site --ledger {in}", RUNS),
  library(`query("${COUNT}", { ledger: "{in}" })`, QUICK),
  library('report({ ledger: "{in}" })', QUICK),
  { door: "service", text: "/reports/summary", ...SERVED, seconds: { 1000: 1, 10000: 3 } },
  { door: "service", text: "/", ...SERVED },
  { door: "service", text: `/sparql?query=${COUNT}`, ...SERVED },
  { door: "service", text: "/bundles", ...RUNS, input: inputs.bundle },

  command("generate graph500 --scale {n} --format tuples", {
    sizes: ["SCALE", 17, 20],
    growth: 8,
    seconds: { 20: 2 },
  }),
  command("generate graph500 --scale {n}", { sizes: ["SCALE", 15, 18], growth: 8 }),
  command("generate remark --scale {n}", { sizes: ["scale", 1, 10] }),
  command("generate bsbm --products {n}", { sizes: ["products", 500, 5000] }),
  command("generate lubm --universities {n}", { sizes: ["universities", 2, 20] }),
  command("generate watdiv --tools {data}/watdiv --scale {n}", { sizes: ["scale", 2, 20] }),
  command("dataset import {in} --directed", { ...EDGES, seconds: { 300000: 1 } }),
  command("dataset import {in} --directed", {
    sizes: ["edges with text ids", 300_000, 3_000_000],
    input: inputs.textEdges,
    seconds: { 3000000: 4 },
  }),
  command("dataset import {in}", {
    ...TRIPLES,
    seconds: { 1000000: 2.5 },
    peer: {
      name: "oxigraph convert",
      program: native && join(native.folder, "bin", "oxigraph"),
      text: "convert --from-file {in} --to-file copy.nt",
    },
  }),
  command("dataset derive {in} --directed --order degree", FEWER_EDGES),
  library('generateRemark({ ledger: "ledger", scale: {n} })', { sizes: ["scale", 1, 10] }),
  library('importDataset("{in}", { ledger: "ledger" })', { ...TRIPLES, seconds: { 1000000: 2.5 } }),

  command(`run remark ${OXIGRAPH} --scale {n}`, { sizes: ["scale", 0.2, 2] }),
  library('run("remark", { ledger: "ledger", system: "oxigraph", scale: {n}, quick: true })', SMALL_SCALES),
  command(`${QUERIES} ${OXIGRAPH}`, { sizes: ["queries", 200, 2000], input: inputs.lookups }),
  command(`${QUERIES} ${OXIGRAPH} --samples 1`, {
    sizes: ["rows in one answer", 100_000, 1_000_000],
    input: inputs.oneLongAnswer,
    megabytes: 400,
  }),
  command(`run features --data {in} ${OXIGRAPH} --samples 1`, FEWER_TRIPLES),
  command(`run bsbm ${OXIGRAPH} --products {n} --mixes 5`, { sizes: ["products", 50, 500] }),
  command("run lubm --system jena-rdfs --universities 1 --quick"),
  command(`run watdiv ${OXIGRAPH} --tools {data}/watdiv --scale {n} --quick`, { sizes: ["scale", 1, 10] }),
  command(`run w3c {data}/w3c-sparql ${OXIGRAPH}`),
  command(`run finbench ${OXIGRAPH} --data {data}/finbench/sf0.01 --reads-only --samples 1`),
  command(`run snb-interactive ${OXIGRAPH} --data {data}/snb-interactive --updates {n} --samples 1`, {
    sizes: ["updates", 20, 200],
  }),
  command("run snb-bi --system duckdb --data {data}/snb-bi --updates {n} --samples 1", { sizes: ["updates", 2, 20] }),
  command(
    `run spb ${OXIGRAPH} --driver {spb} --size {n} --warm-up 0 --duration 3 --readers 1 --writers 1 --no-validate`,
    { sizes: ["triples", 2000, 20_000] },
  ),
  command("run graphalytics --system reference --data {in} --samples 1", {
    ...FEWER_EDGES,
    input: inputs.graphalytics,
  }),
  command("run graph500 --system reference --scale {n}", { sizes: ["SCALE", 11, 14], growth: 8 }),
  command("run scale --track official --system duckdb --scales {n}", { sizes: ["SCALE", 12, 15], growth: 8 }),
  command("run analytics --system reference --data {in} --directed --kernels bfs,pr --samples 3", FEWER_EDGES),
  command("run analytics --system reference --data {in}/* --directed --kernels bfs --orderings default --samples 1", {
    sizes: ["graphs", 10, 100],
    input: inputs.graphs,
  }),
  command("run inva --system reference --data d1 --workflows {n}", { sizes: ["workflows", 2, 20] }),
  command(`run remark ${OXIGRAPH} --system comunica --scale {n} --quick`, { sizes: ["scale", 0.01, 0.1] }),
  command(`run remark ${OXIGRAPH} --scale {n} --clients 4 --duration 2`, SMALL_SCALES),
  command("run campaign {in}", { sizes: ["cells", 5, 50], input: inputs.campaign }),
  command("gate --baseline oxigraph --candidate oxigraph --scale {n} --budget 1", { sizes: ["scale", 0.01, 0.1] }),
  command(`bisect {in}/queries --data {in}/data.nt ${MINE} --good good --bad HEAD --budget 1`, {
    sizes: ["commits", 4, 40],
    input: inputs.repository,
  }),
  command("reproduce {in}", { ...SMALL_SCALES, input: inputs.bundledRun }),
  command(`hunt ${OXIGRAPH} --requests {n} --no-witnesses`, { sizes: ["requests", 200, 2000] }),
  command("shrink one --no-witnesses --ledger {in}", { ...FEWER_TRIPLES, input: inputs.failedLedger }),
];
