import { join } from "node:path";
import { working } from "../../curation/graph-cache.js";
import { type GraphData, generatedGraph } from "../../curation/graph-data.js";
import { InputError, messageOf } from "../../errors.js";
import type { Ledger } from "../../evidence/ledger.js";
import type { RunResult } from "../../evidence/run.js";
import type { ErrorClass } from "../../evidence/scale/schema.js";
import { writeGraphFiles } from "../../operations/graph-files.js";
import type { GraphSession } from "../../operations/graph-session.js";
import { errorClassOf } from "../../runner/envelope/error-class.js";
import { type Envelope, EnvelopeGuard } from "../../runner/envelope/guard.js";
import { PhaseClock } from "../../runner/envelope/phases.js";
import { type GraphRun, runGraphSuite } from "../../runner/graph/run.js";
import type { Observer } from "../../runner/session.js";
import type { GraphFiles, System } from "../../systems/system.js";
import type { Searches } from "../graph500/statistics.js";
import { runSearches, type SearchPlan } from "../graph500/suite.js";
import type { Cell } from "./cells.js";
import type { HopQuery } from "./queries.js";
import type { Stage } from "./stage.js";
import { type Pipeline, runPipeline } from "./suite.js";

/** What is asked of a system at every step of a command. */
export interface Demand {
  readonly suite: "scale" | "graph500";
  readonly envelope: Required<Envelope>;
  readonly queries: readonly HopQuery[];
  readonly samples: number;
  readonly searches: readonly SearchPlan[];
  readonly roots: number;
}

export interface AttemptOptions {
  readonly ledger: Ledger;
  readonly signal: AbortSignal;
  readonly observer?: Observer;
  readonly onKept?: (instructions: string) => void;
}

/** Why a step is not green. */
export interface Setback {
  readonly errorClass: ErrorClass;
  readonly phase: string;
  readonly message: string;
  /** What the harness threw, if it did. */
  readonly thrown?: unknown;
}

/** All that came of one try at a step. What it never reached is absent. */
export interface Attempt {
  readonly started: Date;
  readonly guard: EnvelopeGuard;
  readonly clock: PhaseClock;
  data?: GraphData;
  pipeline?: Pipeline;
  searches?: Searches;
  result?: RunResult;
  setback?: Setback;
}

/** A step has no use for these, and they would be most of the harness's time. */
const UNPROFILED = ["diameter", "triangles"] as const;

/** Generates a step's graph and puts it to a system within the envelope. It throws on an interrupt only. */
export async function attemptStep(
  system: System,
  cell: Cell,
  demand: Demand,
  options: AttemptOptions,
): Promise<Attempt> {
  const guard = new EnvelopeGuard(demand.envelope);
  const attempt: Attempt = { started: new Date(), guard, clock: new PhaseClock(guard, "generate") };
  try {
    await measure(system, cell, demand, options, attempt);
  } catch (thrown) {
    options.signal.throwIfAborted();
    attempt.setback = faultOf(thrown, attempt.clock.current);
  }
  return attempt;
}

function faultOf(thrown: unknown, phase: string): Setback {
  const message = thrown instanceof InputError ? `${thrown.message}; ${thrown.fix}` : messageOf(thrown);
  return { errorClass: "harness_error", phase, message, thrown };
}

/** A Kronecker graph's ids are its indexes already, so the cache's Parquet is what would be written. */
function cachedFiles({ graph, tables }: GraphData): GraphFiles {
  const [verticesPath = "", path = ""] = tables.map((file) => file.path);
  const size = { vertices: graph.vertices.count, edges: graph.edgeCount, weighted: graph.edgeFields.length > 0 };
  return { format: "parquet", verticesPath, path, graph: { directed: false, raw: false, ...size } };
}

async function measure(
  system: System,
  cell: Cell,
  demand: Demand,
  options: AttemptOptions,
  attempt: Attempt,
): Promise<void> {
  const { ledger, signal, observer, onKept } = options;
  const { guard, clock } = attempt;
  const watch = { signal, onProgress: (doing: string, done: number, all: number) => observer?.step(done, all, doing) };
  const data = await generatedGraph(ledger, cell.generator, { ...watch, skipProfile: UNPROFILED });
  const { graph } = data;
  attempt.data = data;

  let lastPhase = "start";
  const run = await working(ledger, watch, (work) => {
    let written = 0;
    const stage: Stage = {
      signal,
      enter: (phase) => clock.turnTo(phase, "system"),
      prepare: (phase) => clock.turnTo(phase, "harness"),
      async write(edges, format) {
        if (edges === graph && format === "parquet") return cachedFiles(data);
        stage.prepare("write-files");
        return writeGraphFiles(edges, { format, out: join(work.scratch, `input-${++written}`) }, work);
      },
    };
    async function suite(session: GraphSession): Promise<void> {
      const { queries, samples, searches: plans, roots } = demand;
      const { dialect } = session;
      if (dialect && queries.length > 0) {
        attempt.pipeline = await runPipeline(session, stage, { graph, dialect, queries, samples });
      } else {
        for (const plan of queries) session.unsupported(plan, "the system has no query language");
      }
      if (attempt.pipeline?.complete !== false) {
        attempt.searches = await runSearches(session, stage, { scale: cell.scale, graph, plans, roots });
      }
      lastPhase = clock.current;
      stage.prepare("stop");
    }
    stage.enter("start");
    return runGraphSuite(system, suite, {
      signal,
      observer,
      onKept,
      guard,
      operations: [...demand.queries, ...demand.searches],
      leftovers: ledger.leftovers,
      timeoutSeconds: demand.envelope.seconds,
      recover: false,
    });
  });
  conclude(attempt, run, demand, lastPhase);
}

function conclude(
  attempt: Attempt,
  { result, failure, operations }: GraphRun,
  demand: Demand,
  lastPhase: string,
): void {
  attempt.result = result;
  const { breach } = attempt.guard;
  if (failure) {
    const ownPhase = failure.name === "stop" || operations.some(({ name }) => name === failure.name);
    const phase = ownPhase ? failure.name : lastPhase;
    attempt.setback = { errorClass: errorClassOf(failure), phase, message: failure.explanation.message };
  } else if (breach) {
    // It came after the last answer, so no check has told of it.
    const { outcome, exhausted, message } = breach;
    const check = { name: "envelope", outcome, explanation: { message } };
    attempt.result = { ...result, checks: [...result.checks, check] };
    attempt.setback = { errorClass: errorClassOf({ ...check, exhausted }), phase: lastPhase, message };
  } else if (!(attempt.pipeline?.complete ?? Object.values(attempt.searches?.byKernel ?? {}).some(Boolean))) {
    const lacks = new Set(result.operations.flatMap(({ explanation }) => explanation?.message ?? []));
    const other = demand.suite === "scale" ? "one with queries, or add --graph500 for one with kernels" : "reference";
    attempt.setback = faultOf(
      new InputError([...lacks].join(", and "), `use another system, such as ${other}`),
      lastPhase,
    );
  }
}
