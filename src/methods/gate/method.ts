import { InputError } from "../../errors.js";
import type { Pair } from "../../evidence/gate.js";
import { passesGate } from "../../evidence/gate.js";
import { failsFromTheStart } from "../../evidence/gate-outcomes.js";
import { SURVEY_WARM_UP } from "../../evidence/gate-statistics.js";
import { runJson } from "../../evidence/json.js";
import { gateEvidence } from "../../evidence/records/gate.js";
import { Unsaved } from "../../evidence/unsaved.js";
import { isQueryTrial } from "../../runner/query-trial.js";
import { runOn } from "../../runner/run.js";
import type { Entrant, RecordedRun, Trial } from "../../runner/trial.js";
import { knownFailuresOf, runOptionsOf } from "../../runner/trial.js";
import type { Method, Stage } from "../method.js";
import type { Budget, GateStage } from "./gate.js";
import { runGate } from "./gate.js";
import type { GateOptions } from "./options.js";
import type { Effort } from "./pairs.js";
import { runRound } from "./round.js";

/** The survey spreads its time over all operations. A retest has few, and samples them closely. */
const EFFORT: Readonly<Record<GateStage, Effort>> = {
  survey: {
    sampling: { warmUp: { small: SURVEY_WARM_UP, large: 1 }, timed: { small: 16, large: 16 } },
    secondsEach: 0.1,
  },
  retest: {
    sampling: { warmUp: { small: 20, large: SURVEY_WARM_UP + 1 }, timed: { small: 200, large: 200 } },
    secondsEach: 0.6,
  },
};

function effortOf(stage: GateStage, samples: number | undefined): Effort {
  const { sampling } = EFFORT[stage];
  if (samples === undefined) return EFFORT[stage];
  return {
    sampling: { ...sampling, timed: { small: samples, large: samples } },
    secondsEach: Number.POSITIVE_INFINITY,
  };
}

/** A store that is slow to start or load still gets enough rounds for an interval. */
const USUAL_BUDGET: Budget = { seconds: 60, leastRounds: 5 };
const QUICK_BUDGET: Budget = { seconds: 30, leastRounds: 1 };

function playRounds(
  trial: Trial,
  systems: Pair<Entrant>,
  options: GateOptions,
  stage: Stage,
): ReturnType<typeof runGate> {
  const { operations, seed } = trial.choice;
  const used = new Map<string, number>();
  const usual = options.quick ? QUICK_BUDGET : USUAL_BUDGET;
  const budget = options.budget === undefined ? usual : { seconds: options.budget, leastRounds: 1 };
  const now = (): number => performance.now() / 1e3;
  const origin = now();
  return stage.during("gate", (observer) =>
    runGate({
      operations: operations.map(({ name }) => name),
      threshold: options.threshold / 100,
      budget,
      knownFailures: knownFailuresOf(trial, systems[1]),
      unchecked: options.unchecked ?? false,
      inLockstep: isQueryTrial(trial) ? undefined : true,
      now,
      play(round, names, phase) {
        observer.step((now() - origin) / budget.seconds, 1, `round ${round + 1}`);
        return runRound(trial, systems, names, { ...effortOf(phase, options.samples), round, used, seed }, stage);
      },
    }),
  );
}

/** Every round stops its systems, so one that is to be kept is started and loaded once more. */
async function keep(trial: Trial, system: Entrant, stage: Stage): Promise<void> {
  const course = trial.courseOf(system);
  const options = { ...runOptionsOf(trial, course, stage), operations: [], onKept: stage.say };
  await runOn(system, options, isQueryTrial(trial) ? trial.prepare : course.play);
}

/** Gates a candidate against a baseline on one trial, and records both runs and the verdict. A lone system is passed over. */
export const measure: Method<GateOptions> = async (trial, [baseline, candidate], options, stage) => {
  if (!baseline || !candidate) return new Map();
  const { result, runs } = await playRounds(trial, [baseline, candidate], options, stage);
  const { choice } = trial;
  const { sampling } = isQueryTrial(trial) ? effortOf("survey", options.samples) : choice;
  // The method is part of the workload, so that these runs are never set beside ordinary ones as their equals.
  const gated = { choice: { ...choice, sampling, parameters: { ...choice.parameters, method: "gate" } } };
  const recorded = new Map<Entrant, RecordedRun[]>();
  try {
    const before = await stage.record(trial, baseline, runs[0], gated);
    const after = await stage.record(trial, candidate, runs[1], gated);
    const evidence = gateEvidence(result, { baseline: before.node, candidate: after.node });
    await stage.ledger.append(evidence);
    const [pass, baselineFailed] = [passesGate(result, options.strict ?? false), failsFromTheStart(runs[0])];
    stage.judged({ node: evidence.gate.node, result, pass, runs: [before, after], baselineFailed });
    recorded.set(baseline, [before]).set(candidate, [after]);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const { logRatios: _, ...judged } = result;
    const about = { suite: choice.workload.suite, scale: trial.scale, dataset: trial.dataset };
    throw new Unsaved(
      error,
      runs.map((run) => runJson("", run, about)),
      judged,
    );
  }
  for (const system of recorded.keys()) if (system.keep && !trial.passing) await keep(trial, system, stage);
  return recorded;
};
