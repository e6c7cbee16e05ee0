import { contentRecord, type Description } from "../build.js";
import { ALLOWANCE, CONFIDENCE, type Comparison, type Direction, type Ratio } from "../comparison.js";
import { link, named } from "../rdf.js";
import type { LedgerRecord } from "../record.js";
import type { Name } from "../vocabulary.js";

export const DIRECTION_NAMES: Readonly<Record<Direction, Name>> = {
  faster: "assay:Faster",
  slower: "assay:Slower",
  undecided: "assay:Undecided",
};

function stated({ ratio, low, high, verdict, rounds }: Ratio, allowance: number): Description {
  return {
    "assay:ratio": ratio,
    "assay:lowRatio": low,
    "assay:highRatio": high,
    "assay:allowance": low === null ? undefined : allowance,
    "assay:verdict": named(DIRECTION_NAMES[verdict]),
    "assay:rounds": rounds,
  };
}

/**
 * The record of one run's comparison with another of the same trial. It has a part for each operation that it covers.
 * @param why they were taken in turn
 */
export function comparisonRecord(comparison: Comparison, baseline: string, run: string, why?: string): LedgerRecord {
  const covered = comparison.operations.filter(({ ratio }) => ratio !== null);
  return contentRecord("comparison", {
    "rdf:type": named("assay:Comparison"),
    "assay:compares": link(run),
    "assay:against": link(baseline),
    "assay:method": comparison.method,
    "assay:message": why,
    "assay:confidence": comparison.method === "interleaved" ? CONFIDENCE : undefined,
    ...stated(comparison, ALLOWANCE.overall),
    "assay:covers": covered.map((operation) => ({
      part: `operation/${operation.name}`,
      is: { "dcterms:identifier": operation.name, ...stated(operation, ALLOWANCE.operation) },
    })),
  });
}
