import { counted } from "../../counted.js";
import { working } from "../../curation/graph-cache.js";
import { importOptionsOf } from "../../curation/graph-options.js";
import type { GraphData } from "../../curation/graph-record.js";
import { watching } from "../../curation/watch.js";
import { InputError } from "../../errors.js";
import { Catalogue } from "../../evidence/catalogue.js";
import { idOf } from "../../evidence/record.js";
import { shortId } from "../../reporting/table.js";
import type { RecordedRun } from "../../runner/trial.js";
import { publicArgument } from "../../secrets/urls.js";
import { offeredOn } from "../../systems/explorer.js";
import type { Conduct, Context, Repeat } from "../suite.js";
import { attributed } from "./attributed.js";
import { LIMITS } from "./draw-interaction.js";
import { allBut, gapsAmong, struckOut } from "./left-out.js";
import type { InvaOptions } from "./manifest.js";
import { defaultMatrixText, readMatrix } from "./matrix.js";
import type { Offering } from "./offers.js";
import { commonOperations, namedOperations, offeringOf } from "./offers.js";
import { NODE_VISITS } from "./oracle/topology.js";
import type { InvaWorkload } from "./stored-workload.js";
import { allowedIn, recordWorkload, storedWorkload } from "./stored-workload.js";
import { invaData, invaTrial } from "./trial.js";
import { MOST_INTERACTIONS } from "./workload.js";

/** As in the paper. */
const PASSES = 3;

const spelt = (count: number): string => count.toLocaleString("en");

/** Smallest first. */
async function openSeries(options: InvaOptions, context: Context, replayed?: InvaWorkload): Promise<GraphData[]> {
  const { ledger, signal } = context;
  const series = new Map<string, GraphData>();
  for (const name of options.data ?? [replayed ? idOf(replayed.dataset) : "d1"]) {
    const data = await context.during("preparing", (observer) =>
      invaData(ledger, name, { ...watching(observer, signal), ...importOptionsOf(options) }),
    );
    if (replayed && data.evidence.dataset.node !== replayed.dataset) {
      const cause = `workload ${shortId(replayed.node)} was drawn on dataset ${shortId(replayed.dataset)}, and ${name} is another`;
      throw new InputError(cause, "leave out --data, or give that dataset's file");
    }
    for (const warning of data.warnings) context.warn(warning);
    series.set(data.json.id, data);
  }
  const sizeOf = ({ graph }: GraphData): number => graph.vertices.count + graph.edgeCount;
  return [...series.values()].sort((a, b) => sizeOf(a) - sizeOf(b));
}

async function offeringsOf({ ease = [], timeout }: InvaOptions, context: Context): Promise<Offering[]> {
  const { ledger, signal, systems } = context;
  const ratings = new Map(ease.map((rating) => [publicArgument(rating.slice(0, -2)), Number(rating.at(-1))]));
  const stranger = [...ratings.keys()].find((name) => !systems.some((system) => system.name === name));
  if (stranger)
    throw new InputError(`--ease rates ${stranger}, which is not in this run`, "repeat one of the --system names");
  const start = { leftovers: ledger.leftovers, timeoutSeconds: timeout, signal };
  const offerings: Offering[] = [];
  for (const system of systems) {
    const offering = await context.during(`asking ${system.name} what it offers`, () => offeringOf(system, start));
    if (!offering.offer) context.warn(`${system.name} did not start, so the workload is drawn without regard to it`);
    offerings.push({ ...offering, easeRating: ratings.get(system.name) });
  }
  return offerings;
}

function introduce({ graph, json }: GraphData, { node, choice }: InvaWorkload, { say }: Context): void {
  const title = json.title ?? `dataset ${json.id.slice(0, 8)}`;
  const steps = choice.operations;
  const [nodes, links, workflows] = [graph.vertices.count, graph.edgeCount, steps.at(-1)?.workflow ?? 0];
  say(`${title}: ${spelt(nodes)} nodes and ${spelt(links)} links`);
  say(
    `workload ${shortId(node)}: ${counted(workflows, "workflow")} with ${counted(steps.length - workflows, "interaction")}`,
  );
  if (nodes * (NODE_VISITS * nodes + 2 * links) > LIMITS.allPairsWork) {
    say(`  all-pairs operations are drawn only in scopes that take at most ${spelt(LIMITS.allPairsWork)} visits`);
  }
  if (links > LIMITS.linkRows)
    say(`  links are listed, clustered or drawn only in scopes of at most ${spelt(LIMITS.linkRows)}`);
  if (steps.some(({ name }) => name.includes(`.${MOST_INTERACTIONS}-`)))
    say(`  workflows were cut at ${MOST_INTERACTIONS} interactions`);
}

