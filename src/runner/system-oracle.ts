import { InputError } from "../errors.js";
import type { Request } from "../operations/operation.js";
import { type Reply, SystemFailure } from "../operations/reply.js";
import type { RdfFile } from "../operations/session.js";
import type { System } from "../systems/system.js";
import { admitToRdf } from "./admission.js";
import { checkCount } from "./rdf-checks.js";
import type { RunOptions } from "./run.js";
import { Run } from "./run.js";
import type { Session, SessionOptions } from "./session.js";

/** A system that is asked before any run, outside any clock. It starts when it is first needed. */
export class SystemOracle {
  readonly name: string;
  #run?: Run;
  /** What must be put right before the next request. */
  #owed?: "recovery" | "reload";

  constructor(
    private readonly system: System,
    private readonly file: RdfFile | undefined,
    private readonly options: SessionOptions & Pick<RunOptions, "leftovers">,
  ) {
    this.name = system.name;
  }

  async ask(request: Request): Promise<Reply> {
    const { signal, timeoutSeconds } = this.options;
    const session = this.#run?.session ?? (await this.#start());
    if (this.#owed) await session.recover("an earlier request", this.#owed === "recovery", false);
    this.#owed = undefined;
    const fatal = session.lost && session.tally.firstFailure;
    if (fatal) throw new SystemFailure(fatal.outcome === "timeout" ? "timeout" : "error", fatal.explanation.message);
    try {
      return await session.connection.prepare(request).send(timeoutSeconds);
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof SystemFailure && error.state === "unsettled") this.#owed = "recovery";
      throw error;
    }
  }

  async after<Result>(update: Request, look: () => Promise<Result>): Promise<Result> {
    try {
      await this.ask(update);
      return await look();
    } finally {
      this.#owed ??= "reload";
    }
  }

  async stop(): Promise<void> {
    const stopped = (await this.#run?.finish())?.result.checks.find(({ name }) => name === "stop");
    if (stopped?.explanation) throw new SystemFailure("error", stopped.explanation.message);
  }

  async #start(): Promise<Session> {
    const { file, options } = this;
    this.#run = await Run.start(this.system, { ...options, observer: undefined, operations: [], preloaded: !file });
    const { session } = this.#run;
    if (file && session && admitToRdf(session))
      await session.load(file).then(() => checkCount(session, "after-load", file));
    const cause = this.#run.result().checks.find(({ explanation }) => explanation)?.explanation?.message;
    if (session && cause === undefined) return session;
    const fix = "put that right, or name another system with --oracle";
    throw new InputError(`${this.name} cannot give reference answers or parameters: ${cause}`, fix);
  }
}
