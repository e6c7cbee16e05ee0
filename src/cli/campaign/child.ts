// The process of one cell. Its recipe comes as a message, since it may hold secrets.
import "../../late-tiering.js";
import { once } from "node:events";
import { guarded } from "../guarded.js";
import { emitJson } from "../output.js";
import type { Order } from "./cell-process.js";

const [{ cell, ...options }] = (await once(process, "message")) as [Order];
// Should the campaign be killed, this cell must not go on measuring beside the one that resumes it.
process.once("disconnect", () => process.kill(process.pid, "SIGTERM"));
process.channel?.unref();

async function conductCell(): Promise<void> {
  const { conductExperiment } = await import("../../experiments/experiment.js");
  const { exitCodeOf, venueOf } = await import("../running.js");
  const experiment = await conductExperiment(cell.recipe, {
    ...venueOf(options),
    named: cell.batch,
    whole: cell.whole,
  });
  process.exitCode = exitCodeOf(experiment);
  await emitJson({ runs: experiment.runs.map(({ json }) => json) });
}

await guarded(conductCell, () => true);
