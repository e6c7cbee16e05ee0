import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Supervisor } from "../src/systems/process/supervisor.js";
import { newSecret } from "../src/systems/virtuoso/access.js";
import { settingsOf } from "../src/systems/virtuoso/ini.js";
import { locateVirtuoso } from "../src/systems/virtuoso/locate.js";
import { Server } from "../src/systems/virtuoso/server.js";
import { type Benchmark, type Figure, timed } from "./benchmark.js";
import { assay, buildLedger } from "./large-ledger.js";

const RUNS = Number(process.env.ASSAY_BENCH_RUNS ?? 21_000);
const COUNT = "SELECT (COUNT(*) AS ?n) { ?run a assay:Run }";

/** A ledger that the embedded store cannot hold, in Virtuoso. */
export const store: Benchmark = async (scratch) => {
  const installation = locateVirtuoso(undefined);
  if (!installation) throw new Error("this needs Virtuoso; run assay systems install virtuoso");
  const directory = join(scratch, "ledger");
  const { addRun, triples } = await buildLedger(directory, RUNS);
  const refused = await assay("query", COUNT, "--ledger", directory).then(
    () => "answered",
    (error) => (String(error.stderr).includes("--store") ? "refused, naming --store" : Promise.reject(error)),
  );
  const figures: Figure[] = [
    { name: "ledger", measured: `${RUNS.toLocaleString("en")} runs, ${triples.toLocaleString("en")} triples` },
    { name: "a query on the embedded store", measured: refused },
  ];

  const supervisor = await Supervisor.open("virtuoso", join(scratch, "leftovers"));
  try {
    const secret = newSecret();
    const settings = settingsOf("virtuoso");
    const server = await Server.start(
      { name: "virtuoso", installation, settings, supervisor, secret, patienceSeconds: 180 },
      "empty",
    );
    await server.disconnect();
    const { origin } = new URL(server.queryUrl);
    const urls = {
      queryUrl: server.queryUrl,
      updateUrl: `${origin}/sparql-auth`,
      graphStoreUrl: `${origin}/sparql-graph-crud-auth`,
    };
    const archive = { ...urls, auth: { type: "digest", user: "dba", passwordEnv: "ARCHIVE_PASSWORD" } };
    const config = join(scratch, "assay.yaml");
    writeFileSync(config, JSON.stringify({ systems: { archive } }));
    process.env.ARCHIVE_PASSWORD = secret;

    const step = async (name: string, args: string[], isRight: (lines: string[]) => boolean): Promise<void> => {
      let output = "";
      const milliseconds = await timed(async () => {
        output = await assay(
          ...args,
          "--format",
          "csv",
          "--ledger",
          directory,
          "--config",
          config,
          "--store",
          "archive",
        );
      });
      if (!isRight(output.trim().split(/\r?\n/).slice(1))) throw new Error(`${name} gave ${output.slice(0, 500)}`);
      figures.push({ name, measured: `${(milliseconds / 1e3).toFixed(1)} s` });
    };
    await step("the first copy, and a count of the runs", ["query", COUNT], ([count]) => Number(count) === RUNS);
    await step("the same count again", ["query", COUNT], ([count]) => Number(count) === RUNS);
    addRun();
    await step("the count after a new run", ["query", COUNT], ([count]) => Number(count) === RUNS + 1);
    await step("report runs", ["report", "runs"], ({ length }) => length === RUNS + 1);
    await step("report side-by-side", ["report", "side-by-side"], ({ length }) => length >= 27);
    return figures;
  } finally {
    await supervisor.stop();
  }
};
