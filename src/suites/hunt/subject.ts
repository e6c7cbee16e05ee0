import { readRequest } from "../../curation/judged-trial.js";
import type { Request } from "../../operations/operation.js";
import { insertionOf, isRdf12, nQuads, portionsOf } from "../../operations/quads.js";
import type { Referee } from "../../operations/reference/judging.js";
import { type Question, STATE_QUERIES, type State, stateAfter } from "../../operations/reference/question.js";
import type { Standard } from "../../operations/standard.js";
import { sizeOf } from "../../reference/sparql/allowed.js";
import type { Quad } from "../../reference/sparql/dataset.js";
import { type Attempt, type Failure, failed } from "../../runner/attempt.js";
import type { Session } from "../../runner/session.js";
import { type Case, isUpdate, type Rules, type Table } from "./case.js";
import { standardOf } from "./judging.js";
import { complaintOf, offer, riskOf } from "./malformed.js";

/** A real load restarts a managed store, so data up to this size is swapped by an update, and more in portions of it. */
const SWAPPED_QUADS = 2000;
/** What a store is taken to insert in a second, to choose between many portions and a slow restart. */
const QUADS_A_SECOND = 5000;
/** A drawn request with a longer answer is a product of its patterns, which shows nothing that a smaller one does not. */
const MOST_DRAWN_ROWS = 500;

const updateOf = (text: string): Request => ({ dialect: "sparql", form: "update", text, user: "confined" });

/** `passed` also where nothing could be shown, which `open` then explains. `unasked` where the standard leaves it open, or the system cannot be asked. */
export type Tried =
  | Failure
  | { readonly outcome: "passed"; readonly empty: boolean; readonly open?: string }
  | { readonly outcome: "unasked"; readonly why: string };

