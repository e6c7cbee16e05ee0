import { z } from "zod";

/** A rule across fields. Both sides are schemas, so that the published JSON Schema has the rule too. */
export interface Rule {
  readonly where: z.ZodType;
  readonly demand: z.ZodType;
  readonly message: string;
}

/** JSON Schema's patterns have no flags. */
function anyCase(pattern: string): RegExp {
  return new RegExp(
    pattern.replace(/\\.|[a-z]/g, (token) => (token.length > 1 ? token : `[${token}${token.toUpperCase()}]`)),
  );
}

const CLASSES = "(toy|mini|small|medium|large|huge)";

/** "Small", "medium" and "large" are also plain words, and name a ranking class only beside "class". */
const RANKING = `\\btoy\\b|\\branking|\\b${CLASSES}\\W+class\\b|\\bclass\\W+${CLASSES}\\b`;
const SUBMISSION = "graph.?500\\W+(submission|comparable)";

const has = z.looseObject;
const stated = z.string().regex(/\S/);
const unset = z.null().optional();
const kronecker = z.enum(["official", "derived", "graph500"]);
const graph500 = z.string().regex(anyCase("graph.?500"));
const pinned = z.union([has({ source: stated, version: stated }), has({ source: stated, commit: stated })]);

function noteOf(pattern: string): z.ZodType {
  return z.string().regex(anyCase(pattern)).nullish();
}

/**
 * The rules official-track and failure-class of shapes/v2/scale.ttl say the same of a record. Every release's steps are
 * read by these, so a stricter rule belongs in the shapes alone.
 */
export const RULES: readonly Rule[] = [
  {
    where: has({ track: kronecker }),
    demand: has({ scale: z.number(), edgefactor: z.number() }),
    message: "an official or derived step states its scale and edgefactor",
  },
  {
    where: has({ track: z.literal("official"), edgefactor: z.number() }),
    demand: has({ edgefactor: z.literal(16) }),
    message: "the official track has edgefactor 16; any other is the derived track",
  },
  {
    where: has({ track: z.literal("official"), generator: has({}) }),
    demand: has({
      generator: z.union([has({ name: graph500 }), has({ name: z.literal("graph-assay"), note: graph500 })]),
    }),
    message: "the official track needs the Graph500 generator, or graph-assay with a note that it matches Graph500",
  },
  {
    where: has({ track: z.literal("derived") }),
    demand: has({ density_tier: stated, target_density: z.number() }),
    message: "a derived cell states its density tier and target density",
  },
  {
    where: has({ track: z.enum(["official", "ldbc", "graph500"]) }),
    demand: has({ density_tier: unset }),
    message: "only a derived cell has a density tier",
  },
  {
    where: has({ track: z.literal("derived") }),
    demand: has({ notes: noteOf(`^(?![\\s\\S]*(${RANKING}))`) }),
    message: "a derived cell uses no words of Graph500's ranking classes",
  },
  {
    where: has({ track: z.literal("derived"), notes: z.string().regex(anyCase(SUBMISSION)) }),
    demand: has({ notes: noteOf(`\\b(no|not|never)\\b[^.;,]*${SUBMISSION}`) }),
    message: "a derived cell is no Graph500 submission, and is not comparable with one",
  },
  {
    where: has({ track: z.literal("ldbc") }),
    demand: has({ ldbc: has({}) }),
    message: "an LDBC step states its benchmark, workload, sf_or_dataset and spec_version",
  },
  {
    where: has({ pass: z.literal(false) }),
    demand: has({ error_class: z.string() }),
    message: "a step that did not pass has an error class",
  },
  {
    where: has({ pass: z.literal(true) }),
    demand: has({ error_class: unset }),
    message: "a step that passed has no error class",
  },
  {
    where: has({ pass: z.literal(true) }),
    demand: has({ measured_density: z.number(), density_code: z.string() }),
    message: "a step that passed was loaded, and states its measured density and density code",
  },
  {
    where: has({ error_class: z.literal("out_of_envelope_skip") }),
    demand: has({ notes: stated }),
    message: "a skipped notch gives its rationale",
  },
  {
    where: has({ pass: z.literal(true), track: kronecker }),
    demand: has({ generator: has({}) }),
    message: "an official or derived step that passed names its generator",
  },
  {
    where: has({ generator: has({}) }),
    demand: has({ generator: pinned }),
    message: "a generator states its source, and its version or commit",
  },
  {
    where: has({ driver: has({}) }),
    demand: has({ driver: pinned }),
    message: "a driver states its source, and its version or commit",
  },
  {
    where: has({ sut: has({}) }),
    demand: has({ sut: z.union([has({ version: stated }), has({ git_sha: stated })]) }),
    message: "the system under test states its version or git_sha",
  },
];
