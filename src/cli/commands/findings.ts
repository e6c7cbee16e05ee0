import type { Command } from "commander";
import { someText } from "../../options/values.js";
import { interruptSignal } from "../exit.js";
import { each, type GlobalOptions } from "../options.js";
import { emitJson, emitTables, say, textTable } from "../output.js";

interface Options extends GlobalOptions {
  readonly out: string;
  readonly data?: string[];
}

export function findings(parent: Command): void {
  const command = parent
    .command("findings")
    .description("write each wrong answer as a folder for a bug report")
    .argument("[run...]", "ids of runs (default: those of the latest command)")
    .option("--out <dir>", "where the folders go", someText, "findings")
    .option(
      "--data <path>",
      "the RDF that the runs loaded, if it has moved or they come from a bundle; repeats",
      each(String),
    )
    .action((ids: string[]) => write(ids, command.optsWithGlobals()));
}

async function write(ids: readonly string[], options: Options): Promise<void> {
  const signal = interruptSignal();
  const { storedFindings } = await import("../../experiments/findings/stored.js");
  const { idOf } = await import("../../evidence/record.js");
  const { textColumns } = await import("../../reporting/table.js");
  const { REPLAY, WHOLE } = await import("../../reporting/views/failures.js");
  const { reading } = await import("../reading.js");
  const warn = (message: string): void => say(`warning: ${message}`);
  await reading(options, async (catalogue) => {
    const runs = ids.length > 0 ? new Set(ids.map((id) => catalogue.resolve(id, "Run"))) : catalogue.latestRuns();
    const all = [];
    for (const { node, systemName = "" } of runs) {
      const filed = await storedFindings(catalogue, node, { ...options, signal, warn });
      all.push(...filed.map((finding) => ({ run: idOf(node), system: systemName, ...finding })));
    }
    if (options.json) return emitJson({ findings: all });
    if (all.length === 0) return say("no wrong answers in these runs; `assay runs` lists the others");
    const rows = all.map(({ system, name, folder, replay }) => [system, name, folder, replay]);
    const columns = [...textColumns("system", "operation"), WHOLE, REPLAY];
    await emitTables([{ ...textTable([], rows), title: "Wrong answers", columns }]);
  });
}
