import { InputError } from "../../errors.js";
import { problemsOf } from "../../evidence/scale/schema.js";
import { chooseOperations } from "../../operations/workload.js";
import { envelopeOf } from "../../options/shared.js";
import { runOn } from "../../runner/run.js";
import type { Entrant } from "../../runner/trial.js";
import type { System } from "../../systems/system.js";
import { ROOTS, SEARCH_PLANS } from "../graph500/suite.js";
import type { Context } from "../suite.js";
import { type Cell, matrix, notches } from "./cells.js";
import { skippedStep } from "./evidence.js";
import type { ScaleOptions } from "./manifest.js";
import { manifest } from "./manifest.js";
import { HOP_QUERIES } from "./queries.js";
import type { Demand } from "./trial.js";

/** The steps of one command, the same for each of its systems. */
export interface Plan {
  readonly systems: readonly Entrant[];
  readonly cells: readonly Cell[];
  readonly demand: Demand;
  /** With `--graph500`: the step that comes before each notch, and what each system can take part in. */
  readonly searching?: { readonly demand: Demand; readonly offers: ReadonlyMap<System, Offer> };
  /** Whether a step that is not green ends the system's ladder. */
  readonly firstFail: boolean;
  /** Rationales, by SCALE. */
  readonly skips: ReadonlyMap<number, string>;
}

/** Settles a ladder or a matrix, and refuses before any work what could not be run or recorded. */
export async function planScale(choices: ScaleOptions, context: Context): Promise<Plan> {
  const { systems } = context;
  const { track, scales, densities, contractEdgefactor, graph500, skip = [], samples = 1 } = choices;
  const envelope = envelopeOf(choices, choices.timeout);
  const official = track === "official";
  const option = densities
    ? "--densities"
    : contractEdgefactor
      ? "--contract-edgefactor"
      : choices.exactDensity && "--exact-density";
  if (official && option) {
    throw new InputError(`${option}: the official track has edgefactor 16`, "use --track derived, or leave it out");
  }
  if (!official && graph500) {
    throw new InputError("--graph500: a derived cell is never a Graph500 result", "use --track official");
  }
  const operations = [...HOP_QUERIES, ...(graph500 ? SEARCH_PLANS : [])];
  const chosen = chooseOperations({ suite: "scale", suiteVersion: manifest.version, operations }, choices.only);
  if (HOP_QUERIES.some((plan) => !chosen.includes(plan))) {
    context.say("both hop queries run whatever --only says, since no step passes without them");
  }
  const searches = SEARCH_PLANS.filter((plan) =>
    choices.only ? chosen.includes(plan) : graph500 && plan.name === "bfs",
  );
  const plan: Plan = {
    systems,
    cells: official ? notches(scales) : matrix(scales, densities, !contractEdgefactor),
    demand: { suite: "scale", envelope, queries: HOP_QUERIES, samples, searches: [], roots: ROOTS },
    firstFail: official,
    skips: new Map(skip.map((each) => [Number.parseInt(each, 10), each.slice(each.indexOf("=") + 1)])),
  };
  for (const [scale, rationale] of plan.skips) checkSkip(plan, scale, rationale);
  if (searches.length === 0) return plan;
  const offers = new Map<System, Offer>();
  for (const system of systems) offers.set(system, await offerOf(system, searches, envelope.seconds, context));
  const demand = { suite: "graph500", envelope, queries: [], samples: 0, searches, roots: ROOTS } as const;
  return { ...plan, searching: { demand, offers } };
}

export type Offer = "queries" | "searches" | "both";

/** Starts a system to hear what it has. One that has neither, or does not start, is left to fail at its first notch. */
async function offerOf(
  system: System,
  searches: Demand["searches"],
  seconds: number,
  context: Context,
): Promise<Offer> {
  const { ledger, signal } = context;
  let offer: Offer = "queries";
  await ledger.create();
  const options = { operations: [], timeoutSeconds: seconds, preloaded: false, leftovers: ledger.leftovers, signal };
  await runOn(system, options, async ({ kernels, dialect }) => {
    if (searches.some(({ name }) => kernels.includes(name))) offer = dialect ? "both" : "searches";
  });
  return offer;
}

function checkSkip({ systems, cells, demand }: Plan, scale: number, rationale: string): void {
  const cell = cells.find((each) => each.scale === scale);
  if (!cell) {
    const scales = [...new Set(cells.map((each) => each.scale))].join(", ");
    throw new InputError(`--skip: SCALE ${scale} is not in this run`, `skip one of ${scales}, or add it to --scales`);
  }
  const [problem] = systems.flatMap((system) => problemsOf(skippedStep({ system, cell, demand }, rationale).evidence));
  if (problem) throw new InputError(`--skip ${scale}: ${problem}`, "give the rationale in other words");
}
