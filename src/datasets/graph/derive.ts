import { InputError } from "../../errors.js";
import { storedEdges } from "./batch-store.js";
import { watchedEdges } from "./batches.js";
import { clean, DEFAULT_MEMORY_BYTES } from "./clean.js";
import { gather } from "./columns.js";
import { type EdgeBatch, type Graph, type Step, signedIndexes, type Vertices, WEIGHT, type Work } from "./graph.js";
import { degreesOf, type Ordering, placesIn } from "./orderings.js";
import { Stopwatch } from "./stopwatch.js";
import { type WeightDistribution, weigher, weightField } from "./weights.js";

export type Derivation =
  /** Only `random` uses the seed. */
  | { readonly kind: "order"; readonly ordering: Ordering; readonly seed?: string }
  | { readonly kind: "pack" }
  | { readonly kind: "unpack" }
  | { readonly kind: "symmetrise" }
  | { readonly kind: "weights"; readonly seed: string; readonly distribution: WeightDistribution };

type Indexes = Int32Array | Uint32Array | Float64Array;

export interface Derived {
  /** It can be read for as long as the scratch folder stays. */
  readonly graph: Graph;
  readonly steps: Step[];
  /** By a vertex's index in the parent, or -1 if it was dropped. Absent if the vertices are the parent's. */
  readonly newIndexOf?: Indexes;
}

const MOST_VERTICES = 2 ** 32;
/** Attributes take memory for every vertex, even one that has no values. */
const MOST_VERTICES_WITH_ATTRIBUTES = 30_000_000;

export function derive(graph: Graph, derivation: Derivation, work: Work): Promise<Derived> {
  switch (derivation.kind) {
    case "order":
      return order(graph, derivation.ordering, derivation.seed ?? "1", work);
    case "pack":
      return pack(graph, work);
    case "unpack":
      return unpack(graph, work);
    case "symmetrise":
      return symmetrise(graph, work);
    case "weights":
      return weigh(graph, derivation.seed, derivation.distribution, work);
  }
}

async function order(graph: Graph, ordering: Ordering, seed: string, work: Work): Promise<Derived> {
  const watch = new Stopwatch("order-vertices");
  const { count } = graph.vertices;
  const newIndexOf = await placesIn(graph, ordering, seed, work);
  if (ordering === "default") {
    const vertices: Vertices = { ...graph.vertices, ids: { kind: "range" } };
    return { graph: { ...graph, vertices }, steps: [watch.step("order-vertices", count)], newIndexOf };
  }
  const vertices = renumbered(graph.vertices, newIndexOf, count);
  const ordered = watch.step("order-vertices", count);
  const edges = (): AsyncIterable<EdgeBatch> => relabelled(graph.edges(), newIndexOf);
  const sorted = await clean({ ...graph, vertices, edges }, work);
  const seconds = sorted.steps.reduce((sum, step) => sum + step.seconds, 0);
  return { graph: sorted.graph, steps: [ordered, { name: "sort-edges", seconds, count: sorted.raw }], newIndexOf };
}

async function pack(graph: Graph, work: Work): Promise<Derived> {
  const watch = new Stopwatch("remove-isolated-vertices");
  const degrees = await degreesOf(graph, work);
  const newIndexOf = signedIndexes(degrees.length);
  let count = 0;
  for (let vertex = 0; vertex < degrees.length; vertex++) newIndexOf[vertex] = degrees[vertex] ? count++ : -1;
  const packed = await spaced(graph, newIndexOf, count, work);
  return { graph: packed, steps: [watch.step("remove-isolated-vertices", degrees.length - count)], newIndexOf };
}

