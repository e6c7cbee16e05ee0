import { Ledger } from "../../src/evidence/ledger.js";
import { newUuid } from "../../src/evidence/record.js";
import { stepStatements } from "../../src/evidence/scale/mapping.js";
import { type ErrorClass, OUR_GENERATOR, type ScaleEvidence } from "../../src/evidence/scale/schema.js";
import type { Step, StepDetails } from "../../src/evidence/scale/step.js";
import { unmeasuredEvidence } from "../../src/evidence/scale/unmeasured.js";
import { scratch } from "./cli.js";
import { MACHINE, madeUpRun } from "./evidence.js";

const ZEROS = `sha256:${"0".repeat(64)}`;

/** An object with the values of the example in GraphForge's scale contract. */
export const CONTRACT_EXAMPLE: ScaleEvidence = {
  schema_version: "1",
  track: "official",
  gsi: "GU-06-MD-D00",
  scale: 22,
  edgefactor: 16,
  density_tier: null,
  target_density: null,
  measured_density: 0.0,
  density_code: "D00",
  ldbc: null,
  workloads_run: ["generate", "ingest", "reopen", "cypher_limit_1hop", "cypher_limit_2hop"],
  pass: true,
  error_class: null,
  wall_time_s: 123.4,
  rss_peak_bytes: 8589934592,
  disk_used_bytes: 21474836480,
  artifact_checksums: { edges: ZEROS, project: ZEROS },
  generator: {
    name: "graph500",
    source: "https://github.com/graph500/graph500",
    version: "3.0.0",
    commit: "REPLACE_WITH_GIT_SHA",
  },
  driver: null,
  sut: { name: "graphforge", version: "0.5.x", git_sha: "REPLACE_WITH_GIT_SHA" },
  machine_envelope: { disk_bytes: 1099511627776, rss_bytes: 68719476736, timeout_s: 3600 },
  teps: null,
  notes: null,
};

const GSI_OF_SCALE: Record<number, string> = {
  6: "GU-01-XS-D19",
  8: "GU-02-XS-D07",
  12: "GU-03-XS-D01",
  15: "GU-04-XS-D00",
  18: "GU-05-SM-D00",
  22: "GU-06-MD-D00",
  25: "GU-07-LG-D00",
};

export interface MadeUpStep {
  scale: 6 | 8 | 12 | 15 | 18 | 22 | 25;
  error?: ErrorClass;
  evidence?: Partial<ScaleEvidence>;
  details?: StepDetails;
}

/** An official notch with made-up figures that grow with its size. */
export function madeUpStep({ scale, error, evidence, details }: MadeUpStep, system = "alpha"): Step {
  const gsi = evidence?.gsi ?? GSI_OF_SCALE[scale] ?? "";
  const tuples = 16 * 2 ** scale;
  const [ours, theirs] = [0.02 + tuples * 1e-6, 0.1 + tuples * 2e-6 * system.length];
  const ran = error !== "out_of_envelope_skip" && error !== "harness_error";
  const workloads = CONTRACT_EXAMPLE.workloads_run.filter((name) => name !== "reopen" || details?.reopened !== false);
  return {
    evidence: {
      ...CONTRACT_EXAMPLE,
      gsi,
      scale,
      measured_density: error ? null : Number(gsi.split("-D")[1]) / 100,
      density_code: error ? null : gsi.split("-")[3],
      workloads_run: ran ? workloads.slice(0, error ? 2 : undefined) : [],
      pass: !error,
      error_class: error ?? null,
      wall_time_s: ran ? ours + theirs : null,
      rss_peak_bytes: ran ? 6e7 + tuples * 20 * system.length : null,
      disk_used_bytes: ran ? (details?.reopened === false ? 0 : tuples * 8 * system.length) : null,
      artifact_checksums: ran ? { edges: ZEROS, project: ZEROS } : {},
      generator: OUR_GENERATOR,
      sut: { name: system, version: "1.0", git_sha: null },
      machine_envelope: { disk_bytes: 1e10, rss_bytes: 2e9, timeout_s: 600 },
      notes: error === "out_of_envelope_skip" ? "the edge list alone is larger than the disk" : null,
      ...evidence,
    },
    details: {
      ...(ran && {
        phases: [
          { name: "generate", seconds: ours, spentBy: "harness" },
          { name: "ingest", seconds: theirs, spentBy: "system" },
        ],
        harnessSeconds: ours,
        systemSeconds: theirs,
      }),
      ...(!error && { reopened: true }),
      ...(error &&
        error !== "out_of_envelope_skip" && {
          failure: { phase: ran ? "ingest" : "generate", message: `it was ${error}` },
        }),
      ladderKey: `ladder of ${system}`,
      ...details,
    },
  };
}

