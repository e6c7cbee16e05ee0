import { type Watch, watching } from "../curation/watch.js";
import { Ledger } from "../evidence/ledger.js";
import { type OnProgress, telling } from "./events.js";

/** What every function of the library takes. */
export interface InLedger {
  /** The ledger's folder. */
  readonly ledger: string;
  /** Aborting it ends the work, stops any systems, and rejects with its reason. What was recorded stays. */
  readonly signal?: AbortSignal;
  readonly onProgress?: OnProgress;
}

/** Does work that is no experiment, and tells of it as one does. */
export async function watched<Result>(
  subject: string,
  { ledger, signal = new AbortController().signal, onProgress }: InLedger,
  work: (ledger: Ledger, watch: Required<Watch>) => Promise<Result>,
): Promise<Result> {
  signal.throwIfAborted();
  const done = telling(onProgress).during(subject, (observer) => work(new Ledger(ledger), watching(observer, signal)));
  // Whatever an abort makes the work throw, its caller gets the signal's reason.
  return done.catch((error) => Promise.reject(signal.aborted ? signal.reason : error));
}
