import { counted } from "../../counted.js";
import { messageOf } from "../../errors.js";
import type { Pointer } from "../rdf.js";
import { niUri } from "../record.js";
import { type ExperimentVerdict, recipeOf, verdictNamed } from "../records/experiment.js";
import type { Finding } from "../rule-finding.js";
import { violation } from "./finding.js";
import type { Sources } from "./links.js";

const RULE = "verdict-agrees";

/** Checks that a recipe can be read back, and that the inputs which it keeps are the files that it describes. */
export function checkRecipe(recipe: Pointer, sources: Sources): Finding[] {
  try {
    recipeOf(recipe);
  } catch (error) {
    return [violation("record-form", recipe.iri, `An option's value cannot be read: ${messageOf(error)}`)];
  }
  return recipe.all("assay:input").flatMap((input) => {
    const blob = input.at("assay:keptAs");
    const checksum = input.at("spdx:checksum", "spdx:checksumValue") ?? "";
    const bytes = input.number("dcat:byteSize");
    if (blob === undefined || (blob === niUri(checksum) && sources.blob(blob)?.length === bytes)) return [];
    return violation("link-resolves", input.iri, "The blob that is kept has another checksum or size.");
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
  record: Pointer,
  sources: Sources,
  gates: ReadonlyMap<string, string | undefined>,
  isBeside: (run: string) => boolean,
): Finding[] {
  const [node, experiment] = [record.iri, record.at("assay:experiment")];
  const verdict = verdictNamed(record.at("assay:verdict")) ?? "fail";
  const named = record.texts("assay:restsOn");
  const present = named.flatMap((run) => sources.lookup(run) ?? []);
  const recipe = sources.lookup(record.at("assay:recipe") ?? "");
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
