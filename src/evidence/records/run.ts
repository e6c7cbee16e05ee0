import { isFailure } from "../../operations/operation.js";
import type { OperationLabel } from "../../operations/workload.js";
import { packageVersion } from "../../package.js";
import { integer, iri, text } from "../../terms.js";
import { isEmpty, standingNotes } from "../checking.js";
import type { Evidence } from "../ledger.js";
import { activityRecord, type LedgerRecord, linkTo, niUri, sha256 } from "../record.js";
import type { RunFigures, RunResult } from "../run.js";
import { encodeSamples } from "../samples.js";
import { boolean, type Description, dateTime, double, named, optional } from "../vocabulary.js";
import type { DatasetEvidence } from "./dataset.js";
import { Filings } from "./filing.js";
import { underLoad } from "./load.js";
import { explained, measurementParts, OUTCOME_NAMES } from "./measurement.js";
import { type Build, machineRecord, systemRecord, type WorkloadChoice, workloadRecords } from "./things.js";

/** What a run's record needs besides what the runner saw. */
export interface RunContext {
  /** A `urn:uuid:` shared by the runs of one command. */
  readonly batch: string;
  readonly data: Pick<DatasetEvidence, "dataset" | "origin">;
  readonly scale?: number;
  readonly choice: WorkloadChoice<OperationLabel>;
  readonly build: Build;
  readonly preloaded: boolean;
  /** Further statements about the run. */
  readonly also?: Description;
}

export interface RunEvidence extends Evidence {
  readonly run: LedgerRecord;
}

export function passes(result: RunResult): boolean {
  return ![...result.checks, ...result.operations].some(({ outcome }) => isFailure(outcome));
}

/** Net of the empty store. Data that fits into what the empty store had set aside has no measurable size. */
function perTriple(bytes?: number, empty?: number, triples?: number): number | undefined {
  if (bytes === undefined || empty === undefined || !triples || bytes <= empty) return undefined;
  return (bytes - empty) / triples;
}

function measured(figures: RunFigures): Description {
  const { restingMemoryBytes, emptyMemoryBytes, diskBytes, emptyDiskBytes, triplesCounted } = figures;
  return {
    "assay:loadSeconds": optional(double, figures.loadSeconds),
    "assay:loadCpuSeconds": optional(double, figures.loadCpuSeconds),
    "assay:cpuSeconds": optional(double, figures.cpuSeconds),
    "assay:noopSeconds": optional(double, figures.noopSeconds),
    "assay:triplesCounted": optional(integer, triplesCounted),
    "assay:emptyMemoryBytes": optional(integer, emptyMemoryBytes),
    "assay:restingMemoryBytes": optional(integer, restingMemoryBytes),
    "assay:peakMemoryBytes": optional(integer, figures.peakMemoryBytes),
    "assay:emptyDiskBytes": optional(integer, emptyDiskBytes),
    "assay:diskBytes": optional(integer, diskBytes),
    "assay:memoryBytesPerTriple": optional(double, perTriple(restingMemoryBytes, emptyMemoryBytes, triplesCounted)),
    "assay:diskBytesPerTriple": optional(double, perTriple(diskBytes, emptyDiskBytes, triplesCounted)),
  };
}

/** A run's record, with its raw samples and the things that it links to. The dataset is recorded apart, before it. */
export async function runEvidence(result: RunResult, context: RunContext): Promise<RunEvidence> {
  const system = systemRecord(result.disclosure, result.managed, context.build);
  const machine = machineRecord(result.machine);
  const { workload, operations } = workloadRecords(context.choice);
  const samples = await encodeSamples(result.samples);
  const filings = new Filings();
  const run = activityRecord({
    "rdf:type": named("assay:Run"),
    "assay:batch": iri(context.batch),
    "assay:suite": text(context.choice.workload.suite),
    "assay:systemName": text(result.systemName),
    "assay:system": linkTo(system),
    "assay:machine": linkTo(machine),
    "assay:workload": linkTo(workload),
    "assay:dataset": linkTo(context.data.dataset),
    "prov:wasInformedBy": context.data.origin && linkTo(context.data.origin),
    "assay:scale": optional(double, context.scale),
    "assay:quick": boolean(context.choice.quick),
    "assay:preloaded": boolean(context.preloaded),
    "assay:harnessVersion": text(packageVersion),
    "prov:startedAtTime": dateTime(result.started),
    "prov:endedAtTime": dateTime(result.ended),
    "assay:waitedSeconds": optional(double, result.waitedSeconds),
    "assay:loadAverage": optional(double, result.loadAverage),
    "assay:loadPerCore": optional((load) => double(load / result.machine.cores), result.loadAverage),
    "assay:systemCores": optional(text, result.pinning?.systems.join()),
    "assay:harnessCores": optional(text, result.pinning?.harness.join()),
    "assay:timeoutSeconds": double(result.timeoutSeconds),
    "assay:clock": named(result.clock === "adapter" ? "assay:AdapterClock" : "assay:RoundTrip"),
    "assay:clients": integer(1),
    "assay:pass": boolean(passes(result)),
    "assay:samples": iri(niUri(sha256(samples))),
    "assay:taint": result.taints.map(text),
    ...measured(result.figures),
    "assay:warmingSeconds": optional(double, result.warming?.seconds),
    "assay:warmingRequests": optional(integer, result.warming?.requests),
    "assay:timesSettled": optional(boolean, result.warming?.settled),
    "assay:check": result.checks.map(({ name, outcome, explanation }) => ({
      part: `check/${name}`,
      is: {
        "rdf:type": named("assay:Check"),
        "dcterms:identifier": text(name),
        "assay:outcome": named(OUTCOME_NAMES[outcome]),
        ...explained(explanation),
        ...filings.describe(explanation),
      },
    })),
    "assay:measurement": result.operations.flatMap((operation) => {
      const record = operations.get(operation.name);
      if (!record) throw new Error(`${operation.name} is not an operation of the workload`);
      const own = result.samples.filter((sample) => sample.operation === operation.name);
      const also: Description = {
        ...operation.also,
        ...filings.describe(operation.explanation),
        "assay:emptyAnswers": isEmpty(operation, own) ? boolean(true) : undefined,
      };
      return measurementParts({ ...operation, checking: standingNotes(operation), also }, linkTo(record), own);
    }),
    ...(result.load && underLoad(result.load, result.samples)),
    ...context.also,
  });
  return { run, records: [system, machine, ...operations.values(), workload, run], blobs: [samples, ...filings.blobs] };
}
