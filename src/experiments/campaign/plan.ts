import { uuidOf } from "../../evidence/named-activities.js";
import { sha256 } from "../../evidence/record.js";
import { grouped, valueIn } from "../../grouped.js";
import { fingerprintOf } from "../../secrets/secret.js";
import { publicArgument, secretsInUrl } from "../../secrets/urls.js";
import { commandLine, wordsOf } from "../command-line.js";
import type { Recipe } from "../recipe.js";
import type { Campaign, Comparison } from "./file.js";

/** One recipe of a campaign: the unit that is finished or done again. */
export interface Cell {
  /** Its place in the whole campaign, from 1. */
  readonly number: number;
  readonly campaign: string;
  /** The same on every machine that has the same inputs. */
  readonly key: string;
  /** The IRI of its comparison's experiment. */
  readonly batch: string;
  /** It may hold secrets, and so may the names of all its comparison's systems. */
  readonly recipe: Recipe;
  readonly whole: Recipe["systems"];
  /** As a user would type it, without secrets. */
  readonly command: string;
  /** The name of its one system, unless the whole batch is its own. */
  readonly system?: string;
  readonly part: number;
}

/** How a comparison on some systems would be typed. It is only shown and hashed, and keys in ledgers depend on it. */
function commandOf({ suite, settings }: Comparison, systems: readonly string[]): string {
  const options = settings.flatMap(({ name, value }) => wordsOf(name, value));
  return commandLine(["run", suite.name, ...options, ...systems.flatMap((system) => wordsOf("system", system))]);
}

function cellsOf(campaign: string, comparison: Comparison): Omit<Cell, "number" | "part" | "whole">[] {
  const { suite, recipes, inputs = [], entries } = comparison;
  const entriesOf = (some: readonly string[]): string[] => some.flatMap((name) => entries?.get(name) ?? []);
  return recipes.map((recipe) => {
    const some = recipe.systems.map(({ name }) => name);
    const joint = suite.together || some.length > 1;
    const shared = commandOf(comparison, joint ? some : []).replace("assay ", "");
    const batch = uuidOf(JSON.stringify(["graph-assay campaign", campaign, shared, inputs].flat()));
    const command = commandOf(comparison, some);
    const system = joint ? undefined : publicArgument(some[0] ?? "");
    // A URL's user is no part of its name.
    const users = some.flatMap(secretsInUrl).filter(({ name }) => name === "user");
    const fingerprint = fingerprintOf(users, command) ?? [];
    return {
      campaign,
      key: sha256(JSON.stringify([campaign, command, inputs, entriesOf(some), fingerprint].flat())),
      batch,
      recipe,
      command,
      system,
    };
  });
}

/** Every cell once. Comparisons are dealt to the parts in turn, and never split. */
export function planCampaign({ name, comparisons }: Campaign, parts = 1): Cell[] {
  const cells = new Map<string, Omit<Cell, "whole">>();
  const turns = new Map<string, number>();
  for (const cell of comparisons.flatMap((comparison) => cellsOf(name, comparison))) {
    const turn = valueIn(turns, cell.batch, () => turns.size);
    if (!cells.has(cell.key)) cells.set(cell.key, { ...cell, number: cells.size + 1, part: (turn % parts) + 1 });
  }
  const batches = grouped([...cells.values()], ({ batch }) => batch);
  return [...cells.values()].map((cell) => ({
    ...cell,
    whole: batches.get(cell.batch)?.flatMap(({ recipe }) => recipe.systems) ?? [],
  }));
}
