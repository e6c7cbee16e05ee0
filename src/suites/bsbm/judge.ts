/* Checks all that a system answered, once its mixes have ended. */
import { counted } from "../../counted.js";
import type { Read, Write } from "../../operations/operation.js";
import type { Standard } from "../../operations/standard.js";
import { type Attempt, after, type Failure, failed, judge } from "../../runner/attempt.js";
import type { Session } from "../../runner/session.js";
import type { Sent } from "../../runner/transcript.js";
import type { Term } from "../../terms.js";
import { type Concern, concernOf, deletedBy, History, type View } from "./history.js";
import type { BsbmCall } from "./mixes.js";
import { filled } from "./operations.js";
import { type Oracle, standardOf } from "./standard.js";

const COUNT = "count-after-updates";
const NOT_READ_BACK = "unchecked: the store was lost before its updates could be read back";

/** A wrong answer is filed with the earlier updates that bear on it, so that it can be replayed on the data as loaded. */
function filedWith(view: View, failure: Failure): Failure {
  const { explanation } = failure;
  const updates = view.settled();
  if (!explanation.filing || updates.length === 0) return failure;
  const message = `${explanation.message}, after ${counted(updates.length, "update")} that may bear on it`;
  const filing = { ...explanation.filing, update: updates.join(" ;\n") };
  return { ...failure, explanation: { ...explanation, message, filing } };
}

function probe(text: string, oracle: Oracle, view: View): Read {
  const request = { dialect: "sparql", form: "select", text } as const;
  return { kind: "read", parameters: {}, request, standard: standardOf(oracle, [{ text }], view) };
}

/** Asks for the triples of the offer that an update deletes, or of all that it inserts and no update deletes. */
function readBackOf(update: BsbmCall, deleted: ReadonlySet<Term | undefined>): { text: string; concerns: Concern } {
  const offer = deletedBy(update);
  if (offer) {
    const concerns: Concern = ({ request }) => request.text.includes(offer);
    return { text: `SELECT ?p ?o WHERE { ${offer} ?p ?o }`, concerns };
  }
  const subjects = [...new Set(update.request.text.match(/^<[^>]+>/gm))].filter((subject) => !deleted.has(subject));
  const text = `SELECT ?s ?p ?o WHERE { VALUES ?s { ${subjects.join(" ")} } ?s ?p ?o }`;
  return { text, concerns: (other) => other === update };
}

class Judge {
  readonly #history: History;
  readonly #deleted: ReadonlySet<Term | undefined>;

  constructor(
    private readonly session: Session,
    private readonly oracle: Oracle,
    updates: readonly Sent<BsbmCall>[],
  ) {
    this.#history = new History(updates);
    this.#deleted = new Set(updates.map(({ call }) => deletedBy(call)));
  }

  async read(sent: Required<Sent<BsbmCall>>, voted?: Standard): Promise<Attempt> {
    const { operation, parameters, request } = sent.call;
    const view = this.#history.viewOf(concernOf(sent.call), sent);
    const alternatives = operation.readings.map(({ template, doubt }) => ({
      text: filled(template, parameters),
      doubt,
      negates: operation.negates,
    }));
    const standard = voted ?? standardOf(this.oracle, alternatives, view);
    const attempt = await judge(sent.reply(), { request, standard }, sent);
    return failed(attempt) && !this.session.tally.hasEnded(operation) ? filedWith(view, attempt) : attempt;
  }

  /** An update's reply proves nothing, so it is judged by what the store holds at the end. */
  async update({ call, rewrites, reply }: Required<Sent<BsbmCall>>): Promise<Attempt> {
    const { session } = this;
    const own = { reply: reply(), rows: null, deviations: [], rewrites };
    if (session.lost) return { ...own, outcome: "unchecked", notes: [NOT_READ_BACK] };
    const { text, concerns } = readBackOf(call, this.#deleted);
    const view = this.#history.viewOf(concerns);
    const shown = await session.ask(
      call.operation.name,
      probe(text, this.oracle, view),
      session.options.timeoutSeconds,
    );
    if (!failed(shown)) return { ...own, outcome: shown.outcome, notes: shown.notes };
    if (shown.outcome === "wrong")
      session.tally.taint("all", "an update was lost or misapplied, so later reads met other data");
    const write: Write = { ...call, kind: "write", applied: [], undo: [], undone: [] };
    return filedWith(view, after(write, "reading back after all updates", shown));
  }

  /** What the updates should have left alone shows only in the count. It leaves out the offers whose fate is open. */
  async count(): Promise<void> {
    const { session } = this;
    if (session.lost) return;
    const { raced } = this.#history;
    const others = raced.length > 0 ? ` FILTER (?s NOT IN (${raced.join(", ")}))` : "";
    const text = `SELECT (COUNT(*) AS ?triples) WHERE { ?s ?p ?o${others} }`;
    const view = this.#history.viewOf(() => false);
    await session.ask(COUNT, probe(text, this.oracle, view), session.bulkSeconds, (attempt) => {
      if (attempt.outcome === "unchecked") session.tally.unchecked(COUNT, attempt.notes?.join("; ") ?? "");
      else session.noteCheck(COUNT, failed(attempt) ? attempt : undefined, "after-updates");
    });
  }
}

/** In place of the oracle: what each read gives when all calls are sent one after the other. */
export type Votes = ReadonlyMap<BsbmCall, Standard | undefined>;

export async function judgeAll(
  session: Session,
  sent: readonly Sent<BsbmCall>[],
  oracle: Oracle,
  votes?: Votes,
): Promise<void> {
  const { tally, options } = session;
  const updates = sent.filter(({ call }) => call.kind === "write");
  const reads = sent.filter(({ call }) => call.kind === "read").sort((a, b) => a.from - b.from);
  const inOrder = updates.length === 0 || sent.every(({ from }, at) => from >= (sent[at - 1]?.to ?? 0));
  const judging = new Judge(session, oracle, updates);
  for (const [done, { reply, ...one }] of [...reads, ...updates].entries()) {
    options.signal.throwIfAborted();
    options.observer?.step(done, sent.length, "checking the answers");
    if (!reply) continue;
    const [{ kind, step, parameters }, answered] = [one.call, { ...one, reply }];
    const voted = inOrder ? votes?.get(one.call) : undefined;
    const attempt = kind === "read" ? judging.read(answered, voted) : judging.update(answered);
    tally.revise(step, parameters, await attempt);
  }
  if (updates.length > 0) await judging.count();
}
