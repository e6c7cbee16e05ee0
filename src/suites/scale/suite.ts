import { folderDigest } from "../../datasets/checksum.js";
import type { Graph } from "../../datasets/graph/graph.js";
import { messageOf } from "../../errors.js";
import type { Exchange } from "../../operations/exchange.js";
import type { Verdict } from "../../operations/reply.js";
import { type Dialect, type Language, languageOf } from "../../operations/request.js";
import type { Session } from "../../runner/session.js";
import { PathOracle, wholeNumberOf } from "./paths.js";
import { COUNTS, type HopQuery, requestOf } from "./queries.js";
import type { Stage } from "./stage.js";

const NOOP_SAMPLES = 5;

export interface PipelineOptions {
  readonly graph: Graph;
  readonly dialect: Dialect;
  readonly queries: readonly HopQuery[];
  /** Timed executions of each query, after one that warms it up. */
  readonly samples: number;
}

/** How far the contract's pipeline came. */
export interface Pipeline {
  readonly language: Language;
  readonly persists: boolean;
  loaded: boolean;
  /** What the system said that it holds, right or wrong. */
  readonly counted: { vertices?: number; edges?: number };
  complete: boolean;
  /** Of the files in which the system keeps the graph, or why there is no checksum. */
  project?: { readonly sha256: string } | { readonly missing: string };
}

async function projectOf({ connection: { dataFolder } }: Session, stage: Stage): Promise<Pipeline["project"]> {
  if (!dataFolder) return { missing: "the system's files are not in a folder of ours" };
  stage.prepare("checksum");
  try {
    return { sha256: await folderDigest(dataFolder, stage.signal) };
  } catch (error) {
    stage.signal.throwIfAborted();
    // A container may have written them as another user.
    return { missing: messageOf(error).replace(dataFolder, "") };
  }
}

function recount(what: keyof typeof COUNTS, due: number, dialect: Dialect, counted: Pipeline["counted"]): Exchange {
  return {
    async run(sender): Promise<Verdict> {
      const { rows } = await sender.select(requestOf(COUNTS[what], dialect));
      const count = rows.length === 1 && rows[0]?.length === 1 ? wholeNumberOf(rows[0][0]) : undefined;
      counted[what] = count;
      if (count === due) return { outcome: "correct", rows: 1, deviations: [] };
      const said = count === undefined ? `gave no single count of its ${what}` : `counts ${count} ${what}`;
      return { outcome: "wrong", message: `the system ${said}, and ${due} were loaded` };
    },
  };
}

/** The scale contract's required steps: ingest, reopen where the system persists, recount, and the hop queries. */
export async function runPipeline(session: Session, stage: Stage, options: PipelineOptions): Promise<Pipeline> {
  const { graph, dialect, queries, samples } = options;
  const language = languageOf(dialect);
  const seen: Pipeline = { language, persists: session.persists, loaded: false, counted: {}, complete: false };
  session.announce(queries.length * (1 + samples));
  const files = await stage.write(graph, session.graphFormat);
  stage.enter("ingest");
  seen.loaded = (await session.load(files)) !== undefined;
  if (!seen.loaded) return seen;

  if (session.persists) {
    stage.enter("reopen");
    await session.reopen();
    if (!session.alive) return seen;
  }
  stage.enter("recount");
  const rightCounts = [
    await session.verify("count-vertices", recount("vertices", graph.vertices.count, dialect, seen.counted)),
    await session.verify("count-edges", recount("edges", graph.edgeCount, dialect, seen.counted)),
  ];
  if (rightCounts.includes(false)) return seen;
  await session.measureNoop(NOOP_SAMPLES);

  const oracle = new PathOracle(graph, stage.signal);
  let answered = 0;
  for (const plan of queries) {
    if (!session.alive) return seen;
    stage.enter(plan.name);
    const request = requestOf(plan.texts, dialect);
    const query: Exchange = { run: async (sender) => oracle.check(await sender.select(request), plan.hops, language) };
    let timing = await session.execute({ plan, choice: 0, phase: "warm-up", group: 0 }, query);
    for (let sample = 0; timing && sample < samples; sample++) {
      timing = await session.execute({ plan, choice: 0, phase: "timed", group: 0 }, query);
    }
    if (timing) answered++;
  }
  seen.complete = answered === queries.length;
  if (seen.complete && session.persists) seen.project = await projectOf(session, stage);
  return seen;
}
