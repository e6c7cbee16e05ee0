import { type ChildProcess, fork } from "node:child_process";
import type { OnProgress } from "../../src/evidence/catalogue.js";
import { packageFile } from "../../src/package.js";
import { Refusal } from "../refusal.js";
import type { Answer, Damage, EngineMessage, Job, Setup } from "./messages.js";

/** Replacing an engine costs what it has loaded, so a query that nobody waits for may still finish if it is quick. */
const ABANDONED_MILLISECONDS = 500;

export interface Request {
  readonly job: Job;
  /** Aborts when the client has gone. */
  readonly signal?: AbortSignal;
  resolve(answer: Answer): void;
  reject(error: unknown): void;
}

export interface EngineEvents {
  /** It has become idle, or has ended. */
  changed(): void;
  damaged(file: Damage): void;
  readonly progress: OnProgress;
}

/** One child process that answers queries, seen from the service. */
export class Engine {
  state: "loading" | "idle" | "busy" | "ended" = "loading";
  /** When its query began to run, by `performance.now()`. */
  runningSince?: number;
  /** When it began to load what its query needs. */
  pausedSince?: number;
  /** Known once it is ready: its memory, without that of a query. */
  residentBytes?: number;
  readonly exited: Promise<void>;
  private readonly child: ChildProcess;
  /** The milliseconds that its query had run for when it was paused. */
  private used = 0;
  private request?: Request;
  private timers: NodeJS.Timeout[] = [];

  /** @param listed the engine reads the ledger's catalogue once this has settled, and loads its own code meanwhile */
  constructor(
    private readonly setup: Setup,
    private readonly events: EngineEvents,
    listed: Promise<unknown>,
  ) {
    this.child = fork(packageFile("dist/server/engine/child.js"), {
      serialization: "advanced",
      // In kilobytes. With the default, a query near the limit of depth can overflow the stack.
      execArgv: ["--stack-size=3900"],
      env: { ...process.env, ASSAY_TOKEN: undefined },
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    this.child.on("message", (message: EngineMessage) => this.receive(message));
    this.exited = new Promise((resolve) => {
      this.child.on("error", (error) => resolve(this.end(error)));
      this.child.on("exit", (code, signal) => resolve(this.end(this.causeOfDeath(code, signal))));
    });
    void listed.then(() => this.state === "ended" || this.child.send(setup));
  }

  run(request: Request): void {
    this.state = "busy";
    this.request = request;
    this.child.send(request.job);
  }

  /** Ends the process, and fails its query with a cause. */
  end(cause?: unknown): void {
    if (this.state === "ended") return;
    this.state = "ended";
    this.child.kill("SIGKILL");
    // No bar stays behind for work that it was in the middle of.
    this.events.progress("", 0, 0);
    this.release()?.reject(cause);
    this.events.changed();
  }

  /** The watchdog kills; V8 aborts when its heap is full. */
  private causeOfDeath(code: number | null, signal: NodeJS.Signals | null): Error {
    if (signal !== "SIGKILL" && signal !== "SIGABRT") return new Error(`a query engine ended with ${signal ?? code}`);
    return new Refusal(
      422,
      `the query needed more than ${this.setup.limits.memoryMegabytes} MB of memory, and was stopped`,
      "join, sort or group fewer rows; `assay serve --max-memory` sets the limit",
    );
  }

  private release(): Request | undefined {
    const { request } = this;
    this.pause();
    [this.request, this.pausedSince, this.used] = [undefined, undefined, 0];
    return request;
  }

  private pause(): void {
    for (const timer of this.timers.splice(0)) clearTimeout(timer);
    this.pausedSince = performance.now();
    this.used += this.pausedSince - (this.runningSince ?? this.pausedSince);
    this.runningSince = undefined;
  }

  private watch(): void {
    const { seconds } = this.setup.limits;
    const message = `the query timed out after ${seconds} s, and was stopped`;
    const fix = "narrow the query; `assay serve --timeout` sets the limit";
    const signal = this.request?.signal;
    [this.runningSince, this.pausedSince] = [performance.now(), undefined];
    this.timers = [
      setTimeout(() => this.end(new Refusal(503, message, fix)), seconds * 1000 - this.used),
      setInterval(() => signal?.aborted && this.end(signal.reason), ABANDONED_MILLISECONDS),
    ];
  }

  private receive(message: EngineMessage): void {
    if (this.state === "ended") return;
    if ("residentBytes" in message) this.residentBytes = message.residentBytes;
    if (message.kind === "started") this.watch();
    else if (message.kind === "paused") this.pause();
    else if (message.kind === "damaged") for (const file of message.files) this.events.damaged(file);
    else if (message.kind === "progress") this.events.progress(...message.step);
    else if (message.kind === "ready") this.rest();
    else {
      const request = this.release();
      if (message.kind === "answer") request?.resolve(message.answer);
      else request?.reject(new Refusal(message.status, message.message, message.fix));
      if (message.spent) this.end();
      else this.rest();
    }
  }

  private rest(): void {
    this.state = "idle";
    this.events.changed();
  }
}
