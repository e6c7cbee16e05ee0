import { Ledger } from "../src/evidence/ledger.js";
import { INVA_OPERATIONS } from "../src/operations/inva/model.js";
import { attributed } from "../src/suites/inva/attributed.js";
import { LIMITS } from "../src/suites/inva/draw-interaction.js";
import { readMatrix } from "../src/suites/inva/matrix.js";
import { recordWorkload } from "../src/suites/inva/stored-workload.js";
import { invaData } from "../src/suites/inva/trial.js";
import { peakMegabytes } from "./peak-memory.js";

export interface Measurement {
  readonly seconds: number;
  readonly cpuSeconds: number;
  readonly peakMegabytes: number;
  readonly steps: number;
}

/** Without a seed it only generates the dataset, so that this adds nothing to a later peak. */
const [folder = "", preset = "", seed] = process.argv.slice(2);
const ledger = new Ledger(folder);
const data = await invaData(ledger, preset);
if (seed) {
  const [started, before] = [performance.now(), process.cpuUsage()];
  const recipe = { seed, workflows: 8, matrix: await readMatrix(), operations: INVA_OPERATIONS, limits: LIMITS };
  const { choice } = await recordWorkload(ledger, data, await attributed(data.graph), recipe);
  const { user, system } = process.cpuUsage(before);
  const measurement: Measurement = {
    seconds: (performance.now() - started) / 1e3,
    cpuSeconds: (user + system) / 1e6,
    peakMegabytes: peakMegabytes(),
    steps: choice.operations.length,
  };
  console.log(JSON.stringify(measurement));
}
