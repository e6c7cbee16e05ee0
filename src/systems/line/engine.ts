import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { Resource } from "../../operations/exhaustion.js";
import type { NetworkFiles } from "../../operations/inva/network.js";
import type { InvaAnswer, InvaRequest } from "../../operations/inva/requests.js";
import type { Capability, Request } from "../../operations/operation.js";
import type { GraphFormat } from "../../operations/session.js";
import type { Task, TaskResult } from "../../reference/task.js";
import type { InvaOffer, InvaReply } from "../explorer.js";
import type { Disclosure, GraphFiles, KernelOffer, RdfFile, Rewrite } from "../system.js";
import type { Loaded } from "./conversion.js";

type Eventually<T> = T | Promise<T>;

/** An answer, in pieces if it may be too long for one string. */
export type Body = string | Uint8Array | Uint8Array[];

/** What an engine says in reply to `hello`. */
export interface Introduction extends Disclosure {
  /** With `tables`, it loads property graphs too, and with `named-graphs` all of an RDF dataset. */
  readonly capabilities: readonly (Capability | "tables" | "named-graphs")[];
  readonly persistent?: boolean;
  readonly graphFormat?: GraphFormat;
  readonly kernels?: readonly KernelOffer[];
  readonly inva?: InvaOffer;
}

/** Why an engine is unfit for further use. */
export interface Diagnosis {
  readonly message: string;
  readonly exhausted?: Resource;
}

export interface TaskAnswer extends TaskResult {
  /** For an engine that stops its own clock before it converts its result. By default the whole call counts. */
  readonly seconds?: number;
  readonly cpuSeconds?: number;
  readonly conversions?: readonly Rewrite[];
}

/**
 * A system that runs inside one of our own Node adapters. What it leaves out is unsupported, and so is a request for
 * which it throws a `SystemFailure` that says so.
 */
export interface Engine<Data extends RdfFile | GraphFiles = RdfFile | GraphFiles> {
  readonly introduction: Introduction;
  /** Its queries and updates may overlap. Otherwise each waits for the one before. */
  readonly concurrent?: boolean;
  /** It is given only the format that it asked for. */
  load(data: Data): Eventually<void> | Promise<Loaded>;
  query?(request: Request): Eventually<{ readonly mediaType: string; readonly body: Body }>;
  update?(request: Request): Eventually<void>;
  task?(task: Task): Eventually<TaskAnswer>;
  loadNetwork?(files: NetworkFiles): Promise<Loaded | undefined> | Eventually<void>;
  interact?(request: InvaRequest): Eventually<InvaAnswer & Pick<InvaReply, "conversions" | "text">>;
  /** Goes on serving after the end of its input, and says where. */
  keep?(): Promise<string>;
  /** Saves what must persist, at the end of its input. */
  close?(): Eventually<void>;
  diagnose?(error: unknown): Eventually<Diagnosis | undefined>;
}

/** What holds for every engine, for its disclosure. */
export const ENGINE_CONFIGURATION: Readonly<Record<string, string>> = {
  runtime: `Node ${process.versions.node}`,
  "resting memory": "taken after a full garbage collection",
};

/** The version of an installed dependency. */
export function installedVersion(name: string): string {
  return JSON.parse(readFileSync(createRequire(import.meta.url).resolve(`${name}/package.json`), "utf8")).version;
}

/** Gives the CPU seconds of all this process's threads from now on. */
export function cpuClock(): () => number {
  const start = process.cpuUsage();
  return () => {
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1e6;
  };
}
