import type { FoundLayout, Layout, Listing } from "../../datasets/tables/layout.js";
import type { RowCounts, Schema } from "../../datasets/tables/schema.js";
import type { LdbcIdentity } from "../../evidence/scale/ldbc.js";
import type { Cells, CellTypes } from "../../operations/cell.js";
import type { Dialect } from "../../operations/operation.js";
import type { ResultRule } from "../../operations/typed-rows.js";

/** Sends a workload's query files, each named without its extension. */
export interface Client {
  readonly dialect: Dialect;
  /** Runs a file's statements in turn, and reads the answer to the last. */
  select(file: string, values: Cells, columns: CellTypes): Promise<Cells[]>;
  /** Runs a file's statements in turn: in one transaction, if there are several. */
  update(file: string, values: Cells): Promise<void>;
  /** Commits unless `work` resolves to "rollback". SPARQL has no transactions, so there it is `unsupported`. */
  transaction(work: () => Promise<"commit" | "rollback">): Promise<"commit" | "rollback">;
}

/** An operation that is more than one query file. */
export interface Procedure {
  /** Those that it may send. */
  readonly files: readonly string[];
  /** What the client computes in the system's place, if anything. It is disclosed with every result. */
  readonly loop?: string;
  /** Resolves to the operation's rows, or to none for a write without a result. */
  run(client: Client, values: Cells): Promise<readonly Cells[]>;
}

export interface LdbcOperation {
  /** As the specification abbreviates it, such as IC1. */
  readonly name: string;
  readonly group: string;
  readonly description: string;
  readonly kind: "read" | "write";
  /** Its query file, without the extension. Variants may share one. */
  readonly file: string;
  /** What else files of expected answers and users' query folders call it. */
  readonly aliases?: readonly string[];
  readonly parameters: CellTypes;
  /** Further values for its queries, such as the end of an interval. */
  derive?(parameters: Cells, dialect: Dialect): Cells;
  /** Every read has one, and so has a write whose procedure gives rows. */
  readonly result?: ResultRule;
  /** In place of `file`, where the dialect has all its files. A language's serves its flavours too. */
  readonly procedures?: Partial<Record<Dialect, Procedure>>;
  /** Where a write is unsupported, this changes the data in its place, untimed, so that the other writes can run. */
  readonly standIn?: Procedure;
  /** Of a write, if it is known: how many rows each table gains. A recount then checks it. */
  adds?(parameters: Cells): RowCounts;
}

/** One execution. */
export interface Call {
  readonly operation: LdbcOperation;
  readonly parameters: Cells;
  /** When it is due, in the simulation's milliseconds. `--time-compression` makes the driver wait for it. */
  readonly due?: number;
  /** Of a write: its stream, and the time up to which other streams' writes must precede it. By default, all do. */
  readonly dependency?: { readonly stream: string; readonly due: number };
  /** The batch or day that it belongs to, for the scores. */
  readonly batch?: number;
  /** No untimed execution goes before it, even if it is its operation's first. */
  readonly unwarmed?: boolean;
}

/** A call with its right answer. That of a write is ignored unless it has a result. */
export interface Case extends Call {
  readonly rows: readonly Cells[];
}

/** A timed call that did not fail. */
export interface Timed extends Pick<Call, "operation" | "batch"> {
  readonly seconds: number;
  /** Whether an oracle's answer was compared with its own. */
  readonly checked?: boolean;
  /** Whether the client did some of the work, which `seconds` leaves out. */
  readonly clientLoop?: boolean;
}

export interface Measured {
  readonly timings: readonly Timed[];
  readonly loadSeconds?: number;
  /** Of the script, from its first call to the end of its last, with the harness's own work and any waiting. */
  readonly wallSeconds: number;
  /** Whether `timings` has every call of the script with writes. Reads are left out where expected cases stand for them. */
  readonly whole: boolean;
  /** Present if they shared the script, so that its calls overlapped. */
  readonly clients?: number;
}

/** What a workload asks on one data set. It is the same for every system, and depends on no answer. */
export interface Script {
  /** The parameter and update files that it reads. They are hashed into the record. */
  readonly files: readonly string[];
  /** Whatever else decides its calls. */
  readonly settings?: Readonly<Record<string, string>>;
  /** What makes any run on this data partial, and what else the evidence should say, as sentences. */
  readonly gaps?: readonly string[];
  readonly notes?: readonly string[];
  /** It is gone through several times, first to count and to find faults in the files. */
  calls(withWrites: boolean): AsyncIterable<Call>;
  /** Asked of a run that passed. */
  scores?(measured: Measured): Readonly<Record<string, number>>;
}

/** What a script is made from. */
export interface Material {
  /** All that is below `--data`, and the part of it that holds the snapshot. */
  readonly listing: Listing;
  readonly found: FoundLayout;
  /** As declared, or as the folder's name says. */
  readonly scaleFactor?: number;
  readonly seed: string;
  readonly readsOnly: boolean;
  /** Timed samples of each read, if the user chose. */
  readonly samples?: number;
  /** An empty folder that lasts as long as the command. */
  readonly scratch: string;
  readonly signal: AbortSignal;
}

/** The workload as its definition has it, on data that no system has touched. What it cannot do is a `NoAnswer`. */
export interface Model {
  /** Answers a read, or applies a write. */
  call(call: Call): Promise<readonly Cells[]>;
  counts(): Promise<RowCounts>;
  /** Of its triples, if it has an RDF form that is small enough to compare. */
  state?(): Promise<TripleDigest | undefined>;
  close?(): Promise<void>;
}

/** By predicate. A sum is the same for the same triples, in any order and spelling. */
export type TripleDigest = ReadonlyMap<string, { readonly triples: number; readonly sum: bigint }>;

export interface ModelMaterial extends Pick<Material, "found" | "signal"> {
  readonly counts: RowCounts;
}

/** Queries that depart from the specification as some expected answers do. */
export interface Reading {
  /** Laid out as the workload's `queries`, of which it replaces some files. */
  readonly queries: string;
  /** The one whose answers it changes. */
  readonly operation: string;
  /** For the evidence. */
  readonly note: string;
}

/** Its `suite` is as `assay run` names it. The rest of its identity is the contract's `ldbc` fields. */
export interface LdbcWorkload extends LdbcIdentity {
  /** Changes whenever the same data would give other requests. */
  readonly suiteVersion: string;
  readonly schema: Schema;
  readonly layouts: readonly Layout[];
  /** Has a folder of query files for each dialect that it is written in, named as the dialect. See `QueryPack`. */
  readonly queries: string;
  readonly operations: readonly LdbcOperation[];
  script(material: Material): Promise<Script>;
  /** Its oracle, if that is not the reference evaluator on its SPARQL. */
  model?(material: ModelMaterial): Promise<Model>;
  /** Where LDBC's own implementations differ on an operation: the reading that these cases may have, unless they show ours. */
  readingOf?(cases: readonly Case[]): Reading | undefined;
}
