import type { Rewrite } from "../evidence/run.js";
import type { NetworkFiles, NetworkFormat } from "../operations/inva/network.js";
import type { InvaAnswer, InvaOperation, InvaRequest } from "../operations/inva/requests.js";

/** What a system declares for INVA. It is read from a started system, before a workload is drawn. */
export interface InvaOffer {
  readonly format: NetworkFormat;
  /** `scope-none` must be among them. */
  readonly operations: readonly InvaOperation[];
  /** Those of `operations` that it lacks on a directed network. */
  readonly undirectedOnly?: readonly InvaOperation[];
  /** The source files of its INVA adapter, for the count of lines: absolute, or relative to this package. */
  readonly sources: readonly string[];
}

export interface InvaReply {
  readonly answer: InvaAnswer;
  /** The round trip, summed over all requests that it took. Building them and parsing replies are left out. */
  readonly seconds: number;
  readonly ownSeconds?: number;
  /** How the system's own definition was turned into the operation's. */
  readonly conversions?: readonly Rewrite[];
  /** What was really sent, such as Cypher. It is kept with a wrong answer. */
  readonly text?: string;
}

/** A started system as INVA sees it. Its faults are `SystemFailure`s, and its connection clears and recovers it. */
export interface Explorer {
  readonly offer: InvaOffer;
  /** Loads into the empty system, and resolves to the seconds that it took. There is no scope until one is asked for. */
  load(files: NetworkFiles, timeoutSeconds: number): Promise<number>;
  send(request: InvaRequest, timeoutSeconds: number): Promise<InvaReply>;
}

export function offeredOn(offer: InvaOffer, directed: boolean): InvaOperation[] {
  return offer.operations.filter((operation) => !(directed && offer.undirectedOnly?.includes(operation)));
}
