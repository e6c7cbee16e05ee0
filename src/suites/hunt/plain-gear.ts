import { runInNewContext } from "node:vm";
import type { Referee } from "../../operations/reference/judging.js";
import type { Question, Ruling } from "../../operations/reference/question.js";
import type { Quad } from "../../reference/sparql/dataset.js";
import { plain } from "../../reference/sparql/plain.js";
import { refereeOn, SMALL_QUADS, type Table } from "./case.js";

/** A small case gets this long in our thread, which spares the start of another. */
const QUICK_MILLISECONDS = 1000;

/** The plain gear on some data, within the reference's budget. Once it has had no answer, the indexed gear stands in. */
export class PlainGear implements Referee {
  /** Why the indexed gear has stood in, if it has. */
  lapse?: string;
  #quick?: Referee;

  constructor(
    private readonly table: Table,
    private readonly quads: readonly Quad[],
    private readonly indexed: Referee,
  ) {
    if (quads.length <= SMALL_QUADS) this.#quick = refereeOn(quads, plain);
  }

  get data(): Referee["data"] {
    return this.indexed.data;
  }

  async ask(question: Question): Promise<Ruling> {
    if (this.lapse === undefined) {
      const ruling = await (this.#quickly(question) ?? (await this.table.reference(this.quads, "plain")).ask(question));
      if (!("refusal" in ruling)) return ruling;
      this.lapse = ruling.refusal;
    }
    return this.indexed.ask(question);
  }

  /** Even a few triples can give a product of patterns that never ends, and only `vm` can stop work in this thread. */
  #quickly(question: Question): Promise<Ruling> | undefined {
    try {
      return runInNewContext("quick?.ask(question)", { quick: this.#quick, question }, { timeout: QUICK_MILLISECONDS });
    } catch (error) {
      // It is no `Error` of our context.
      if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
      this.#quick = undefined;
      return undefined;
    }
  }
}
