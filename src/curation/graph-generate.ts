import type { DatasetFile } from "../datasets/dataset.js";
import { type DrawOptions, type GraphGenerator, type Part, partRange } from "../datasets/generator.js";
import { type Cleaned, clean, scratchBytes } from "../datasets/graph/clean.js";
import { estimateBytes } from "../datasets/graph/estimate.js";
import { type Graph, WEIGHT, type Work } from "../datasets/graph/graph.js";
import type { Written } from "../datasets/graph/write.js";
import { deliver, fileStem, outputBytes, withTuples } from "../datasets/graph-output.js";
import { graph500Roots } from "../datasets/kronecker/graph500.js";
import { checkRoom } from "../datasets/room.js";
import { withScratch } from "../datasets/staging.js";
import type { DatasetJson } from "../evidence/json.js";
import type { Ledger } from "../evidence/ledger.js";
import { blobsOfRecipe, generationOf } from "../evidence/records/dataset.js";
import type { SyntheticWeights } from "../evidence/records/graph.js";
import { scratchFolder, working } from "./graph-cache.js";
import { partName } from "./graph-parts.js";
import { countsOf, type GraphOptions, type OutputOptions, type RecordedGraph, recordGraph } from "./graph-record.js";
import type { Watch } from "./watch.js";

export type GenerateGraphOptions = GraphOptions & OutputOptions & Pick<DrawOptions, "threads">;

const NO_ROOM_FIX = "use a smaller --scale, write a share with --part I/N, free some space, or use another disk";

/** Up to here, the tables and the whole profile add too little time to be worth putting off. */
const MOST_EAGER_TUPLES = 2 ** 20;

export function generationRequest({ recipe }: GraphGenerator): unknown {
  return { ...recipe, model: recipe.model?.sha256 };
}

export function weightsOf(
  { recipe }: GraphGenerator,
  { edgeFields }: Pick<Graph, "edgeFields">,
): SyntheticWeights | undefined {
  if (!edgeFields.some(({ name }) => name === WEIGHT)) return undefined;
  return { distribution: recipe.model ? "as in the model" : "uniform float32 in [0, 1)", seed: recipe.seed };
}

/** Draws and cleans a whole graph, keeps it in the ledger's cache, writes the formats that are asked for, and records it. */
export async function generateGraph(
  ledger: Ledger,
  generator: GraphGenerator,
  options: GenerateGraphOptions = {},
): Promise<RecordedGraph> {
  const { threads, signal, out, formats = ["parquet"], gzip } = options;
  const started = new Date();
  const raw = generator.graph({ threads, signal });
  const material = { graph: () => raw, drawn: { generator, threads, signal } };
  const copied = formats.filter((format) => out !== undefined || format !== "parquet");
  // By the time the files are written, the unsorted half of the scratch has gone.
  const [scratch, cached] = [scratchBytes(raw), estimateBytes(raw, { formats: ["parquet"] })];
  const written = outputBytes(material, { formats: copied, gzip });
  await checkRoom(
    [
      { folder: scratchFolder(ledger), bytes: Math.max(scratch, scratch / 2 + cached) },
      { folder: out ?? scratchFolder(ledger), bytes: written },
    ],
    NO_ROOM_FIX,
  );
  const onlyTuples = formats.every((format) => format === "tuples") && formats.length > 0 && !options.fullProfile;
  const waits = onlyTuples && generator.tupleCount > MOST_EAGER_TUPLES;
  const record = (work: Work, cleaned: Cleaned, tuples?: Written): Promise<RecordedGraph> => {
    const { graph } = cleaned;
    const roots =
      generator.recipe.generator === "graph500" ? graph500Roots(generator, cleaned.hasEdge).join(" ") : undefined;
    const made = {
      graph,
      title: generator.title,
      started,
      activity: { ...generationOf(generator.recipe), "assay:searchRoots": roots },
      blobs: blobsOfRecipe(generator.recipe),
      counts: countsOf(cleaned),
      steps: cleaned.steps,
      ordering: "default",
      weights: weightsOf(generator, graph),
      tuples,
      later: waits ? { recipe: generator.recipe, skipProfile: options.skipProfile } : undefined,
      request: generationRequest(generator),
    };
    return recordGraph(ledger, made, options, work);
  };
  return working(ledger, options, async (work) => {
    if (!formats.includes("tuples")) return record(work, await clean(raw, work));
    return withScratch(out ?? ledger.path("cache", "data"), async (staged) => {
      const output = { out: staged, name: options.name ?? fileStem(generator.title) };
      return record(work, ...(await withTuples(material, output, work, (edges) => clean(edges, work))));
    });
  });
}

/** A share of a generator's stream. It is no dataset, so it has no id and no content hash. */
export interface PartJson extends Pick<DatasetJson, "title" | "directed" | "vertices"> {
  readonly id: null;
  readonly contentHash: null;
  readonly files: readonly DatasetFile[];
  readonly part: Part & {
    /** The place of its first tuple in the whole stream, from 0. */
    readonly firstTuple: number;
    readonly tuples: number;
    readonly tuplesInAll: number;
  };
}

/** Writes a part as it is drawn, with its loops and duplicates, and records nothing. */
export async function generatePart(
  ledger: Ledger,
  generator: GraphGenerator,
  part: Part,
  options: Watch & OutputOptions & Pick<DrawOptions, "threads"> = {},
): Promise<PartJson> {
  const { threads, signal, onProgress, formats = ["tuples"], gzip, out = ledger.path("cache", "data") } = options;
  const { start, end } = partRange(generator.tupleCount, part);
  const drawing = { part, threads, signal };
  const material = { graph: () => generator.graph(drawing), drawn: { generator, ...drawing } };
  const need = { folder: out, bytes: outputBytes(material, { formats, gzip }) };
  await checkRoom([need], "split the graph into more parts, free some space, or write to another disk with --out");
  if (options.out === undefined) await ledger.create();
  const name = partName(fileStem(generator.title), part);
  // Nothing is sorted, so nothing goes to the scratch folder.
  const { files } = await deliver(material, { out, name, formats, gzip }, { scratch: out, signal, onProgress });
  return {
    id: null,
    contentHash: null,
    title: `${generator.title}, part ${part.index} of ${part.count}`,
    files,
    directed: generator.directed,
    vertices: generator.vertexCount,
    part: { ...part, firstTuple: start, tuples: end - start, tuplesInAll: generator.tupleCount },
  };
}