/** Before the long work, so that the user can still choose otherwise. */
function tellLeftOut(
  { graph }: GraphData,
  workload: InvaWorkload,
  offerings: readonly Offering[],
  { say }: Context,
): void {
  const offers = new Map(
    offerings.flatMap(({ system, offer }) => (offer ? [[system.name, offeredOn(offer, graph.directed)] as const] : [])),
  );
  for (const { operations, lackedBy } of gapsAmong(allBut(allowedIn(workload)), offers)) {
    if (lackedBy.length > 0) say(`  not drawn, for the sake of ${lackedBy.join(", ")}: ${operations.join(", ")}`);
  }
  const struck = struckOut(allowedIn(workload));
  if (struck) say(`  ${struck}`);
  if (graph.vertices.columns.length === 0) say("  the nodes have no attributes to filter, update or compare");
  if (graph.edgeFields.length === 0) say("  the links have no attributes to filter, update or compare");
}

export const conduct: Conduct<InvaOptions> = async (options, context, measure) => {
  if (options.printMatrix) return { preface: await defaultMatrixText() };
  const { ledger, signal } = context;
  const { seed, workflows, samples: passes = PASSES, timeout: timeoutSeconds } = options;
  const single = context.systems.some(({ keep }) => keep) ? "--keep" : options.nodes && "--nodes";
  if (single && (options.data?.length ?? 0) > 1)
    throw new InputError(`${single} is for one dataset`, "give one --data");
  const [matrix, wanted] = [await readMatrix(options.matrix), namedOperations(options.only)];
  const replayed = options.workload ? storedWorkload(await Catalogue.open(ledger), options.workload) : undefined;
  const offerings = await offeringsOf(options, context);
  const series = (await openSeries(options, context, replayed)).map((data) => {
    const operations =
      options.allOperations || replayed ? wanted : commonOperations(wanted, offerings, data.graph.directed);
    return { data, draw: { seed, workflows, matrix, operations, limits: LIMITS } };
  });
  let first: RecordedRun | undefined;
  for (const { data, draw } of series) {
    const given = await attributed(data.graph);
    const workload =
      replayed ??
      (await context.during("drawing the workload", (observer) =>
        recordWorkload(ledger, data, given, draw, watching(observer, signal)),
      ));
    introduce(data, workload, context);
    tellLeftOut(data, workload, offerings, context);
    for (const notice of given.notices) context.say(`  ${notice}`);
    const runs = await working(ledger, { signal }, ({ scratch }) =>
      measure(invaTrial({ data, network: given.network, workload, scratch, passes, timeoutSeconds }, offerings)),
    );
    first ??= [...runs.values()].flat()[0];
  }
  return { closing: first && `\`--workload ${shortId(first.node)}\` replays the workload.` };
};

/** The draw depended on what all the systems offered, so it is not left to the systems of today. */
export const repeat: Repeat = async (runs, recorded) => {
  const workload = idOf(runs[0]?.at("assay:workload") ?? "");
  if (!recorded) {
    const fix = `replay it with \`assay run inva --workload ${shortId(workload)} --system NAME\``;
    throw new InputError("it has no recipe", fix);
  }
  const {
    seed: _seed,
    workflows: _workflows,
    matrix: _matrix,
    allOperations: _all,
    only: _only,
    ...rest
  } = recorded.options;
  if ([rest.data].flat().length === 1) return { ...recorded, options: { ...rest, workload } };
  const [drawn, other] = new Set(runs.map((run) => run.settings("assay:workload", "assay:parameter").operations));
  if (!drawn || other) return recorded;
  return { ...recorded, options: { ...recorded.options, allOperations: true, only: drawn.split(" ") } };
};
