import { basename } from "node:path";
import type { Ledger } from "../evidence/ledger.js";
import { type LedgerRecord, newUuid } from "../evidence/record.js";
import { type Ending, type RecordedRecipe, recipeRecord, verdictRecord } from "../evidence/records/experiment.js";
import { fieldsOf } from "../options/schema.js";
import type { Entrant } from "../runner/trial.js";
import { publicArgument } from "../secrets/urls.js";
import type { SuiteManifest } from "../suites/suite.js";
import { type Recipe, reportOf } from "./recipe.js";

/** A recipe as it may be published: with names in place of paths, and without credentials. */
export function recorded(
  suite: SuiteManifest,
  recipe: Recipe,
  systems: readonly Entrant[],
): Omit<RecordedRecipe, "started"> {
  const options = fieldsOf(suite.options).flatMap(({ key, input, system, unrecorded }) => {
    const named = (each: unknown): unknown =>
      typeof each !== "string" ? each : input ? basename(publicArgument(each)) : system ? publicArgument(each) : each;
    const value = recipe.options[key];
    return unrecorded ? [] : [[key, Array.isArray(value) ? value.map(named) : named(value)] as const];
  });
  return {
    ...recipe,
    suiteVersion: suite.version,
    report: reportOf(suite, recipe),
    systems: systems.map(({ name, build }) => ({ name, ...build })),
    options: Object.fromEntries(options),
    inputs: [],
  };
}

/** An experiment's two records. The recipe waits for the first trial, so that input which is refused leaves nothing. */
export class Journal {
  private recipe?: LedgerRecord;

  constructor(
    private readonly ledger: Ledger,
    private readonly describe: () => Promise<Omit<RecordedRecipe, "started">>,
    public node: string = newUuid(),
  ) {}

  moveTo(node = newUuid()): void {
    [this.node, this.recipe] = [node, undefined];
  }

  /** @returns the experiment's IRI */
  async begin(): Promise<string> {
    if (this.recipe) return this.node;
    const recipe = recipeRecord(this.node, { ...(await this.describe()), started: new Date() });
    await this.ledger.append({ records: [recipe] });
    this.recipe = recipe;
    return this.node;
  }

  async end(ending: Omit<Ending, "ended">): Promise<void> {
    if (!this.recipe) return;
    await this.ledger.append({ records: [verdictRecord(this.recipe, this.node, { ...ending, ended: new Date() })] });
  }
}
