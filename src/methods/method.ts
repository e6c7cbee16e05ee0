import type { z } from "zod";
import type { GateResult } from "../evidence/gate.js";
import type { RunResult } from "../evidence/run.js";
import type { Given } from "../options/schema.js";
import type { Entrant, Particulars, RecordedRun, Runs, Setting, Spent, Trial, TrialKind } from "../runner/trial.js";

/** What an experiment lends to its method. */
export interface Stage extends Setting {
  record(trial: Trial, system: Entrant, result: RunResult, particulars?: Particulars): Promise<RecordedRun>;
  /** Tells of a run that has ended, with the seconds that it took if it had a system to itself. */
  tell(run: RecordedRun, seconds?: number): void;
  /** Takes in runs that were made side by side. */
  interleaved(runs: readonly RecordedRun[]): void;
  /** Tells the user why some systems are about to be taken in turn. */
  inTurn(systems: readonly Entrant[], why: string): void;
  /** Takes in the verdict on a trial. */
  judged(gate: RecordedGate): void;
}

export interface RecordedGate {
  readonly node: string;
  readonly result: GateResult;
  readonly pass: boolean;
  readonly runs: readonly RecordedRun[];
  /** The baseline could not be started, loaded or counted, so there was nothing to compare with. */
  readonly baselineFailed: boolean;
}

/** Puts a trial to some systems, and gives the runs of each that it measured. */
export type Method<Options> = (
  trial: Trial,
  systems: readonly Entrant[],
  options: Options,
  stage: Stage,
) => Promise<Runs>;

/** Puts several trials with the same operations to some systems side by side, and gives the runs of each trial. */
export type MethodTogether<Options> = (
  trials: readonly Trial[],
  systems: readonly Entrant[],
  spent: Spent,
  options: Options,
  stage: Stage,
) => Promise<Runs[]>;

/** What stands in for `together`: one trial after the other. */
export async function oneByOne(
  trials: readonly Trial[],
  systems: readonly Entrant[],
  spent: Spent,
  measure: (trial: Trial, systems: readonly Entrant[]) => Promise<Runs>,
): Promise<Runs[]> {
  const all: Runs[] = [];
  for (const trial of trials) {
    const due = systems.filter((system) => !all.some((runs) => runs.get(system)?.some(spent)));
    all.push(await measure(trial, due));
  }
  return all;
}

/** A way of asking, as the doors know it. It knows no suite. */
export interface MethodManifest<Schema extends z.ZodObject = z.ZodObject> {
  readonly options: Schema;
  /** The named report that shows its experiments on trials of a kind, in place of the suite's. */
  report?(kind: TrialKind): string | undefined;
  /** Why it cannot serve the trials of some kinds. */
  readonly refusals: Readonly<Partial<Record<TrialKind, string>>>;
  /** It measures its systems against each other, so none can be measured without the others. */
  readonly together?: boolean;
  /** Changes what was asked of a suite, given the suite's defaults for trials that are repeated. */
  adapt?(given: Given, repeated: Given): Given;
  /** Refuses options that do not go together. */
  check?(options: z.output<Schema>, kind: TrialKind): void;
  load(): Promise<{ readonly measure: Method<z.output<Schema>>; readonly together?: MethodTogether<z.output<Schema>> }>;
}
