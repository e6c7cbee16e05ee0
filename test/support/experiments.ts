import type { Ledger } from "../../src/evidence/ledger.js";
import { newUuid, sha256 } from "../../src/evidence/record.js";
import {
  type ExperimentVerdict,
  type RecordedRecipe,
  recipeRecord,
  verdictRecord,
} from "../../src/evidence/records/experiment.js";
import { type MadeUpRun, madeUpRun } from "./evidence.js";

export const QUERY = Buffer.from("ASK {}\n");

export const RECIPE: RecordedRecipe = {
  suite: "test",
  suiteVersion: "1",
  method: "in-turn",
  report: "summary",
  systems: [{ name: "beta", label: "new", commit: "abc123" }, { name: "alpha" }],
  options: { seed: 7, share: 0.25, quick: true, title: 'a "b"\n7', scale: [1, 2], skip: { 6: "x" }, none: null },
  methodOptions: { samples: 3 },
  inputs: [
    { option: "queries", name: "set/q 1.rq", sha256: sha256(QUERY), bytes: QUERY.length, kept: true },
    { option: "data", name: "data.nt", sha256: sha256("data"), bytes: 4, kept: false },
  ],
  reproduces: "urn:uuid:00000000-0000-4000-8000-000000000000",
  started: new Date(Date.UTC(2026, 0, 1)),
};

/** Records a recipe, some made-up runs and, if one is given, a verdict. */
export async function addExperiment(
  ledger: Ledger,
  madeUp: readonly MadeUpRun[],
  verdict?: ExperimentVerdict,
  changes: Partial<RecordedRecipe> = {},
) {
  const node = newUuid();
  const recipe = recipeRecord(node, { ...RECIPE, ...changes });
  await ledger.append({ records: [recipe], blobs: [QUERY] });
  const runs: string[] = [];
  for (const run of madeUp) {
    const evidence = await madeUpRun({ ...run, batch: node });
    await ledger.append(evidence);
    runs.push(evidence.run.node);
  }
  const ending = verdict && verdictRecord(recipe, node, { verdict, pass: verdict === "pass", runs, ended: new Date() });
  if (ending) await ledger.append({ records: [ending] });
  return { node, recipe, runs };
}
