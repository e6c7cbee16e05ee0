import { InputError } from "../../errors.js";
import type { Request } from "../../operations/operation.js";
import { type Reply, SystemFailure } from "../../operations/reply.js";
import type { RdfFile } from "../../operations/session.js";
import { tripleCount } from "../../runner/cold-then-warm.js";
import { countData } from "../../runner/count.js";
import { bulkSeconds, type SessionOptions } from "../../runner/session.js";
import type { Connection, StartOptions, System } from "../../systems/system.js";
import type { Oracle } from "./sources.js";

/** A system that is asked before any run, outside any clock. It starts when it is first needed. */
export class SystemOracle implements Oracle {
  readonly name: string;
  #connection: Connection | undefined;
  /** What must be put right before the next request. */
  #owed: "recovery" | "reload" | undefined;
  #lost: SystemFailure | undefined;
  readonly #interrupt = (): void => void this.#connection?.stop().catch(() => {});

  constructor(
    private readonly system: System,
    private readonly file: RdfFile | undefined,
    private readonly options: SessionOptions & Pick<StartOptions, "leftovers">,
  ) {
    this.name = system.name;
  }

  async ask(request: Request): Promise<Reply> {
    try {
      return await (await this.#ready()).prepare(request).send(this.options.timeoutSeconds);
    } catch (error) {
      this.options.signal.throwIfAborted();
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
    this.options.signal.removeEventListener("abort", this.#interrupt);
    await this.#connection?.stop();
  }

  get #bulkSeconds(): number {
    return bulkSeconds(this.options.timeoutSeconds, this.file);
  }

  async #ready(): Promise<Connection> {
    this.options.signal.throwIfAborted();
    if (this.#lost) throw this.#lost;
    const connection = this.#connection ?? (await this.#start());
    if (!this.#owed) return connection;
    try {
      const emptied =
        this.#owed === "recovery" && (await connection.recover(this.options.timeoutSeconds)) === "emptied";
      if (this.file && !emptied) await connection.clear(this.#bulkSeconds);
      if (this.file) await connection.load(this.file, this.#bulkSeconds);
    } catch (error) {
      if (error instanceof SystemFailure) this.#lost = error;
      throw error;
    }
    this.#owed = undefined;
    return connection;
  }

  async #start(): Promise<Connection> {
    const { file, options } = this;
    try {
      const connection = await this.system.start({ ...options, preloaded: !file });
      this.#connection = connection;
      options.signal.addEventListener("abort", this.#interrupt);
      if (!file) return connection;
      await connection.load(file, this.#bulkSeconds);
      const { failure } = await countData(connection, tripleCount(file.triples), file, this.#bulkSeconds);
      if (!failure) return connection;
      throw new SystemFailure("error", failure.explanation.message);
    } catch (error) {
      options.signal.throwIfAborted();
      if (!(error instanceof SystemFailure)) throw error;
      const fix = "put that right, or name another system with --oracle";
      throw new InputError(`${this.name} cannot give reference answers or parameters: ${error.message}`, fix);
    }
  }
}
