import { Catalogue } from "../evidence/catalogue.js";
import { Ledger } from "../evidence/ledger.js";
import { newUuid } from "../evidence/record.js";
import type { Description } from "../evidence/vocabulary.js";
import { type RecordedRun, runTrial, type Trial, type TrialOptions } from "../experiments/record.js";
import { levelName } from "../methods/load/level.js";
import { runLoadTrial } from "../methods/load/method.js";
import { localReport } from "../reporting/local.js";
import { shortId } from "../reporting/table.js";
import { tablesWithFolders } from "../reporting/views/failures.js";
import { SUITE_VIEWS } from "../suites/views.js";
import { loadConfig } from "../systems/config.js";
import { resolveSystem } from "../systems/registry.js";
import type { System } from "../systems/system.js";
import { EXIT } from "./exit.js";
import { type LoadOptions, levelsOf } from "./load-options.js";
import type { GlobalOptions, MeasureOptions } from "./options.js";
import { emitJson, emitTables, say } from "./output.js";
import { Progress } from "./progress.js";

/** Finds every system before any work starts, so that a misspelt last one costs nothing. */
export async function resolveSystems(names: readonly string[], options: GlobalOptions): Promise<System[]> {
  const config = await loadConfig(options.config);
  const systems: System[] = [];
  for (const name of names) systems.push(await resolveSystem(name, config));
  return systems;
}

/** What the runs of one command share. */
export interface Batch {
  readonly ledger: Ledger;
  readonly batch: string;
  readonly signal: AbortSignal;
  /** Further statements about each run. */
  readonly also?: Description;
}

export function newBatch(options: GlobalOptions, signal: AbortSignal): Batch {
  return { ledger: new Ledger(options.ledger), batch: options.batch ?? newUuid(), signal };
}

function outcomeLine({ node, json, newFailures }: RecordedRun, seconds?: number, named?: string): string {
  const counts = new Map<string, number>();
  for (const { outcome } of json.operations) counts.set(outcome, (counts.get(outcome) ?? 0) + 1);
  const outcomes = [...counts].map(([outcome, count]) => `${count} ${outcome}`).join(", ");
  const checks = json.checks.filter(({ outcome }) => outcome !== "correct");
  const lines = checks.map(({ name, outcome, message }) => `\n  ${name}: ${outcome}: ${message}`).join("");
  const known = !json.pass && newFailures.length === 0 ? "; all failures are known ones" : "";
  const subject = named ?? (json.load ? `${json.system} at ${levelName(json.load)}` : json.system);
  const time = seconds === undefined ? "" : ` in ${seconds.toFixed(1)} s`;
  return `${subject}: ${outcomes || "nothing measured"}${time} (run ${shortId(node)})${known}${lines}`;
}

/** Does a job on one system behind a progress bar, and says how each of its runs went. */
export async function watch<Run extends RecordedRun>(
  system: System,
  batch: Batch,
  options: MeasureOptions & { readonly oracle?: string },
  job: (options: TrialOptions) => Promise<Run[]>,
  nameOf?: (run: Run) => string,
): Promise<Run[]> {
  const started = performance.now();
  let kept: string | undefined;
  const runs = await Progress.during(system.name, (observer) =>
    job({
      ...batch,
      observer,
      build: { label: options.label, commit: options.commit },
      invocation: { config: options.config, oracle: options.oracle, argv: process.argv.slice(2) },
      timeoutSeconds: options.timeout,
      onKept: options.keep ? (instructions) => (kept = instructions) : undefined,
    }),
  );
  const seconds = runs.length === 1 ? (performance.now() - started) / 1e3 : undefined;
  for (const run of runs) say(outcomeLine(run, seconds, nameOf?.(run)));
  if (kept) say(kept);
  return runs;
}

/** Runs a trial on one system, one request at a time. */
export async function measure(
  trial: Trial,
  system: System,
  batch: Batch,
  options: MeasureOptions,
): Promise<RecordedRun> {
  const [run] = await watch(system, batch, options, async (shared) => [await runTrial(trial, system, shared)]);
  return run as RecordedRun;
}

/** Runs a trial on one system at each level of load that the options name or, if they name none, as `measure` does. */
export async function measureAll(
  trial: Trial,
  system: System,
  batch: Batch,
  options: MeasureOptions & LoadOptions,
): Promise<RecordedRun[]> {
  const levels = levelsOf(options);
  if (levels.length === 0) return [await measure(trial, system, batch, options)];
  const { workload, operations } = trial.choice;
  if (workload.suite !== "remark" && !options.writeShare && operations.some(({ kind }) => kind === "write")) {
    say("warning: your updates are left out under load, since they could change the answer to a query under way");
  }
  return watch(system, batch, options, (shared) => runLoadTrial(trial, system, { ...shared, levels }));
}

/** Prints the runs of a command from the ledger, as `assay report` would, and sets the exit code. */
export async function conclude(
  ledger: Ledger,
  runs: readonly RecordedRun[],
  options: GlobalOptions & { readonly relativeTo?: string },
  report = "summary",
): Promise<void> {
  if (runs.some(({ newFailures }) => newFailures.length > 0)) process.exitCode = EXIT.found;
  const catalogue = await Catalogue.open(ledger);
  if (options.json) return emitJson({ runs: runs.map(({ json }) => json) });
  const run = runs.map(({ node }) => node);
  const sections = runs.some(({ json }) => json.load)
    ? await localReport(catalogue, "load", { run })
    : await localReport(catalogue, report, { run, baseline: [options.relativeTo ?? []].flat() }, SUITE_VIEWS);
  say("");
  await emitTables(
    tablesWithFolders(
      sections,
      runs.map(({ json }) => json),
    ),
  );
  say(`\nThe evidence is in ${options.ledger}. \`assay runs ${shortId(runs[0]?.node ?? "")}\` shows a run in full.`);
}
