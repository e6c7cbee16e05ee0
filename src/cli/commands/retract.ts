import type { Command } from "commander";
import { someText } from "../../options/values.js";
import type { GlobalOptions } from "../options.js";
import { recordAnnotation } from "./annotate.js";

export function retract(parent: Command): void {
  const command = parent
    .command("retract")
    .description("withdraw a run from reports, in a new record")
    .argument("<run>", "a run's id, or the start of it")
    .requiredOption("--reason <text>", "why the run should not be relied on", someText)
    .action((id: string): Promise<void> => {
      const options = command.optsWithGlobals<GlobalOptions & { reason: string }>();
      return recordAnnotation({ id, kind: "Run" }, { retractionReason: options.reason }, "retracted", options);
    });
}
