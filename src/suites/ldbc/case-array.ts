import { errorAt, textOf } from "../../datasets/graph/read/file.js";
import { orInputError } from "../../errors.js";
import { parseValue } from "../../operations/rows.js";
import type { Value } from "../../operations/value.js";

const WHOLE = "give validation_params.csv whole, as the FinBench driver wrote it";

export interface ArrayCase {
  readonly line: number;
  readonly name: string;
  readonly parameters: Value;
  readonly rows: Value;
}

/** The FinBench driver's validation_params.csv, which is one JSON array. Of a file in another format, nothing. */
export async function caseArrayIn(path: string): Promise<ArrayCase[] | undefined> {
  let text = "";
  for await (const chunk of textOf(path)) {
    if (text === "" && !/^\s*\[\s*\{\s*"operation/.test(chunk)) return undefined;
    text += chunk;
  }
  if (text === "") return undefined;
  const entries = orInputError(`${path} is no JSON array`, WHOLE, () => parseValue(text) as Value[]);
  const lines = text.split("\n").flatMap((line, at) => line.match(/"operation"\s*:/g)?.map(() => at + 1) ?? []);
  return entries.map((entry, at) => {
    const { operation, operationResult: rows } = Object(entry);
    const line = lines[at] ?? 1;
    const [named] = Object.entries<Value>(Object(operation));
    if (!named || rows === undefined) throw errorAt({ path, line }, "operation or operationResult is missing", WHOLE);
    return { line, name: named[0], parameters: named[1], rows };
  });
}
