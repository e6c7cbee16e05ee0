import { join } from "node:path";
import { run } from "../src/index.js";
import type { StepJson } from "../src/suites/scale/record.js";
import type { Benchmark, Figure } from "./benchmark.js";

const SCALE = 18;
const MAX_SECONDS = 10;

/** One that loads Parquet, and one that loads N-Triples, which are the most work to write. */
const SYSTEMS = ["duckdb", "oxigraph"];

/** One notch on an empty ledger. All the time in which it does not wait for the system is the harness's. */
export const scaleHarness: Benchmark = async (scratch) => {
  const figures: Figure[] = [];
  for (const name of SYSTEMS) {
    const [started, cpuBefore] = [performance.now(), process.cpuUsage()];
    const { runs } = await run("scale", {
      ledger: join(scratch, name),
      system: name,
      track: "official",
      scales: SCALE,
    });
    const [wall, cpu] = [(performance.now() - started) / 1e3, process.cpuUsage(cpuBefore)];
    const json = runs[0] as StepJson | undefined;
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
