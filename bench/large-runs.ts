import { execFile } from "node:child_process";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import type { RunJson } from "../src/evidence/json.js";
import { generateRemark } from "../src/index.js";
import { packageFile } from "../src/package.js";
import { type Benchmark, timed } from "./benchmark.js";
import { usageIn } from "./peak-memory.js";

/** The last line of standard error is then the process's own CPU seconds and peak megabytes. */
const USAGE = `--import=${packageFile("dist/bench/report-usage.js")}`;
const SAMPLES = 6;
const QUERIES = [200, 2000];

async function runQueries(folder: string, ...args: string[]): Promise<{ stdout: string; stderr: string }> {
  const command = [
    USAGE,
    packageFile("dist/linked/assay.js"),
    "run",
    "queries",
    folder,
    "--ledger",
    `${folder}-ledger`,
  ];
  return promisify(execFile)(process.execPath, [...command, ...args], { timeout: 1800e3, maxBuffer: 2 ** 28 });
}

/** Every triple of ReMark at scale 5, blank nodes included, on an empty ledger. */
export const longAnswer: Benchmark = async (scratch) => {
  const { files = [] } = await generateRemark({ ledger: join(scratch, "data"), scale: 5 });
  const folder = join(scratch, "all");
  await mkdir(folder);
  await writeFile(join(folder, "all.rq"), "SELECT ?s ?p ?o WHERE { ?s ?p ?o }");
  const args = ["--data", files[0]?.path ?? "", "--system", "oxigraph-server", "--samples", String(SAMPLES), "--json"];
  const figures = [];
  for (const when of ["the reference is asked", "its answer is in the cache"]) {
    const { stdout, stderr } = await runQueries(folder, ...args);
    const [operation] = (JSON.parse(stdout).runs[0] as RunJson).operations;
    if (operation?.outcome !== "correct") throw new Error(`the answer was ${operation?.outcome}`);
    const { cpu, peak } = usageIn(stderr);
    const sampled = SAMPLES * (operation.medianSeconds ?? Number.NaN);
    figures.push(
      {
        name: `a million rows when ${when}: the whole command's CPU time against its ${SAMPLES} timed samples`,
        measured: `${(cpu / sampled).toFixed(2)} (${cpu.toFixed(1)} s against ${sampled.toFixed(1)} s)`,
        target: { text: "under 1", met: cpu < sampled },
      },
      { name: "its peak memory", measured: `${peak.toFixed(0)} MB`, target: { text: "400 MB", met: peak <= 400 } },
    );
  }
  return figures;
};

/** The run is as long as its closing line says: from starting the system until its record is stored. */
export const manyQueries: Benchmark = async (scratch) => {
  const data = join(scratch, "data.nt");
  const triples = Array.from({ length: 3000 }, (_, at) => `<urn:s${at}> <urn:p${at % 7}> "v${at}" .\n`);
  await writeFile(data, triples.join(""));
  const figures = [];
  for (const count of QUERIES) {
    const folder = join(scratch, `queries-${count}`);
    await mkdir(folder);
    for (let at = 0; at < count; at++) await writeFile(join(folder, `q${at}.rq`), `SELECT * { <urn:s${at}> ?p ?o }`);
    let said = "";
    const milliseconds = await timed(async () => {
      said = (await runQueries(folder, "--data", data, "--system", "oxigraph")).stderr;
    });
    const [whole, run] = [milliseconds / 1000, Number(/ correct in ([\d.]+) s/.exec(said)?.[1])];
    figures.push({
      name: `\`run queries\` on ${count.toLocaleString("en")} small queries, against its run`,
      measured: `${(whole / run).toFixed(2)} (${whole.toFixed(1)} s against ${run.toFixed(1)} s)`,
      ...(count === QUERIES.at(-1) && { target: { text: "at most 1.2", met: whole <= 1.2 * run } }),
    });
  }
  return figures;
};
