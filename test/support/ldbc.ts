import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { RunJson } from "../../src/evidence/json.js";
import type { Ledger } from "../../src/evidence/ledger.js";
import { conductOf } from "../../src/suites/ldbc/conduct.js";
import type { LdbcOptions } from "../../src/suites/ldbc/manifest.js";
import type { LdbcWorkload } from "../../src/suites/ldbc/workload.js";
import type { System } from "../../src/systems/system.js";
import { scratch } from "./cli.js";
import { experiment } from "./experiment.js";

export type Choices = Partial<LdbcOptions> & { ledger?: Ledger };

/** Runs a workload on one system, as its command does. */
export async function ranLdbc(
  workload: LdbcWorkload,
  system: System | string,
  { ledger, ...choices }: Choices,
): Promise<RunJson> {
  const staging = { ledger, conduct: conductOf(workload) };
  return (await experiment("finbench", { timeout: 60, maxRss: 2 ** 32, ...choices }, [system], staging)).runs[0].json;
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
