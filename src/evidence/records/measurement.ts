import { isTimed, type Outcome } from "../../operations/operation.js";
import { scrub } from "../../secrets/scrub.js";
import { integer, type Term, text } from "../../terms.js";
import type { Explanation, OperationResult } from "../run.js";
import type { Sample } from "../samples.js";
import { type Summary, summarise } from "../summary.js";
import { boolean, type Description, double, type Name, named, optional, type Part } from "../vocabulary.js";

export const OUTCOME_NAMES: Readonly<Record<Outcome, Name>> = {
  wrong: "assay:Wrong",
  error: "assay:Error",
  timeout: "assay:Timeout",
  unsupported: "assay:Unsupported",
  unchecked: "assay:Unchecked",
  correct: "assay:Correct",
};

/** Enough for any request of ours and any diff, while a store that answers with megabytes cannot bloat a record. */
const MAX_TEXT = 20_000;

function excerpt(value: string): Term {
  return text(value.length > MAX_TEXT ? `${scrub(value, "message").slice(0, MAX_TEXT)}…` : value);
}

export function explained(explanation: Explanation | undefined): Description {
  return {
    "assay:message": optional(excerpt, explanation?.message),
    "assay:fix": optional(excerpt, explanation?.fix),
    "assay:request": optional(excerpt, explanation?.request),
    "assay:binding": Object.entries(explanation?.parameters ?? {}).map(([name, term]) => excerpt(`${name} = ${term}`)),
    "assay:diff": optional(excerpt, explanation?.diff),
  };
}

function summarised(summary: Summary | undefined): Description {
  if (!summary) return {};
  return {
    "assay:sampleCount": integer(summary.samples),
    "assay:groupCount": integer(summary.groups),
    "assay:medianSeconds": double(summary.median),
    "assay:lowSeconds": optional(double, summary.interval?.low),
    "assay:highSeconds": optional(double, summary.interval?.high),
    "assay:meanSeconds": double(summary.mean),
    "assay:p95Seconds": double(summary.p95),
    "assay:p99Seconds": double(summary.p99),
    "assay:ownMedianSeconds": optional(double, summary.ownMedian),
    "assay:medianCpuSeconds": optional(double, summary.cpu?.median),
    "assay:cpuSampleCount": optional(integer, summary.cpu?.samples),
    "assay:meanRows": optional(double, summary.rows),
    "assay:repeatShare": double(summary.repeatShare),
    "assay:tainted": summary.tainted ? boolean(true) : undefined,
  };
}

function cold(sample: Sample, seconds: number): Description {
  return {
    "assay:cacheState": named("assay:Cold"),
    "assay:coldAfter": named(sample.phase === "cold-after-load" ? "assay:Load" : "assay:Restart"),
    "assay:position": integer(sample.position),
    "assay:pageCacheDropped": boolean(false),
    "assay:medianSeconds": double(seconds),
    "assay:tainted": sample.tainted ? boolean(true) : undefined,
  };
}

/** The cache states of an operation's main measurement. Another tool's file may not say whether it warmed up. */
export const MAIN_STATES = ["assay:Warm", "assay:UnknownCacheState"] as const;
export type MainState = (typeof MAIN_STATES)[number];

/** An operation's main measurement and its cold ones. One that failed at any point has no time at all. */
export function measurementParts(
  result: OperationResult,
  operation: Term,
  samples: readonly Sample[],
  state: MainState = "assay:Warm",
): Part[] {
  const timed = isTimed(result.outcome) ? samples : [];
  const shared: Description = {
    "rdf:type": named("assay:Measurement"),
    "assay:operation": operation,
    "assay:outcome": named(OUTCOME_NAMES[result.outcome]),
  };
  const warm: Description = {
    ...shared,
    "assay:cacheState": named(state),
    ...summarised(summarise(timed)),
    ...explained(result.explanation),
    ...result.also,
    "assay:deviation": result.deviations.map(text),
    "assay:checking": result.checking?.map(excerpt),
    "assay:answerDigest": optional(text, result.answerDigest),
    "assay:rewrite": result.rewrites.map(({ name, reason }) => ({
      part: `rewrite/${name}`,
      is: { "dcterms:identifier": text(name), "dcterms:description": text(reason) },
    })),
  };
  const colds = timed.flatMap((sample) =>
    sample.phase.startsWith("cold") && sample.seconds !== null
      ? [{ part: `${sample.phase}/${result.name}`, is: { ...shared, ...cold(sample, sample.seconds) } }]
      : [],
  );
  return [{ part: `warm/${result.name}`, is: warm }, ...colds];
}
