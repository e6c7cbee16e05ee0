import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describeMachine, loadAverage } from "../src/runner/machine.js";
import type { Benchmark } from "./benchmark.js";

const BENCHMARKS: Readonly<Record<string, () => Promise<Benchmark>>> = {
  "bsbm-generation": async () => (await import("./bsbm-generation.js")).bsbmGeneration,
  "bsbm-driver": async () => (await import("./bsbm-driver.js")).bsbmDriver,
  commands: async () => (await import("./commands.js")).commands,
  driver: async () => (await import("./driver.js")).driver,
  generation: async () => (await import("./generation.js")).generation,
  history: async () => (await import("./history.js")).history,
  "history-alone": async () => (await import("./history.js")).historyAlone,
  "history-real": async () => (await import("./history.js")).historyReal,
  interleaving: async () => (await import("./interleaving.js")).interleaving,
  "http-stores": async () => (await import("./http-stores.js")).httpStores,
  hunt: async () => (await import("./hunt.js")).hunt,
  "hunt-planted": async () => (await import("./hunt.js")).huntPlanted,
  "hunt-releases": async () => (await import("./hunt.js")).huntReleases,
  "hunt-clean": async () => (await import("./hunt.js")).huntClean,
  inva: async () => (await import("./inva.js")).inva,
  kernels: async () => (await import("./kernels.js")).kernels,
  kronecker: async () => (await import("./kronecker.js")).kronecker,
  "graph-reading": async () => (await import("./graph-reading.js")).graphReading,
  "graph-scale": async () => (await import("./graph-scale.js")).graphScale,
  "scale-harness": async () => (await import("./scale-harness.js")).scaleHarness,
  "ldbc-conversion": async () => (await import("./ldbc-conversion.js")).ldbcConversion,
  ledger: async () => (await import("./ledger.js")).ledger,
  "long-answer": async () => (await import("./large-runs.js")).longAnswer,
  "many-queries": async () => (await import("./large-runs.js")).manyQueries,
  "lubm-generation": async () => (await import("./lubm-generation.js")).lubmGeneration,
  reference: async () => (await import("./reference.js")).reference,
  "round-trip": async () => (await import("./round-trip.js")).roundTrip,
  service: async () => (await import("./service.js")).service,
  site: async () => (await import("./site.js")).site,
  store: async () => (await import("./store.js")).store,
  "store-kept": async () => (await import("./store.js")).keptStore,
  twins: async () => (await import("./twins.js")).twins,
  "watdiv-generation": async () => (await import("./watdiv-generation.js")).watdivGeneration,
  "gate-quick": async () => (await import("./gate.js")).gateQuick,
  "gate-quiet": async () => (await import("./gate.js")).gateQuiet,
  "gate-busy": async () => (await import("./gate.js")).gateBusy,
  "gate-slowed": async () => (await import("./gate.js")).gateSlowed,
  "gate-all-slowed": async () => (await import("./gate.js")).gateAllSlowed,
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);
const { cpuModel, cores, runtime } = describeMachine();
console.log(`${cpuModel}, ${cores} cores, ${runtime}, load average ${loadAverage()?.toFixed(2) ?? "unknown"}`);

for (const name of chosen) {
  const load = BENCHMARKS[name];
  if (!load) {
    console.error(`there is no benchmark "${name}"; choose among ${Object.keys(BENCHMARKS).join(", ")}`);
    process.exit(2);
  }
  console.log(`\n${name}`);
  const scratch = await mkdtemp(join(tmpdir(), "assay-bench-"));
  try {
    for (const { name: figure, measured, target } of await (await load())(scratch)) {
      const verdict = target ? `  [${target.met ? "met" : "MISSED"}: ${target.text}]` : "";
      console.log(`  ${figure}: ${measured}${verdict}`);
    }
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
