import { InputError } from "../../errors.js";
import { problemsOf } from "../../evidence/scale/schema.js";
import { chooseOperations } from "../../operations/workload.js";
import { envelopeOf } from "../../options/shared.js";
import type { Entrant } from "../../runner/trial.js";
import { ROOTS, SEARCH_PLANS } from "../graph500/suite.js";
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
  /** Whether a step that is not green ends the system's ladder. */
  readonly firstFail: boolean;
  /** Rationales, by SCALE. */
  readonly skips: ReadonlyMap<number, string>;
}

/** Settles a ladder or a matrix, and refuses before any work what could not be run or recorded. */
export function planScale(systems: readonly Entrant[], choices: ScaleOptions): Plan {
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
  const queries = HOP_QUERIES.filter((plan) => chosen.includes(plan));
  const searches = SEARCH_PLANS.filter((plan) => chosen.includes(plan));
  const plan: Plan = {
    systems,
    cells: official ? notches(scales) : matrix(scales, densities, !contractEdgefactor),
    demand: { suite: "scale", envelope, queries, samples, searches, roots: ROOTS },
    firstFail: official,
    skips: new Map(skip.map((each) => [Number.parseInt(each, 10), each.slice(each.indexOf("=") + 1)])),
  };
  for (const [scale, rationale] of plan.skips) checkSkip(plan, scale, rationale);
  return plan;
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
