import type { Offering } from "../../src/suites/inva/offers.js";
import { type InvaRun, invaTrial, type Outing } from "../../src/suites/inva/trial.js";
import { experiment, type Staging } from "./experiment.js";

/** Puts a workload that is drawn already to one system. */
export async function runInva(outing: Outing, offering: Offering, staging: Staging): Promise<InvaRun> {
  const conduct = async (_options, { systems: [system] }, measure) =>
    void (await measure(invaTrial(outing, [{ ...offering, system }])));
  return (await experiment("inva", {}, [offering.system], { ...staging, conduct })).runs[0] as InvaRun;
}
