import { workingSeconds } from "../../evidence/run.js";
import { type Ended, runOn } from "../../runner/run.js";
import type { Observer, Session } from "../../runner/session.js";
import { type Entrant, type RecordedRun, runOptionsOf, type Trial } from "../../runner/trial.js";
import { handOver } from "../handover.js";
import { recordEnded } from "../in-turn.js";
import { Walker } from "../lockstep.js";
import type { Stage } from "../method.js";
import { leadIn } from "./lead-in.js";

/** What the lanes of one attempt share. */
export interface Track {
  readonly stage: Stage;
  readonly observer: Observer;
  /** Aborted by an interrupt, and when the attempt is given up. */
  readonly signal: AbortSignal;
  /** Whether another system is up, which may be why one cannot start. */
  hasOthersUp(lane: Lane): boolean;
}

/** One system's run of one trial, beside others. */
export class Lane {
  readonly walker = new Walker(() => this.live());
  /** Once it has ended. One that was put off, or cut short, has none. */
  run?: RecordedRun;
  /** It did not start beside the others, and is to be tried alone. */
  putOff = false;
  /** The turn of each sample that may be compared, by its index. */
  private readonly turns = new Map<number, number>();
  /** For each operation: how often the system had been recovered when it was warmed up, or first timed. */
  private readonly warmedAfter = new Map<string, number>();
  private readonly timed = new Set<string>();

  constructor(
    readonly trial: Trial,
    readonly system: Entrant,
    private readonly track: Track,
  ) {}

  /**
   * Takes the step that it waits at. Every system that takes it gets the same number for the turn.
   * @param resumes whether another system may have worked since its last step
   */
  async step(turn: number, resumes: boolean): Promise<void> {
    const { next, session } = this.walker;
    if (!next || !session) return;
    await handOver(session);
    // Whatever ends the lead-in ends the walk too, which alone can stop the system.
    if (resumes && next.phase === "timed") await leadIn(session).catch((error) => this.walker.fail(error));
    const { name } = next.plan;
    const [index, { recoveries }] = [session.tally.samples.length, session];
    await this.walker.advance();
    if (next.phase === "warm-up" && !this.timed.has(name)) this.warmedAfter.set(name, recoveries);
    if (next.phase !== "timed") return;
    this.timed.add(name);
    // A restart leaves a system colder than the others, except at an operation whose warm-up and samples all follow it.
    const warm = recoveries === (this.warmedAfter.get(name) ?? 0);
    if (warm && session.tally.samples.length > index) this.turns.set(index, turn);
  }

  private async live(): Promise<void> {
    const { trial, system, track } = this;
    const { stage, signal } = track;
    const course = trial.courseOf(system);
    const kept: string[] = [];
    const onKept = system.keep && !trial.passing ? (text: string): void => void kept.push(text) : undefined;
    const observer: Observer = {
      status: (text) => track.observer.status(`${system.name}: ${text}`),
      step: (done, total, text) => track.observer.step(done, total, text),
    };
    const play = (session: Session): Promise<void> => {
      // Cold times follow a system's own load at once, as they do in turn.
      this.walker.lead(session, ({ phase }) => phase === "warm-up" || phase === "timed");
      return course.play(session);
    };
    const ended = await runOn(system, { ...runOptionsOf(trial, course, stage), signal, observer, onKept }, play);
    this.putOff = !this.walker.session && track.hasOthersUp(this);
    if (this.putOff) return;
    this.run = await recordEnded(trial, system, course, this.withTurns(ended), stage);
    stage.tell(this.run, workingSeconds(ended.result));
    for (const instructions of kept) stage.say(instructions);
  }

  private withTurns(ended: Ended): Ended {
    const samples = ended.result.samples.map((sample, index) => ({ ...sample, turn: this.turns.get(index) ?? null }));
    const waitedSeconds = this.walker.session?.clock.stoodSeconds;
    return { ...ended, result: { ...ended.result, samples, waitedSeconds } };
  }
}
