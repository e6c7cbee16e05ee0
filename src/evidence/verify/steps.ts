import { join } from "node:path";
import { messageOf } from "../../errors.js";
import type { Pointer } from "../rdf.js";
import { idOf } from "../record.js";
import type { Finding } from "../rule-finding.js";
import { canonicalJson, parseJson } from "../scale/json-text.js";
import { stepIn } from "../scale/mapping.js";
import type { ScaleEvidence } from "../scale/schema.js";
import { STEPS_FOLDER } from "./files.js";
import { type FileFinding, fileFinding, violation } from "./finding.js";

const RULE = "evidence-agrees";

/** Where a bundle holds a step's JSON. The object has no field for a retraction, so the name says it. */
export function stepFileName(run: string, retracted: boolean): string {
  return `${STEPS_FOLDER}/${idOf(run)}${retracted ? ".retracted" : ""}.json`;
}

function differences(bytes: Buffer, recorded: ScaleEvidence): string[] {
  let written: Readonly<Record<string, unknown>>;
  try {
    written = Object(parseJson(new TextDecoder().decode(bytes)));
  } catch (error) {
    return [`The file is not JSON: ${messageOf(error)}.`];
  }
  const shown = (value: unknown): string => canonicalJson(value).slice(0, 200) || "nothing";
  return [...new Set([...Object.keys(recorded), ...Object.keys(written)])]
    .filter((field) => canonicalJson(written[field]) !== canonicalJson(recorded[field]))
    .map((field) => `For ${field} it has ${shown(written[field])}, but its record has ${shown(recorded[field])}.`);
}

/** Gathers the steps of the scale contract as their records are checked, and then holds a bundle's JSON to them. */
export class StepCheck {
  private readonly steps = new Map<string, ScaleEvidence>();
  private readonly retracted = new Set<string>();

  checkRecord(record: Pointer): Finding[] {
    const withdrawn = record.at("assay:retractionReason") && record.at("assay:about");
    if (withdrawn) this.retracted.add(withdrawn);
    try {
      const step = stepIn(record);
      if (step) this.steps.set(record.iri, step.evidence);
      return [];
    } catch (error) {
      return [violation("scale-contract", record.iri, `Its statements give no JSON object: ${messageOf(error)}.`)];
    }
  }

  /** @param files those of the bundle's evidence folder, by name */
  checkFiles(files: ReadonlyMap<string, () => Buffer>, source: string): FileFinding[] {
    const expected = new Map(
      [...this.steps].map(([run, evidence]) => [stepFileName(run, this.retracted.has(run)), evidence]),
    );
    return [...new Set([...expected.keys(), ...files.keys()])].flatMap((name) => {
      const [read, recorded] = [files.get(name), expected.get(name)];
      const lacking = read ? "No step's record belongs to this file." : "The file of this step is missing.";
      const messages = read && recorded ? differences(read(), recorded) : [lacking];
      return messages.map((message) => fileFinding(RULE, join(source, name), message));
    });
  }
}
