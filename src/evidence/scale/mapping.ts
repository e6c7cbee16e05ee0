import type { Description } from "../build.js";
import { type Fields, part, plain } from "../mapping.js";
import type { Pointer } from "../rdf.js";
import { dictionary, exact, list, names } from "./codec.js";
import { problemsOf, type ScaleEvidence } from "./schema.js";
import type { Phase, Step, StepDetails } from "./step.js";

const TOOL = exact({
  name: "dcterms:identifier",
  source: "assay:toolSource",
  version: "assay:version",
  commit: "assay:commit",
  note: "assay:notes",
});

const LDBC = exact({
  benchmark: "assay:ldbcBenchmark",
  workload: "assay:ldbcWorkload",
  sf_or_dataset: "assay:ldbcSize",
  spec_version: "assay:ldbcSpecVersion",
});

const SUT = exact({
  name: "dcterms:identifier",
  version: "assay:version",
  git_sha: "assay:commit",
});

const ENVELOPE = exact({
  disk_bytes: "assay:maxDiskBytes",
  rss_bytes: "assay:maxRssBytes",
  timeout_s: "assay:maxWallSeconds",
});

/** In the contract's order, which the JSON keeps. */
const EVIDENCE = exact({
  schema_version: "assay:contractVersion",
  track: "assay:track",
  gsi: "assay:measuredGsi",
  scale: "assay:stepScale",
  edgefactor: "assay:stepEdgefactor",
  density_tier: "assay:densityTier",
  target_density: "assay:targetDensity",
  measured_density: "assay:measuredDensity",
  density_code: "assay:densityCode",
  ldbc: ["assay:ldbc", part(LDBC)],
  workloads_run: ["assay:workloadRun", names],
  pass: "assay:pass",
  error_class: "assay:errorClass",
  wall_time_s: "assay:wallSeconds",
  rss_peak_bytes: "assay:rssPeakBytes",
  disk_used_bytes: "assay:diskUsedBytes",
  artifact_checksums: ["assay:artifactChecksums", dictionary],
  generator: ["assay:stepGenerator", part(TOOL)],
  driver: ["assay:stepDriver", part(TOOL)],
  sut: ["assay:systemUnderTest", part(SUT)],
  machine_envelope: ["assay:envelope", part(ENVELOPE)],
  teps: "assay:teps",
  notes: "assay:notes",
});

const PHASE = plain<Phase>({
  name: "dcterms:identifier",
  seconds: "assay:wallSeconds",
  spentBy: "assay:spentBy",
});

const FAILURE = plain<{ phase: string; message: string }>({ phase: "dcterms:identifier", message: "assay:message" });

const DETAILS = plain<StepDetails>({
  phases: ["assay:phase", list(PHASE)],
  harnessSeconds: "assay:harnessSeconds",
  systemSeconds: "assay:systemSeconds",
  failure: ["assay:failedPhase", part(FAILURE)],
  reopened: "assay:reopened",
  graph500Comparable: "assay:graph500Comparable",
  graph500: ["assay:graph500Output", dictionary],
  envelopeException: "assay:envelopeException",
  exactDensity: "assay:exactDensity",
  workloadComplete: "assay:workloadComplete",
  ladderKey: "assay:ladderKey",
} satisfies Required<Fields<StepDetails>>);

function checked(value: unknown): ScaleEvidence {
  const problems = problemsOf(value);
  if (problems.length > 0) throw new Error(`the step breaks the scale contract: ${problems.join("; ")}`);
  return value as ScaleEvidence;
}

/**
 * The statements that make a run a step: the `also` of `runEvidence`. They include `assay:pass`.
 * @throws if the evidence breaks the contract
 */
export function stepStatements({ evidence, details }: Step): Description {
  return { ...EVIDENCE.describe(checked(evidence), "step"), ...DETAILS.describe({ ...details }, "step") };
}

/**
 * The step that a run's statements describe, or undefined if the run is none.
 * @throws if they break the contract
 */
export function stepIn(run: Pointer): Required<Step> | undefined {
  if (run.at("assay:track") === undefined) return undefined;
  return { evidence: checked(EVIDENCE.recover(run)), details: DETAILS.recover(run) };
}
