import { integer, iri, text } from "../../terms.js";
import { ALLOWANCE, CONFIDENCE, type Comparison, type Direction, type Ratio } from "../comparison.js";
import { contentRecord, type LedgerRecord } from "../record.js";
import { type Description, double, type Name, named, optional } from "../vocabulary.js";

export const DIRECTION_NAMES: Readonly<Record<Direction, Name>> = {
  faster: "assay:Faster",
  slower: "assay:Slower",
  undecided: "assay:Undecided",
};

function stated({ ratio, low, high, verdict, rounds }: Ratio, allowance: number): Description {
  return {
    "assay:ratio": optional(double, ratio ?? undefined),
    "assay:lowRatio": optional(double, low ?? undefined),
    "assay:highRatio": optional(double, high ?? undefined),
    "assay:allowance": low === null ? undefined : double(allowance),
    "assay:verdict": named(DIRECTION_NAMES[verdict]),
    "assay:rounds": integer(rounds),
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
    "assay:compares": iri(run),
    "assay:against": iri(baseline),
    "assay:method": text(comparison.method),
    "assay:message": optional(text, why),
    "assay:confidence": comparison.method === "interleaved" ? double(CONFIDENCE) : undefined,
    ...stated(comparison, ALLOWANCE.overall),
    "assay:covers": covered.map((operation) => ({
      part: `operation/${operation.name}`,
      is: { "dcterms:identifier": text(operation.name), ...stated(operation, ALLOWANCE.operation) },
    })),
  });
}
