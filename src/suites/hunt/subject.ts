import { readRequest } from "../../curation/judged-trial.js";
import type { Request } from "../../operations/operation.js";
import { insertionOf, nQuads } from "../../operations/quads.js";
import { type Referee, referenceStandard } from "../../operations/reference/judging.js";
import { type Question, STATE_QUERIES } from "../../operations/reference/question.js";
import { sizeOf } from "../../reference/sparql/allowed.js";
import type { Quad } from "../../reference/sparql/dataset.js";
import { type Attempt, type Failure, failed } from "../../runner/attempt.js";
import type { Session } from "../../runner/session.js";
import { queryFormOf } from "../../sparql-tokens.js";
import type { Case, Table } from "./case.js";

/** A real load restarts a managed store, so data up to this size is swapped by an update. */
const SWAPPED_QUADS = 2000;
/** A drawn request with a longer answer is a product of its patterns, which shows nothing that a smaller one does not. */
const MOST_DRAWN_ROWS = 500;

const updateOf = (text: string): Request => ({ dialect: "sparql", form: "update", text, user: "confined" });

/** `passed` also where nothing could be shown. `unasked` where the standard leaves it open, or the system cannot be asked. */
export type Tried = Failure | { readonly outcome: "passed"; readonly empty: boolean } | { readonly outcome: "unasked" };

export const hasFailed = (tried: Tried): tried is Failure => "explanation" in tried;
const UNASKED: Tried = { outcome: "unasked" };

export interface Manner {
  readonly seconds?: number;
  /** In place of the indexed gear. */
  readonly referee?: Referee;
  /** It may be passed over for the size of its answer, with a chance of keeping an empty one. */
  readonly drawn?: { readonly keepsEmpty: boolean };
}

/** A system that is put one case after another. It is sent nothing but what the reference has one answer to. */
export class Subject {
  /** Whether it can hold named graphs of ours. */
  graphs = true;
  #held: readonly Quad[] | undefined;
  /** Of what it was last given, even if a request has changed that since. */
  #size = 0;

  constructor(
    readonly session: Session,
    private readonly table: Table,
  ) {}

  get updates(): boolean {
    return this.session.supports("sparql-update");
  }

  /** Loads it for the first time, which shows whether it has named graphs. */
  async open(): Promise<void> {
    const quads: Quad[] = [
      ["<urn:s>", "<urn:p>", "<urn:o>"],
      ["<urn:s>", "<urn:p>", "<urn:o>", "<urn:g>"],
    ];
    await this.#hold(quads);
    this.graphs = this.session.alive && (await this.#send(readRequest(STATE_QUERIES.named))).outcome !== "unsupported";
  }

  async try({ quads, text }: Case, { seconds, drawn, ...manner }: Manner = {}): Promise<Tried> {
    const referee = manner.referee ?? (await this.table.referee(quads));
    const isUpdate = queryFormOf(text) === undefined;
    const questions: Question[] = isUpdate ? this.#states.map((state) => ({ text: state, after: text })) : [{ text }];
    let rows = 0;
    for (const question of questions) {
      const ruling = await referee.ask(question);
      if ("refusal" in ruling) return UNASKED;
      const { expected } = ruling;
      if (expected.form !== "digest" && expected.doubt && (drawn || !expected.doubt.bounds)) return UNASKED;
      rows += expected.form === "digest" ? expected.summary.size : sizeOf(expected);
    }
    if (drawn && (rows > MOST_DRAWN_ROWS || (rows === 0 && !drawn.keepsEmpty))) return UNASKED;
    if ((isUpdate && !this.updates) || !(await this.#hold(quads))) return UNASKED;

    const filed = (failure: Failure, query: Request): Tried => {
      const filing = { ...failure.explanation.filing, query, update: isUpdate ? text : undefined, data: nQuads(quads) };
      const request = isUpdate ? text : failure.explanation.request;
      return failure.outcome === "unsupported"
        ? UNASKED
        : { ...failure, explanation: { ...failure.explanation, request, filing } };
    };
    if (isUpdate) {
      const sent = await this.#send(updateOf(text), seconds);
      this.#held = undefined;
      if (failed(sent)) return filed(sent, readRequest(STATE_QUERIES.default));
    }
    for (const question of questions) {
      const request = readRequest(question.text);
      const attempt = await this.#send(request, seconds, referee, question);
      if (failed(attempt)) return filed(attempt, request);
    }
    return { outcome: "passed", empty: rows === 0 };
  }

  /** Loads the data as a replay will. A swap can leave something behind, such as an empty graph or a cached plan. */
  async reload(quads: readonly Quad[]): Promise<void> {
    await this.session.load(await this.table.file(quads));
    [this.#held, this.#size] = [quads, quads.length];
  }

  /** Reads all of some data back. @returns the case that shows that it holds something else */
  async readBack(quads: readonly Quad[]): Promise<Case | undefined> {
    for (const text of this.#states) if (hasFailed(await this.try({ quads, text }))) return { quads, text };
    return undefined;
  }

  get #states(): string[] {
    return [STATE_QUERIES.default, ...(this.graphs ? [STATE_QUERIES.named] : [])];
  }

  async #send(request: Request, seconds?: number, referee?: Referee, question?: Question): Promise<Attempt> {
    const { session } = this;
    const standard = referee && question && referenceStandard(referee, question);
    const attempt = await session.ask(
      "a request",
      { kind: "read", parameters: {}, request, standard },
      seconds ?? session.options.timeoutSeconds,
    );
    if (failed(attempt) && attempt.unsettled) this.#held = undefined;
    return attempt;
  }

  async #hold(quads: readonly Quad[]): Promise<boolean> {
    const { session } = this;
    if (!session.alive || this.#held === quads) return session.alive;
    const swaps = this.updates && !session.empty && Math.max(quads.length, this.#size) <= SWAPPED_QUADS;
    if (swaps && (await this.#swap(quads))) [this.#held, this.#size] = [quads, quads.length];
    else await this.reload(quads);
    return session.alive;
  }

  async #swap(quads: readonly Quad[]): Promise<boolean> {
    // A graph that is only emptied may still be listed.
    const emptying = this.graphs ? "DROP SILENT ALL" : "DELETE WHERE { ?s ?p ?o }";
    if (failed(await this.#send(updateOf(emptying), this.session.bulkSeconds))) return false;
    return quads.length === 0 || !failed(await this.#send(updateOf(insertionOf(quads)), this.session.bulkSeconds));
  }
}
