import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { median } from "simple-statistics";
import type { ImportOptions } from "../../curation/dataset-import.js";
import { type GraphData, generatedGraph, openGraph } from "../../curation/graph-data.js";
import { loadNetworkModel, network } from "../../datasets/network/network.js";
import type { OperationJson, RunJson } from "../../evidence/json.js";
import type { Ledger } from "../../evidence/ledger.js";
import { idOf } from "../../evidence/record.js";
import type { RunResult } from "../../evidence/run.js";
import { findByName } from "../../grouped.js";
import type { Network, NetworkFiles, NetworkFormat } from "../../operations/inva/network.js";
import { writeNetwork } from "../../operations/inva/network-files.js";
import type { InvaStep } from "../../operations/inva/step.js";
import { isFailure, isTimed } from "../../operations/operation.js";
import { SystemFailure } from "../../operations/reply.js";
import { failureOf } from "../../runner/attempt.js";
import type { Ended } from "../../runner/run.js";
import type { Session } from "../../runner/session.js";
import type { Course, RecordedRun, Save, Trial } from "../../runner/trial.js";
import { type Explorer, offeredOn } from "../../systems/explorer.js";
import { explorerOf } from "../../systems/explorer-of.js";
import {
  aboutMeasurement,
  aboutRun,
  coverageOf,
  type Expressiveness,
  type InvaResult,
  type StepFigures,
  stepFigures,
} from "./evidence.js";
import { Exploration } from "./exploration.js";
import { allBut } from "./left-out.js";
import type { Offering } from "./offers.js";
import { allowedIn, type InvaWorkload } from "./stored-workload.js";
import { historyOf } from "./workload.js";

/** A workload on its network, ready to be put to any system. */
export interface Outing {
  readonly data: GraphData;
  readonly network: Network;
  readonly workload: InvaWorkload;
  /** A folder for the files that systems load. The caller removes it. */
  readonly scratch: string;
  /** How often the whole workload is run, each time on a fresh load. */
  readonly passes: number;
  readonly timeoutSeconds: number;
}

export interface InvaRunJson extends RunJson {
  readonly operations: readonly (OperationJson &
    StepFigures & { readonly workflow: number; readonly operation: string })[];
  readonly inva: Omit<InvaResult, "steps"> &
    Partial<Expressiveness> & {
      /** Its id, which is its hash. */
      readonly workload: string;
      readonly dataScale: number;
      readonly coverage?: number;
      /** The operations that the workload was not allowed to draw. */
      readonly leftOut: readonly string[];
    };
}

export interface InvaRun extends RecordedRun {
  readonly json: InvaRunJson;
}

/** A graph by its file, URL or id, or a preset by its name, such as `d1`. */
export async function invaData(ledger: Ledger, name: string, options: ImportOptions = {}): Promise<GraphData> {
  if (!/^d\d$/i.test(name) || existsSync(name)) return openGraph(ledger, name, options);
  const generator = network(await loadNetworkModel({ preset: name }), { scale: 1, seed: "1" });
  return generatedGraph(ledger, generator, { signal: options.signal, onProgress: options.onProgress });
}

const written = new WeakMap<Outing, Map<NetworkFormat, NetworkFiles>>();

/** The dataset's own files are written once for all systems. Those of any other network replace the last such. */
async function filesOf(
  trial: Outing,
  wanted: Network,
  format: NetworkFormat,
  signal: AbortSignal,
): Promise<NetworkFiles> {
  if (wanted !== trial.network) {
    await rm(join(trial.scratch, "changed"), { recursive: true, force: true });
    return writeNetwork(wanted, format, join(trial.scratch, "changed"), signal);
  }
  const known = written.get(trial) ?? new Map<NetworkFormat, NetworkFiles>();
  const files = known.get(format) ?? (await writeNetwork(wanted, format, join(trial.scratch, format), signal));
  written.set(trial, known.set(format, files));
  return files;
}

const NOOP_SAMPLES = 20;

