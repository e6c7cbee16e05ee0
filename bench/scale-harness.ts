import { join } from "node:path";
import { Ledger } from "../src/evidence/ledger.js";
import { climb } from "../src/suites/scale/climb.js";
import { planScale } from "../src/suites/scale/plan.js";
import { resolveSystem } from "../src/systems/registry.js";
import type { Benchmark, Figure } from "./benchmark.js";

const SCALE = 18;
const MAX_SECONDS = 10;
const ENVELOPE = { memoryBytes: 2 ** 32, diskBytes: 2 ** 32, seconds: 600 };

/** One that loads Parquet, and one that loads N-Triples, which are the most work to write. */
const SYSTEMS = ["duckdb", "oxigraph"];

/** One notch on an empty ledger. All the time in which it does not wait for the system is the harness's. */
export const scaleHarness: Benchmark = async (scratch) => {
  const figures: Figure[] = [];
  for (const name of SYSTEMS) {
    const system = await resolveSystem(name, { systems: new Map() });
    const plan = planScale([system], { track: "official", scales: [SCALE], envelope: ENVELOPE });
    const [started, cpuBefore] = [performance.now(), process.cpuUsage()];
    const { steps } = await climb(plan, {
      ledger: new Ledger(join(scratch, name)),
      signal: new AbortController().signal,
    });
    const [wall, cpu] = [(performance.now() - started) / 1e3, process.cpuUsage(cpuBefore)];
    const json = steps[0]?.json;
    if (!json?.pass) throw new Error(`${name} did not pass SCALE ${SCALE}: ${json?.failure?.message}`);
    const { phases = [], systemSeconds = 0, harnessSeconds = 0 } = json;
    const ours = wall - systemSeconds;
    const parts = [
      ...phases.filter(({ spentBy }) => spentBy === "harness"),
      { name: "record", seconds: ours - harnessSeconds },
    ];
    const shares = parts.map((part) => `${part.name} ${part.seconds.toFixed(2)}`).join(", ");
    figures.push(
      {
        name: `SCALE ${SCALE} on ${name}: the harness's share`,
        measured: `${ours.toFixed(1)} s (${shares}), with ${((cpu.user + cpu.system) / 1e6).toFixed(1)} s of CPU`,
        target: { text: `under ${MAX_SECONDS} s`, met: ours < MAX_SECONDS },
      },
      { name: `SCALE ${SCALE} on ${name}: the system's share`, measured: `${systemSeconds.toFixed(1)} s` },
    );
  }
  return figures;
};
