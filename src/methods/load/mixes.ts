import { counted } from "../../counted.js";
import { failed } from "../../runner/attempt.js";
import type { Clients, MixTrial } from "../../runner/mix-trial.js";
import { runOn } from "../../runner/run.js";
import { strainSince } from "../../runner/strain.js";
import { type Entrant, type RecordedRun, type Runs, runOptionsOf } from "../../runner/trial.js";
import { recordEnded, takeTurns } from "../in-turn.js";
import type { Stage } from "../method.js";

/**
 * Clients that each take the next mix from one queue. All requests are made ready before the first is sent. All clients stop
 * once the system may be dead or still working, or an update has failed.
 */
function queued(count: number): Clients {
  return {
    count,
    async take(session, mixes, ready) {
      const { tally, options } = session;
      const { timeoutSeconds, signal, observer } = options;
      observer?.status("making the requests ready");
      const queue = mixes.map((mix) => mix.map((call) => ({ step: call.step, operation: ready(call) })));
      const [before, opened] = [performance.eventLoopUtilization(), performance.now()];
      let [taken, sent] = [0, false];

      const client = async (): Promise<void> => {
        for (let mix = queue[taken++]; mix; mix = queue[taken++]) {
          for (const { step, operation } of mix) {
            if (session.lost || signal.aborted) return;
            if (tally.hasEnded(step.plan)) continue;
            const startSeconds = (performance.now() - opened) / 1e3;
            const attempt = await operation.attempt(timeoutSeconds);
            sent = true;
            session.written ||= operation.writes;
            tally.add(step, tally.samples.length + 1, operation.parameters, attempt, startSeconds);
            if (failed(attempt) && (attempt.unsettled || operation.writes)) session.lose(step.plan.name, attempt);
          }
        }
      };
      const show = (): void => observer?.step(Math.min(taken, queue.length), queue.length, counted(count, "client"));
      const timer = setInterval(show, 500);
      await Promise.all(Array.from({ length: count }, client)).finally(() => clearInterval(timer));
      signal.throwIfAborted();
      // With nothing to wait for, as after a failed load, the thread is never idle, and yet no bottleneck.
      return sent ? strainSince(before) : undefined;
    },
  };
}

/** Each number of clients gets a system that is started and loaded afresh, since the mixes may change the data. */
export function measureMixes(
  trial: MixTrial,
  systems: readonly Entrant[],
  levels: readonly number[],
  stage: Stage,
): Promise<Runs> {
  return takeTurns(trial, systems, stage, async (system, observer, onKept) => {
    const runs: RecordedRun[] = [];
    for (const count of levels) {
      const course = trial.courseOf(system, queued(count));
      const options = { ...runOptionsOf(trial, course, stage), observer };
      const ended = await runOn(system, count === levels.at(-1) ? { ...options, onKept } : options, course.play);
      const run = await recordEnded(trial, system, course, ended, stage);
      runs.push({ ...run, subject: `${system.name} at ${counted(count, "client")}` });
    }
    return runs;
  });
}
