import { InputError } from "../../errors.js";
import type { Ledger } from "../../evidence/ledger.js";
import { newUuid } from "../../evidence/record.js";
import type { StoredStep } from "../../evidence/scale/stored.js";
import type { Observer } from "../../runner/session.js";
import type { System } from "../../systems/system.js";
import { type Cell, cellName } from "./cells.js";
import type { Plan } from "./plan.js";
import { type Ladder, type RecordedStep, recordAttempt, recordSkip } from "./record.js";
import { ladderKeyOf, remaining, unfinishedLadder } from "./resume.js";
import { type Attempt, attemptStep } from "./trial.js";

/** Tries at one step in one command. After that, a fault of the harness needs a fix, and the next command retries. */
const TRIES = 2;

export interface ClimbOptions {
  readonly ledger: Ledger;
  readonly signal: AbortSignal;
  /** Begins a new ladder although an unfinished one could be resumed. */
  readonly fresh?: boolean;
  /** The name of the ladder. Given, only steps of that name are resumed, even if none is left to do. */
  readonly batch?: string;
  /** Given, each system is left loaded and running at the plan's last step, if it gets there. */
  readonly onKept?: (instructions: string) => void;
  /** Runs an attempt behind a display of its progress. */
  readonly show?: (subject: string, work: (observer?: Observer) => Promise<Attempt>) => Promise<Attempt>;
  readonly onStep?: (step: RecordedStep, subject: string) => void;
  readonly onNotice?: (notice: string) => void;
}

export interface Climb {
  /** The steps that earlier commands took on this ladder. */
  readonly earlier: readonly StoredStep[];
  readonly steps: readonly RecordedStep[];
}

interface Course extends Ladder, Climb {
  readonly plan: Plan;
  readonly ladderKey?: string;
  readonly steps: RecordedStep[];
}

/** An endpoint or an adapter tells its version only once it is started. */
class OtherVersion extends Error {}

/** Takes each system through a plan's steps, and records every step as it ends. It resumes an unfinished ladder. */
export async function climb(plan: Plan, options: ClimbOptions): Promise<Climb> {
  const { ledger, fresh, batch, onNotice } = options;
  const ladderKey = plan.demand.suite === "scale" ? ladderKeyOf(plan) : undefined;
  const earlier = ladderKey && !fresh ? await unfinishedLadder(ledger, plan, ladderKey, batch) : [];
  const course: Course = {
    ledger,
    batch: earlier[0]?.batch ?? batch ?? newUuid(),
    plan,
    ladderKey,
    earlier,
    steps: [],
  };
  if (earlier.length > 0) onNotice?.("resuming an unfinished ladder; --fresh would begin a new one");
  try {
    for (const system of plan.systems) {
      for (const cell of remaining(plan, system, earlier)) {
        if (!(await takeStep(course, system, cell, options)) && plan.firstFail) break;
      }
    }
  } catch (error) {
    if (!(error instanceof OtherVersion)) throw error;
    onNotice?.(`${error.message}, so a new ladder begins`);
    return climb(plan, { ...options, fresh: true });
  }
  return { earlier, steps: course.steps };
}

/** @returns whether the step is green */
async function takeStep(course: Course, system: System, cell: Cell, options: ClimbOptions): Promise<boolean> {
  const { ledger, signal, show = (_, work) => work() } = options;
  const { plan, ladderKey } = course;
  const planned = { system, cell, demand: plan.demand, build: plan.build, ladderKey };
  const subject = `${system.name} at ${cellName(cell)}`;
  const note = (step: RecordedStep): boolean => {
    course.steps.push(step);
    options.onStep?.(step, subject);
    return step.json.pass;
  };
  signal.throwIfAborted();
  const rationale = plan.skips.get(cell.scale);
  if (rationale !== undefined) return note(await recordSkip(course, planned, rationale));

  const onKept = cell === plan.cells.at(-1) ? options.onKept : undefined;
  for (let tries = 1; ; tries++) {
    const attempt = await show(subject, (observer) =>
      attemptStep(system, cell, plan.demand, { ledger, signal, observer, onKept }),
    );
    const { setback, result } = attempt;
    if (!setback || attempt.pipeline) checkVersion(course, system, result?.disclosure.version);
    const green = note(await recordAttempt(course, planned, attempt));
    if (setback?.errorClass !== "harness_error" || setback.thrown instanceof InputError || tries === TRIES)
      return green;
  }
}

function checkVersion({ earlier }: Course, system: System, version: string | undefined): void {
  const before = earlier.find(({ systemName, evidence }) => systemName === system.name && evidence.pass);
  if (!before || !version || before.evidence.sut.version === version) return;
  throw new OtherVersion(`${system.name} was version ${before.evidence.sut.version} and is now ${version}`);
}
