import { z } from "zod";
import { packageOrigin, packageVersion } from "../../package.js";
import { RULES } from "./rules.js";

export const TRACKS = ["official", "derived", "ldbc", "graph500"] as const;

export const ERROR_CLASSES = [
  "oom",
  "timeout",
  "incorrect_validation",
  "disk_exhaustion",
  "harness_error",
  "out_of_envelope_skip",
] as const;

export type ErrorClass = (typeof ERROR_CLASSES)[number];

const GSI = /^G[UDx]-(\d\d|\*\*)-(XS|SM|MD|LG|[2-5]?XL|BIG)-D(\d\d|100)$/;

const words = z.string().nullish();
const amount = z.number().nonnegative().nullish();
const density = z.number().min(0).max(1).nullish();

const tool = z.looseObject({
  name: z.string().regex(/\S/, "must not be blank"),
  source: words.describe("Where its code comes from, as a URI"),
  version: words.describe("A tag or release"),
  commit: words,
  note: words.describe("Not of the contract: what qualifies this identity"),
});

/** Other harnesses add fields of their own, at any depth, and get them back. */
const fields = z.looseObject({
  schema_version: z.literal("1"),
  track: z.enum(TRACKS).describe("graph500 is not of the contract: Graph500's kernels alone, which make no notch"),
  gsi: z
    .string()
    .regex(GSI, "must be a Graph Scale Index, such as GU-06-MD-D00")
    .describe("Measured after the load, or the best guess before a failure"),
  scale: z.int().nonnegative().nullish().describe("Graph500's SCALE: there are 2^SCALE vertices"),
  edgefactor: amount.describe("Tuples drawn for each vertex"),
  density_tier: words.describe("Of a derived cell, such as D00-D09"),
  target_density: density,
  measured_density: density.describe("Without loops and duplicates"),
  density_code: z
    .string()
    .regex(/^D(\d\d|100)$/, "must be D and a percentage, such as D05")
    .nullish(),
  ldbc: z
    .looseObject({
      benchmark: z.string(),
      workload: z.string().nullable(),
      sf_or_dataset: z.union(
        [z.string().min(1), z.number().nonnegative()],
        "must be a scale factor or a dataset's name",
      ),
      spec_version: z.string(),
    })
    .nullish(),
  workloads_run: z.array(z.string()).describe("Such as generate, ingest, reopen, cypher_limit_1hop, graph500_bfs"),
  pass: z.boolean(),
  error_class: z.enum(ERROR_CLASSES).nullish(),
  wall_time_s: amount.describe("Of the whole step, in seconds"),
  rss_peak_bytes: amount,
  disk_used_bytes: amount,
  artifact_checksums: z.record(z.string(), z.string()).nullish().describe("Checksums, such as sha256:…, by name"),
  generator: tool.nullish(),
  driver: tool.nullish(),
  sut: z.looseObject({ name: words, version: words, git_sha: words }).describe("The system under test"),
  machine_envelope: z
    .looseObject({ disk_bytes: amount, rss_bytes: amount, timeout_s: amount })
    .describe("The stop conditions that were declared"),
  teps: amount.describe("The harmonic mean of traversed edges a second"),
  notes: words.describe("Why a notch was skipped, envelope exceptions, and the label of a partial LDBC run"),
});

/** The object that GraphForge's scale contract demands for each attempted step, in its schema version 1. */
export type ScaleEvidence = z.output<typeof fields>;

export const scaleEvidenceSchema: z.ZodType<ScaleEvidence> = fields.superRefine((evidence, context) => {
  for (const { where, demand, message } of RULES) {
    const issues = where.safeParse(evidence).success ? (demand.safeParse(evidence).error?.issues ?? []) : [];
    for (const { path } of issues) context.addIssue({ code: "custom", path, message });
  }
});

/** What keeps a value from being such an object: a line for each field, which begins with the field's name. */
export function problemsOf(value: unknown): string[] {
  const error = (issue: { input?: unknown }): string | undefined =>
    issue.input === undefined ? "is missing" : undefined;
  const issues = scaleEvidenceSchema.safeParse(value, { error }).error?.issues ?? [];
  return issues.map(({ path, message }) => [z.core.toDotPath(path), message].filter(Boolean).join(": "));
}

/** The JSON Schema that is kept in schemas/scale-evidence.schema.json. */
export function scaleJsonSchema(): unknown {
  const convert = (schema: z.ZodType): object => z.toJSONSchema(schema, { io: "input", target: "draft-7" });
  const nested = (schema: z.ZodType): object => ({ ...convert(schema), $schema: undefined });
  return {
    ...convert(fields.meta({ title: "Scale evidence, schema version 1" })),
    allOf: RULES.map(({ where, demand, message }) => ({
      description: message,
      anyOf: [{ not: nested(where) }, nested(demand)],
    })),
  };
}

/** The `generator` of our own steps. It never names upstream's commit, whose code did not run. */
export const OUR_GENERATOR: NonNullable<ScaleEvidence["generator"]> = {
  name: "graph-assay",
  source: packageOrigin.source,
  version: packageVersion,
  commit: packageOrigin.commit,
  note: "its Kronecker stream matches that of Graph500 3.0.0 at the SCALEs that were compared",
};
