import { z } from "zod";
import { NETWORK_FORMATS, type NetworkFiles } from "../../operations/inva/network.js";
import type { InvaRequest } from "../../operations/inva/requests.js";
import type { Request } from "../../operations/operation.js";
import { GRAPH_FORMATS, type GraphFiles, type RdfFile } from "../../operations/session.js";
import type { Task } from "../../reference/task.js";
import type { StartOptions } from "../system.js";

/** What an adapter is told first. */
export interface Greeting extends Pick<StartOptions, "threads" | "memoryBytes"> {
  readonly protocol: number;
  readonly dataFolder: string;
  readonly replyFolder: string;
}

/** What the harness asks, less the id. docs/systems/adapters.md is the specification. */
export type Question =
  | ({ readonly op: "hello" } & Greeting)
  | ({ readonly op: "load" } & (RdfFile | GraphFiles))
  | { readonly op: "task"; readonly task: Task }
  | ({ readonly op: "load-network" } & NetworkFiles)
  | { readonly op: "interact"; readonly request: InvaRequest }
  | ({ readonly op: "query" | "update" } & Request)
  | { readonly op: "noop" | "footprint" | "keep" };

export const PROTOCOL = 1;

/** Adapters in many languages write null for what they leave out. */
function optional<T extends z.ZodType>(schema: T): z.ZodType<z.output<T> | undefined> {
  return schema.nullish().transform((value) => value ?? undefined);
}

const seconds = optional(z.number().nonnegative());
const bytes = optional(z.number().positive());
// The harness deletes the file, so an adapter must not be able to name one elsewhere.
const replyFile = z.string().regex(/^\w[\w.-]*$/, "expected the bare name of a file in replyFolder");
const count = optional(z.number().int().nonnegative());

/** What every reply has. */
export const envelope = z.object({
  id: z.number().int(),
  error: optional(
    z.object({
      message: z.string(),
      unsupported: optional(z.boolean()),
      fatal: optional(z.boolean()),
      harness: optional(z.boolean()),
      exhausted: optional(z.enum(["memory", "disk"])),
    }),
  ),
});

/** A line that so many bytes follow, ahead of the reply that names them. */
export const partHeader = z.object({ id: z.number().int(), part: replyFile, bytes: z.number().int().nonnegative() });

export const helloReply = z.object({
  protocol: z.literal(PROTOCOL, `this version of graph-assay speaks protocol ${PROTOCOL}`),
  name: z.string().min(1),
  title: z.string().min(1),
  version: z.string().min(1),
  capabilities: z.array(z.string()),
  graphFormat: optional(z.enum(GRAPH_FORMATS)),
  kernels: optional(
    z.array(
      z.object({
        kernel: z.string(),
        variant: z.string().optional(),
        algorithm: z.string().min(1),
        implementation: z.string().min(1),
        synchronous: z.boolean().optional(),
      }),
    ),
  ),
  inva: optional(
    z.object({
      format: z.enum(NETWORK_FORMATS),
      operations: z.array(z.string()),
      undirectedOnly: optional(z.array(z.string())),
      sources: optional(z.array(z.string())),
    }),
  ),
  persistent: optional(z.boolean()),
  storage: optional(z.string().min(1)),
  indexes: optional(z.string().min(1)),
  threads: optional(z.number().int().positive()),
  configuration: optional(z.record(z.string(), z.string())),
});
export type Hello = z.output<typeof helloReply>;

export const plainReply = z.object({ seconds });

export const loadReply = z.object({ conversionSeconds: seconds });

export const queryReply = z
  .object({
    seconds,
    mediaType: z.string(),
    body: optional(z.string()),
    bodyFile: optional(replyFile),
  })
  .refine(
    (reply) => (reply.body === undefined) !== (reply.bodyFile === undefined),
    "expected one of body and bodyFile",
  );

const vector = z.object({ file: replyFile, type: z.enum(["int32", "uint32", "float64"]) });
export type VectorFile = z.output<typeof vector>;

export const taskReply = z
  .object({
    seconds: z.number().nonnegative(),
    cpuSeconds: seconds,
    values: optional(vector),
    parents: optional(vector),
    edgesTraversed: count,
    rounds: count,
    conversions: optional(z.array(z.object({ name: z.string().min(1), reason: z.string().min(1) }))),
  })
  .refine((reply) => reply.values ?? reply.parents, "expected values or parents");

const entries = optional(z.union([z.array(z.number().nullable()), vector]));

export const interactReply = z.object({
  seconds,
  text: optional(z.string()),
  conversions: optional(z.array(z.object({ name: z.string().min(1), reason: z.string().min(1) }))),
  answer: z.object({
    nodeCount: optional(z.number()),
    linkCount: optional(z.number()),
    value: optional(z.union([z.number(), z.boolean()])),
    categories: optional(z.array(z.union([z.number(), z.boolean(), z.string()]))),
    nodes: entries,
    sources: entries,
    targets: entries,
    values: entries,
    x: entries,
    y: entries,
  }),
});
export type WireAnswer = z.output<typeof interactReply>["answer"];

export const footprintReply = z.object({ residentBytes: bytes, peakResidentBytes: bytes });

export const keepReply = z.object({ message: z.string() });
