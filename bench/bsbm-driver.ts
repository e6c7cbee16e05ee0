import { execFile } from "node:child_process";
import { readFile, symlink } from "node:fs/promises";
import { delimiter, join, resolve } from "node:path";
import { promisify } from "node:util";
import { mean } from "simple-statistics";
import { run } from "../src/index.js";
import { locateJava } from "../src/systems/process/java.js";
import type { Benchmark } from "./benchmark.js";
import { withStore } from "./http-stores.js";

/** ASSAY_BENCH_SCALE gives other products and few mixes, for a trial of this file. */
const PRODUCTS = Number(process.env.ASSAY_BENCH_SCALE ?? 1000);
const [WARM_UP, MIXES] = process.env.ASSAY_BENCH_SCALE ? [2, 20] : [50, 150];
const SYSTEM = "oxigraph-server";
const SECONDS = 600;

const shown = (qmph: number): string => Math.round(qmph).toLocaleString("en");

async function ours(
  scratch: string,
  tools: string | undefined,
): Promise<{ qmph: number; path: string; triples: number }> {
  const options = { products: PRODUCTS, warmUp: WARM_UP, mixes: MIXES, tools };
  const [made] = (await run("bsbm", { ledger: join(scratch, "ledger"), system: SYSTEM, ...options })).runs;
  if (!made?.mixes?.qmph || made.operations.some(({ outcome }) => outcome !== "correct"))
    throw new Error(`${SYSTEM} did not answer all of Explore correctly`);
  return { qmph: made.mixes.qmph, path: made.dataset.files?.[0]?.path ?? "", triples: made.dataset.triples ?? 0 };
}

/** The official tools, in a folder of their own, since they read and write in the one where they are started. */
async function official(folder: string, tools: string): Promise<(url: string) => Promise<number>> {
  for (const name of ["queries", "usecases", "titlewords.txt", "givennames.txt", "log4j.xml"])
    await symlink(resolve(tools, name), join(folder, name));
  const path = [".", resolve(tools, "lib", "*")].join(delimiter);
  const java = (main: string, ...args: (string | number)[]): Promise<unknown> =>
    promisify(execFile)(locateJava("the BSBM tools"), ["-Duser.timezone=UTC", "-cp", path, main, ...args.map(String)], {
      cwd: folder,
      timeout: SECONDS * 1000,
    });
  // The driver draws its parameters from files that only the official generator writes.
  await java("benchmark.generator.Generator", "-fc", "-pc", PRODUCTS, "-s", "nt");
  return async (url) => {
    await java("benchmark.testdriver.TestDriver", "-w", WARM_UP, "-runs", MIXES, "-o", "result.xml", url);
    return Number(/<qmph>(.*)</.exec(await readFile(join(folder, "result.xml"), "utf8"))?.[1]);
  };
}

/** Explore with one client, by us and by the official driver. Each run has a fresh server, in an order that cancels a drift. */
export const bsbmDriver: Benchmark = async (scratch) => {
  const tools = process.env.ASSAY_BSBM_TOOLS;
  const name = `QMpH of Explore on ${SYSTEM}, ${PRODUCTS.toLocaleString("en")} products, one client`;
  const { qmph, path, triples } = await ours(scratch, tools);
  if (!tools) return [{ name, measured: `${shown(qmph)}; ASSAY_BSBM_TOOLS names the official tools, to compare with` }];
  const drive = await official(scratch, tools);
  const theirs = (): Promise<number> =>
    withStore(SYSTEM, scratch, async (store) => {
      await store.load({ path, format: "ntriples", triples }, SECONDS);
      return drive(store.queryUrl);
    });
  const peer = mean([await theirs(), await theirs()]);
  const own = mean([qmph, (await ours(scratch, tools)).qmph]);
  return [
    {
      name: `${name}, against the official driver's`,
      measured: `${(own / peer).toFixed(2)} (${shown(own)} with every answer checked, against ${shown(peer)} with none)`,
      target: { text: "at least 1", met: own >= peer },
    },
  ];
};
