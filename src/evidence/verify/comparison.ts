import type { Quad } from "@rdfjs/types";
import { messageOf } from "../../errors.js";
import { type Compared, compare } from "../comparison.js";
import { comparisonRecord } from "../records/comparison.js";
import type { Finding } from "../rule-finding.js";
import { decodeSamples } from "../samples.js";
import { abbreviate, expand, type Name } from "../vocabulary.js";
import { violation } from "./finding.js";
import type { Sources } from "./links.js";
import { warmMeasurements } from "./recompute.js";
import { Statements } from "./statements.js";

const RULE = "samples-agree";

/** Logarithms and quantiles may differ in their last digits from one JavaScript engine to the next. */
const RELATIVE_ERROR = 1e-9;

const SHARED: readonly Name[] = ["assay:batch", "assay:workload", "assay:dataset"];

async function runOf(node: string, sources: Sources): Promise<Compared & { readonly trial: string }> {
  const run = sources.statements(node);
  const samples = sources.blob(run.value(node, "assay:samples"));
  if (!samples) throw new Error(`${node} has no samples`);
  return {
    trial: SHARED.map((path) => run.value(node, path)).join(" "),
    clock: run.value(node, "assay:clock") === expand("assay:AdapterClock") ? "adapter" : undefined,
    samples: await decodeSamples(samples),
    operations: warmMeasurements(node, run).map(({ operation, outcome }) => ({
      name: sources.lookup(operation)?.name ?? operation,
      outcome,
    })),
  };
}

/** A record's values by their part and property, whatever its node is called. */
function valuesOf(node: string, { quads }: Statements): Map<string, Quad> {
  const figures = quads.filter(
    ({ predicate }) => !["assay:covers", "assay:shapesVersion"].includes(abbreviate(predicate.value)),
  );
  return new Map(
    figures.map((quad) => [`${quad.subject.value.slice(node.length)} ${abbreviate(quad.predicate.value)}`, quad]),
  );
}

/** Derives a comparison from the outcomes and samples of its two runs again. */
export async function checkComparison(node: string, statements: Statements, sources: Sources): Promise<Finding[]> {
  const said = (path: Name): string => statements.value(node, path) ?? "";
  const [baseline, run] = [said("assay:against"), said("assay:compares")];
  const sides = await Promise.all([runOf(baseline, sources), runOf(run, sources)]).catch(messageOf);
  if (typeof sides === "string") return [violation(RULE, node, `Its samples cannot be read: ${sides.slice(0, 200)}`)];
  if (baseline === run || sides[0].trial !== sides[1].trial) {
    return [violation(RULE, node, "Its runs are not two of one experiment, on the same data and workload.")];
  }
  const comparison = compare(...sides, said("assay:method") === "interleaved" ? "interleaved" : "in-turn");
  const again = comparisonRecord(comparison, baseline, run, statements.value(node, "assay:message"));
  const [stated, derived] = [valuesOf(node, statements), valuesOf(again.node, Statements.of(again))];
  return [...new Set([...stated.keys(), ...derived.keys()])].flatMap((key) => {
    const [ours = "nothing", theirs = "nothing"] = [stated, derived].map((values) => values.get(key)?.object.value);
    if (ours === theirs || Math.abs(Number(ours) / Number(theirs) - 1) <= RELATIVE_ERROR) return [];
    const [part, path] = key.split(" ");
    const message = `The record states ${abbreviate(ours)}, but its samples give ${abbreviate(theirs)}.`;
    return { ...violation(RULE, node + part, message), path };
  });
}
