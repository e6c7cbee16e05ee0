import { join } from "node:path";
import { working } from "../../curation/graph-cache.js";
import type { GraphData } from "../../curation/graph-data.js";
import { watching } from "../../curation/watch.js";
import type { Work } from "../../datasets/graph/graph.js";
import { REFERENCE_SEED } from "../../datasets/kronecker/graph500.js";
import { InputError, messageOf } from "../../errors.js";
import type { Ledger } from "../../evidence/ledger.js";
import type { WorkloadChoice } from "../../evidence/records/things.js";
import { writeGraphFiles } from "../../operations/graph-files.js";
import type { OperationLabel } from "../../operations/workload.js";
import { SUPPORT } from "../../runner/admission.js";
import type { Setback } from "../../runner/envelope/contract.js";
import { overrun, setbackOf } from "../../runner/envelope/contract.js";
import type { Envelope } from "../../runner/envelope/guard.js";
import type { Account } from "../../runner/envelope/phases.js";
import type { Ended } from "../../runner/run.js";
import type { Session } from "../../runner/session.js";
import { byAdapterClock } from "../../runner/task.js";
import type { Entrant, RecordedRun, Save, Trial } from "../../runner/trial.js";
import type { GraphFiles } from "../../systems/system.js";
import type { Searches } from "../graph500/statistics.js";
import { runSearches, SEARCH_PLANS, type SearchPlan } from "../graph500/suite.js";
import type { Cell } from "./cells.js";
import { cellName } from "./cells.js";
import { manifest } from "./manifest.js";
import type { HopQuery } from "./queries.js";
import { HOP_QUERIES } from "./queries.js";
import type { Stage } from "./stage.js";
import { type Pipeline, runPipeline } from "./suite.js";

/** What is asked of a system in a step: the contract's queries or, in the suite `graph500`, its searches. */
export interface Demand {
  readonly suite: "scale" | "graph500";
  readonly envelope: Required<Envelope>;
  readonly queries: readonly HopQuery[];
  readonly samples: number;
  readonly searches: readonly SearchPlan[];
  readonly roots: number;
}

/** A step's graph, with the time that the harness took to make it. */
export interface Generated {
  readonly data: GraphData;
  readonly seconds: number;
}

/** All that came of one try at a step. What it never reached is absent. */
export interface Attempt extends Partial<Pick<Ended, "result" | "account" | "peaks">> {
  readonly started: Date;
  readonly generated?: Generated;
  session?: Session;
  pipeline?: Pipeline;
  searches?: Searches;
  /** With what the harness threw, if it did. */
  readonly setback?: Setback & { readonly thrown?: unknown };
}

/** With the time in which the graph was generated, for this system and the others of its step. */
export function accountOf({ started, generated, account }: Attempt): Account {
  const seconds = generated?.seconds ?? (Date.now() - started.getTime()) / 1e3;
  const { phases = [], harnessSeconds = 0, systemSeconds = 0 } = account ?? {};
  const generate = { name: "generate", spentBy: "harness", seconds } as const;
  return { phases: [generate, ...phases], harnessSeconds: harnessSeconds + seconds, systemSeconds };
}

/** An attempt that the harness has cut short. */
export function faulted(attempt: Attempt, thrown: unknown, phase = attempt.session?.clock.current): Attempt {
  const { session, generated } = attempt;
  const message = thrown instanceof InputError ? `${thrown.message}; ${thrown.fix}` : messageOf(thrown);
  const setback = {
    errorClass: "harness_error",
    phase: phase ?? (generated ? "start" : "generate"),
    message,
    thrown,
  } as const;
  return { account: session?.clock.account(), peaks: session?.clock.guard, ...attempt, setback };
}

/** A Kronecker graph's ids are its indexes already, so the cache's Parquet is what would be written. */
function cachedFiles({ graph, tables }: GraphData): GraphFiles {
  const [verticesPath = "", path = ""] = tables.map((file) => file.path);
  const size = { vertices: graph.vertices.count, edges: graph.edgeCount, weighted: graph.edgeFields.length > 0 };
  return { format: "parquet", verticesPath, path, graph: { directed: false, raw: false, ...size } };
}

