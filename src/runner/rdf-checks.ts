import { isFailure } from "../operations/operation.js";
import type { RdfFile } from "../operations/session.js";
import type { OperationPlan } from "../operations/workload.js";
import type { Failure } from "./attempt.js";
import { countData, tripleCount } from "./count.js";
import type { Moment, Session } from "./session.js";
import { compareState } from "./state.js";

/** The RDF that a store is to hold. */
export interface Held {
  /** Absent for data that is in the store already, and was never seen. */
  readonly file?: RdfFile;
  /** The user has loaded it. It is counted and read, and nothing is written. */
  readonly preloaded: boolean;
  /** The file has each instance's triples together, so the store can be compared with it piece by piece. */
  readonly byInstance?: boolean;
}

const LOAD_FIGURES = ["loadSeconds", "loadCpuSeconds", "restingMemoryBytes", "diskBytes"] as const;

async function conclude(session: Session, name: string, failure: Failure | undefined, moment: Moment): Promise<void> {
  session.noteCheck(name, failure, moment);
  if (failure?.unsettled) await session.recover(name, true, true);
}

/** Counts the store's triples, outside any clock. A wrong count fails the run and taints its times. */
export async function checkCount(session: Session, moment: Moment, file: RdfFile): Promise<void> {
  const { connection, options, figures, contents, bulkSeconds } = session;
  if (session.lost) return;
  options.observer?.status("counting");
  const loaded = contents && file;
  const { counted, failure, partial } = await countData(connection, tripleCount(file.triples), loaded, bulkSeconds);
  options.signal.throwIfAborted();
  if (moment === "after-load") figures.triplesCounted = counted;
  // What a part of the data took says nothing about the whole.
  if (partial) for (const figure of LOAD_FIGURES) delete figures[figure];
  await conclude(session, `count-${moment}`, failure, moment);
}

/** Compares every triple with a file that has each instance's together. A difference acts as a wrong count. */
export async function checkState(session: Session, file: RdfFile): Promise<void> {
  const { connection, options, tally, bulkSeconds } = session;
  const name = "state-after-updates";
  if (session.lost || tally.checks.some(({ outcome }) => isFailure(outcome))) return;
  await session.observe();
  const before = { ...session.figures };
  const onProgress = (triples: number): void => options.observer?.step(triples, file.triples, "checking the state");
  const found = await compareState(connection, file.path, { ...options, bulkSeconds, onProgress });
  options.signal.throwIfAborted();
  if (found?.outcome === "unchecked" || !found?.unsettled) await session.observe();
  session.gauges.discountSince(before);
  if (found?.outcome === "unchecked") return tally.unchecked(name, found.reason);
  await conclude(session, name, found, "after-updates");
}

/** Counts the data that the harness loaded and, if some of the plans that ran were updates, compares all of it. */
export async function checkAfterUpdates(
  session: Session,
  { file, preloaded, byInstance }: Held,
  plans: readonly OperationPlan[],
): Promise<void> {
  if (!file || preloaded) return;
  await checkCount(session, "after-updates", file);
  if (byInstance && plans.some(({ kind }) => kind === "write")) await checkState(session, file);
}
