import { messageOf } from "../../errors.js";
import type { Network } from "../../operations/inva/network.js";
import { readNetwork } from "../../operations/inva/network-files.js";
import type { Handlers } from "../../operations/inva/requests.js";
import type { Request } from "../../operations/operation.js";
import { type Reply, SystemFailure, type TaskReply } from "../../operations/reply.js";
import type { GraphShape } from "../../operations/session.js";
import type { Task } from "../../reference/task.js";
import { isOurFault } from "../blame.js";
import { cypherOffer, View } from "../database/inva/view.js";
import { rowsReply } from "../database/rows.js";
import { DatabaseTasks, unsupported } from "../database/tasks.js";
import type { Explorer } from "../explorer.js";
import type { KernelOffer, PreparedRequest } from "../system.js";
import { type BoltResult, type Statement, within } from "./client.js";
import type { BoltDatabase, Product } from "./product.js";

/** What a run does with a Bolt server. */
export interface Use {
  readonly name: string;
  readonly product: Product;
  /** The name of whatever the run makes besides its data. */
  readonly own: string;
  /** Of a new node. */
  readonly labels: string;
  /** For the algorithms of a kernel. */
  readonly threads?: number;
  /** The file of its loads, from src/systems. */
  readonly loader: string;
}

/** What is asked in the same way of every Bolt server, whoever started and loaded it. */
export abstract class BoltQueries {
  readonly graphFormat = "pairs";
  readonly kernels: readonly KernelOffer[];
  readonly explorer: Explorer;
  readonly #tasks: DatabaseTasks<BoltDatabase>;
  /** Of the task or the interaction that is under way. */
  #work = this.within(0);

  constructor(protected readonly use: Use) {
    const { product, own, threads } = use;
    const rows: BoltDatabase["rows"] = async (text) =>
      (await this.#work.ask(text)).map((row) => row.map((cell) => Number(cell ?? Number.NaN)));
    this.#tasks = new DatabaseTasks(product.kernels, { own, threads, rows });
    this.kernels = this.#tasks.offers;
    this.explorer = this.#explorer();
  }

  prepare({ dialect, form, text, parameters }: Request): PreparedRequest {
    const send = async (timeoutSeconds: number): Promise<Reply> => {
      if (dialect !== "cypher") unsupported(`${this.use.name} does not speak ${dialect}`);
      const readOnly = form !== "update";
      const refusal = readOnly ? undefined : this.refusalOf();
      if (refusal) unsupported(refusal);
      const { columns, rows, seconds } = await this.send({ text, parameters, readOnly }, timeoutSeconds);
      const { mediaType, body } = rowsReply(columns, rows);
      return { seconds, mediaType, body: Buffer.from(body) };
    };
    return { text, rewrites: [], send };
  }

  async runTask(task: Task, timeoutSeconds: number): Promise<TaskReply> {
    this.#work = this.within(timeoutSeconds, !this.use.product.kernelsWrite);
    // As for an adapter in a process of its own, rows that make no result are the system's error.
    const answer = await this.#tasks.run(task).catch((error: unknown) => {
      throw error instanceof SystemFailure || isOurFault(error) ? error : new SystemFailure("error", messageOf(error));
    });
    const { seconds: _, conversions = [], ...result } = answer;
    // The server streams its rows as it finds them, so no clock of its own stops with the result in memory.
    return { result, seconds: this.#work.spent(), conversions };
  }

  async noop(timeoutSeconds: number): Promise<number> {
    return (await this.send({ text: "RETURN 1", readOnly: true }, timeoutSeconds)).seconds;
  }

  protected abstract send(statement: Statement, timeoutSeconds: number): Promise<BoltResult>;

  /** Why updates are not sent, if they are not. */
  protected refusalOf(): string | undefined {
    return undefined;
  }

  /** @returns the seconds that the load took */
  protected abstract loadNetwork(network: Network, timeoutSeconds: number): Promise<number>;

  protected within(timeoutSeconds: number, readOnly = false): ReturnType<typeof within> {
    return within((statement, seconds) => this.send({ ...statement, readOnly }, seconds), timeoutSeconds);
  }

  /** Tells the kernels what they will run on. */
  protected holds(graph: GraphShape): void {
    this.#tasks.loaded(graph);
  }

  #explorer(): Explorer {
    const { product, own, labels, loader } = this.use;
    let loaded: { readonly view: View; readonly handlers: Handlers } | undefined;
    return {
      offer: cypherOffer((view) => product.handlers(view, own), ["bolt/queries.ts", loader, ...product.sources]),
      load: async (files, timeoutSeconds) => {
        const network = await readNetwork(files);
        const view = new View((text, parameters) => this.#work.ask(text, parameters), network.directed, labels);
        loaded = { view, handlers: product.handlers(view, own) };
        return this.loadNetwork(network, timeoutSeconds);
      },
      send: async (request, timeoutSeconds) => {
        if (!loaded) throw new Error("no network has been loaded");
        this.#work = this.within(timeoutSeconds);
        const { text, conversions, ...answer } = await loaded.view.answer(loaded.handlers, request);
        return { answer, text, conversions, seconds: this.#work.spent() };
      },
    };
  }
}
