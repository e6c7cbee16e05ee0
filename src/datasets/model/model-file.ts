import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { InputError, messageOf } from "../../errors.js";
import { ModelGraph } from "./model-graph.js";

/** Two hundred times the size of ReMark's default model. */
const MAX_BYTES = 1_000_000;

/** @param example a model to start from, for the message if there is no such file */
export async function readModelText(path: string, example: string): Promise<string> {
  const bytes = await buffer(createReadStream(path, { end: MAX_BYTES })).catch((error: unknown) => {
    throw new InputError(
      `cannot read the model ${path}: ${messageOf(error)}`,
      `give the path of a Turtle file, such as ${example}`,
    );
  });
  if (bytes.length > MAX_BYTES) throw tooLarge(path);
  if (!isUtf8(bytes)) throw new InputError(`${path} is not UTF-8 text, as Turtle must be`, "save it as UTF-8");
  return new TextDecoder().decode(bytes);
}

/**
 * The statements of a model that keeps to the vocabulary and meets the shapes.
 * @param source what error messages call the text, such as its path
 */
export async function checkedGraph(turtle: string, source: string): Promise<ModelGraph> {
  if (Buffer.byteLength(turtle) > MAX_BYTES) throw tooLarge(source);
  const graph = new ModelGraph(turtle, source);
  const { checkModel } = await import("./check-model.js");
  await checkModel(graph);
  return graph;
}

export function sha256Of(turtle: string): string {
  return createHash("sha256").update(turtle).digest("hex");
}

function tooLarge(source: string): InputError {
  return new InputError(`${source} is larger than 1 MB, the limit for a model`, "give a model, not the data itself");
}
