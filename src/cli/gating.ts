import { counted } from "../counted.js";
import { loadModel } from "../datasets/remark/model.js";
import { remarkData } from "../datasets/remark/remark-data.js";
import { Catalogue } from "../evidence/catalogue.js";
import { ANSWERS, answersInWords, type Judgement, judgedNothing, type Pair, passesGate } from "../evidence/gate.js";
import { Ledger } from "../evidence/ledger.js";
import { idOf } from "../evidence/record.js";
import { checkPreloadable, type Trial } from "../experiments/record.js";
import { GATE_SCALE, gateTrial, type RecordedGate } from "../methods/gate/method.js";
import { localReport } from "../reporting/local.js";
import { junitOf } from "../reporting/render/junit.js";
import { markdownTables } from "../reporting/render/markdown.js";
import { tablesWithFolders } from "../reporting/views/failures.js";
import { runSuite } from "../runner/run.js";
import { remarkTrial } from "../suites/remark/conduct.js";
import type { System } from "../systems/system.js";
import type { GateCommandOptions as Options } from "./commands/gate.js";
import { EXIT, interruptSignal } from "./exit.js";
import { resolveSystems } from "./measuring.js";
import { emit, emitJson, emitTables, say } from "./output.js";
import { Progress } from "./progress.js";

async function prepare(ledger: Ledger, systems: Pair<System>, options: Options, signal: AbortSignal): Promise<Trial> {
  if (options.directory === undefined) {
    if (options.preloaded) checkPreloadable(systems);
    const model = await loadModel(options.model);
    const data = remarkData(model, { scale: options.scale ?? GATE_SCALE, seed: options.seed });
    return remarkTrial(ledger, model, data, { ...options, signal });
  }
  const { queriesTrial } = await import("../suites/queries/conduct.js");
  const [oracle] = await resolveSystems([options.oracle ?? []].flat(), options);
  const { directory, timeout: timeoutSeconds } = options;
  const trial = await queriesTrial(ledger, { ...options, directory, oracle, systems, timeoutSeconds, signal });
  for (const warning of trial.warnings) say(`warning: ${warning}`);
  return trial;
}

/** Every round stops its systems, so those to be kept are started and loaded once more. */
async function keep(
  trial: Trial,
  system: System,
  ledger: Ledger,
  options: Options,
  signal: AbortSignal,
): Promise<void> {
  const { file, preloaded } = trial;
  await runSuite(system, async (session) => (file && !preloaded ? session.load(file) : undefined), {
    operations: [],
    leftovers: ledger.leftovers,
    preloaded,
    timeoutSeconds: options.timeout,
    signal,
    onKept: say,
  });
}

async function publish(ledger: Ledger, { node, result, runs }: RecordedGate, options: Options): Promise<void> {
  const sections = await localReport(await Catalogue.open(ledger), "gate", { run: runs.map((run) => run.node) });
  const tables = sections.flatMap((section) => section.tables);
  const shown = tablesWithFolders(
    sections,
    runs.map(({ json }) => json),
  );
  if (options.json) {
    const { logRatios: _, ...judged } = result;
    const pass = passesGate(result, options.strict ?? false);
    await emitJson({ id: idOf(node), pass, ...judged, runs: runs.map(({ json }) => json) });
  } else await emitTables(shown);
  if (options.markdown) await emit(markdownTables(tables), options.markdown);
  if (options.junit) await emit(junitOf(result, options.strict ?? false), options.junit);
}

function closingLines({ result, baselineFailed }: RecordedGate): string[] {
  const { verdict, rounds, operations, figures } = result;
  const named = (test: (judgement: Judgement) => boolean): string[] =>
    [...operations, ...figures].filter(test).map(({ name }) => name);
  const listed = (label: string, names: readonly string[]): string[] =>
    names.length > 0 ? [`${label}: ${names.join(", ")}`] : [];
  const seconds = Math.round((result.ended.getTime() - result.started.getTime()) / 1e3);
  const after = `${verdict} after ${counted(rounds, "round")} in ${seconds} s`;
  if (baselineFailed) return [`${after}: the baseline could not be measured`];

  const undecided = named((one) => one.verdict === "inconclusive" && one.ratio !== null).length;
  const why = judgedNothing(result)
    ? ": no operation could be compared"
    : undecided > 0
      ? `: no regression was found, but ${undecided} could not be decided; a larger --budget or --threshold decides more`
      : "";
  const decided = verdict === "no-change" ? "" : `: ${named((one) => one.verdict === verdict).join(", ")}`;
  const failing = named((one) => operations.includes(one) && one.fails === true);
  return [
    ...ANSWERS.flatMap((answers) =>
      listed(
        answersInWords(answers),
        named((one) => one.answers === answers),
      ),
    ),
    ...listed("failing, and not among the candidate's knownFailures", failing),
    after + (verdict === "inconclusive" ? why : decided),
  ];
}

/** The work of `assay gate`. */
export async function gating(options: Options): Promise<void> {
  const signal = interruptSignal();
  const [baseline, candidate] = (await resolveSystems([options.baseline, options.candidate], options)) as [
    System,
    System,
  ];
  const ledger = new Ledger(options.ledger);
  const trial = await Progress.during("preparing", () => prepare(ledger, [baseline, candidate], options, signal));
  const gate = await Progress.during("gate", (bar) =>
    gateTrial(trial, [baseline, candidate], {
      ...options,
      ledger,
      signal,
      builds: [
        { label: options.baselineLabel, commit: options.baselineCommit },
        { label: options.label, commit: options.commit },
      ],
      threshold: options.threshold / 100,
      budgetSeconds: options.budget,
      timeoutSeconds: options.timeout,
      onRound: (round, spent) => bar.step(spent, 1, `round ${round + 1}`),
    }),
  );
  if (!passesGate(gate.result, options.strict ?? false)) process.exitCode = EXIT.found;
  await publish(ledger, gate, options);
  say(`\n${closingLines(gate).join("\n")}`);
  if (options.keep) for (const system of [baseline, candidate]) await keep(trial, system, ledger, options, signal);
}
