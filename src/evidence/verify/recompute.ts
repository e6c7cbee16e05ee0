import { messageOf } from "../../errors.js";
import { isFailure, isTimed, OUTCOMES, type Outcome } from "../../operations/operation.js";
import { iri, type Triple } from "../../terms.js";
import { MAIN_STATES, type MainState, measurementParts, OUTCOME_NAMES } from "../records/measurement.js";
import type { Finding } from "../rule-finding.js";
import { decodeSamples, type Sample } from "../samples.js";
import { outcomeOf } from "../summary.js";
import { abbreviate, expand, type Name, named, type Part, triplesOf } from "../vocabulary.js";
import { violation } from "./finding.js";
import { checkLevel } from "./level.js";
import type { Lookup, Sources } from "./links.js";
import { checkLoad } from "./load.js";
import { type Statements, tripleOf } from "./statements.js";

const RULE = "samples-agree";

/** What a measurement may state only if its samples give it. */
const DERIVED: readonly Name[] = [
  "assay:operation",
  "assay:outcome",
  "assay:cacheState",
  "assay:coldAfter",
  "assay:position",
  "assay:sampleCount",
  "assay:groupCount",
  "assay:medianSeconds",
  "assay:lowSeconds",
  "assay:highSeconds",
  "assay:meanSeconds",
  "assay:p95Seconds",
  "assay:p99Seconds",
  "assay:ownMedianSeconds",
  "assay:medianCpuSeconds",
  "assay:cpuSampleCount",
  "assay:meanRows",
  "assay:repeatShare",
  "assay:tainted",
];

export function outcomeNamed(value: string | undefined): Outcome | undefined {
  return OUTCOMES.find((outcome) => expand(OUTCOME_NAMES[outcome]) === value);
}

/** A run's warm measurements, or those in an unknown state: one for each operation. */
export function warmMeasurements(
  run: string,
  statements: Statements,
): { part: string; operation: string; outcome: Outcome; state: MainState }[] {
  return statements.objects(run, "assay:measurement").flatMap((part) => {
    const operation = statements.value(part, "assay:operation");
    const outcome = outcomeNamed(statements.value(part, "assay:outcome"));
    const state = MAIN_STATES.find((each) => expand(each) === statements.value(part, "assay:cacheState"));
    return state && operation && outcome ? [{ part: part.value, operation, outcome, state }] : [];
  });
}

/** Checks that each operation of a run's workload has one warm measurement, so that none is hidden or counted twice. */
export function checkCoverage(run: string, statements: Statements, lookup: Lookup): Finding[] {
  const measured = warmMeasurements(run, statements).map(({ operation }) => operation);
  const planned = lookup(statements.value(run, "assay:workload") ?? "")?.includes ?? [];
  const counts = new Map(planned.map((operation) => [operation, 0]));
  for (const operation of measured) counts.set(operation, (counts.get(operation) ?? 0) + 1);
  return [...counts].flatMap(([operation, count]) => {
    const message = `${lookup(operation)?.name ?? operation} has ${count} warm measurements. Give it one.`;
    return count === 1 ? [] : [violation("run-complete", run, message)];
  });
}

/** An operation may fail without a sample to show for it, when its system is lost. It cannot succeed without one. */
function follows(stated: Outcome, sampled: Outcome | undefined): boolean {
  if (sampled === undefined) return !isTimed(stated);
  return stated === sampled || (isFailure(stated) && OUTCOMES.indexOf(stated) < OUTCOMES.indexOf(sampled));
}

function valuesByField(triples: readonly Triple[]): Map<string, string> {
  const values = new Map<string, string>();
  for (const [subject, predicate, object] of triples) {
    const field = `${subject.slice(1, -1)} ${predicate.slice(1, -1)}`;
    values.set(field, values.has(field) ? `${values.get(field)}, ${object}` : object);
  }
  return values;
}

function differences(run: string, statements: Statements, parts: readonly Part[]): Finding[] {
  const expected = triplesOf(run, { "assay:measurement": parts }).filter(([subject]) => subject !== iri(run));
  const compared = new Set([...DERIVED.map(named), ...expected.map(([, predicate]) => predicate)]);
  const stated = statements
    .objects(run, "assay:measurement")
    .flatMap((part) => statements.about(part).map(tripleOf))
    .filter(([, predicate]) => compared.has(predicate));
  const [ours, theirs] = [valuesByField(expected), valuesByField(stated)];
  const shown = (term = "nothing"): string => term.replace(/\^\^<[^>]*>|"/g, "");
  return [...new Set([...ours.keys(), ...theirs.keys()])].flatMap((field) => {
    if (ours.get(field) === theirs.get(field)) return [];
    const [focus = "", predicate = ""] = field.split(" ");
    const message = `The record states ${shown(theirs.get(field))}, but its samples give ${shown(ours.get(field))}.`;
    return [{ ...violation(RULE, focus, message), path: abbreviate(predicate) }];
  });
}

/** Derives a run's outcomes, summaries, cold times and taints from its raw samples again, and compares them exactly. */
export async function checkSamples(
  run: string,
  statements: Statements,
  blob: Uint8Array,
  sources: Sources,
): Promise<Finding[]> {
  const { lookup } = sources;
  let samples: Sample[];
  try {
    samples = await decodeSamples(blob);
  } catch (error) {
    return [violation(RULE, run, `The samples cannot be read: ${messageOf(error).slice(0, 200)}`)];
  }
  const findings: Finding[] = [];
  const unmeasured = new Set(samples.map(({ operation }) => operation));
  const parts = warmMeasurements(run, statements).flatMap(({ part, operation, outcome, state }) => {
    const name = lookup(operation)?.name ?? operation;
    const own = samples.filter((sample) => sample.operation === name);
    unmeasured.delete(name);
    if (!follows(outcome, outcomeOf(own))) {
      const message = `The record states ${outcome}, but its samples give ${outcomeOf(own) ?? "nothing"}.`;
      findings.push({ ...violation(RULE, part, message), path: "assay:outcome" });
    }
    return measurementParts({ name, outcome, rewrites: [], deviations: [] }, iri(operation), own, state);
  });
  for (const name of unmeasured) findings.push(violation(RULE, run, `${name} has samples, but no measurement.`));
  const byAdapter = statements.value(run, "assay:clock") === expand("assay:AdapterClock");
  const ofOtherClock = ({ seconds, ownSeconds, roundTripSeconds }: Sample): boolean =>
    byAdapter ? seconds !== ownSeconds : typeof roundTripSeconds === "number";
  if (samples.some(ofOtherClock)) {
    findings.push({ ...violation(RULE, run, "The samples were taken by another clock."), path: "assay:clock" });
  }
  const figures = checkLoad(run, statements, samples);
  const level = figures.length > 0 ? [] : checkLevel(run, statements, samples, sources);
  return [...findings, ...differences(run, statements, parts), ...figures, ...level];
}
