import type { GateResult } from "../evidence/gate.js";
import type { RunJson } from "../evidence/json.js";
import { idOf } from "../evidence/record.js";
import type { ExperimentVerdict } from "../evidence/records/experiment.js";
import type { RecordedGate } from "../methods/method.js";
import type { ComparisonJson } from "./comparisons.js";
import type { Experiment } from "./experiment.js";

/** An experiment as `--json` prints it. One that had no system to measure is not on record, and has only its empty `runs`. */
export interface ExperimentJson {
  readonly experiment?: { readonly id: string; readonly method: string; readonly verdict: ExperimentVerdict };
  readonly runs: readonly RunJson[];
  /** If it had several systems: each against the baseline, in each trial. */
  readonly comparisons?: readonly ComparisonJson[];
}

export function experimentJson({ node, method, verdict, runs, comparisons, recipe }: Experiment): ExperimentJson {
  const experiment = runs.length > 0 ? { id: idOf(node), method, verdict } : undefined;
  const compared = comparisons.against(recipe.baseline);
  return { experiment, runs: runs.map(({ json }) => json), ...(compared.length > 0 && { comparisons: compared }) };
}

type Judged = Omit<GateResult, "logRatios"> & { readonly id: string; readonly pass: boolean };

/** The gate of the gravest trial, and whether all passed. */
export interface GateJson extends ExperimentJson, Partial<Judged> {
  readonly pass: boolean;
  /** If there were several: each one's gate, with the ids of its two runs. */
  readonly trials?: readonly (Judged & { readonly runs: readonly string[] })[];
}

function judgedOf({ node, pass, result: { logRatios: _, ...judged } }: RecordedGate): Judged {
  return { id: idOf(node), pass, ...judged };
}

export function gateJson(experiment: Experiment): GateJson {
  const { gates, pass } = experiment;
  const trials = gates.map((gate) => ({ ...judgedOf(gate), runs: gate.runs.map(({ json }) => json.id) }));
  return { ...trials[0], pass, trials: trials.length > 1 ? trials : undefined, ...experimentJson(experiment) };
}
