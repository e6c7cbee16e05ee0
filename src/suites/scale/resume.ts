import { Catalogue } from "../../evidence/catalogue.js";
import type { Ledger } from "../../evidence/ledger.js";
import { sha256 } from "../../evidence/record.js";
import { type StoredStep, storedSteps } from "../../evidence/scale/stored.js";
import { packageOrigin } from "../../package.js";
import { describeMachine } from "../../runner/machine.js";
import type { System } from "../../systems/system.js";
import type { Cell } from "./cells.js";
import type { Plan } from "./plan.js";

/** All that makes steps the same evidence. The sizes and the skips are not in it, so a ladder can be taken further. */
export function ladderKeyOf({ systems, cells, demand, searching, firstFail }: Plan): string {
  const build = systems[0]?.build;
  const subjects = systems.map(({ name, disclosure }) => JSON.stringify([name, disclosure])).sort();
  const machine = describeMachine();
  return sha256(
    JSON.stringify([
      packageOrigin,
      machine,
      subjects,
      build,
      [demand, searching?.demand],
      firstFail,
      cells[0]?.target?.exact,
    ]),
  );
}

function isOf({ evidence }: StoredStep, { scale, target }: Cell): boolean {
  return evidence.scale === scale && (evidence.target_density ?? undefined) === target?.density;
}

/** The steps that decide how far a system climbs. After a fault of the harness, a step is still to be done. */
function settled({ searching }: Plan, steps: readonly StoredStep[], system: System): StoredStep[] {
  const bySearches = searching?.offers.get(system) === "searches";
  return steps
    .filter(({ systemName, evidence }) => systemName === system.name && evidence.error_class !== "harness_error")
    .filter(({ evidence }) => bySearches || evidence.track !== "graph500");
}

/** The cells that a system has yet to attempt, given the steps that its ladder has. */
export function remaining(plan: Plan, system: System, steps: readonly StoredStep[]): Cell[] {
  const { cells, firstFail } = plan;
  const own = settled(plan, steps, system);
  if (firstFail && own.some(({ evidence }) => !evidence.pass)) return [];
  return cells.filter((cell) => !own.some((step) => isOf(step, cell)));
}

/** Whether the plan, run from its start, would have taken the steps that a system has. */
function leadsTo({ cells, skips }: Plan, own: readonly StoredStep[]): boolean {
  return own.every((step, at) => {
    const cell = cells[at];
    const skipped = step.evidence.error_class === "out_of_envelope_skip";
    return cell !== undefined && isOf(step, cell) && skipped === skips.has(cell.scale);
  });
}

/** The steps of the latest ladder with this key, if the plan continues it and something is left to do. */
export async function unfinishedLadder(
  ledger: Ledger,
  plan: Plan,
  ladderKey: string,
  named?: string,
): Promise<StoredStep[]> {
  await ledger.create();
  const all = storedSteps(await Catalogue.open(ledger), { ladderKey, batch: named }).filter(
    ({ imported }) => imported !== "true",
  );
  const steps = all.filter(({ batch }) => batch === all.at(-1)?.batch);
  const continues = plan.systems.every((system) => leadsTo(plan, settled(plan, steps, system)));
  const left = plan.systems.some((system) => remaining(plan, system, steps).length > 0);
  return continues && (left || named !== undefined) ? steps : [];
}
