import { InputError } from "../../errors.js";
import { CellError, type Cells, type CellTypes } from "../../operations/cell.js";
import type { Sender } from "../../operations/exchange.js";
import type { Dialect, Request } from "../../operations/operation.js";
import { SystemFailure } from "../../operations/reply.js";
import { typedRows } from "../../operations/typed-rows.js";
import { requestsOf } from "./placeholders.js";
import type { QueryPack } from "./queries.js";
import type { Client } from "./workload.js";

/** An answer whose columns are not the declared ones is the system's fault, or its query's. */
export async function selectRows(sender: Sender, request: Request, columns: CellTypes): Promise<Cells[]> {
  const answer = await sender.select(request);
  try {
    return typedRows(answer, columns);
  } catch (error) {
    if (!(error instanceof CellError)) throw error;
    throw new SystemFailure("error", `the answer does not have the operation's columns: ${error.message}`);
  }
}

/** The client of one execution. */
export class PackClient implements Client {
  readonly dialect: Dialect;
  private inTransaction = false;

  constructor(
    private readonly pack: QueryPack,
    private readonly sender: Sender,
    private readonly preloaded: boolean,
  ) {
    this.dialect = pack.dialect;
  }

  async select(file: string, values: Cells, columns: CellTypes): Promise<Cells[]> {
    const requests = this.requests(file, "select", values);
    for (const request of requests.slice(0, -1)) await this.sender.update(request);
    return selectRows(this.sender, requests.at(-1) as Request, columns);
  }

  async update(file: string, values: Cells): Promise<void> {
    const requests = this.requests(file, "update", values);
    const send = async (): Promise<"commit"> => {
      for (const request of requests) await this.sender.update(request);
      return "commit";
    };
    await (requests.length > 1 && !this.inTransaction ? this.transaction(send) : send());
  }

  /** After a failure the transaction stays open, but nothing more is asked of a system whose write has failed. */
  async transaction(work: () => Promise<"commit" | "rollback">): Promise<"commit" | "rollback"> {
    const { dialect } = this;
    if (dialect === "sparql") throw new SystemFailure("unsupported", "the SPARQL protocol has no transactions");
    await this.sender.update({ dialect, form: "update", text: "BEGIN TRANSACTION" });
    this.inTransaction = true;
    const end = await work();
    this.inTransaction = false;
    await this.sender.update({ dialect, form: "update", text: end.toUpperCase() });
    return end;
  }

  private requests(file: string, form: "select" | "update", values: Cells): Request[] {
    const template = this.pack.text(file);
    if (template === undefined) throw new Error(`there is no query file ${file} in ${this.dialect}`);
    const requests = requestsOf(template, this.dialect, form, values);
    if (requests.length === 0) throw new InputError(`the query file ${file} is empty`, "write its query, or remove it");
    const user = this.preloaded ? "unconfined" : "confined";
    return this.pack.isTheirs(file) ? requests.map((request) => ({ ...request, user })) : requests;
  }
}
