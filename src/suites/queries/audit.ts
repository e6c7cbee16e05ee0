// Judges updates that were sent under load, by the state that they leave.
import { counted } from "../../counted.js";
import type { Answer } from "../../operations/answer.js";
import { alignRows } from "../../operations/check.js";
import { difference } from "../../operations/difference.js";
import type { Request, Row } from "../../operations/operation.js";
import type { Reference } from "../../operations/reference/client.js";
import { referenceStandard } from "../../operations/reference/judging.js";
import { type Question, STATE_QUERIES } from "../../operations/reference/question.js";
import { TRIPLE_COLUMNS } from "../../reference/sparql/allowed.js";
import { byValue } from "../../reference/sparql/literals.js";
import { type Attempt, ask, type Failure, failed } from "../../runner/attempt.js";
import type { Showing } from "../../runner/concurrent.js";
import type { Session } from "../../runner/session.js";
import { meet, placeOf, type Region, writesOf } from "./footprint.js";
import { type Applied, type Change, type History, historyOf } from "./history.js";

const REPEATED = "a request was sent again, when it may change nothing; give the update more rows of parameters";

/** One of the store's sets of triples, and whether it shows them all, or only their number. */
interface View {
  readonly text: string;
  readonly whole: boolean;
}

const countOf = (text: string): string => text.replace(/^SELECT .*? WHERE/, "SELECT (COUNT(*) AS ?triples) WHERE");
const doubted = (why: string): Showing => ({ outcome: "unchecked", notes: [`unchecked: ${why}`] });

function compare(session: Session, reference: Reference, question: Question): Promise<Attempt> {
  const { connection, bulkSeconds } = session;
  const request: Request = { dialect: "sparql", form: "select", text: question.text, user: "confined" };
  return ask(
    connection,
    {
      request,
      standard: referenceStandard(reference, { ...question, rdfs: connection.entails }),
    },
    bulkSeconds,
  );
}

/** A store that cannot show the data as loaded, as one that cuts off long answers, says nothing of an update that way. */
export async function viewsOf(session: Session, reference: Reference, named: boolean): Promise<View[]> {
  const views: View[] = [];
  for (const text of [STATE_QUERIES.default, ...(named ? [STATE_QUERIES.named] : [])]) {
    if (session.lost) break;
    const attempt = await compare(session, reference, { text });
    if (failed(attempt) && attempt.unsettled) await session.recover("reading the data", true, true);
    views.push({ text, whole: !failed(attempt) });
  }
  return views;
}

/** Compares each view, less the predicates that are open. It gives the first failure, or else why it is not sure. */
async function compareAll(
  session: Session,
  reference: Reference,
  views: readonly View[],
  { open, replay }: History,
): Promise<Failure | string[]> {
  for (const { request } of replay.slice(0, -1)) reference.apply(request.text);
  const after = replay.at(-1)?.request.text;
  const filter = [...open].map((predicate) => ` FILTER (?p != ${predicate})`).join("");
  const doubts: string[] = [];
  for (const view of views) {
    const text = filter ? view.text.replace(/ }$/, () => `${filter} }`) : view.text;
    const attempt = await compare(session, reference, { text: view.whole ? text : countOf(text), after });
    if (failed(attempt) && (attempt.outcome === "wrong" || attempt.unsettled)) return attempt;
    if (failed(attempt)) doubts.push(`unchecked: the state could not be read: ${attempt.explanation.message}`);
    else if (attempt.outcome === "unchecked") doubts.push("unchecked: the state is open", ...(attempt.notes ?? []));
    else if (!view.whole) doubts.push("unchecked: only the number of triples could be compared");
  }
  return doubts;
}

/** The triples of a state, with each value in one spelling and all blank nodes alike. */
function triplesOf(state: Answer | undefined): Row[] {
  const rows = state?.form === "select" ? alignRows(TRIPLE_COLUMNS, state) : [];
  return rows.map((row) => row.map((term) => term && (term.startsWith("_:") ? "_:" : byValue(term))));
}

/** The changes that could have written a triple that is missing or unexpected, or else all of them. */
function suspectsOf({ explanation: { filing } }: Failure, changes: readonly Change[]): Set<Change> {
  const { missing, unexpected } = difference(triplesOf(filing?.expected), triplesOf(filing?.received));
  const rows = filing?.expected && filing.received ? [...missing, ...unexpected] : [];
  const regions = rows.map((row) => row.map((term) => placeOf(term ?? undefined)) as unknown as Region);
  const suspects = changes.filter((change) => meet(writesOf(change), regions));
  return new Set(suspects.length > 0 ? suspects : changes);
}

/** @param reference holds the data as loaded, and is used up */
export async function audit(
  session: Session,
  reference: Reference,
  views: readonly View[],
  applied: readonly Applied[],
): Promise<Showing[]> {
  const history = historyOf(applied, session.connection.entails ?? false);
  const { doubts, open, replay } = history;
  const found =
    replay.length === 0 || open.has(undefined)
      ? ["unchecked: another update has left the whole state open"]
      : await compareAll(session, reference, views, history);
  const times = new Map<Change, number>();
  for (const { change } of applied) times.set(change, (times.get(change) ?? 0) + 1);

  if (Array.isArray(found)) {
    return applied.map(({ change }) => {
      const doubt = doubts.get(change);
      if (doubt) return doubted(doubt);
      if (found.length > 0) return { outcome: "unchecked", notes: found };
      if (times.get(change) !== 1 && !change.mints) return doubted(REPEATED);
      return { outcome: "correct", notes: ["the state after the updates was compared with the reference"] };
    });
  }
  const suspects = suspectsOf(found, [...new Set(replay)]);
  // No one request brings the fault back, so there is nothing to file.
  const { filing: _, message, ...rest } = found.explanation;
  const explanation = { ...rest, message: `the state after ${counted(applied.length, "update")}: ${message}` };
  return applied.map(({ change }) =>
    suspects.has(change) ? { ...found, explanation } : doubted("the state after the updates was not the reference's"),
  );
}