const TIERS = { 0.05: "D00-D09", 0.2: "D10-D29", 0.5: "D30-D69", 0.8: "D70-D89", 0.95: "D90-D100" };

/** A derived cell that aimed at one density and reached another. */
export function cell(
  scale: MadeUpStep["scale"],
  target: keyof typeof TIERS,
  measured: number,
  more: Partial<MadeUpStep> = {},
): MadeUpStep {
  const code = `D${String(Math.round(measured * 100)).padStart(2, "0")}`;
  const evidence: Partial<ScaleEvidence> = {
    track: "derived",
    gsi: GSI_OF_SCALE[scale]?.replace(/D\d+$/, code),
    edgefactor: (target * (2 ** scale - 1)) / 2,
    density_tier: TIERS[target],
    target_density: target,
    ...(!more.error && { measured_density: measured }),
  };
  return { ...more, scale, evidence: { ...evidence, ...more.evidence } };
}

export interface MadeUpLadder {
  system?: string;
  suite?: string;
  /** Ladders share a batch unless they name their own. */
  batch?: string;
  steps: MadeUpStep[];
}

/** After every run of `madeUpRun`. */
let clock = Date.UTC(2026, 5, 1);

/** The records of one step: with measurements, unless it was skipped or the harness failed. */
export async function stepRecords(step: Step, { system = "alpha", suite = "scale", batch = newUuid() } = {}) {
  clock += 60_000;
  const disclosure = {
    name: system,
    title: `The ${system} store`,
    version: "1.0",
    transport: "line-protocol" as const,
    configuration: { cache: "off" },
    storage: "unknown",
    indexes: "unknown",
  };
  const result = { disclosure, started: new Date(clock), ended: new Date(clock + 1000) };
  const { pass, error_class: error, scale } = step.evidence;
  if (error === "out_of_envelope_skip" || error === "harness_error") {
    const context = { systemName: system, managed: true, machine: MACHINE, batch, build: {}, suite, suiteVersion: "1" };
    return unmeasuredEvidence(step, { ...context, ...result });
  }
  const times = pass ? { "one-hop": 0.002, "two-hop": 0.004 } : ({ "one-hop": "error", "two-hop": "error" } as const);
  return madeUpRun({ system, suite, batch, times, scale: scale ?? 1, result, also: stepStatements(step) });
}

/** Adds made-up ladders to a ledger, and returns the nodes of their steps. */
export async function addLadders(ledger: Ledger, ...ladders: MadeUpLadder[]): Promise<string[]> {
  const batch = newUuid();
  const nodes: string[] = [];
  for (const { steps, ...ladder } of ladders) {
    for (const step of steps) {
      const evidence = await stepRecords(madeUpStep(step, ladder.system), { batch, ...ladder });
      await ledger.append(evidence);
      nodes.push(evidence.run.node);
    }
  }
  return nodes;
}

export async function ledgerWithLadders(...ladders: MadeUpLadder[]) {
  const ledger = new Ledger(scratch());
  return { ledger, nodes: await addLadders(ledger, ...ladders) };
}

/** Three systems on the official track: one runs out of memory, one does not persist, and one ends in a skip. */
export const SAMPLE_LADDERS: MadeUpLadder[] = [
  {
    system: "alpha",
    steps: [
      { scale: 6 },
      { scale: 12, error: "harness_error" },
      { scale: 12 },
      { scale: 18 },
      { scale: 22, error: "oom" },
    ],
  },
  {
    system: "in-memory",
    steps: [
      { scale: 6, details: { reopened: false } },
      { scale: 12, details: { reopened: false } },
      { scale: 18, error: "timeout" },
    ],
  },
  { system: "big", steps: [{ scale: 6 }, { scale: 12 }, { scale: 18 }, { scale: 22, error: "out_of_envelope_skip" }] },
];

export const SAMPLE_MATRIX: MadeUpLadder = {
  system: "alpha",
  steps: [
    cell(6, 0.05, 0.0377),
    cell(6, 0.5, 0.1885),
    cell(6, 0.95, 0.2718),
    cell(12, 0.05, 0.0244),
    cell(12, 0.5, 0.5, { details: { exactDensity: true } }),
    cell(12, 0.95, 0.1422, { error: "timeout" }),
    cell(15, 0.05, 0.012, { details: { envelopeException: true } }),
  ],
};
