import { InputError } from "../errors.js";
import { Catalogue } from "../evidence/catalogue.js";
import { Ledger } from "../evidence/ledger.js";
import { localReport } from "../reporting/local.js";
import { storedRuns } from "../reporting/stored-runs.js";
import { shortId } from "../reporting/table.js";
import { type Climb, climb } from "../suites/scale/climb.js";
import type { Plan } from "../suites/scale/plan.js";
import type { RecordedStep } from "../suites/scale/record.js";
import { SUITE_VIEWS } from "../suites/views.js";
import type { StepOptions } from "./envelope-options.js";
import { EXIT } from "./exit.js";
import { emit, emitJson, emitTables, say } from "./output.js";
import { Progress } from "./progress.js";

function tell({ node, json, thrown }: RecordedStep, subject: string): void {
  const { evidence, failure, systemSeconds, harnessSeconds } = json;
  const result = evidence.error_class ?? "passed";
  const times =
    systemSeconds === undefined
      ? ""
      : `system ${systemSeconds.toFixed(1)} s, harness ${harnessSeconds?.toFixed(1)} s, `;
  say(`${subject}: ${result} (${times}run ${shortId(node)})`);
  if (failure) say(`  ${failure.phase}: ${failure.message}`);
  else if (json.graph500 && evidence.teps === null) say(`  ${evidence.notes}`);
  if (thrown instanceof Error && !(thrown instanceof InputError)) say(`  ${thrown.stack}`);
}

/** A fault that a retry overcame does not count, and neither does a declared skip. */
function exitCodeOf({ earlier, steps }: Climb): number {
  const cellOf = ({ json }: RecordedStep): string => `${json.scale} ${json.evidence.target_density} ${json.system}`;
  const codes = [...new Map(steps.map((step) => [cellOf(step), step])).values()].map(({ thrown, newFailures }) => {
    if (thrown !== undefined) return thrown instanceof InputError ? EXIT.usage : EXIT.fault;
    return newFailures.length > 0 ? EXIT.found : EXIT.ok;
  });
  const wasRed = earlier.some(({ evidence, details }) => details.failure && evidence.error_class !== "harness_error");
  return Math.max(wasRed ? EXIT.found : EXIT.ok, ...codes);
}

/** In the specification's form, `name: value`, under a comment that says whose they are. */
function graph500Output({ node, json }: RecordedStep): string {
  const lines = Object.entries(json.graph500 ?? {}).map(([name, value]) => `${name}: ${value}\n`);
  return lines.length > 0 ? `# run ${shortId(node)}\n${lines.join("")}\n` : "";
}

/** Climbs a plan, prints its steps from the ledger as `assay report` would, and sets the exit code. */
export async function climbAndReport(
  plan: Plan,
  report: string,
  options: StepOptions & { readonly fresh?: boolean },
  signal: AbortSignal,
): Promise<void> {
  const ledger = new Ledger(options.ledger);
  const kept: string[] = [];
  const { earlier, steps } = await climb(plan, {
    ledger,
    signal,
    fresh: options.fresh,
    batch: options.batch,
    show: Progress.during,
    onStep: tell,
    onNotice: say,
    onKept: options.keep ? (instructions) => kept.push(instructions) : undefined,
  });
  for (const instructions of kept) say(instructions);
  process.exitCode = exitCodeOf({ earlier, steps });

  const catalogue = await Catalogue.open(ledger);
  const before = earlier.map(({ node }) => node);
  if (options.json) {
    const stored = before.length > 0 ? await storedRuns(catalogue, before) : [];
    const resumed = stored.reverse().map((run) => ({ ...run, resumed: true }));
    return emitJson({ runs: [...resumed, ...steps.map(({ json }) => json)] });
  }
  const run = [...before, ...steps.map(({ node }) => node)];
  const sections = await localReport(catalogue, report, { run }, SUITE_VIEWS);
  say("");
  if (plan.demand.suite === "graph500") await emit(steps.map(graph500Output).join(""));
  await emitTables(sections.flatMap(({ tables }) => tables));
  say(`\nThe evidence is in ${options.ledger}. \`assay export --out DIR\` writes each step's JSON.`);
}
