import { median } from "simple-statistics";
import { InputError } from "../../errors.js";
import { contentRecord, type Description, type Part, type Value } from "../build.js";
import type { CutEvidence } from "../bundle/cut.js";
import { derivedRecord, uuidOf } from "../named-activities.js";
import { link, named } from "../rdf.js";
import type { LedgerRecord } from "../record.js";
import { measurementParts } from "../records/measurement.js";
import { systemRecord } from "../records/things.js";
import { encodeSamples, type Sample } from "../samples.js";
import type { PeerOperation, PeerRun, Stated } from "./peer-run.js";

export interface PeerEvidence extends CutEvidence {
  /** The name of the tool that made the results. */
  readonly tool?: string;
}

const UNKNOWN = "unknown";

const UNKNOWN_MACHINE: LedgerRecord = contentRecord("machine", {
  "rdf:type": named("assay:Machine"),
  "assay:cpuModel": UNKNOWN,
  "assay:disk": UNKNOWN,
  "assay:operatingSystem": UNKNOWN,
  "assay:runtime": UNKNOWN,
});

/** As in our own runs, so that an interval means the same. */
const GROUP_SIZE = 50;

const NO_START = "the file does not say when the run began, so it has no date; --started states it";
const NO_MEDIAN = "the file has no single times, so there is a mean (see `assay runs ID`) but no median";
const TOO_QUICK = "too quick for the tool's clock, which read 0, so there is no time";

function isTooQuick({ outcome, executions, totals }: PeerOperation, sampled: boolean): boolean {
  if (outcome !== "unchecked") return false;
  return (sampled ? median((executions ?? []).map(({ seconds }) => seconds ?? 0)) : totals?.mean) === 0;
}

function samplesOf(operation: PeerOperation, before: number): Sample[] {
  const tooQuick = isTooQuick(operation, true);
  return (operation.executions ?? []).map(({ outcome, seconds, choice = 0 }, index) => ({
    operation: operation.name,
    phase: "timed",
    position: before + index + 1,
    group: Math.floor(index / GROUP_SIZE),
    choice,
    outcome,
    seconds: tooQuick ? null : seconds,
    ownSeconds: null,
    rows: operation.rows ?? null,
    tainted: false,
  }));
}

function measurement(
  operation: PeerOperation,
  plan: Value,
  { caveats, warmedUp }: PeerRun,
  samples?: Sample[],
): Part[] {
  const { name, outcome, message, rows, also } = operation;
  const tooQuick = isTooQuick(operation, samples !== undefined);
  const totals = samples || tooQuick || outcome !== "unchecked" ? undefined : operation.totals;
  const deviations = [...caveats, ...(tooQuick ? [TOO_QUICK] : []), ...(totals ? [NO_MEDIAN] : [])];
  const result = { name, outcome, also, rewrites: [], deviations, explanation: message ? { message } : undefined };
  const stated: Description | undefined = totals && {
    "assay:sampleCount": totals.count,
    "assay:meanSeconds": totals.mean,
    "assay:minSeconds": totals.min,
    "assay:maxSeconds": totals.max,
    "assay:meanRows": rows,
  };
  const state = warmedUp ? "assay:Warm" : "assay:UnknownCacheState";
  return measurementParts(result, plan, samples ?? [], state).map(({ part, is }) => ({
    part,
    is: { ...is, ...stated },
  }));
}

interface Things extends Record<"system" | "workload" | "data", LedgerRecord> {
  readonly plans: LedgerRecord[];
}

function thingsOf({
  tool,
  batch,
  systemName = UNKNOWN,
  systemVersion = UNKNOWN,
  dataTitle,
  operations,
}: PeerRun): Things {
  const suite = { "assay:suite": tool.suite, "assay:suiteVersion": tool.version };
  const plans = operations.map(({ name }, index) =>
    contentRecord("operation", {
      "rdf:type": named("assay:Operation"),
      ...suite,
      "dcterms:identifier": name,
      "assay:rank": index + 1,
    }),
  );
  const names = { name: systemName, title: systemName, version: systemVersion, transport: tool.transport ?? "http" };
  return {
    plans,
    system: systemRecord({ ...names, storage: UNKNOWN, indexes: UNKNOWN, configuration: {} }, false),

    workload: contentRecord("workload", {
      "rdf:type": named("assay:Workload"),
      ...suite,
      "assay:includes": plans,
    }),
    data: derivedRecord(batch, {
      "rdf:type": named("assay:UnverifiedData"),
      "dcterms:title": dataTitle ?? "unknown data",
    }),
  };
}

