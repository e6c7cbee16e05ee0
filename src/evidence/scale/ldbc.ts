import { density, densityCode, type GraphSize, gsi } from "../../datasets/graph/gsi.js";
import { grouped } from "../../grouped.js";
import type { Description } from "../build.js";
import type { CheckResult, Disclosure } from "../run.js";
import { stepStatements } from "./mapping.js";
import { type ErrorClass, OUR_GENERATOR, type ScaleEvidence } from "./schema.js";
import type { Step, StepDetails } from "./step.js";

/** What a step says of its workload. */
export interface LdbcIdentity {
  readonly suite: string;
  readonly benchmark: string;
  readonly workload: string;
  readonly specVersion: string;
  /** All that a complete run has. */
  readonly operations: readonly { readonly name: string }[];
}

/** As much of a run as its step follows from. */
export interface LdbcResult extends Record<"operations" | "checks", readonly Pick<CheckResult, "name" | "outcome">[]> {
  readonly samples: { readonly length: number };
  readonly disclosure: Pick<Disclosure, "name" | "version">;
}

/** What the contract's object says besides what the runner saw. */
export interface Circumstances extends Pick<ScaleEvidence, "generator" | "artifact_checksums" | "machine_envelope"> {
  readonly workload: LdbcIdentity;
  readonly size: GraphSize;
  /** The scale factor, or the name of data that has none. */
  readonly sizeName: number | string;
  readonly gaps: readonly string[];
  readonly notes: readonly string[];
  readonly scores: Readonly<Record<string, number>>;
  readonly commit?: string;
  /** If it is not ours. */
  readonly driver?: ScaleEvidence["driver"];
  /** Unknown for an imported run. */
  readonly account?: Required<Pick<StepDetails, "phases" | "harnessSeconds" | "systemSeconds">>;
  readonly peaks: { readonly peakMemoryBytes?: number; readonly peakDiskBytes?: number };
  readonly failure?: { readonly errorClass: ErrorClass; readonly phase: string; readonly message: string };
}

const DRIVER = { ...OUR_GENERATOR, note: "it follows the specification with one client, and is not LDBC's driver" };

/** The operations that did not run to their end, as one phrase for each reason. */
export function operationGaps({ operations }: LdbcIdentity, result: LdbcResult): string[] {
  const outcomeOf = (name: string): string => result.operations.find((one) => one.name === name)?.outcome ?? "not run";
  const outcomes = grouped(
    operations.map(({ name }) => name),
    outcomeOf,
  );
  const words: Readonly<Record<string, string>> = { error: "failed", timeout: "timed out" };
  return [...outcomes]
    .filter(([outcome]) => outcome !== "correct" && outcome !== "unchecked")
    .map(([outcome, names]) => `${names.join(", ")} ${words[outcome] ?? outcome}`);
}

/** A run as a step on the scale contract's `ldbc` track. */
export function ldbcStep(result: LdbcResult, about: Circumstances): Step {
  const { workload, size, gaps, scores, account, failure } = about;
  const unchecked = result.operations.filter(({ outcome }) => outcome === "unchecked").length;
  const passed = (name: string): boolean =>
    result.checks.some((check) => check.name === name && check.outcome === "correct");
  const notes = [
    gaps.length > 0 ? `Partial engineering subset: ${gaps.join("; ")}.` : "Complete workload.",
    "Unaudited, and derived from the LDBC workload: not an official LDBC result.",
    ...(unchecked > 0 ? [`The answers of ${unchecked} operations are unchecked.`] : []),
    ...about.notes,
    ...(failure ? [`Failed in ${failure.phase}.`] : []),
  ];
  const evidence: ScaleEvidence = {
    schema_version: "1",
    track: "ldbc",
    gsi: gsi(size),
    scale: null,
    edgefactor: null,
    density_tier: null,
    target_density: null,
    measured_density: density(size),
    density_code: densityCode(density(size)),
    ldbc: {
      benchmark: workload.benchmark,
      workload: workload.workload,
      sf_or_dataset: about.sizeName,
      spec_version: workload.specVersion,
      complete: gaps.length === 0,
      missing: gaps,
      scores,
    },
    workloads_run: [
      ...(passed("load") ? ["ingest"] : []),
      ...(result.samples.length > 0 ? [workload.suite.replaceAll("-", "_")] : []),
    ],
    pass: !failure,
    error_class: failure?.errorClass ?? null,
    wall_time_s: account ? account.harnessSeconds + account.systemSeconds : null,
    rss_peak_bytes: about.peaks.peakMemoryBytes ?? null,
    disk_used_bytes: about.peaks.peakDiskBytes ?? null,
    artifact_checksums: about.artifact_checksums,
    generator: about.generator,
    driver: about.driver ?? DRIVER,
    sut: {
      name: result.disclosure.name,
      version: result.disclosure.version.trim() || "unknown",
      git_sha: about.commit ?? null,
    },
    machine_envelope: about.machine_envelope,
    teps: null,
    notes: notes.join(" "),
  };
  const details = {
    ...account,
    workloadComplete: gaps.length === 0,
    failure: failure && { phase: failure.phase, message: failure.message },
  };
  return { evidence, details };
}

/** The statements of an LDBC step, with its gaps and scores where a query can find them. */
export function ldbcStatements(step: Step, { gaps, scores }: Pick<Circumstances, "gaps" | "scores">): Description {
  return {
    ...stepStatements(step),
    "assay:workloadGap": gaps,
    "assay:workloadScore": Object.entries(scores).map(([name, score]) => ({
      part: `score/${name}`,
      is: { "dcterms:identifier": name, "rdf:value": score },
    })),
  };
}