async function unpack(graph: Graph, work: Work): Promise<Derived> {
  const watch = new Stopwatch("add-unused-ids");
  const { ids, count, columns } = graph.vertices;
  if (ids.kind === "range" || count === 0) return { graph, steps: [watch.step("add-unused-ids", 0)] };
  const fix = "use the graph as it is, or in the default ordering, which numbers its vertices from 0";
  if (ids.kind === "text") throw new InputError("a graph whose ids are text cannot be unpacked", fix);
  const [least, most] = [ids.values[0] as bigint, ids.values[count - 1] as bigint];
  if (least < 0) throw new InputError(`a graph with the negative id ${least} cannot be unpacked`, fix);
  const limit = columns.length > 0 ? MOST_VERTICES_WITH_ATTRIBUTES : MOST_VERTICES;
  if (most >= limit) {
    const sort = columns.length > 0 ? "vertices with attributes" : "vertices";
    throw new InputError(`unpacking up to the id ${most} would pass the limit of ${limit} ${sort}`, fix);
  }
  const newIndexOf = new Uint32Array(count).map((_, vertex) => Number(ids.values[vertex]));
  const unpacked = await spaced(graph, newIndexOf, Number(most) + 1, work);
  return { graph: unpacked, steps: [watch.step("add-unused-ids", unpacked.vertices.count - count)], newIndexOf };
}

/** Opposite edges become one, as duplicates do. The step counts such pairs. */
async function symmetrise(graph: Graph, work: Work): Promise<Derived> {
  const watch = new Stopwatch("symmetrise");
  if (!graph.directed) return { graph, steps: [watch.step("symmetrise", 0)] };
  const merged = await clean({ ...graph, directed: false }, work);
  return { graph: merged.graph, steps: [watch.step("symmetrise", merged.duplicates)] };
}

/** The new weights take the place of any that the graph has. */
async function weigh(graph: Graph, seed: string, distribution: WeightDistribution, work: Work): Promise<Derived> {
  const watch = new Stopwatch("draw-weights");
  const weightsOf = weigher(graph.vertices, seed, distribution);
  const isOther = ({ name }: { name: string }): boolean => name !== WEIGHT;
  async function* weighted(): AsyncGenerator<EdgeBatch> {
    for await (const batch of watchedEdges(graph, work, "drawing weights")) {
      yield { ...batch, columns: [...batch.columns.filter(isOther), weightsOf(batch)] };
    }
  }
  const edgeFields = [...graph.edgeFields.filter(isOther), weightField(distribution)];
  const stored = await storedEdges(weighted(), work.scratch, DEFAULT_MEMORY_BYTES / 3);
  return {
    graph: { ...graph, edgeFields, ...stored },
    steps: [watch.step("draw-weights", stored.edgeCount)],
  };
}

/** For new indexes that ascend as the old ones do, so that the edges stay sorted. */
async function spaced(graph: Graph, newIndexOf: Indexes, count: number, work: Work): Promise<Graph> {
  const edges = relabelled(watchedEdges(graph, work, "renumbering"), newIndexOf);
  return {
    ...graph,
    vertices: renumbered(graph.vertices, newIndexOf, count),
    ...(await storedEdges(edges, work.scratch, DEFAULT_MEMORY_BYTES / 3)),
  };
}

function renumbered({ columns }: Vertices, newIndexOf: Indexes, count: number): Vertices {
  if (columns.length === 0) return { count, ids: { kind: "range" }, columns };
  const oldIndexOf = signedIndexes(count).fill(-1);
  for (const [vertex, index] of newIndexOf.entries()) if (index >= 0) oldIndexOf[index] = vertex;
  return { count, ids: { kind: "range" }, columns: columns.map((column) => gather(column, oldIndexOf)) };
}

async function* relabelled(batches: AsyncIterable<EdgeBatch>, newIndexOf: Indexes): AsyncGenerator<EdgeBatch> {
  for await (const { sources, targets, columns } of batches) {
    yield { sources: lookedUp(sources, newIndexOf), targets: lookedUp(targets, newIndexOf), columns };
  }
}

function lookedUp(vertices: Uint32Array, newIndexOf: Indexes): Uint32Array {
  const result = new Uint32Array(vertices.length);
  for (let row = 0; row < result.length; row++) result[row] = newIndexOf[vertices[row] as number] as number;
  return result;
}
