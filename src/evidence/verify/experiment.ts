import { counted } from "../../counted.js";
import { messageOf } from "../../errors.js";
import { type LedgerRecord, niUri } from "../record.js";
import { type ExperimentVerdict, recipeOf, verdictNamed } from "../records/experiment.js";
import type { Finding } from "../rule-finding.js";
import { violation } from "./finding.js";
import type { Sources } from "./links.js";
import type { Statements } from "./statements.js";

const RULE = "verdict-agrees";

/** Checks that a recipe can be read back, and that the inputs which it keeps are the files that it describes. */
export function checkRecipe(record: LedgerRecord, statements: Statements, sources: Sources): Finding[] {
  try {
    recipeOf(record, statements);
  } catch (error) {
    return [violation("record-form", record.node, `An option's value cannot be read: ${messageOf(error)}`)];
  }
  return statements.objects(record.node, "assay:input").flatMap((input) => {
    const blob = statements.value(input, "assay:keptAs");
    const checksum = statements.value(statements.value(input, "spdx:checksum") ?? "", "spdx:checksumValue") ?? "";
    const bytes = Number(statements.value(input, "dcat:byteSize"));
    if (blob === undefined || (blob === niUri(checksum) && sources.blob(blob)?.length === bytes)) return [];
    return violation("link-resolves", input.value, "The blob that is kept has another checksum or size.");
  });
}

/** Why a gate's verdict is not that of its gates: a regression in any one decides, and else it is one of theirs. */
function againstGates(verdict: ExperimentVerdict, gates: readonly ExperimentVerdict[], whole: boolean): string[] {
  if (verdict !== "regression" && gates.includes("regression")) return ["one of its gates found a regression"];
  return whole && !gates.includes(verdict) ? [`its gates give ${gates.join(", ") || "nothing"}`] : [];
}

/**
 * Checks a verdict against those of its runs and gates that are at hand.
 * @param gates the verdict of the gate of each candidate run, among the records that are being verified
 * @param isBeside whether a run is among these records
 */
export function checkVerdict(
  node: string,
  statements: Statements,
  sources: Sources,
  gates: ReadonlyMap<string, string | undefined>,
  isBeside: (run: string) => boolean,
): Finding[] {
  const experiment = statements.value(node, "assay:experiment");
  const verdict = verdictNamed(statements.value(node, "assay:verdict")) ?? "fail";
  const named = statements.objects(node, "assay:restsOn").map(({ value }) => value);
  const present = named.flatMap((run) => sources.lookup(run) ?? []);
  const recipe = sources.lookup(statements.value(node, "assay:recipe") ?? "");
  if (
    recipe?.experiment !== experiment ||
    present.some((run) => run.type !== "assay:Run" || run.experiment !== experiment)
  ) {
    return [violation(RULE, node, "Its recipe and its runs are not all of its experiment.")];
  }
  const found = named.flatMap((run) => verdictNamed(gates.get(run)) ?? []);
  const failed = present.filter((run) => run.failed).length;
  const contrary = verdict === "pass" || verdict === "fail" ? [] : againstGates(verdict, found, named.every(isBeside));
  if (verdict === "pass" && failed > 0) contrary.push(`${counted(failed, "run")} did not pass`);
  if (verdict === "fail" && failed === 0 && present.length === named.length) contrary.push("none of its runs failed");
  if (verdict === "pass" && found.includes("regression")) contrary.push("its gate found a regression");
  const findings = contrary.map((reason) => violation(RULE, node, `The record states ${verdict}, but ${reason}.`));
  if (present.length === named.length) return findings;
  const message = `The verdict rests on ${counted(named.length, "run")}, and was checked against the ${present.length} here.`;
  return [...findings, { ...violation("experiment-partial", node, message), severity: "warning" }];
}