function choiceOf({ suite, queries, samples, searches, roots }: Demand): WorkloadChoice<OperationLabel> {
  const all = suite === "scale" ? [...HOP_QUERIES, ...SEARCH_PLANS] : SEARCH_PLANS;
  return {
    workload: { suite, suiteVersion: manifest.version, operations: all },
    operations: [...queries, ...searches],
    seed: REFERENCE_SEED,
    sampling: {
      warmUp: { small: 1, large: 1 },
      timed: { small: queries.length > 0 ? samples : 0, large: searches.length > 0 ? roots : 0 },
    },
    quick: false,
  };
}

/** Puts a step's graph to a system. @returns the phase that it came to */
async function play(
  session: Session,
  cell: Cell,
  demand: Demand,
  data: GraphData,
  work: Work,
  attempt: Attempt,
): Promise<string> {
  const { queries, samples, searches: plans, roots } = demand;
  const { clock, dialect, options } = session;
  const { graph } = data;
  let written = 0;
  const stage: Stage = {
    signal: options.signal,
    enter: (phase) => clock.turnTo(phase, "system"),
    prepare: (phase) => clock.turnTo(phase, "harness"),
    async write(edges, format) {
      if (edges === graph && format === "parquet") return cachedFiles(data);
      stage.prepare("write-files");
      return writeGraphFiles(edges, { format, out: join(work.scratch, `input-${++written}`) }, work);
    },
  };
  if (demand.suite === "graph500") {
    attempt.searches = await runSearches(session, stage, { scale: cell.scale, graph, plans, roots });
  } else if (dialect) {
    attempt.pipeline = await runPipeline(session, stage, { graph, dialect, queries, samples });
  } else {
    for (const plan of queries) session.unsupported(plan, "the system has no query language");
  }
  const lastPhase = clock.current;
  stage.prepare("stop");
  return lastPhase;
}

function concluded(attempt: Attempt, { failure, ...ended }: Ended, demand: Demand, lastPhase: string): Attempt {
  const seen = { ...attempt, ...ended };
  if (failure && failure.name !== SUPPORT) {
    const ownPhase = failure.name === "stop" || ended.result.operations.some(({ name }) => name === failure.name);
    return { ...seen, setback: { ...setbackOf(failure), phase: ownPhase ? failure.name : lastPhase } };
  }
  if (attempt.pipeline?.complete) return { ...seen, setback: overrun(accountOf(seen), demand.envelope) };
  if (Object.values(attempt.searches?.byKernel ?? {}).some(Boolean)) return seen;
  const lacks = new Set(ended.result.operations.flatMap(({ explanation }) => explanation?.message ?? []));
  const other = demand.suite === "scale" ? "one with queries, or add --graph500 for one with kernels" : "reference";
  return faulted(seen, new InputError([...lacks].join(", and "), `use another system, such as ${other}`), lastPhase);
}

export interface StepHooks {
  readonly ledger: Ledger;
  /** Is given each attempt as it begins, and sees it filled in. */
  begun(system: Entrant, attempt: Attempt): void;
  record(system: Entrant, attempt: Attempt, save: Save): Promise<RecordedRun>;
}

/** One notch or cell, within the envelope. A system that dies in it is given up. */
export function stepTrial(cell: Cell, demand: Demand, generated: Generated, hooks: StepHooks): Trial {
  const { data } = generated;
  return {
    data: data.evidence,
    dataset: data.json,
    scale: cell.scale,
    title: cellName(cell),
    choice: choiceOf(demand),
    preloaded: false,
    envelope: demand.envelope,
    restore: "give-up",
    courseOf(system) {
      const attempt: Attempt = { started: new Date(), generated };
      let lastPhase = "start";
      hooks.begun(system, attempt);
      return {
        timeoutSeconds: demand.envelope.seconds,
        async play(session) {
          const { observer, signal } = session.options;
          attempt.session = session;
          lastPhase = await working(hooks.ledger, observer ? watching(observer, signal) : { signal }, (work) =>
            play(session, cell, demand, data, work, attempt),
          );
        },
        settle: demand.suite === "graph500" ? byAdapterClock : undefined,
        record: (ended, save) => hooks.record(system, concluded(attempt, ended, demand, lastPhase), save),
      };
    },
  };
}
