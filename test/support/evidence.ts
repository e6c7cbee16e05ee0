import type { Description } from "../../src/evidence/build.js";
import { Ledger } from "../../src/evidence/ledger.js";
import { newUuid, sha256 } from "../../src/evidence/record.js";
import { generationEvidence } from "../../src/evidence/records/dataset.js";
import { runEvidence } from "../../src/evidence/records/run.js";
import type { RunResult } from "../../src/evidence/run.js";
import type { Sample } from "../../src/evidence/samples.js";
import { expand, type Name } from "../../src/evidence/vocabulary.js";
import type { Outcome } from "../../src/operations/operation.js";
import type { OperationPlan } from "../../src/operations/workload.js";
import { scratch } from "./cli.js";

export const MACHINE = {
  cpuModel: "Test CPU",
  cores: 4,
  memoryBytes: 2 ** 33,
  disk: "unknown",
  operatingSystem: "Test OS",
  runtime: "Node.js 20",
};

export function plan(name: string, overrides: Partial<OperationPlan> = {}): OperationPlan {
  return {
    name,
    group: "test",
    description: name,
    template: "ASK {}",
    kind: "read",
    size: "small",
    needs: [],
    choices: 1000,
    draw: (index) => ({
      kind: "read",
      parameters: { index: `"${index}"` },
      request: { dialect: "sparql", form: "ask", text: `ASK {} # ${name} ${index}` },
      expected: { rule: "boolean", value: true },
    }),
    ...overrides,
  };
}

export function generated(scale = 1, ended = new Date(1)) {
  const hash = sha256(`data at scale ${scale}`);
  const dataset = {
    title: `Test data, scale ${scale}`,
    contentHash: `rdf1:${hash}`,
    triples: scale * 1000,
    files: [{ path: "/data/test.nt", format: "ntriples", bytes: 10, sha256: hash } as const],
    recipe: { generator: "test", version: "1", seed: "1", parameters: { scale: String(scale) } },
  };
  return generationEvidence(dataset, new Date(0), ended);
}

export interface MadeUpRun {
  system?: string;
  /** Each operation's median in seconds, or an outcome without a time. */
  times: Record<string, number | Outcome>;
  scale?: number;
  samples?: number;
  batch?: string;
  label?: string;
  commit?: string;
  configuration?: Record<string, string>;
  tainted?: boolean;
  unchecked?: boolean;
  preloaded?: boolean;
  result?: Partial<RunResult>;
  suite?: string;
  also?: Description;
}

let clock = Date.UTC(2026, 0, 1);

/** The evidence of a run with made-up samples, spread by up to 3% about each median. */
export async function madeUpRun({ system = "alpha", times, scale = 1, samples = 7, ...run }: MadeUpRun) {
  const operations = Object.keys(times).map((name) => plan(name));
  const timedOutcome = run.unchecked ? "unchecked" : "correct";
  const sampled = Object.entries(times).flatMap(([operation, time]) =>
    Array.from({ length: samples + 1 }, (_, index): Sample => {
      const spread = index === 0 ? 2 : 1 + (0.06 * (index - (samples + 1) / 2)) / samples;
      return {
        operation,
        phase: index === 0 ? "cold-after-load" : "timed",
        position: index + 1,
        group: 0,
        choice: index,
        outcome: typeof time === "number" ? timedOutcome : index < samples ? "correct" : time,
        seconds: typeof time === "number" ? time * spread : index < samples ? 1e-6 : null,
        ownSeconds: null,
        rows: 1,
        tainted: run.tainted ?? false,
      };
    }),
  );
  clock += 60_000;
  const result: RunResult = {
    systemName: system,
    disclosure: {
      name: system,
      title: `The ${system} store`,
      version: "1.0",
      transport: "http",
      configuration: run.configuration ?? { cache: "off" },
      storage: "unknown",
      indexes: "unknown",
    },
    managed: true,
    machine: MACHINE,
    started: new Date(clock),
    ended: new Date(clock + 1000),
    loadAverage: 0.1,
    timeoutSeconds: 30,
    figures: { loadSeconds: 2, noopSeconds: 1e-4, triplesCounted: scale * 1000 },
    checks: [{ name: "load", outcome: "correct" }],
    operations: Object.entries(times).map(([name, time]) => ({
      name,
      outcome: typeof time === "number" ? timedOutcome : time,
      explanation: typeof time === "number" ? undefined : { message: `it was ${time}`, request: "ASK {}", diff: "- x" },
      rewrites: [],
      deviations: [],
    })),
    samples: sampled,
    taints: [],
    ...run.result,
  };
  const data = generated(scale);
  const sampling = { warmUp: { small: 0, large: 0 }, timed: { small: samples, large: samples } };
  const workload = { suite: run.suite ?? "test", suiteVersion: "1", operations };
  const evidence = await runEvidence(result, {
    batch: run.batch ?? newUuid(),
    data,
    scale,
    choice: { workload, operations, seed: "1", sampling, quick: false },
    build: { label: run.label, commit: run.commit },
    preloaded: run.preloaded ?? false,
    also: run.also,
  });
  return { ...evidence, data, records: [...data.records, ...evidence.records] };
}

/** A new ledger with some made-up runs, which share a batch unless they name their own. */
export async function ledgerWith(...runs: MadeUpRun[]) {
  const ledger = new Ledger(scratch());
  const batch = newUuid();
  const nodes: string[] = [];
  for (const run of runs) {
    const evidence = await madeUpRun({ batch, ...run });
    await ledger.append(evidence);
    nodes.push(evidence.run.node);
  }
  return { ledger, nodes };
}

/** A prefixed name as a record spells it. */
export const written = (name: Name) => `<${expand(name)}>`;
