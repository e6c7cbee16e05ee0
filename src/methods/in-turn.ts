import { type Ended, runOn } from "../runner/run.js";
import type { Observer } from "../runner/session.js";
import {
  type Course,
  type Entrant,
  type RecordedRun,
  type Runs,
  runOptionsOf,
  type Save,
  type Trial,
} from "../runner/trial.js";
import type { Method, Stage } from "./method.js";

/** What a method does with one system alone. @param onKept is to be given to the run */
type Turn = (system: Entrant, observer: Observer, onKept?: (instructions: string) => void) => Promise<RecordedRun[]>;

/** Gives each system the machine to itself, one after the other, and tells of its runs. */
export async function takeTurns(trial: Trial, systems: readonly Entrant[], stage: Stage, turn: Turn): Promise<Runs> {
  const all = new Map<Entrant, RecordedRun[]>();
  for (const system of systems) {
    const started = performance.now();
    const kept: string[] = [];
    const onKept =
      system.keep && !trial.passing ? (instructions: string): void => void kept.push(instructions) : undefined;
    const subject = [system.name, trial.title ?? []].flat().join(", ");
    const runs = await stage.during(subject, (observer) => turn(system, observer, onKept));
    for (const run of runs) stage.tell(run, runs.length === 1 ? (performance.now() - started) / 1e3 : undefined);
    for (const instructions of kept) stage.say(instructions);
    all.set(system, runs);
  }
  return all;
}

/** Records a run that was one whole `play` of its course. */
export function recordEnded(
  trial: Trial,
  system: Entrant,
  course: Course,
  ended: Ended,
  stage: Stage,
): Promise<RecordedRun> {
  const result = course.settle?.(ended.result) ?? ended.result;
  const save: Save = (seen, particulars) => stage.record(trial, system, seen, particulars);
  return course.record?.({ ...ended, result }, save) ?? save(result);
}

/** Takes each system through the whole trial, in the suite's own order, and records its run as soon as it has ended. */
export const measure: Method<unknown> = (trial, systems, _options, stage) =>
  takeTurns(trial, systems, stage, async (system, observer, onKept) => {
    const course = trial.courseOf(system);
    const ended = await runOn(system, { ...runOptionsOf(trial, course, stage), observer, onKept }, course.play);
    return [await recordEnded(trial, system, course, ended, stage)];
  });
