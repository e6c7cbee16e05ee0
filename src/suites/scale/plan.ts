import { InputError } from "../../errors.js";
import type { Build } from "../../evidence/records/things.js";
import { problemsOf } from "../../evidence/scale/schema.js";
import { chooseOperations } from "../../experiments/record.js";
import type { Envelope } from "../../runner/envelope/guard.js";
import type { System } from "../../systems/system.js";
import { ROOTS, SEARCH_PLANS } from "../graph500/suite.js";
import { type Cell, matrix, notches } from "./cells.js";
import { skippedStep } from "./evidence.js";
import { HOP_QUERIES } from "./queries.js";
import { SUITE_VERSION } from "./record.js";
import type { Demand } from "./trial.js";

/** The steps of one command, the same for each of its systems. */
export interface Plan {
  readonly systems: readonly System[];
  readonly cells: readonly Cell[];
  readonly demand: Demand;
  readonly build: Build;
  /** Whether a step that is not green ends the system's ladder. */
  readonly firstFail: boolean;
  /** Rationales, by SCALE. */
  readonly skips: ReadonlyMap<number, string>;
}

export interface Graph500Choices extends Build {
  readonly scales: readonly number[];
  readonly envelope: Required<Envelope>;
  readonly only?: readonly string[];
  /** Of each query or, without queries, the number of roots. */
  readonly samples?: number;
}

export interface ScaleChoices extends Omit<Graph500Choices, "scales"> {
  readonly track: "official" | "derived";
  readonly scales?: readonly number[];
  readonly densities?: readonly number[];
  /** The default, spelt out. */
  readonly exactDensity?: boolean;
  readonly contractEdgefactor?: boolean;
  readonly graph500?: boolean;
  readonly skips?: ReadonlyMap<number, string>;
}

export function planGraph500(systems: readonly System[], choices: Graph500Choices): Plan {
  const { envelope, label, commit, only, samples: roots = ROOTS } = choices;
  const searches = chooseOperations({ suite: "graph500", suiteVersion: SUITE_VERSION, operations: SEARCH_PLANS }, only);
  return {
    systems,
    cells: notches(choices.scales, true),
    demand: { suite: "graph500", envelope, queries: [], samples: 0, searches, roots },
    build: { label, commit },
    firstFail: false,
    skips: new Map(),
  };
}

/** Settles a ladder or a matrix, and refuses before any work what could not be run or recorded. */
export function planScale(systems: readonly System[], choices: ScaleChoices): Plan {
  const { track, scales, densities, contractEdgefactor, graph500, envelope, label, commit, samples = 1 } = choices;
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
  const chosen = chooseOperations({ suite: "scale", suiteVersion: SUITE_VERSION, operations }, choices.only);
  const queries = HOP_QUERIES.filter((plan) => chosen.includes(plan));
  const searches = SEARCH_PLANS.filter((plan) => chosen.includes(plan));
  const plan: Plan = {
    systems,
    cells: official ? notches(scales) : matrix(scales, densities, !contractEdgefactor),
    demand: { suite: "scale", envelope, queries, samples, searches, roots: ROOTS },
    build: { label, commit },
    firstFail: official,
    skips: choices.skips ?? new Map(),
  };
  for (const [scale, rationale] of plan.skips) checkSkip(plan, scale, rationale);
  return plan;
}

function checkSkip({ systems, cells, demand, build }: Plan, scale: number, rationale: string): void {
  const cell = cells.find((each) => each.scale === scale);
  if (!cell) {
    const scales = [...new Set(cells.map((each) => each.scale))].join(", ");
    throw new InputError(`--skip: SCALE ${scale} is not in this run`, `skip one of ${scales}, or add it to --scales`);
  }
  const [problem] = systems.flatMap((system) =>
    problemsOf(skippedStep({ system, cell, demand, build }, rationale).evidence),
  );
  if (problem) throw new InputError(`--skip ${scale}: ${problem}`, "give the rationale in other words");
}
