import { InputError, messageOf } from "../../errors.js";
import { checkDepth, decodeText } from "../bundle/parse.js";
import type { Files } from "../verify/files.js";
import { bytesIn } from "../verify/files.js";
import { parseJson } from "./json-text.js";
import { problemsOf, type ScaleEvidence } from "./schema.js";

/** An evidence object, and where it stands. */
export interface Placed<Value = ScaleEvidence> {
  readonly place: string;
  readonly value: Value;
}

export interface StepFiles {
  readonly steps: readonly Placed[];
  readonly notes: readonly string[];
}

/** A ladder has a dozen steps, and each one is validated before any is stored. */
const MAX_STEPS = 10_000;

const TELLING_FIELDS = ["track", "gsi", "workloads_run", "sut", "machine_envelope"];
const JSON_FILE = /\.(json|jsonl|ndjson)$/i;
const FIX = "correct it; schemas/scale-evidence.schema.json describes every field";

/** Whether a value is meant as scale evidence, sound or not. JSON-LD is not, whatever its keys. */
function isMeantAsStep({ value }: Placed<unknown>): boolean {
  return typeof value === "object" && !!value && !("@context" in value) && TELLING_FIELDS.some((key) => key in value);
}

function parsed(text: string, source: string, firstLine: number): unknown {
  try {
    return parseJson(text);
  } catch (error) {
    const [, cause, position] = /^(.*?)(?: at position (\d+))?$/s.exec(messageOf(error)) ?? [];
    const line = position && firstLine + text.slice(0, Number(position)).split("\n").length - 1;
    throw new InputError(`${source} is not JSON${line ? ` on line ${line}` : ""}: ${cause}`, "correct its syntax");
  }
}

/** The values of a file: one, those of an array, or one on each line, as JSON Lines has them. */
function valuesIn(text: string, source: string): Placed<unknown>[] {
  const lines = text.split("\n").flatMap((line, index) => (line.trim() ? { line, number: index + 1 } : []));
  if (lines.length > 1 && /^\s*\{.*\}\s*$/s.test(lines[0]?.line ?? "") && /^\s*\{/.test(lines[1]?.line ?? "")) {
    return lines.map(({ line, number }) => ({
      place: `${source}, line ${number}`,
      value: parsed(line, source, number),
    }));
  }
  const document = parsed(text, source, 1);
  if (!Array.isArray(document)) return [{ place: source, value: document }];
  return document.map((value, index) => ({ place: `${source}, item ${index + 1}`, value }));
}

/** Half of a surrogate pair has no UTF-8, so a record could not give it back. */
function hasLoneSurrogate(value: unknown): boolean {
  if (typeof value === "string") return /\p{Surrogate}/u.test(value);
  return typeof value === "object" && !!value && Object.entries(value).flat().some(hasLoneSurrogate);
}

function checked({ place, value }: Placed<unknown>): Placed {
  checkDepth(value, place);
  const problems = problemsOf(value);
  if (problems.length > 0) throw new InputError(`${place}: ${problems.slice(0, 10).join("; ")}`, FIX);
  const broken = Object.entries(value as ScaleEvidence).find(hasLoneSurrogate);
  if (broken) throw new InputError(`${place}: ${broken[0]}: has half of a surrogate pair`, "remove that \\u escape");
  return { place, value: value as ScaleEvidence };
}

function checkCount(count: number, source: string): void {
  if (count > MAX_STEPS) throw new InputError(`${source} holds more than 10,000 steps`, "import them in parts");
}

/** The evidence objects of a JSON or JSON Lines text, or undefined if it is JSON of another kind. */
export function stepsInText(text: string, source: string): Placed[] | undefined {
  const values = valuesIn(text, source);
  if (!values.some(isMeantAsStep)) return undefined;
  checkCount(values.length, source);
  return values.map(checked);
}

/** The evidence objects in a folder or an archive. JSON of other kinds is passed over, with a note. */
export function stepsInFiles(files: Files): StepFiles {
  const steps: Placed[] = [];
  const notes: string[] = [];
  for (const name of files.names.filter((each) => JSON_FILE.test(each))) {
    const path = `${files.source.replace(/\/$/, "")}/${name}`;
    if (name.endsWith(".retracted.json")) {
      notes.push(`${path} was retracted, and is left out`);
      continue;
    }
    const found = stepsInText(decodeText(bytesIn(files, name, path), path), path);
    if (!found) notes.push(`${path} holds no scale evidence, and is left out`);
    steps.push(...(found ?? []));
    checkCount(steps.length, files.source);
  }
  return { steps, notes };
}