/** The result with the taints of steps that were taken astray, and the typical load of all passes. */
function settled(result: RunResult, { notes, loadSeconds }: Pick<Exploration, "notes" | "loadSeconds">): RunResult {
  const reasons = new Set([...notes.values()].flatMap((each) => [...each.taints.values()]));
  return {
    ...result,
    figures: { ...result.figures, loadSeconds: loadSeconds.length > 0 ? median([...loadSeconds]) : undefined },
    taints: [...result.taints, ...reasons],
    samples: result.samples.map((sample) =>
      notes.get(sample.operation)?.taints.has(sample.group) ? { ...sample, tainted: true } : sample,
    ),
  };
}

function totalsOf(
  { operations, checks, samples, taints }: RunResult,
  { notes, loadSeconds: loads }: Pick<Exploration, "notes" | "loadSeconds">,
  passes: number,
): InvaResult {
  const answered = operations.filter(({ outcome }) => outcome === "wrong" || isTimed(outcome)).length;
  const completed =
    answered === operations.length && loads.length === passes && !checks.some(({ outcome }) => isFailure(outcome));
  const whole = completed && operations.every(({ outcome }) => isTimed(outcome)) && taints.length === 0;
  const secondsOf = (load: number, pass: number): number =>
    samples.reduce((sum, { group, seconds }) => sum + (group === pass ? (seconds ?? 0) : 0), load);
  const completionSeconds = whole ? median(loads.map(secondsOf)) : undefined;
  return { passes, answered, completed, completionSeconds, steps: notes };
}

function courseOf(outing: Outing, { offer, adapterLines, easeRating }: Partial<Offering> = {}): Course {
  const { network, workload, passes, timeoutSeconds } = outing;
  const steps = workload.choice.operations;
  let seen: Pick<Exploration, "notes" | "loadSeconds"> = { notes: new Map(), loadSeconds: [] };

  async function play(session: Session): Promise<void> {
    let explorer: Explorer | undefined;
    try {
      explorer = await explorerOf(session.connection);
      if (!explorer) throw new SystemFailure("error", "the system no longer takes part in INVA");
    } catch (error) {
      session.tally.check("start", failureOf(error));
      return session.lose("starting", failureOf(error));
    }
    const exploration = new Exploration(session, explorer, {
      network,
      steps,
      history: historyOf(network, steps),
      filesOf: (wanted, format) => filesOf(outing, wanted, format, session.options.signal),
    });
    seen = exploration;
    session.announce(steps.length * passes);
    for (let pass = 0; pass < passes; pass++) await exploration.pass(pass);
    await session.measureNoop(NOOP_SAMPLES);
  }

  async function record({ result }: Ended, save: Save): Promise<InvaRun> {
    const inva = totalsOf(result, seen, passes);
    const figures = result.operations.map((operation) => stepFigures(operation, result, inva));
    const stated = result.operations.map((operation, at) => ({
      ...operation,
      also: aboutMeasurement(figures[at] as StepFigures),
    }));
    const dataScale = Math.log10(network.nodes.length + network.sources.length);
    const expressiveness = offer && { offers: offeredOn(offer, network.directed), adapterLines, easeRating };
    const run = await save({ ...result, operations: stated }, { also: aboutRun(inva, dataScale, expressiveness) });
    const operations = run.json.operations.map((operation, at) => {
      const { workflow, request } = steps[at] as InvaStep;
      return { ...operation, ...(figures[at] as StepFigures), workflow, operation: request.operation };
    });
    const { steps: _, ...totals } = inva;
    const coverage = expressiveness && coverageOf(expressiveness.offers);
    const leftOut = allBut(allowedIn(workload));
    const about = { workload: idOf(workload.node), dataScale, ...totals, ...expressiveness, coverage, leftOut };
    return { ...run, json: { ...run.json, operations, inva: about } };
  }

  return { timeoutSeconds, play, settle: (result) => settled(result, seen), record };
}

export function invaTrial(outing: Outing, offerings: readonly Offering[]): Trial {
  const { data, workload } = outing;
  const { choice } = workload;
  return {
    data: data.evidence,
    dataset: data.json,
    choice,
    preloaded: false,
    restore: "replay",
    aliasOf: (name) => findByName(choice.operations, name)?.request.operation,
    courseOf: (system) =>
      courseOf(
        outing,
        offerings.find((offering) => offering.system === system),
      ),
  };
}
