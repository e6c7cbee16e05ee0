import { counted } from "../counted.js";
import { someOf } from "../errors.js";
import { ANSWERS, answersInWords, type Judgement, judgementsIn } from "../evidence/gate.js";
import { conductExperiment } from "../experiments/experiment.js";
import { gateJson } from "../experiments/json.js";
import type { Recipe } from "../experiments/recipe.js";
import { findByName } from "../grouped.js";
import type { RecordedGate } from "../methods/method.js";
import { junitOf } from "../reporting/render/junit.js";
import { markdownTables } from "../reporting/render/markdown.js";
import { tablesWithFolders } from "../reporting/views/failures.js";
import { emit, emitJson, emitTables, say } from "./output.js";
import type { RunningOptions } from "./running.js";
import { exitCodeOf, sectionsOf, venueOf } from "./running.js";

interface Options extends RunningOptions {
  readonly strict?: boolean;
  readonly markdown?: string;
  readonly junit?: string;
}

/** On a busy machine all are, and the table marks each. */
const MOST_UNSTABLE = 8;

function closingLines({ result, baselineFailed }: RecordedGate): string[] {
  const { verdict, rounds, operations, summary, secondsNeeded } = result;
  const listed = (label: string, test: (judgement: Judgement) => boolean, most = Infinity): string[] => {
    const names = judgementsIn(result).flatMap((one) => (test(one) ? one.name : []));
    return names.length > 0 ? [`${label}: ${someOf(names, most)}`] : [];
  };
  const seconds = Math.round((result.ended.getTime() - result.started.getTime()) / 1e3);
  const after = `${verdict} after ${counted(rounds, "round")} in ${seconds} s`;
  if (baselineFailed) return [`${after}: the baseline could not be measured`];
  return [
    ...ANSWERS.flatMap((answers) => listed(answersInWords(answers), (one) => one.answers === answers)),
    ...listed(
      "failing, and not among the candidate's knownFailures",
      (one) => one.fails === true && findByName(operations, one.name) === one,
    ),
    ...(secondsNeeded
      ? listed(
          `unstable, and --budget ${secondsNeeded} would decide`,
          (one) => one.roundsNeeded !== undefined,
          MOST_UNSTABLE,
        )
      : []),
    `${after}: ${summary}`,
  ];
}

/** The work of `assay gate`. */
export async function gating(recipe: Recipe, options: Options): Promise<void> {
  const venue = venueOf(options);
  const experiment = await conductExperiment(recipe, venue);
  const { runs, gates } = experiment;
  process.exitCode = exitCodeOf(experiment);
  const sections = options.json && !options.markdown ? [] : await sectionsOf(experiment, venue);
  if (options.json) await emitJson(gateJson(experiment));
  else
    await emitTables(
      tablesWithFolders(
        sections,
        runs.map(({ json }) => json),
      ),
    );
  if (options.markdown) await emit(markdownTables(sections.flatMap(({ tables }) => tables)), options.markdown);
  if (options.junit)
    await emit(
      junitOf(
        gates.map(({ result }) => result),
        options.strict ?? false,
      ),
      options.junit,
    );
  for (const gate of gates) say(`\n${closingLines(gate).join("\n")}`);
}
