import { isDeepStrictEqual } from "node:util";
import { InputError } from "../../errors.js";
import type { Recipe } from "../dataset.js";
import { type GraphGenerator, MAX_GRAPH_VERTICES, type Part } from "../generator.js";
import { BATCH_ROWS } from "../graph/batches.js";
import { fieldOf, sliceColumn, wordsOf } from "../graph/columns.js";
import { type Column, type Field, WEIGHT } from "../graph/graph.js";
import { chosenGenerator } from "../graph-generators.js";
import { network, parseNetworkModel } from "../network/network.js";

/** The attributes of a generator's graph, in the order of its columns. */
export interface Attributes {
  readonly vertexFields: readonly Field[];
  readonly edgeFields: readonly Field[];
}

async function rebuilt({ generator, seed, parameters, model }: Recipe): Promise<GraphGenerator> {
  const [scale, edgefactor, noise] = [
    Number(parameters.scale),
    Number(parameters.edgefactor),
    Number(parameters.noise),
  ];
  if (model) return network(await parseNetworkModel(model.turtle, "the model"), { seed, scale });
  const initiator = parameters.initiator?.split(",").map(Number);
  const [directed, weights] = [parameters.directed === "true", parameters.weights === "true"];
  const known = (["smooth", "rmat", "noisy"] as const).find((name) => name === generator) ?? "graph500";
  const options = { scale, edgefactor, seed, noise, initiator, directed, weights };
  return chosenGenerator({ generator: known, ...options });
}

/** The generator that another machine has described. A release that would draw other data is refused. */
export async function generatorOf(recipe: Recipe): Promise<GraphGenerator> {
  const generator = await rebuilt(recipe);
  if (isDeepStrictEqual(JSON.parse(JSON.stringify(generator.recipe)), recipe)) return generator;
  throw new InputError(
    `this machine's graph-assay does not have version ${recipe.version} of the generator ${recipe.generator}`,
    "install the same release on every machine",
  );
}

export function attributesOf(generator: GraphGenerator): Attributes {
  if (generator.vertexCount > MAX_GRAPH_VERTICES) {
    return { vertexFields: [], edgeFields: generator.weights ? [{ name: WEIGHT, type: "float" }] : [] };
  }
  const { vertices, edgeFields } = generator.graph();
  return { vertexFields: vertices.columns.map(fieldOf), edgeFields };
}

function ids(name: string, values: BigInt64Array): Column {
  return { name, type: "integer", values };
}

function widened(narrow: Uint32Array): BigInt64Array {
  const wide = new BigInt64Array(narrow.length);
  const words = wordsOf(wide);
  for (let row = 0; row < narrow.length; row++) words[2 * row] = narrow[row] as number;
  return wide;
}

/** Beyond 2^32 vertices there are only tuples, whose weights come in blocks of the same lengths. */
async function* wideEdges(generator: GraphGenerator, part: Part): AsyncGenerator<Column[]> {
  const weights = generator.weights?.({ part, threads: 1 })[Symbol.asyncIterator]();
  for await (const chunk of generator.tuples({ part, threads: 1 })) {
    const pairs = new BigInt64Array(chunk.buffer, chunk.byteOffset, chunk.length / 8);
    const end = (name: string, at: number): Column =>
      ids(
        name,
        BigInt64Array.from({ length: pairs.length / 2 }, (_, row) => pairs[2 * row + at] as bigint),
      );
    const bytes: Uint8Array | undefined = (await weights?.next())?.value;
    const values = bytes && Float64Array.from(new Float32Array(bytes.buffer, bytes.byteOffset, pairs.length / 2));
    yield [end("source", 0), end("target", 1), ...(values ? [{ name: WEIGHT, type: "float", values } as const] : [])];
  }
}

/** A part's raw edges, as batches of columns: source, target and the attributes. */
export async function* edgeColumns(generator: GraphGenerator, part: Part): AsyncGenerator<Column[]> {
  if (generator.vertexCount > MAX_GRAPH_VERTICES) return yield* wideEdges(generator, part);
  for await (const { sources, targets, columns } of generator.graph({ part, threads: 1 }).edges()) {
    yield [ids("source", widened(sources)), ids("target", widened(targets)), ...columns];
  }
}

/** All vertices, as batches of columns: the id and the attributes. */
export async function* vertexColumns(generator: GraphGenerator): AsyncGenerator<Column[]> {
  const { count, columns } = generator.graph().vertices;
  for (let start = 0; start < count; start += BATCH_ROWS) {
    const end = Math.min(count, start + BATCH_ROWS);
    const vertices = Uint32Array.from({ length: end - start }, (_, row) => start + row);
    yield [ids("id", widened(vertices)), ...columns.map((column) => sliceColumn(column, start, end))];
  }
}
