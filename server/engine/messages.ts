import type { OnProgress } from "../../src/evidence/catalogue.js";
import type { QueryDataset, QueryOptions } from "../../src/evidence/ledger-index.js";
import type { LedgerQuery } from "../../src/reporting/query.js";
import type { Store } from "../../src/reporting/store/connection.js";
import type { Limits } from "../limits.js";

/** The first message to an engine. */
export interface Setup {
  readonly directory: string;
  readonly limits: Limits;
  /** When to load the parser, if its queries will need it. Otherwise the first that does waits for it. */
  readonly parserAfterMilliseconds?: number;
  readonly extraQuads?: string;
  /** Given, the engine answers from this store, which the service keeps up to date. */
  readonly store?: Store;
}

/** A query of the SPARQL protocol. Nobody has parsed it yet. */
export interface ProtocolJob {
  readonly kind: "protocol";
  readonly text: string;
  readonly baseIri: string;
  readonly dataset?: QueryDataset;
  /** The media type that the client likes best for each form of query, if it takes any. */
  readonly formats: Readonly<Record<LedgerQuery["form"], string | undefined>>;
}

/** A SELECT query of a report or a page. With a scope, it is answered from the closure of those nodes. */
export interface SelectJob {
  readonly kind: "select";
  readonly text: string;
  readonly scope?: readonly string[];
}

export type Job = ProtocolJob | SelectJob;

/** Whatever answers a query with its serialised results: an index, or an outside store. */
export interface Answerer {
  /** Loads what a query needs. That is not held to the query's limits. */
  prepare?(text: string, baseIri?: string): Promise<void>;
  query(text: string, options: QueryOptions): string | Promise<string>;
}

export interface Answer {
  readonly mediaType: string;
  readonly body: Uint8Array;
}

export interface Damage {
  readonly path: string;
  readonly reason: string;
}

/** `spent` says that the engine can no longer be trusted, or has grown too large, and must be replaced. */
export type EngineMessage =
  | { readonly kind: "ready"; readonly residentBytes: number }
  | { readonly kind: "damaged"; readonly files: readonly Damage[] }
  /** How far the index is with the ledger's records. */
  | { readonly kind: "progress"; readonly step: Parameters<OnProgress> }
  /** The query's time starts, or goes on. */
  | { readonly kind: "started"; readonly residentBytes: number }
  /** It stands still while the index takes in what the query needs. */
  | { readonly kind: "paused" }
  | { readonly kind: "answer"; readonly answer: Answer; readonly spent: boolean }
  | {
      readonly kind: "refusal";
      readonly status: number;
      readonly message: string;
      readonly fix: string;
      readonly spent: boolean;
    };
