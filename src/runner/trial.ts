import { InputError } from "../errors.js";
import type { Description } from "../evidence/build.js";
import type { DatasetJson, RunJson } from "../evidence/json.js";
import type { Ledger } from "../evidence/ledger.js";
import type { DatasetEvidence } from "../evidence/records/dataset.js";
import type { Build, WorkloadChoice } from "../evidence/records/things.js";
import type { RunResult } from "../evidence/run.js";
import type { RdfFile } from "../operations/session.js";
import type { OperationLabel } from "../operations/workload.js";
import type { System } from "../systems/system.js";
import type { Ended, RunOptions } from "./run.js";
import type { Observer, Session } from "./session.js";
import { allowanceOf } from "./warming.js";

/**
 * What a suite's trials are made of, which decides the methods that can serve it: `queries` and `tasks` that do not depend
 * on each other, a `sequence` of steps that do, `mixes` that clients may share out, the work of an outside `driver`, or a `search`
 * for faults, which times nothing.
 */
export type TrialKind = "queries" | "tasks" | "sequence" | "mixes" | "driver" | "search";

/** A system as one experiment has it. */
export interface Entrant extends System {
  readonly build: Build;
  /** It is to be left loaded and running. */
  readonly keep?: boolean;
}

/** One dataset with one workload, ready to be put to any system by any method. Its dataset is in the ledger. */
export interface Trial extends Pick<RunOptions, "threads" | "envelope" | "restore"> {
  readonly data: DatasetEvidence;
  readonly dataset: DatasetJson;
  readonly scale?: number;
  readonly choice: WorkloadChoice<OperationLabel>;
  /** The user has loaded the data, and nothing is written. */
  readonly preloaded: boolean;
  /** The data as RDF, for the folders of wrong answers. */
  readonly file?: RdfFile;
  /** Tells it from the experiment's other trials, such as "degree order". */
  readonly title?: string;
  /** It takes no timed sample, so a gate judges it by its answers alone. */
  readonly untimed?: boolean;
  /** No system is left running after it, since another trial follows. */
  readonly passing?: boolean;
  /** The name by which `knownFailures` may also list an operation. */
  aliasOf?(operation: string): string | undefined;
  /** Called anew for each life of a system. */
  courseOf(system: Entrant): Course;
}

/** One system's way through a trial. */
export interface Course extends Pick<RunOptions, "timeoutSeconds">, Partial<Pick<RunOptions, "preloaded">> {
  /** Loads the data, and asks all that the trial asks, in the suite's own order. */
  play(session: Session): Promise<void>;
  /** Changes the samples and outcomes to those that are compared, such as by another clock. */
  settle?(result: RunResult): RunResult;
  /** Records a run that was one whole `play`, with the suite's own evidence. */
  record?(ended: Ended, save: Save): Promise<RecordedRun>;
}

/** What a run's record holds besides its trial and its result. */
export interface Particulars extends Partial<Pick<Trial, "choice" | "preloaded">> {
  readonly also?: Description;
  /** What cut its operations short was not the system's doing, so they are left out. Its checks still tell of it. */
  readonly blameless?: boolean;
}

export type Save = (result: RunResult, particulars?: Particulars) => Promise<RecordedRun>;

/** A run that is in the ledger. */
export interface RecordedRun {
  readonly node: string;
  readonly json: RunJson;
  /** The checks and operations that failed, less the system's known failures. */
  readonly newFailures: readonly string[];
  /** What the user is told when it ends: its name, a line in place of the count of outcomes, and further lines. */
  readonly subject?: string;
  readonly summary?: string;
  readonly remarks?: readonly string[];
}

/** What an experiment lends to its suite and its method alike. */
export interface Setting {
  readonly ledger: Ledger;
  readonly signal: AbortSignal;
  /** Does some work whose progress is shown under a subject. */
  during<Result>(subject: string, work: (observer: Observer) => Promise<Result>): Promise<Result>;
  say(text: string): void;
  warn(text: string): void;
}

/** Whether a run shows that further trials of its system would show nothing more. */
export type Spent = (run: RecordedRun) => boolean;

export type Runs = Map<Entrant, RecordedRun[]>;

export interface Measure {
  /** Puts a trial to some systems, by default the experiment's. It gives the runs of each system that was measured. */
  (trial: Trial, systems?: readonly Entrant[]): Promise<Runs>;
  /** The same for trials of the same operations whose times are to be compared, such as the layouts of one graph. */
  together(trials: readonly Trial[], systems: readonly Entrant[], spent: Spent): Promise<Runs[]>;
}

export function runOptionsOf(trial: Trial, course: Course, { ledger, signal }: Setting): RunOptions {
  const { threads, envelope, restore, choice } = trial;
  const { timeoutSeconds, preloaded = trial.preloaded } = course;
  const { leftovers } = ledger;
  const [{ operations }, allowance] = [choice, allowanceOf(choice, envelope?.seconds && envelope.seconds / 10)];
  return { threads, envelope, restore, operations, allowance, timeoutSeconds, preloaded, leftovers, signal };
}

export function knownFailuresOf({ choice, aliasOf }: Trial, { knownFailures }: System): string[] {
  const names = choice.operations.map(({ name }) => name);
  return [...knownFailures, ...names.filter((name) => knownFailures.includes(aliasOf?.(name) ?? ""))];
}

export function checkPreloadable(systems: readonly System[]): void {
  const managed = systems.find((system) => system.managed);
  if (managed) {
    throw new InputError(
      `--preloaded: ${managed.name} is started empty for each run, so it cannot hold data that you loaded`,
      "give the URL of your endpoint as --system, or leave out --preloaded",
    );
  }
}