export const hasFailed = (tried: Tried): tried is Failure => "explanation" in tried;
const unasked = (why: string): Tried => ({ outcome: "unasked", why });
const LOST = unasked("the system was lost");
const NOT_TAKEN = unasked("the system does not take its data, which is RDF 1.2");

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
  /** The updates that it has been sent since. */
  #applied: readonly string[] | undefined;
  /** Of what it was last given, even if a request has changed that since. */
  #size = 0;
  /** The least time that a load with a restart has taken. */
  #reloadSeconds: number | undefined;

  constructor(
    readonly session: Session,
    readonly table: Table,
    /** A `preloaded` endpoint holds the data of every case already, and is only read. */
    readonly reach: { readonly managed: boolean; readonly preloaded?: boolean },
  ) {}

  get updates(): boolean {
    return this.session.supports("sparql-update");
  }

  /** Loads it for the first time, which shows whether it has named graphs. */
  async open(): Promise<void> {
    this.graphs = !this.reach.preloaded;
    if (this.reach.preloaded) return;
    const quads: Quad[] = [
      ["<urn:s>", "<urn:p>", "<urn:o>"],
      ["<urn:s>", "<urn:p>", "<urn:o>", "<urn:g>"],
    ];
    await this.#hold(quads);
    this.graphs = this.session.alive && (await this.#send(readRequest(STATE_QUERIES.named))).outcome !== "unsupported";
  }

  async try(one: Case, manner: Manner = {}): Promise<Tried> {
    const tried = await (one.rules?.malformed ? this.#offer(one, manner) : this.#judge(one, manner));
    if (!hasFailed(tried)) return tried;
    if (tried.outcome === "unsupported") return unasked(tried.explanation.message);
    const { quads, before = [], text, rules } = one;
    const { entailment: _, ...query } = tried.explanation.filing?.query ?? readRequest(text);
    const writes = rules?.malformed?.update ?? isUpdate(text);
    const updates = writes ? [...before, text] : before;
    // A folder of queries takes one update and some data, and judges as the reference does.
    const isPlain = !rules && updates.length <= 1 && quads.length > 0;
    const filing = {
      ...tried.explanation.filing,
      query: writes && query.text === text ? readRequest(STATE_QUERIES.default) : query,
      update: updates.join(" ;\n") || undefined,
      data: this.reach.preloaded ? undefined : nQuads(quads),
      trail: isPlain ? undefined : { ...rules, requests: [...before, text] },
    };
    const request = updates.length > 0 ? [...before, text].join("\n\n") : tried.explanation.request;
    return { ...tried, explanation: { ...tried.explanation, request, filing } };
  }

  async #judge(one: Case, { seconds, drawn, ...manner }: Manner): Promise<Tried> {
    const { quads, before, text, rules = {} } = one;
    const writes = isUpdate(text);
    if ((writes || before) && !this.updates) return unasked("the system takes no updates");
    if (rules.entailment && !this.session.supports("rdfs-entailment")) return unasked("it needs RDFS entailment");
    const referee = manner.referee ?? (await this.table.referee(quads));
    const rdfs = rules.entailment !== undefined || this.session.connection.entails;
    // One by one, since two updates may use the same label for a blank node, and one request may not.
    const state = before?.reduce<State | undefined>(stateAfter, undefined);
    const { owl, version } = rules;
    const common = { ...(rdfs && { rdfs }), ...(owl && { owl }), ...(version && { version }), ...(state && { state }) };
    const questions: Question[] = writes
      ? this.#states.map((query) => ({ ...common, text: query, after: text }))
      : [{ ...common, text }];
    let rows = 0;
    for (const question of questions) {
      const ruling = await referee.ask(question);
      if ("refusal" in ruling) return unasked(`the reference has no answer: ${ruling.refusal}`);
      const { expected } = ruling;
      if (expected.form !== "digest" && expected.doubt && (drawn || !expected.doubt.bounds))
        return unasked(`the standard leaves its answer open: ${expected.doubt.why}`);
      rows += expected.form === "digest" ? expected.summary.size : sizeOf(expected);
    }
    if (drawn && (rows > MOST_DRAWN_ROWS || (rows === 0 && !drawn.keepsEmpty))) return unasked("it shows little");
    if (!(await this.#hold(quads, before))) return this.session.alive ? NOT_TAKEN : LOST;

    for (const update of [...(this.#applied === before ? [] : (before ?? [])), ...(writes ? [text] : [])]) {
      const sent = await this.#send(updateOf(update), seconds);
      this.#held = undefined;
      if (failed(sent)) return sent;
    }
    if (!writes) [this.#held, this.#applied] = [quads, before];
    let open: string | undefined;
    for (const question of questions) {
      const user = this.reach.preloaded ? "unconfined" : "confined";
      const request: Request = { ...readRequest(question.text), user, entailment: rules.entailment };
      const attempt = await this.#send(request, seconds, standardOf(referee, question, rules));
      if (attempt.outcome === "unchecked") open ??= attempt.notes?.find((note) => note.startsWith("unchecked"));
      if (!failed(attempt)) continue;
      const filing = { ...attempt.explanation.filing, query: request };
      return { ...attempt, explanation: { ...attempt.explanation, filing } };
    }
    return { outcome: "passed", empty: rows === 0, open };
  }

  async #offer(one: Case, { seconds = this.session.options.timeoutSeconds }: Manner): Promise<Tried> {
    const { quads, text, rules } = one;
    const update = rules?.malformed?.update ?? false;
    if (!complaintOf(one)) return unasked("the reference's parser takes it too");
    const risk = riskOf(text, update, this.reach.managed);
    if (risk) return unasked(risk);
    if (!(await this.#hold(quads))) return LOST;
    const { connection } = this.session;
    const attempt = await this.session.ask(
      "a request",
      { attempt: (allowed) => offer(connection, text, update, allowed) },
      seconds,
    );
    if (update || (failed(attempt) && attempt.unsettled)) this.#held = undefined;
    return failed(attempt) && attempt.outcome !== "error" ? attempt : { outcome: "passed", empty: true };
  }

  /** Loads the data as a replay will. A swap can leave something behind, such as an empty graph or a cached plan. */
  async reload(quads: readonly Quad[]): Promise<void> {
    const { session } = this;
    // A loader need take only RDF 1.1, and one that fails ends the session.
    const inserts = !this.reach.preloaded && this.updates && isRdf12(quads);
    const file = this.reach.preloaded ? undefined : await (inserts ? this.table.emptyFile() : this.table.file(quads));
    const [restarts, started] = [!session.empty, performance.now()];
    if (file) await session.load(file);
    if (restarts) this.#reloadSeconds = Math.min((performance.now() - started) / 1e3, this.#reloadSeconds ?? Infinity);
    const taken = !inserts || (session.alive && (await this.#swap(quads)));
    [this.#held, this.#applied, this.#size] = [taken ? quads : undefined, undefined, quads.length];
  }

  /** Reads all of some data back. @returns the case that shows that it holds something else */
  async readBack(quads: readonly Quad[], { entailsMore }: Rules = {}): Promise<Case | undefined> {
    const version = isRdf12(quads) ? "1.2" : undefined;
    // What a store shows of its own reasoning is no fault of its loading.
    const reasons = entailsMore && this.session.connection.entails;
    const rules: Rules | undefined = reasons ? { version, entailsMore } : version && { version };
    for (const text of this.#states)
      if (hasFailed(await this.try({ quads, text, rules }))) return { quads, text, rules };
    return undefined;
  }

  get #states(): string[] {
    return [STATE_QUERIES.default, ...(this.graphs ? [STATE_QUERIES.named] : [])];
  }

  async #send(request: Request, seconds?: number, standard?: Standard): Promise<Attempt> {
    const { session } = this;
    const attempt = await session.ask(
      "a request",
      { kind: "read", parameters: {}, request, standard },
      seconds ?? session.options.timeoutSeconds,
    );
    if (failed(attempt) && attempt.unsettled) this.#held = undefined;
    return attempt;
  }

  async #hold(quads: readonly Quad[], before?: readonly string[]): Promise<boolean> {
    const { session } = this;
    if (!session.alive || (this.#held === quads && (this.#applied === before || !this.#applied))) return session.alive;
    const most = Math.max(SWAPPED_QUADS, QUADS_A_SECOND * (this.#reloadSeconds ?? 0));
    const swaps = this.updates && !session.empty && Math.max(quads.length, this.#size) <= most;
    if (swaps && (await this.#swap(quads))) [this.#held, this.#applied, this.#size] = [quads, undefined, quads.length];
    else await this.reload(quads);
    return session.alive && this.#held === quads;
  }

  async #swap(quads: readonly Quad[]): Promise<boolean> {
    const portions = portionsOf(quads, SWAPPED_QUADS);
    if (portions.some(({ length }) => length > 2 * SWAPPED_QUADS)) return false;
    // A graph that is only emptied may still be listed.
    const emptying = this.graphs ? "DROP SILENT ALL" : "DELETE WHERE { ?s ?p ?o }";
    if (failed(await this.#send(updateOf(emptying), this.session.bulkSeconds))) return false;
    for (const portion of portions) {
      const insertion = updateOf(insertionOf(portion));
      if (failed(await this.#send(insertion, this.session.bulkSeconds))) return false;
    }
    return true;
  }
}