/** The records of a run that another tool made, on a machine that it does not disclose. Its own comes last. */
export function importedRun(
  context: string,
  { system, workload, data }: Omit<Things, "plans">,
  description: Description,
): LedgerRecord[] {
  const run = derivedRecord(context, {
    "rdf:type": named("assay:Run"),
    "assay:imported": true,
    "assay:system": system,
    "assay:machine": UNKNOWN_MACHINE,
    "assay:workload": workload,
    "assay:dataset": data,
    ...description,
  });
  return [data, system, UNKNOWN_MACHINE, workload, run];
}

async function runRecords(run: PeerRun): Promise<{ records: LedgerRecord[]; blob?: Uint8Array }> {
  const { operations } = run;
  const { plans, ...things } = thingsOf(run);
  // A run's figures all come from its raw samples, or none does: that is what `assay verify` holds it to.
  const timed = operations.filter(({ outcome }) => outcome === "unchecked");
  const sampled = operations.some(({ executions }) => executions) && timed.every(({ executions }) => executions);
  let taken = 0;
  const samples = operations.map((operation) => {
    const own = sampled ? samplesOf(operation, taken) : undefined;
    taken += own?.length ?? 0;
    return own;
  });
  const blob = sampled ? await encodeSamples(samples.flatMap((own) => own ?? [])) : undefined;
  const records = importedRun(run.batch, things, {
    "dcterms:source": run.source,
    "assay:batch": link(uuidOf(run.batch)),
    "assay:suite": run.tool.suite,
    "assay:systemName": run.systemName ?? UNKNOWN,
    "prov:startedAtTime": run.started,
    "prov:endedAtTime": run.ended,
    "assay:timeoutSeconds": run.timeoutSeconds,
    "assay:clock": named(run.tool.clock),
    "assay:clients": run.clients,
    "assay:pass": timed.length === operations.length,
    "assay:samples": blob,
    "assay:measurement": operations.flatMap((operation, index) =>
      measurement(operation, plans[index] as LedgerRecord, run, samples[index]),
    ),
    ...run.also?.({ name: run.systemName ?? UNKNOWN, version: run.systemVersion ?? UNKNOWN }),
  });
  return { records: [...plans, ...records], blob };
}

/** The records of another tool's runs. What the user states takes the place of what the file says of the system. */
export async function peerEvidence(
  runs: readonly PeerRun[],
  source: string,
  stated: Stated = {},
): Promise<PeerEvidence> {
  const systems = [...new Set(runs.map(({ systemName }) => systemName))];
  if (systems.length > 1 && (stated.systemName ?? stated.systemVersion) !== undefined) {
    const message = `${source} has results of several systems (${systems.join(", ")})`;
    throw new InputError(message, "drop --system-name and --system-version");
  }
  const completed = runs.map((run) => ({
    ...run,
    systemName: stated.systemName ?? run.systemName,
    systemVersion: stated.systemVersion ?? run.systemVersion,
    started: run.started ?? stated.started,
  }));
  const parts = await Promise.all(completed.map(runRecords));
  const records = new Map(parts.flatMap((part) => part.records).map((record) => [record.node, record]));
  const notes = completed.flatMap(({ systemName, started }) => [
    ...(systemName ? [] : ["the file does not name the system; --system-name and --system-version state it"]),
    ...(started ? [] : [NO_START]),
  ]);
  return {
    tool: runs[0]?.tool.suite,
    records: [...records.values()],
    blobs: parts.flatMap(({ blob }) => (blob ? [blob] : [])),
    labels: new Map([...records.keys()].map((node) => [node, node])),
    notes: [...new Set(notes)],
  };
}
