/* One system's way through the tests. */
import { grouped } from "../../grouped.js";
import { writeQuads } from "../../operations/quads.js";
import { admitToRdf } from "../../runner/admission.js";
import { type Attempt, failed, failureOf } from "../../runner/attempt.js";
import type { Session } from "../../runner/session.js";
import { type Case, obstacleTo, type RunnableCase } from "./cases.js";
import { filed, tryQuery, tryUpdate } from "./evaluation.js";
import { type Kept, keyOf, Store } from "./store.js";
import { trySyntax } from "./syntax.js";

/**
 * Tests that share their data follow each other. Those of the syntax of updates come last, since they go as they stand,
 * and may reach graphs that a store keeps for itself.
 */
function inOrder(cases: readonly RunnableCase[]): RunnableCase[] {
  const rank = ({ kind, request }: RunnableCase): number => (request.form !== "update" ? 0 : kind === "update" ? 1 : 2);
  return [...grouped(cases, ({ data }) => keyOf(data)).values()].flat().sort((a, b) => rank(a) - rank(b));
}

function reworded(attempt: Attempt, reword: (message: string) => string): Attempt {
  if (!failed(attempt)) return attempt;
  return { ...attempt, explanation: { ...attempt.explanation, message: reword(attempt.explanation.message) } };
}

async function attempt(store: Store, given: RunnableCase): Promise<Attempt> {
  const { text } = given.request;
  let kept: Kept;
  try {
    kept = await store.hold(given.data);
  } catch (error) {
    return reworded(failureOf(error, text), (message) => `the store did not take the test's data: ${message}`);
  }
  const trying =
    given.kind === "query"
      ? tryQuery(store, given)
      : given.kind === "update"
        ? tryUpdate(store, given)
        : trySyntax(store, given);
  const tried = filed(await trying.catch((error) => failureOf(error, text)), given, kept);
  const whole = { ...tried, rewrites: [...given.rewrites, ...tried.rewrites] };
  const { altered, respelt } = kept;
  if (!altered) {
    const hinted = respelt && whole.outcome === "wrong";
    return hinted ? reworded(whole, (message) => `${message}; the store respells values of this data`) : whole;
  }
  const note = `the store had not kept the test's data as it was given: reading it back ${altered}`;
  return failed(whole)
    ? reworded(whole, (message) => `${message}; ${note}`)
    : { ...whole, notes: [...(whole.notes ?? []), note] };
}

/** @param folder for the files that a store's loader reads */
export async function play(session: Session, cases: readonly Case[], managed: boolean, folder: string): Promise<void> {
  const due = cases.flatMap((one) => {
    const obstacle = one.kind === "unsent" ? one.why : obstacleTo(one, session.connection, managed);
    if (obstacle) session.unsupported(one, obstacle);
    return obstacle || one.kind === "unsent" ? [] : one;
  });
  if (!admitToRdf(session) || due.length === 0) return;
  // Some stores are started only by a load.
  await session.load(await writeQuads([], folder));
  const store = new Store(session, managed, folder);
  session.announce(due.length);
  for (const plan of inOrder(due))
    await session.execute({ plan, choice: 0, phase: "warm-up", group: 0 }, { attempt: () => attempt(store, plan) });
}
