import { afterEach, expect } from "vitest";
import type { OperationJson } from "../../src/evidence/json.js";
import { Ledger } from "../../src/evidence/ledger.js";
import { KEPT_ROWS } from "../../src/operations/expected.js";
import { BUDGET } from "../../src/operations/reference/client.js";
import { SPILL } from "../../src/operations/spill.js";
import { type Given as All, type QueriesTrial, queriesTrial } from "../../src/suites/queries/trial.js";
import { loadConfig } from "../../src/systems/config.js";
import { resolveSystem } from "../../src/systems/resolve.js";
import type { System } from "../../src/systems/system.js";
import { folderOf } from "../suites/queries/files.js";
import { scratch } from "./cli.js";
import { type Fault, startEndpoint, type TestEndpoint } from "./endpoint.js";
import { measured } from "./experiment.js";

export const shared = { timeoutSeconds: 20, signal: new AbortController().signal };
export const ledger = new Ledger(scratch());
const limits = [{ ...SPILL }, { ...KEPT_ROWS }, { ...BUDGET }];
const endpoints: TestEndpoint[] = [];

afterEach(async () => {
  Object.assign(SPILL, limits[0]);
  Object.assign(KEPT_ROWS, limits[1]);
  Object.assign(BUDGET, limits[2]);
  for (const endpoint of endpoints.splice(0)) await endpoint.close();
});

export const named = async (name: string): Promise<System> => resolveSystem(name, await loadConfig(undefined));

export async function serve(fault?: Fault, turtle = ""): Promise<[System, TestEndpoint]> {
  const endpoint = await startEndpoint({ fault });
  endpoint.store.load(turtle, { format: "text/turtle" });
  endpoints.push(endpoint);
  return [await named(endpoint.url), endpoint];
}

type Given = Partial<All> & Pick<All, "systems"> & { timeoutSeconds?: number };

export function trialOf(files: Record<string, string | Buffer>, options: Given): Promise<QueriesTrial> {
  const { data, timeoutSeconds: timeout = 20 } = options;
  const paths = data === undefined ? undefined : [data].flat();
  return queriesTrial(ledger, {
    ...shared,
    dir: folderOf(files),
    seed: "1",
    samples: 2,
    timeout,
    ...options,
    data: paths,
  });
}

/** Each system's operations, by name. */
export async function run(
  files: Record<string, string | Buffer>,
  options: Given,
): Promise<Record<string, OperationJson>[]> {
  const trial = await trialOf(files, options);
  const runs = [];
  for (const system of options.systems) {
    const [{ json }] = (await measured(trial, [system], { ledger })).runs;
    expect(json.checks.filter(({ outcome }) => outcome !== "correct")).toEqual([]);
    runs.push(Object.fromEntries(json.operations.map((operation) => [operation.name, operation])));
  }
  return runs;
}
