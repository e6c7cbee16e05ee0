import cliProgress from "cli-progress";
import { UNCOUNTED } from "../evidence/stepping.js";
import type { OnProgress } from "../experiments/events.js";
import { printable } from "../printable.js";
import type { Observer } from "../runner/session.js";
import { scrub } from "../secrets/scrub.js";
import { LINE_SECONDS, PATIENCE_SECONDS, TimeLeft } from "../time-left.js";
import { say } from "./output.js";
import { beginTicking, endTicking, startTicker } from "./ticker.js";

/**
 * The cost of our own queries grows as the records that they read, so one that takes long comes after this much other work.
 * A command with a user's query starts the ticker itself.
 */
const SHORT_MILLISECONDS = 500;

function leftText(seconds: number | undefined): string {
  if (seconds === undefined) return "";
  const [amount, unit] =
    seconds < 100 ? [seconds, "s"] : seconds < 6000 ? [seconds / 60, "min"] : [seconds / 3600, "h"];
  return `about ${Math.round(amount)} ${unit} left`;
}

/** A progress bar on standard error. Where that is no terminal, long work gets a plain line now and then. */
export class Progress implements Observer {
  private readonly bar: cliProgress.SingleBar;
  private readonly timer?: NodeJS.Timeout;
  private readonly timeLeft: TimeLeft;
  private now = { done: 0, total: 0, text: "" };
  /** From when a step that has an estimate gets a plain line. */
  private due = Number.POSITIVE_INFINITY;

  /** @param early whether plain lines begin with the first estimate, for work that says nothing else until it ends */
  constructor(
    private readonly subject: string,
    early = false,
    private readonly began = Date.now(),
  ) {
    this.timeLeft = new TimeLeft(began);
    const format = "{bar} {percentage}%  {subject}  {text}";
    const options = { format, barsize: 24, clearOnComplete: true, linewrap: true, stream: process.stderr };
    this.bar = new cliProgress.SingleBar({ ...options, fps: 5 }, cliProgress.Presets.shades_classic);
    this.bar.start(1, 0, { subject: printable(subject), text: "" });
    if (process.stderr.isTTY) return;
    if (early) this.due = this.began;
    this.timer = setInterval(() => this.line(), LINE_SECONDS * 1e3).unref();
  }

  status(text: string): void {
    this.now = { done: 0, total: 0, text };
    this.bar.update({ text: printable(text) });
  }

  step(done: number, total: number, doing = ""): void {
    const left = leftText(this.timeLeft.at(done, total));
    const text = [doing, left].filter(Boolean).join(", ");
    this.now = { done, total, text };
    this.bar.setTotal(total);
    this.bar.update(Math.min(done, total), { text: printable(text) });
    if (left && Date.now() >= this.due) this.line();
  }

  private line(): void {
    const { done, total, text } = this.now;
    const elapsed = Date.now() - this.began;
    const steps = total > 0 ? `${Math.min(done, total).toLocaleString("en")} of ${total.toLocaleString("en")}` : "";
    say(`  ${this.subject}: ${[steps, text, `after ${Math.round(elapsed / 1e3)} s`].filter(Boolean).join(", ")}`);
    // A kernel keeps the timer from firing, so a step stands in for it when it is a second late.
    this.due = Date.now() + Math.min(elapsed, (LINE_SECONDS + 1) * 1e3);
    this.timer?.refresh();
  }

  stop(): void {
    clearInterval(this.timer);
    this.bar.stop();
  }

  /** Shows a bar while some work goes on, and takes it away however the work ends. */
  static async during<Result>(
    subject: string,
    work: (progress: Progress) => Promise<Result>,
    early = false,
  ): Promise<Result> {
    const progress = new Progress(subject, early);
    try {
      return await work(progress);
    } finally {
      progress.stop();
    }
  }
}

/** Shows what an experiment tells. */
export function showProgress(): OnProgress {
  let bar: Progress | undefined;
  /** What is said while a bar has the line waits for its end. */
  const held: string[] = [];
  return (event) => {
    if (event.type === "begin") bar = new Progress(event.subject);
    else if (event.type === "status") bar?.status(event.text);
    else if (event.type === "step") bar?.step(event.done, event.total, event.text);
    else if ("text" in event) held.push(event.type === "warning" ? `warning: ${event.text}` : event.text);
    else bar = void bar?.stop();
    if (!bar) for (const text of held.splice(0)) say(text);
  };
}

/** Shows a bar for any piece of work that has gone on for a while, until its last step, or the time of work without steps. */
export function whenSlow(subject: string): (doing: string, done: number, total: number) => void {
  let bar: Progress | undefined;
  let began: number | undefined;
  /** From when there has been only work without steps. */
  let blocked: number | undefined;
  const opened = Date.now();
  return (doing, done, total) => {
    if (total === UNCOUNTED) {
      blocked ??= Date.now();
      if (done < total && Date.now() - opened > SHORT_MILLISECONDS) startTicker();
      return done < total ? beginTicking(printable(scrub(`${subject}: ${doing}`, "message")), blocked) : endTicking();
    }
    blocked = undefined;
    began ??= Date.now();
    if (done >= total) {
      bar?.stop();
      [bar, began] = [undefined, undefined];
    } else if (Date.now() - began > PATIENCE_SECONDS * 1e3) {
      if (!bar && !process.stderr.isTTY) say(`  ${subject}: ${doing}, ${total.toLocaleString("en")} in all`);
      bar ??= new Progress(subject, true, began);
      bar.step(done, total, doing);
    }
  };
}
