import { execFile } from "node:child_process";
import { appendFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { Catalogue } from "../src/evidence/catalogue.js";
import { Ledger } from "../src/evidence/ledger.js";
import type { BuiltinConnection } from "../src/systems/commanded/builtin-connection.js";
import { requireInstalled } from "../src/systems/install/installed.js";
import { OXIGRAPH_SERVER } from "../src/systems/oxigraph-server/packaging.js";
import { newSecret } from "../src/systems/virtuoso/access.js";
import { virtuoso } from "../src/systems/virtuoso/system.js";
import { type Benchmark, type Figure, timed } from "./benchmark.js";
import { assay, buildLedger } from "./large-ledger.js";

const RUNS = Number(process.env.ASSAY_BENCH_RUNS ?? 21_000);
const COUNT = "SELECT (COUNT(*) AS ?n) { ?run a assay:Run }";

const seconds = (milliseconds: number): string => `${(milliseconds / 1e3).toFixed(1)} s`;

/** What a store is measured by. */
interface Contender {
  /** In milliseconds. */
  loadInBulk(file: string): Promise<number>;
  /** Does some work on an empty store, given the options that name it. */
  empty(work: (options: readonly string[]) => Promise<void>): Promise<void>;
}

/** The copy of a ledger in a store, against the store's own load of the same triples from one file. */
async function figuresOf(scratch: string, contender: Contender): Promise<Figure[]> {
  const [directory, file] = [join(scratch, "ledger"), join(scratch, "all.nt")];
  const { addRun, triples } = await buildLedger(directory, RUNS);
  const catalogue = await Catalogue.open(new Ledger(directory));
  for (const { text } of catalogue.readEach(catalogue.entries)) appendFileSync(file, text);
  const bulk = await contender.loadInBulk(file);
  rmSync(file);
  const figures: Figure[] = [
    { name: "ledger", measured: `${RUNS.toLocaleString("en")} runs, ${triples.toLocaleString("en")} triples` },
    { name: "the store's own bulk load", measured: seconds(bulk) },
  ];
  await contender.empty(async (options) => {
    const step = async (args: string[], isRight: (lines: string[]) => boolean): Promise<number> => {
      let output = "";
      const milliseconds = await timed(async () => {
        output = await assay(...args, "--format", "csv", "--ledger", directory, ...options);
      });
      if (!isRight(output.trim().split(/\r?\n/).slice(1))) throw new Error(`${args} gave ${output.slice(0, 500)}`);
      return milliseconds;
    };
    const count = (runs: number): Promise<number> => step(["query", COUNT], ([found]) => Number(found) === runs);
    const note = (name: string, milliseconds: number): void =>
      void figures.push({ name, measured: seconds(milliseconds) });
    const first = await count(RUNS);
    figures.push({
      name: "the first copy, and a count of the runs",
      measured: `${(first / bulk).toFixed(2)} times the bulk load (${seconds(first)})`,
      target: { text: "within twice", met: first <= 2 * bulk },
    });
    note("the same count again", await count(RUNS));
    addRun();
    note("the count after a new run", await count(RUNS + 1));
    note("report runs", await step(["report", "runs"], ({ length }) => length === RUNS + 1));
    note("report side-by-side", await step(["report", "side-by-side"], ({ length }) => length >= 27));
  });
  return figures;
}

async function withVirtuoso<Result>(
  scratch: string,
  work: (server: BuiltinConnection, secret: string) => Promise<Result>,
): Promise<Result> {
  const [secret, { signal }] = [newSecret(), new AbortController()];
  const options = { leftovers: join(scratch, "leftovers"), preloaded: false, timeoutSeconds: 180, signal };
  const server = (await virtuoso("virtuoso", {}, secret).start(options)) as BuiltinConnection;
  return work(server, secret).finally(() => server.stop());
}

/** Virtuoso, by its Graph Store URL. */
export const store: Benchmark = (scratch) =>
  figuresOf(scratch, {
    loadInBulk: (path) =>
      withVirtuoso(
        scratch,
        async (server) => 1e3 * (await server.load({ format: "ntriples", path, triples: 0 }, 7200)),
      ),
    empty: (work) =>
      withVirtuoso(scratch, ({ queryUrl }, secret) => {
        const { origin } = new URL(queryUrl);
        const urls = {
          queryUrl,
          updateUrl: `${origin}/sparql-auth`,
          graphStoreUrl: `${origin}/sparql-graph-crud-auth`,
        };
        const archive = { ...urls, auth: { type: "digest", user: "dba", passwordEnv: "ARCHIVE_PASSWORD" } };
        const config = join(scratch, "assay.yaml");
        writeFileSync(config, JSON.stringify({ systems: { archive } }));
        process.env.ARCHIVE_PASSWORD = secret;
        return work(["--config", config, "--store", "archive"]);
      }),
  });

/** The server that graph-assay keeps by itself. The copy is in a named graph, and so is the bulk load. */
export const keptStore: Benchmark = (scratch) =>
  figuresOf(scratch, {
    async loadInBulk(file) {
      const [program, folder] = [
        join(requireInstalled(OXIGRAPH_SERVER).folder, "bin", "oxigraph"),
        join(scratch, "bulk"),
      ];
      const args = ["load", "--location", folder, "--lenient", "--graph", "urn:records", "--file", file];
      return timed(() => promisify(execFile)(program, args)).finally(() => rmSync(folder, { recursive: true }));
    },
    empty: (work) => work(["--store", "oxigraph-server"]),
  });
