import { InputError } from "../../errors.js";
import type { GateResult, Pair } from "../../evidence/gate.js";
import { failsFromTheStart } from "../../evidence/gate-outcomes.js";
import { SURVEY_WARM_UP } from "../../evidence/gate-statistics.js";
import { runJson } from "../../evidence/json.js";
import type { Ledger } from "../../evidence/ledger.js";
import { newUuid } from "../../evidence/record.js";
import { gateEvidence } from "../../evidence/records/gate.js";
import type { Build } from "../../evidence/records/things.js";
import { Unsaved } from "../../evidence/unsaved.js";
import { type RecordedRun, recordRun, type Trial } from "../../experiments/record.js";
import type { SessionOptions } from "../../runner/session.js";
import type { SamplingOptions } from "../../suites/remark/conduct.js";
import type { System } from "../../systems/system.js";
import { type Budget, runGate, type Stage } from "./gate.js";
import { type Arm, type Effort, runRound } from "./round.js";

/** The survey spreads its time over all operations. A retest has few, and samples them closely. */
const EFFORT: Readonly<Record<Stage, Effort>> = {
  survey: {
    sampling: { warmUp: { small: SURVEY_WARM_UP, large: 1 }, timed: { small: 16, large: 16 } },
    secondsEach: 0.1,
  },
  retest: {
    sampling: { warmUp: { small: 20, large: SURVEY_WARM_UP + 1 }, timed: { small: 200, large: 200 } },
    secondsEach: 0.6,
  },
};

function effortOf(stage: Stage, samples: number | undefined): Effort {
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

/** Small, so that a round takes seconds. */
export const GATE_SCALE = 0.1;

export interface GateJob extends SessionOptions, SamplingOptions {
  readonly ledger: Ledger;
  readonly builds: Pair<Build>;
  readonly threshold: number;
  readonly budgetSeconds?: number;
  readonly unchecked?: boolean;
  /** For the commands that replay wrong answers. */
  readonly config?: string;
  /** Called before each round, with the share of the budget that is spent. */
  readonly onRound?: (round: number, spent: number) => void;
}

export interface RecordedGate {
  readonly node: string;
  readonly result: GateResult;
  readonly runs: Pair<RecordedRun>;
  /** The baseline could not be started, loaded or counted, so there was nothing to compare with. */
  readonly baselineFailed: boolean;
}

/** Gates a candidate against a baseline on one trial, and records both runs and the verdict. */
export async function gateTrial(trial: Trial, systems: Pair<System>, job: GateJob): Promise<RecordedGate> {
  const { ledger, samples, signal, timeoutSeconds } = job;
  const used = new Map<string, number>();
  const usual = job.quick ? QUICK_BUDGET : USUAL_BUDGET;
  const budget = job.budgetSeconds === undefined ? usual : { seconds: job.budgetSeconds, leastRounds: 1 };
  const now = (): number => performance.now() / 1e3;
  const origin = now();
  const { file, byInstance, preloaded, choice } = trial;

  const { result, runs } = await runGate({
    operations: choice.operations.map(({ name }) => name),
    threshold: job.threshold,
    budget,
    knownFailures: systems[1].knownFailures,
    unchecked: job.unchecked ?? false,
    now,
    play(round, names, stage) {
      job.onRound?.(round, (now() - origin) / budget.seconds);
      const arm = (system: System): Arm => {
        const all = trial.operationsFor?.(system) ?? choice.operations;
        return { system, operations: all.filter(({ name }) => names.includes(name)) };
      };
      const options = {
        ...effortOf(stage, samples),
        round,
        used,
        seed: choice.seed,
        file,
        byInstance,
        preloaded,
        signal,
        timeoutSeconds,
      };
      return runRound([arm(systems[0]), arm(systems[1])], { ...options, leftovers: ledger.leftovers });
    },
  });

  // The method is part of the workload, so that these runs are never set beside ordinary ones as their equals.
  const { sampling } = effortOf("survey", samples);
  const gated = { ...trial, choice: { ...choice, sampling, parameters: { ...choice.parameters, method: "gate" } } };
  const [batch, invocation] = [newUuid(), { config: job.config }];
  const record = (side: 0 | 1): Promise<RecordedRun> =>
    recordRun(gated, systems[side], runs[side], { ledger, batch, build: job.builds[side], invocation });
  try {
    const [baseline, candidate] = [await record(0), await record(1)];
    const evidence = gateEvidence(result, { baseline: baseline.node, candidate: candidate.node });
    await ledger.append(evidence);
    const baselineFailed = failsFromTheStart(runs[0]);
    return { node: evidence.gate.node, result, runs: [baseline, candidate], baselineFailed };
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
}
