import type { Disclosure, Rewrite } from "../evidence/run.js";
import type { Capability, Request } from "../operations/operation.js";
import type { Reply, TaskReply } from "../operations/reply.js";
import type { GraphFiles, GraphFormat, RdfFile } from "../operations/session.js";
import { type Kernel, type Task, variantOf } from "../reference/task.js";
import type { Explorer } from "./explorer.js";

export type { Disclosure, GraphFiles, RdfFile, Rewrite };

/** A kernel that a system has. A form that it lacks, such as a triangle definition, is `unsupported` when asked for. */
export interface KernelOffer {
  readonly kernel: Kernel;
  /** Of a further offer of the kernel, which serves only the tasks that name this variant. */
  readonly variant?: string;
  /** Such as "direction-optimising search". */
  readonly algorithm: string;
  /** Whose code does the work, such as "NetworKit's distance.BFS". */
  readonly implementation: string;
  /** Of `pr`: whether a round reads only the ranks of the round before. */
  readonly synchronous?: boolean;
}

export function offerFor(offers: readonly KernelOffer[] | undefined, task: Task): KernelOffer | undefined {
  return offers?.find(({ kernel, variant }) => kernel === task.kernel && variant === variantOf(task));
}

/** Of the whole process tree. What cannot be observed is left out, never 0. */
export interface Footprint {
  readonly residentBytes?: number;
  /** The highest since the system was last started. */
  readonly peakResidentBytes?: number;
  /** Allocated blocks, not apparent sizes. */
  readonly diskBytes?: number;
}

/** A request made ready outside the clock. It can be sent more than once. */
export interface PreparedRequest {
  /** The text that is really sent. */
  readonly text: string;
  readonly rewrites: readonly Rewrite[];
  send(timeoutSeconds: number): Promise<Reply>;
}

/**
 * How a system came back from an unsettled failure: `intact` with its data and known to be idle, `emptied` and in need of
 * loading, or `busy` when it may still be working, which taints every later sample.
 */
export type Recovery = "intact" | "emptied" | "busy";

/** A started system. Every wait is bounded, and whatever is the system's fault is thrown as a `SystemFailure`. */
export interface Connection {
  readonly disclosure: Disclosure;
  readonly capabilities: readonly Capability[];
  /** As its system's. */
  readonly entails?: boolean;
  /** The form in which it wants a graph. Absent for an RDF store, which takes `ntriples`. */
  readonly graphFormat?: GraphFormat;
  readonly kernels?: readonly KernelOffer[];
  /** Of a system that takes part in INVA. */
  readonly explorer?: Explorer;
  /** Of one within an envelope, which allows one request at a time: the same without that guard. */
  readonly unguarded?: Connection;
  /** Of a system that holds nothing between tasks. `load` then only writes its input, and that time is ours. */
  readonly loadsInEachTask?: boolean;
  /** Of a managed system that persists: where it keeps its data. */
  readonly dataFolder?: string;
  /** Hears of the data before its load is measured, and may start afresh with settings that suit its size. */
  fitTo?(file: RdfFile | GraphFiles): Promise<void>;
  /** Loads into the empty store, and resolves to the seconds it took until the data could be queried. */
  load(file: RdfFile | GraphFiles, timeoutSeconds: number): Promise<number>;
  /** Takes away what was loaded, so that `load` can be called again. */
  clear(timeoutSeconds: number): Promise<void>;
  prepare(request: Request): PreparedRequest;
  /** Runs one of its `kernels` on the loaded graph. */
  runTask?(task: Task, timeoutSeconds: number): Promise<TaskReply>;
  /** The cheapest round trip on the same transport, in seconds. */
  noop(timeoutSeconds: number): Promise<number>;
  /** Of a managed system. */
  footprint?(): Promise<Footprint>;
  /**
   * Of a managed system: its memory now, and the disk of its whole scratch folder, logs and temporary files included.
   * It sends no request, so it may be called every 50 ms whatever is under way. A dead process shows no memory: keep
   * the highest figure seen. To enforce a limit, call `stop`.
   */
  usage?(): Promise<Footprint>;
  /** CPU seconds of the process tree since it was last started, where they can be seen. Cheap. */
  cpuSeconds?(): number | undefined;
  /** Of a system whose processes stay the same from one request to the next. */
  processIds?(): number[];
  /** Stops the system and starts it on the same data. Only where we manage it and it persists. */
  reopen?(): Promise<void>;
  /** Called after an `unsettled` failure. It throws if the system cannot be brought back. */
  recover(timeoutSeconds: number): Promise<Recovery>;
  /** Ends what we started and removes what we wrote. It may be called twice, and while a request is under way. */
  stop(): Promise<void>;
  /** In place of `stop`: leaves the store loaded and running, and says how to reach it and how to end it. */
  keep(): Promise<string>;
}

/** As much of a connection as sending requests takes. */
export type Asked = Pick<Connection, "prepare">;

/** What the runner gives a system to start with. */
export interface StartOptions {
  /** Where to note, before making it, anything that a crash could leave behind, for `assay cleanup`. */
  readonly leftovers: string;
  /** The user has loaded the data. Nothing is written, and queries go to the store's own default graph. */
  readonly preloaded: boolean;
  readonly timeoutSeconds: number;
  /** The threads that one request should use. The connection's disclosure says how many the system really took. */
  readonly threads?: number;
  /** The memory envelope. A system with a buffer pool or a limit of its own fits it in, and discloses that. */
  readonly memoryBytes?: number;
  /** Aborted on Ctrl-C. A start that is under way then ends what it began, and rejects. */
  readonly signal: AbortSignal;
}

/** A system that can be benchmarked. */
export interface System {
  /** As the user gave it, less any credentials. */
  readonly name: string;
  /** What is known without starting it, for the record of a start that failed. */
  readonly disclosure: Disclosure;
  /** Whether we start and stop it. Only an unmanaged system can be preloaded. */
  readonly managed: boolean;
  /** The fixed ports and the stores that it needs to itself. Two systems with one in common are never up together. */
  readonly occupies?: readonly string[];
  /** It answers every query under RDFS entailment, so that it is judged against the closure of the data. */
  readonly entails?: boolean;
  /**
   * Its code is compiled as it runs, as in a JVM, so it is warmed until its times settle. An engine that we cannot see is
   * `unknown`: it is warmed too, but believed sooner.
   */
  readonly jit?: boolean | "unknown";
  /** Operations whose failure does not change the exit code. */
  readonly knownFailures: readonly string[];
  /** Of a system for which each round of a kernel is a job: the time to allow for one, on top of a default timeout. */
  roundSeconds?(edges: number): number;
  start(options: StartOptions): Promise<Connection>;
}
