import type { Graph } from "../../datasets/graph/graph.js";
import { collect, graphOfBatch } from "../../datasets/graph/memory.js";
import { requireRoom } from "../../datasets/graph/to-csr.js";
import { graph500, graph500Roots } from "../../datasets/kronecker/graph500.js";
import type { Verdict } from "../../operations/reply.js";
import type { GraphTask } from "../../operations/task.js";
import type { OperationLabel } from "../../operations/workload.js";
import type { EdgeArrays } from "../../reference/csr.js";
import { SEARCH_RULES, validateSearch } from "../../reference/verify/validate-search.js";
import type { Session } from "../../runner/session.js";
import { integer } from "../../terms.js";
import type { Stage } from "../scale/stage.js";
import type { Search, Searches, SearchKernel } from "./statistics.js";

/** The specification's number of search keys. */
export const ROOTS = 64;

/** Two ends and a weight for each tuple, and the validator's arrays for each vertex. */
const BYTES = { tuple: 16, vertex: 48 };
const NOOP_SAMPLES = 5;

export interface SearchPlan extends OperationLabel {
  readonly name: SearchKernel;
}

function searchPlan(name: SearchKernel, description: string): SearchPlan {
  return { name, group: "graph500", description, template: `{"kernel":"${name}","source":$root,"tree":true}` };
}

export const SEARCH_PLANS: readonly SearchPlan[] = [
  searchPlan("bfs", "kernel 2: a breadth-first tree from a root"),
  searchPlan("sssp", "kernel 3: a tree of shortest paths from a root, with the distances"),
];

export interface SearchOptions {
  readonly scale: number;
  /** The same graph without its loops and duplicates. */
  readonly graph: Graph;
  readonly plans: readonly SearchPlan[];
  readonly roots: number;
}

function search(tuples: EdgeArrays, kernel: SearchKernel, source: number): GraphTask {
  const task = { kernel, source, tree: true };
  return {
    task,
    parameters: { root: integer(source) },
    check(result): Verdict {
      const verdict = validateSearch(tuples, task, result);
      if (verdict.valid) return { outcome: "correct", rows: verdict.edges, deviations: [] };
      const rule = `rule ${verdict.rule} (${SEARCH_RULES[verdict.rule]})`;
      return { outcome: "wrong", message: `the search from ${source} breaks ${rule}: ${verdict.example}` };
    },
  };
}

/** 1 for each vertex with an edge that is not a loop. */
function linkedVertices({ vertices, sources, targets }: EdgeArrays): Uint8Array {
  const linked = new Uint8Array(vertices);
  for (let tuple = 0; tuple < sources.length; tuple++) {
    if (sources[tuple] === targets[tuple]) continue;
    linked[sources[tuple] as number] = 1;
    linked[targets[tuple] as number] = 1;
  }
  return linked;
}

/** One untimed search, as the reference implementation makes, then one from each root. */
async function searchAll(
  session: Session,
  plan: SearchPlan,
  tuples: EdgeArrays,
  roots: readonly number[],
): Promise<Search[] | undefined> {
  const searches: Search[] = [];
  const first = search(tuples, plan.name, roots[0] as number);
  if (!(await session.execute({ plan, choice: 0, phase: "warm-up", group: 0 }, first))) return undefined;
  for (const [choice, root] of roots.entries()) {
    const timing = await session.execute({ plan, choice, phase: "timed", group: 0 }, search(tuples, plan.name, root));
    if (!timing) return undefined;
    searches.push({ seconds: timing.ownSeconds ?? timing.roundTripSeconds, edges: timing.rows as number });
  }
  return searches;
}

/**
 * Graph500's three kernels: construction from the tuples as drawn, then BFS and SSSP, each validated from every root.
 * @returns undefined if no graph was constructed
 */
export async function runSearches(
  session: Session,
  stage: Stage,
  options: SearchOptions,
): Promise<Searches | undefined> {
  const plans = options.plans.filter(({ name }) => session.kernels.includes(name));
  for (const plan of options.plans) {
    if (!plans.includes(plan)) session.unsupported(plan, `the system has no ${plan.name} kernel`);
  }
  if (plans.length === 0) return undefined;

  stage.prepare("draw-tuples");
  const generator = graph500({ scale: options.scale, weights: true });
  const { tupleCount, vertexCount } = generator;
  requireRoom(options.graph, tupleCount, BYTES.tuple * tupleCount + BYTES.vertex * vertexCount);
  const raw = generator.graph({ signal: stage.signal });
  const drawn = await collect(raw);
  const weights = drawn.columns[0]?.values as Float64Array;
  const tuples = { directed: false, vertices: vertexCount, sources: drawn.sources, targets: drawn.targets, weights };
  const linked = linkedVertices(tuples);
  const roots = graph500Roots(generator, (vertex) => linked[vertex] === 1, options.roots);
  const files = await stage.write(graphOfBatch(false, raw.vertices, drawn), session.graphFormat);

  stage.enter("construction");
  const constructionSeconds = await session.load(files);
  if (constructionSeconds === undefined) return undefined;
  await session.measureNoop(NOOP_SAMPLES);
  session.announce(plans.length * (1 + roots.length));
  const byKernel: Searches["byKernel"] = {};
  for (const plan of plans) {
    if (!session.alive) break;
    stage.enter(plan.name);
    byKernel[plan.name] = await searchAll(session, plan, tuples, roots);
  }
  return { roots: roots.length, constructionSeconds, byKernel };
}
