import type * as Neo4j from "neo4j-driver";
import { codeOf, messageOf } from "../../errors.js";
import { exhaustionIn } from "../../operations/exhaustion.js";
import { SystemFailure } from "../../operations/reply.js";
import type { Value } from "../../operations/value.js";
import { scrub } from "../../secrets/scrub.js";
import type { Parameters } from "../database/inva/view.js";
import { requirePackage } from "../packages.js";
import { settlesWithin } from "../process/deadline.js";

/** How to reach a server. */
export interface BoltServer {
  readonly name: string;
  readonly boltUrl: string;
  readonly database?: string;
  readonly credentials?: { readonly user: string; readonly password: string };
  /** Of the neo4j-driver package. */
  readonly driverFolder: string;
}

export interface Statement {
  readonly text: string;
  readonly parameters?: Parameters;
  /** The server is asked to refuse any write. */
  readonly readOnly?: boolean;
}

export interface BoltResult {
  readonly columns: readonly string[];
  readonly rows: Value[][];
  readonly seconds: number;
}

/** Sends one statement, within a time that the caller has fixed. */
export type Ask = (text: string, parameters?: Parameters) => Promise<Value[][]>;

const FETCH_ALL = -1;
const CLOSE_SECONDS = 5;
/** Neo4j's code, and Memgraph's message, for a transaction that the server ended as late. */
const LATE = /TransactionTimedOut|transaction timeout/;
const OUT_OF_MEMORY = /OutOfMemory|Memory limit exceeded/;

/** Statements that together have this long. `spent` is the sum of their round trips. */
export function within(send: BoltClient["send"], timeoutSeconds: number): { readonly ask: Ask; spent(): number } {
  let spent = 0;
  const ask: Ask = async (text, parameters) => {
    const { rows, seconds } = await send({ text, parameters }, timeoutSeconds - spent);
    spent += seconds;
    return rows;
  };
  return { ask, spent: () => spent };
}

/**
 * The official driver. A statement commits by itself, unless it comes between `BEGIN TRANSACTION` and `COMMIT` or
 * `ROLLBACK`. Integers are bigints both ways, as in `Value`.
 */
export class BoltClient {
  readonly #driver: Neo4j.Driver;
  /** Each session that the server may still be working for, and whether that work may write. */
  readonly #open = new Map<Neo4j.Session, { readonly writes: boolean; closing?: Promise<void> }>();
  #transaction: { readonly session: Neo4j.Session; readonly work: Neo4j.Transaction } | undefined;
  #closed = false;

  constructor(private readonly server: BoltServer) {
    const { auth, driver } = requirePackage<typeof Neo4j>(server.driverFolder);
    const { credentials } = server;
    // A hidden retry would be timed as one request.
    const manner = { useBigInt: true, telemetryDisabled: true, disableAutoCommitRetries: true };
    this.#driver = driver(server.boltUrl, credentials && auth.basic(credentials.user, credentials.password), manner);
  }

  async send({ text, parameters, readOnly = false }: Statement, timeoutSeconds: number): Promise<BoltResult> {
    const { name, database } = this.server;
    if (this.#closed) throw new SystemFailure("error", `the connection to ${name} has been closed`, "unsettled");
    const late = (): SystemFailure => new SystemFailure("timeout", `${name} did not answer in time`, "unsettled");
    if (timeoutSeconds <= 0) throw late();
    const defaultAccessMode = readOnly ? "READ" : "WRITE";
    const session =
      this.#transaction?.session ?? this.#driver.session({ database, defaultAccessMode, fetchSize: FETCH_ALL });
    if (!this.#transaction) this.#open.set(session, { writes: !readOnly });

    const start = performance.now();
    const running = this.#run(session, { text, parameters, readOnly }, Math.ceil(timeoutSeconds * 1000));
    const ended = running.then((result) => ({ ...result, seconds: (performance.now() - start) / 1000 }));
    try {
      if (!(await settlesWithin(timeoutSeconds, ended.catch(ignore)))) throw late();
      const { columns = [], records = [], seconds } = await ended;
      return { columns, rows: records.map((record) => [...record.values()] as Value[]), seconds };
    } catch (error) {
      this.#transaction = undefined;
      throw error instanceof SystemFailure ? error : this.#failure(error);
    } finally {
      if (session !== this.#transaction?.session) void this.#end(session);
    }
  }

  async #run(
    session: Neo4j.Session,
    { text, parameters, readOnly }: Statement,
    timeout: number,
  ): Promise<{ columns?: string[]; records?: Neo4j.Record[] }> {
    const work = this.#transaction?.work;
    if (!work && !readOnly && text === "BEGIN TRANSACTION") {
      const begun = session.beginTransaction({ timeout });
      this.#transaction = { session, work: begun };
      await begun;
      return {};
    }
    if (work && (text === "COMMIT" || text === "ROLLBACK")) {
      this.#transaction = undefined;
      await (text === "COMMIT" ? work.commit() : work.rollback());
      return {};
    }
    const result = work ? work.run(text, parameters) : session.run(text, parameters, { timeout });
    return { records: (await result).records, columns: await result.keys() };
  }

  within(timeoutSeconds: number): ReturnType<typeof within> {
    return within((statement, seconds) => this.send(statement, seconds), timeoutSeconds);
  }

  /** Cancels what is under way, and says whether the server has confirmed that all of it has ended. */
  settle(seconds: number): Promise<boolean> {
    this.#transaction = undefined;
    return settlesWithin(seconds, Promise.all([...this.#open.keys()].map((session) => this.#end(session))));
  }

  /** @returns whether every write is known to have ended */
  async close(graceSeconds = 0): Promise<boolean> {
    this.#closed = true;
    await this.settle(graceSeconds);
    const ended = ![...this.#open.values()].some(({ writes }) => writes);
    await settlesWithin(CLOSE_SECONDS, this.#driver.close().catch(ignore));
    return ended;
  }

  /** Closing a session that is at work sends RESET, which the server answers once that work has ended. */
  async #end(session: Neo4j.Session): Promise<void> {
    const state = this.#open.get(session);
    if (!state) return;
    state.closing ??= session.close().catch(ignore);
    await state.closing;
    this.#open.delete(session);
  }

  #failure(error: unknown): SystemFailure {
    const { name } = this.server;
    const code = String(codeOf(error));
    const refused = code.includes(".Security.") || code.includes("Unauthenticated");
    const said = messageOf(error);
    const message = `${name}: ${scrub(said, "echo")}${refused ? "; check user and passwordEnv in assay.yaml" : ""}`;
    if (LATE.test(`${code} ${said}`)) return new SystemFailure("timeout", message, "unsettled");
    // Only the server's own refusals have dotted codes. After any other, nothing is known of the request.
    const state = code.includes(".") ? "ready" : "unsettled";
    return new SystemFailure(
      "error",
      message,
      state,
      OUT_OF_MEMORY.test(`${code} ${said}`) ? "memory" : exhaustionIn(said),
    );
  }
}

function ignore(): void {}
