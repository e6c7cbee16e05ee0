import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { clean } from "../../datasets/graph/clean.js";
import { WEIGHT } from "../../datasets/graph/graph.js";
import { graphOfBatch } from "../../datasets/graph/memory.js";
import { InputError } from "../../errors.js";
import { publicDisclosure } from "../../evidence/records/things.js";
import type { Explanation } from "../../evidence/run.js";
import { writeGraphFiles } from "../../operations/graph-files.js";
import { DIALECTS, isFailure, type Outcome } from "../../operations/operation.js";
import { SystemFailure } from "../../operations/reply.js";
import type { Connection, Disclosure, GraphFiles, Rewrite, StartOptions, System } from "../../systems/system.js";
import { offerFor } from "../../systems/system.js";
import { ask, type Failure, failed, failureOf } from "../attempt.js";
import { type SmallGraph, smallGraphs } from "./graphs.js";
import { knownQueries } from "./queries.js";
import { type KnownTask, knownTasks } from "./tasks.js";

/** How one question about one graph ended. */
export interface Finding extends Partial<Explanation> {
  readonly graph: string;
  readonly name: string;
  readonly outcome: Outcome;
  readonly conversions?: readonly Rewrite[];
}

export interface SystemCheck {
  readonly system: string;
  readonly disclosure: Disclosure;
  /** Nothing failed, and some answer was right. */
  readonly pass: boolean;
  readonly checks: readonly Finding[];
}

export interface SystemCheckOptions extends Omit<StartOptions, "preloaded"> {
  /** The timeout is not the user's own, and so may grow for a system that needs time for each round. */
  readonly fitTimeout?: boolean;
  /** Hears of each step as it begins. It counts graphs, and a graph's steps as fractions. */
  readonly onStep?: (done: number, total: number, text: string) => void;
}

type Ending = Failure | Pick<Finding, "outcome" | "conversions">;

interface Step {
  readonly name: string;
  /** Whether the later steps on this graph make no sense without it. */
  readonly vital?: boolean;
  run(): Promise<Ending>;
}

const DONE: Ending = { outcome: "correct" };

/** Tries a system on small graphs whose answers are known. Nothing is timed or recorded. */
export async function checkSystem(
  system: System,
  { onStep, fitTimeout, ...options }: SystemCheckOptions,
  graphs: readonly SmallGraph[] = smallGraphs(),
): Promise<SystemCheck> {
  const { signal, timeoutSeconds } = options;
  const connection = await system.start({ ...options, preloaded: false });
  const interrupt = (): void => void connection.stop().catch(() => {});
  signal.addEventListener("abort", interrupt);
  const checks: Finding[] = [];
  let scratch: string | undefined;
  try {
    if (!connection.kernels?.length && !DIALECTS.some((dialect) => connection.capabilities.includes(dialect))) {
      if (connection.explorer) {
        throw new InputError(
          `system ${system.name} takes part only in INVA, which has no check apart from its runs`,
          `\`assay run inva --system ${system.name} --data d1\` checks each of its answers on a small network`,
        );
      }
      throw new InputError(
        `system ${system.name} declares no dialect and no kernel that graph-assay knows`,
        "list them as capabilities and kernels in its reply to hello (docs/systems/adapters.md)",
      );
    }
    scratch = await mkdtemp(join(tmpdir(), "assay-check-"));
    for (const [index, graph] of graphs.entries()) {
      if (index > 0) await connection.clear(timeoutSeconds);
      const files = await filesOf(graph, connection, join(scratch, graph.name));
      const tell = (share: number, name: string): void =>
        onStep?.(index + share, graphs.length, `${graph.name}: ${name}`);
      // A search takes a round for each vertex at most.
      const rounds = Math.max(
        files.graph.vertices,
        ...knownTasks(graph).map(({ task }) => ("rounds" in task ? task.rounds : 0)),
      );
      const extra = fitTimeout ? rounds * (system.roundSeconds?.(files.graph.edges) ?? 0) : 0;
      checks.push(
        ...(await checkGraph(connection, graph, files, { ...options, timeoutSeconds: timeoutSeconds + extra }, tell)),
      );
    }
  } finally {
    signal.removeEventListener("abort", interrupt);
    await connection.stop();
    if (scratch) await rm(scratch, { recursive: true, force: true });
    signal.throwIfAborted();
  }
  const answered = checks.some(
    ({ name, outcome }) => outcome === "correct" && !["load", "noop", "reopen"].includes(name),
  );
  const pass = answered && !checks.some(({ outcome }) => isFailure(outcome));
  return { system: system.name, disclosure: publicDisclosure(connection.disclosure), pass, checks };
}

