import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { RunJson } from "../../src/evidence/json.js";
import { Ledger } from "../../src/evidence/ledger.js";
import { newUuid } from "../../src/evidence/record.js";
import type { LdbcChoices } from "../../src/suites/ldbc/plan.js";
import { consultOracle, runLdbc, withLdbcPlan } from "../../src/suites/ldbc/trial.js";
import type { LdbcWorkload } from "../../src/suites/ldbc/workload.js";
import { resolveSystem } from "../../src/systems/registry.js";
import { scratch } from "./cli.js";

const ENVELOPE = { memoryBytes: 2 ** 32, diskBytes: 2 ** 32, seconds: 1800 };

export type Choices = Omit<LdbcChoices, "systems" | "oracle" | "signal"> & { oracle?: string; ledger?: Ledger };

/** Runs a workload on one built-in system, as its command does. */
export async function ranLdbc(workload: LdbcWorkload, name: string, choices: Choices): Promise<RunJson> {
  const { ledger = new Ledger(scratch()) } = choices;
  const resolve = (given: string) => resolveSystem(given, { systems: new Map() });
  const [system, second] = [await resolve(name), choices.oracle ? await resolve(choices.oracle) : undefined];
  const { signal } = new AbortController();
  const shared = { ledger, signal, timeoutSeconds: 60 };
  return withLdbcPlan(ledger, workload, { ...choices, systems: [system], oracle: second, signal }, async (plan) => {
    const oracle = second && (await consultOracle(plan, second, shared));
    return (await runLdbc(plan, system, { ...shared, batch: newUuid(), build: {}, envelope: ENVELOPE, oracle })).json;
  });
}

/** The operations that are not correct, with the reason. */
export function incorrect({ operations }: RunJson): string[] {
  return operations.flatMap(({ name, outcome, message }) =>
    outcome === "correct" ? [] : `${name} ${outcome}${message ? `: ${message}` : ""}`,
  );
}

/** A new folder with these files. */
export function folderOf(files: Readonly<Record<string, string | Uint8Array>>): string {
  const folder = scratch();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}
