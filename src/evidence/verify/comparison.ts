import type { Quad } from "@rdfjs/types";
import { messageOf } from "../../errors.js";
import { compare } from "../comparison.js";
import { link, open, type Pointer } from "../rdf.js";
import { comparisonRecord } from "../records/comparison.js";
import type { Finding } from "../rule-finding.js";
import { abbreviate } from "../vocabulary.js";
import { disagreements, isNear } from "./agree.js";
import { violation } from "./finding.js";
import type { Sources } from "./links.js";
import { comparedRun } from "./recompute.js";

const RULE = "samples-agree";

/** A record's values by their part and property, whatever its node is called. */
function figuresOf({ dataset }: Pointer): Quad[] {
  return [...dataset].filter(
    ({ predicate }) => !["assay:covers", "assay:shapesVersion"].includes(abbreviate(predicate.value)),
  );
}

/** Derives a comparison from the outcomes and samples of its two runs again. */
export async function checkComparison(record: Pointer, sources: Sources): Promise<Finding[]> {
  const [node, baseline = "", run = ""] = [record.iri, record.at("assay:against"), record.at("assay:compares")];
  const sides = await Promise.all([comparedRun(baseline, sources), comparedRun(run, sources)]).catch(messageOf);
  if (typeof sides === "string") return [violation(RULE, node, `Its samples cannot be read: ${sides.slice(0, 200)}`)];
  if (baseline === run || sides[0].trial !== sides[1].trial) {
    return [violation(RULE, node, "Its runs are not two of one experiment, on the same data and workload.")];
  }
  const comparison = compare(...sides, record.at("assay:method") === "interleaved" ? "interleaved" : "in-turn");
  const again = open(comparisonRecord(comparison, baseline, run, record.at("assay:message"))).rebase(link(node));
  return disagreements(
    figuresOf(record),
    figuresOf(again),
    (stated, derived) => stated.value === derived.value || isNear(Number(stated.value), Number(derived.value)),
  );
}
