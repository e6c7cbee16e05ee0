import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { Catalogue } from "../../evidence/catalogue.js";
import type { RunJson } from "../../evidence/json.js";
import { Ledger } from "../../evidence/ledger.js";
import { idOf } from "../../evidence/record.js";
import { finishedCell } from "../../evidence/records/cell.js";
import { concludeComparisons, doCell } from "../../experiments/campaign/cell.js";
import { readCampaign } from "../../experiments/campaign/file.js";
import { withInputs } from "../../experiments/campaign/inputs.js";
import { type Cell, planCampaign } from "../../experiments/campaign/plan.js";
import { grouped } from "../../grouped.js";
import { terminalTables } from "../../reporting/render/terminal.js";
import { shortId, type Table } from "../../reporting/table.js";
import { loadConfig } from "../../systems/config.js";
import { resolveSystem } from "../../systems/resolve.js";
import { EXIT, interruptSignal } from "../exit.js";
import type { GlobalOptions } from "../options.js";
import { emitJson, emitTables, say, textTable } from "../output.js";
import { runCell } from "./cell-process.js";

export interface CampaignOptions extends GlobalOptions {
  readonly name?: string;
  readonly part?: { readonly index: number; readonly count: number };
  readonly plan?: boolean;
}

/** A cell as `--json` prints it. */
interface Standing extends Pick<Cell, "number" | "command" | "part"> {
  readonly state: "to-do" | "passed" | "failed";
  readonly runs: readonly string[];
}

const RUNS_SHOWN = 3;

async function standingsOf(ledger: Ledger, cells: readonly Cell[]): Promise<Standing[]> {
  const catalogue = await Catalogue.open(ledger);
  return cells.map(({ number, command, part, key }) => {
    const cell = finishedCell(catalogue, key);
    const state = cell ? (cell.found ? "failed" : "passed") : "to-do";
    return { number, command, part, state, runs: cell?.runs.map(idOf) ?? [] };
  });
}

function tableOf(name: string, standings: readonly Standing[], { part }: CampaignOptions): Table {
  const rows = standings.map(({ number, command, state, runs }) => [
    String(number),
    command,
    state.replace("-", " "),
    runs.length > RUNS_SHOWN ? `${runs.length} runs` : runs.map(shortId).join(" "),
  ]);
  const left = standings.filter(({ state }) => state === "to-do").length;
  const title = `Campaign ${name}${part ? `, part ${part.index} of ${part.count}` : ""}`;
  return { ...textTable(["cell", "command", "state", "runs"], rows, [`${left} of ${rows.length} left to do.`]), title };
}

/** Shows a campaign's plan, does the cells that are left, and sets the exit code. */
export async function conduct(path: string, options: CampaignOptions): Promise<void> {
  const signal = interruptSignal();
  const file = await readCampaign(path);
  const { name = file.name, part } = options;
  const ledger = new Ledger(options.ledger);
  const config = options.config ?? (existsSync("assay.yaml") ? "assay.yaml" : undefined);
  const apart = [ledger.directory, path, ...(config ? [config] : [])] as const;
  const defined = await loadConfig(config);
  const all = planCampaign(await withInputs({ ...file, name }, defined, apart, signal), part?.count);
  const cells = all.filter((cell) => cell.part === (part?.index ?? 1));
  const runs: RunJson[] = [];
  const show = (standings: readonly Standing[]): Promise<void> =>
    options.json
      ? emitJson({ campaign: name, cells: standings, runs })
      : emitTables([tableOf(name, standings, options)]);

  const before = await standingsOf(ledger, cells);
  if (options.plan) return show(before);
  const left = cells.filter((_, at) => before[at]?.state === "to-do");
  const systems = left.flatMap(({ recipe }) => recipe.systems.map((system) => system.name));
  for (const system of new Set(systems)) await resolveSystem(system, defined);
  if (left.length > 0)
    for (const line of terminalTables([tableOf(name, before, options)], false).split("\n")) say(line);

  const shared = { ledger: ledger.directory, config: config && resolve(config) };
  const exitCodes: number[] = [];
  const comparisons = grouped(cells, ({ batch }) => batch);
  await concludeComparisons(ledger, cells);
  for (const cell of left) {
    say(`cell ${cell.number}: ${cell.command}`);
    await doCell(ledger, cell, async () => {
      const { exitCode, output } = await runCell({ ...shared, cell }, file.folder, signal);
      if (output === "" || (exitCode !== EXIT.ok && exitCode !== EXIT.found)) {
        signal.throwIfAborted();
        exitCodes.push(exitCode === EXIT.usage || exitCode === EXIT.found ? exitCode : EXIT.fault);
        return undefined;
      }
      const made: RunJson[] = JSON.parse(output).runs;
      runs.push(...made);
      return { runs: made, found: exitCode === EXIT.found };
    });
    await concludeComparisons(ledger, comparisons.get(cell.batch) ?? []);
  }
  const after = await standingsOf(ledger, cells);
  process.exitCode = Math.max(after.every(({ state }) => state === "passed") ? EXIT.ok : EXIT.found, ...exitCodes);
  if (left.length > 0) say("");
  await show(after);
  if (after.some(({ state }) => state === "to-do"))
    say("Mend what the messages above name, and run the same command again.");
}
