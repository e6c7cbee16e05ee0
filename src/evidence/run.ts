import type { Outcome, Parameters, Request } from "../operations/operation.js";
import type { Answers } from "../operations/reply.js";
import type { Trail } from "../operations/trail.js";
import type { Description } from "./build.js";
import type { Sample } from "./samples.js";

/** The machine that the harness ran on, and with it every system that the harness started. */
export interface Machine {
  readonly cpuModel: string;
  readonly cores: number;
  readonly clockHertz?: number;
  readonly memoryBytes: number;
  readonly disk: string;
  readonly operatingSystem: string;
  readonly runtime: string;
}

/** The cores, by the kernel's numbers, to which the harness kept itself and the processes that it started. */
export interface Pinning {
  readonly systems: readonly number[];
  readonly harness: readonly number[];
}

/** What was measured. It holds no secret, and nothing that changes from one start to the next (ports, folders). */
export interface Disclosure {
  /** The product, such as `oxigraph`. */
  readonly name: string;
  /** What was really measured, such as "Oxigraph (WASM, in memory)". */
  readonly title: string;
  /** "unknown" if it cannot be found out. */
  readonly version: string;
  readonly transport: "line-protocol" | "http" | "bolt" | "command-line";
  readonly configuration: Readonly<Record<string, string>>;
  /** The storage scheme and the indexes; "unknown" if they cannot be found out. */
  readonly storage: string;
  readonly indexes: string;
  /** The threads that one query may use, where known. */
  readonly threads?: number;
}

/** A change that a system needed to a request. */
export interface Rewrite {
  /** Stable, such as `insert-where`. */
  readonly name: string;
  readonly reason: string;
}

/** The whole of a wrong answer, as far as it is known. */
export interface Filing extends Partial<Answers> {
  /** As the suite or the user wrote it, with its parameters in place. */
  readonly query?: Request;
  /** The update that the query read back. */
  readonly update?: string;
  /** As N-Triples or N-Quads, if the request had data of its own, and not the run's. */
  readonly data?: string;
  /** Where `query` and `update` do not tell all. */
  readonly trail?: Trail;
}

/** Why something has no time. */
export interface Explanation {
  readonly message: string;
  readonly fix?: string;
  /** The text as it was sent. */
  readonly request?: string;
  readonly parameters?: Parameters;
  readonly diff?: string;
  readonly filing?: Filing;
  /** The parts of the Recommendation that say what is right. */
  readonly decidedBy?: readonly string[];
  /** Who else was asked the same, and with whom each sided. */
  readonly witnesses?: readonly string[];
  /** A change to the request that means the same, and that the system answers rightly. */
  readonly detour?: string;
  /** The name of the smallest finding that is taken for a form of the same fault. */
  readonly sameFaultAs?: string;
}

export interface OperationResult {
  readonly name: string;
  readonly outcome: Outcome;
  readonly explanation?: Explanation;
  readonly rewrites: readonly Rewrite[];
  readonly deviations: readonly string[];
  /** What the answers were checked against, and what was left out. */
  readonly checking?: readonly string[];
  /** Of the timed answers, if they are unchecked. Right answers to the same requests have the same digest. */
  readonly answerDigest?: string;
  /** Of a PageRank that is not known to be synchronous or asynchronous. Its time is set against no other system's. */
  readonly unknownMode?: boolean;
  /** Further statements about its warm measurement. */
  readonly also?: Description;
}

/** A step of a run that is not an operation: starting, loading, restarting, counting, stopping. */
export interface CheckResult {
  readonly name: string;
  readonly outcome: Outcome;
  readonly explanation?: Explanation;
}

/** Figures of a whole run. What could not be observed is left out. */
export interface RunFigures {
  loadSeconds?: number;
  loadCpuSeconds?: number;
  cpuSeconds?: number;
  noopSeconds?: number;
  triplesCounted?: number;
  emptyMemoryBytes?: number;
  restingMemoryBytes?: number;
  peakMemoryBytes?: number;
  emptyDiskBytes?: number;
  diskBytes?: number;
}

/** The untimed reads that a system was given so that its times would settle, over all its lives. */
export interface Warming {
  /** Wall time, with the checking of the answers. */
  readonly seconds: number;
  readonly requests: number;
  /** Absent if every read failed or was too slow to repeat. */
  readonly settled?: boolean;
}

/** How hard a store is driven: by clients that each wait for an answer, or at a rate of requests a second. */
export type Level = { readonly durationSeconds: number; readonly writeShare: number } & (
  | { readonly clients: number; readonly rate?: undefined }
  | { readonly rate: number; readonly clients?: undefined }
);

/** How near the harness came to its own limit. */
export interface Strain {
  /** With clients: the share of the window in which the event loop was at work. */
  readonly utilisation?: number;
  /** At a rate: the 99th percentile of how late the harness noticed that a request was due. */
  readonly lateSeconds?: number;
  /** Whether the figures may be the harness's limit and not the store's. */
  readonly bottleneck: boolean;
}

/** What a run under load has besides its samples. */
export interface LoadResult {
  readonly level: Level;
  /** The level's duration, or less if the requests ran out first. */
  readonly windowSeconds: number;
  readonly strain?: Strain;
}

/** What a run of query mixes has besides its samples. */
export interface Mixing {
  /** The timed mixes, and those before them. */
  readonly count: number;
  readonly warmUp: number;
  /** The requests in a whole timed mix. */
  readonly size: number;
  /** Present if they took the mixes from one queue, so that the wall time counts. */
  readonly clients?: number;
  readonly strain?: Strain;
}

/** All that the runner saw of one system under one workload. */
export interface RunResult {
  /** The system's name as the user gave it. */
  readonly systemName: string;
  readonly disclosure: Disclosure;
  readonly managed: boolean;
  readonly machine: Machine;
  readonly pinning?: Pinning;
  readonly started: Date;
  readonly ended: Date;
  /** Of an interleaved run: the part of that span in which other systems worked. */
  readonly waitedSeconds?: number;
  /** Over one minute, when the run began. */
  readonly loadAverage?: number;
  readonly timeoutSeconds: number;
  /** The clock of the samples' `seconds`. By default, the round trip. */
  readonly clock?: "adapter";
  readonly figures: Readonly<RunFigures>;
  readonly warming?: Warming;
  /** Why its cold executions found the page cache as it was. */
  readonly pageCacheKept?: string;
  readonly checks: readonly CheckResult[];
  readonly operations: readonly OperationResult[];
  readonly samples: readonly Sample[];
  /** Why some or all samples are tainted. */
  readonly taints: readonly string[];
  readonly load?: LoadResult;
  readonly mixes?: Mixing;
}

/** A run's wall time, less its waits for other systems. */
export function workingSeconds({ started, ended, waitedSeconds = 0 }: RunResult): number {
  return (ended.getTime() - started.getTime()) / 1e3 - waitedSeconds;
}