async function filesOf({ edges, raw }: SmallGraph, connection: Connection, out: string): Promise<GraphFiles> {
  const { directed, vertices, sources, targets, weights } = edges;
  const columns = weights ? [{ name: WEIGHT, type: "float", values: weights } as const] : [];
  const tuples = graphOfBatch(
    directed,
    { count: vertices, ids: { kind: "range" }, columns: [] },
    { sources, targets, columns },
  );
  const work = { scratch: join(out, "..") };
  return writeGraphFiles(
    raw ? tuples : (await clean(tuples, work)).graph,
    { format: connection.graphFormat, out },
    work,
  );
}

async function checkGraph(
  connection: Connection,
  graph: SmallGraph,
  files: GraphFiles,
  { signal, timeoutSeconds }: SystemCheckOptions,
  tell: (share: number, name: string) => void,
): Promise<Finding[]> {
  const findings: Finding[] = [];
  const steps = stepsOf(connection, graph, files, timeoutSeconds);
  for (const [index, { name, vital, run }] of steps.entries()) {
    tell(index / steps.length, name);
    const ending = await run().catch((error: unknown) => failureOf(error));
    signal.throwIfAborted();
    if (!("explanation" in ending)) {
      findings.push({ graph: graph.name, name, ...ending });
      continue;
    }
    findings.push({ graph: graph.name, name, outcome: ending.outcome, ...ending.explanation });
    const recovery = ending.unsettled ? await connection.recover(timeoutSeconds) : "intact";
    if (vital || recovery === "busy") break;
    if (recovery === "emptied") await connection.load(files, timeoutSeconds);
  }
  return findings;
}

function stepsOf(connection: Connection, graph: SmallGraph, files: GraphFiles, seconds: number): Step[] {
  const dialects = DIALECTS.filter((dialect) => connection.capabilities.includes(dialect));
  const queries = dialects
    .flatMap((dialect) => knownQueries(graph, dialect))
    .map((query) => ({
      name: `${query.request.dialect}: ${query.name}`,
      run: () => ask(connection, query, seconds).then((attempt) => (failed(attempt) ? attempt : DONE)),
    }));
  const tasks = knownTasks(graph)
    .filter(({ task }) => offerFor(connection.kernels, task))
    .map((known) => ({ name: known.name, run: () => tryTask(connection, known, seconds) }));
  const reopen = connection.reopen?.bind(connection);
  // These come after every kernel, and so also show that none has changed the graph.
  const again = [...queries, ...tasks.slice(0, 1)].map((step) => ({ ...step, name: `${step.name}, reopened` }));
  return [
    { name: "load", vital: true, run: () => connection.load(files, seconds).then(() => DONE) },
    { name: "noop", run: () => connection.noop(seconds).then(() => DONE) },
    ...queries,
    ...tasks,
    ...(reopen ? [{ name: "reopen", vital: true, run: () => reopen().then(() => DONE) }, ...again] : []),
  ];
}

async function tryTask(
  connection: Connection,
  { task, check, checkSummary }: KnownTask,
  seconds: number,
): Promise<Ending> {
  const request = JSON.stringify(task);
  try {
    if (!connection.runTask) throw new SystemFailure("unsupported", "it runs no tasks");
    const { result, summary, conversions } = await connection.runTask(task, seconds);
    const verdict = summary ? checkSummary(summary) : check(result);
    if ("rows" in verdict) return { outcome: verdict.outcome, ...(conversions.length > 0 && { conversions }) };
    const { outcome, ...explanation } = verdict;
    return { outcome, explanation: { ...explanation, request }, rewrites: [], unsettled: false };
  } catch (error) {
    return failureOf(error, request);
  }
}
