import { counted } from "../counted.js";
import { working } from "../curation/graph-cache.js";
import type { GraphData } from "../curation/graph-data.js";
import { InputError } from "../errors.js";
import { Catalogue } from "../evidence/catalogue.js";
import { Ledger } from "../evidence/ledger.js";
import { idOf, newUuid } from "../evidence/record.js";
import { shortId } from "../reporting/table.js";
import { attributed } from "../suites/inva/attributed.js";
import { LIMITS } from "../suites/inva/draw-interaction.js";
import { readMatrix } from "../suites/inva/matrix.js";
import { commonOperations, type Entrant, entrantOf, namedOperations } from "../suites/inva/offers.js";
import { NODE_VISITS } from "../suites/inva/oracle/topology.js";
import { type InvaWorkload, recordWorkload, storedWorkload } from "../suites/inva/stored-workload.js";
import { type InvaRun, invaData, runInvaTrial } from "../suites/inva/trial.js";
import { MOST_INTERACTIONS } from "../suites/inva/workload.js";
import { watching } from "./dataset-output.js";
import { EXIT, interruptSignal } from "./exit.js";
import { directedOf, type ReadFlags } from "./graph-options.js";
import { invaTables, type Round } from "./inva-output.js";
import { type Batch, resolveSystems, watch } from "./measuring.js";
import type { MeasureOptions } from "./options.js";
import { emitJson, emitTables, say } from "./output.js";
import { Progress } from "./progress.js";

export interface InvaFlags extends MeasureOptions, ReadFlags {
  readonly system?: string[];
  readonly data?: string[];
  readonly workflows: number;
  readonly seed: string;
  readonly matrix?: string;
  readonly allOperations?: boolean;
  readonly workload?: string;
  readonly ease?: Readonly<Record<string, number>>;
}

/** As in the paper. */
const PASSES = 3;

const spelt = (count: number): string => count.toLocaleString("en");

function checkUsage({ system = [], data = [], ease = {}, keep, nodes }: InvaFlags): void {
  if (system.length === 0)
    throw new InputError("--system is missing", "add --system reference; `assay systems` lists more");
  const stranger = Object.keys(ease).find((name) => !system.includes(name));
  if (stranger)
    throw new InputError(`--ease rates ${stranger}, which is not in this run`, "repeat one of the --system names");
  if (data.length > 1 && (keep || nodes)) {
    throw new InputError(`${keep ? "--keep" : "--nodes"} is for one dataset`, "give one --data");
  }
}

/** Smallest first. */
async function openSeries(ledger: Ledger, options: InvaFlags, replayed?: InvaWorkload): Promise<GraphData[]> {
  const { format, nodes, columns } = options;
  const series = new Map<string, GraphData>();
  for (const name of options.data ?? [replayed ? idOf(replayed.dataset) : "d1"]) {
    const data = await watching("preparing", (progress) =>
      invaData(ledger, name, { ...progress, format, nodes, columns, directed: directedOf(options) }),
    );
    if (replayed && data.evidence.dataset.node !== replayed.dataset) {
      const cause = `workload ${shortId(replayed.node)} was drawn on dataset ${shortId(replayed.dataset)}, and ${name} is another`;
      throw new InputError(cause, "leave out --data, or give that dataset's file");
    }
    for (const warning of data.warnings) say(`warning: ${warning}`);
    series.set(data.json.id, data);
  }
  const sizeOf = ({ graph }: GraphData): number => graph.vertices.count + graph.edgeCount;
  return [...series.values()].sort((a, b) => sizeOf(a) - sizeOf(b));
}

async function entrantsOf(options: InvaFlags, { ledger, signal }: Batch): Promise<Entrant[]> {
  const entrants: Entrant[] = [];
  const start = { leftovers: ledger.leftovers, timeoutSeconds: options.timeout, signal };
  for (const [at, system] of (await resolveSystems(options.system ?? [], options)).entries()) {
    const entrant = await Progress.during(`asking ${system.name} what it offers`, () => entrantOf(system, start));
    if (!entrant.offer) say(`warning: ${system.name} did not start, so the workload is drawn without regard to it`);
    entrants.push({
      ...entrant,
      easeRating: new Map(Object.entries(options.ease ?? {})).get(options.system?.[at] ?? ""),
    });
  }
  return entrants;
}

function introduce(title: string, { graph }: GraphData, { node, choice }: InvaWorkload): void {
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

export async function runSeries(options: InvaFlags): Promise<void> {
  checkUsage(options);
  const ledger = new Ledger(options.ledger);
  const batch = { ledger, batch: options.batch ?? newUuid(), signal: interruptSignal() };
  const [matrix, wanted] = [await readMatrix(options.matrix), namedOperations(options.only)];
  const replayed = options.workload ? storedWorkload(await Catalogue.open(ledger), options.workload) : undefined;
  const entrants = await entrantsOf(options, batch);
  const series = (await openSeries(ledger, options, replayed)).map((data) => {
    const operations =
      options.allOperations || replayed ? wanted : commonOperations(wanted, entrants, data.graph.directed);
    return { data, recipe: { seed: options.seed, workflows: options.workflows, matrix, operations, limits: LIMITS } };
  });

  const [rounds, all]: [Round[], InvaRun[]] = [[], []];
  for (const { data, recipe } of series) {
    const title = data.json.title ?? `dataset ${data.json.id.slice(0, 8)}`;
    const given = await attributed(data.graph);
    const workload =
      replayed ??
      (await watching("drawing the workload", (progress) => recordWorkload(ledger, data, given, recipe, progress)));
    introduce(title, data, workload);
    for (const notice of given.notices) say(`  ${notice}`);
    const runs: InvaRun[] = [];
    await working(ledger, batch, async ({ scratch }) => {
      const trial = { data, network: given.network, workload, scratch };
      const passes = options.samples ?? PASSES;
      for (const entrant of entrants) {
        runs.push(
          ...(await watch(entrant.system, batch, options, async (shared) => [
            await runInvaTrial(trial, entrant, { ...shared, passes }),
          ])),
        );
      }
    });
    rounds.push({ title, steps: workload.choice.operations, runs: runs.map(({ json }) => json) });
    all.push(...runs);
  }

  if (all.some(({ newFailures }) => newFailures.length > 0)) process.exitCode = EXIT.found;
  if (options.json) return emitJson({ runs: all.map(({ json }) => json) });
  say("");
  await emitTables(invaTables(rounds));
  const id = shortId(all[0]?.node ?? "");
  say(
    `\nThe evidence is in ${options.ledger}. \`assay runs ${id}\` shows a run in full, and \`--workload ${id}\` replays it.`,
  );
}
