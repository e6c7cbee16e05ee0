import { working } from "../../curation/graph-cache.js";
import { type Changes, derivedGraph, type GraphData } from "../../curation/graph-data.js";
import type { Watch } from "../../curation/watch.js";
import { idOfVertex, type Vertices } from "../../datasets/graph/graph.js";
import { degreesOf, type Ordering, placesIn } from "../../datasets/graph/orderings.js";
import { PROFILE_PARTS } from "../../datasets/graph/profile.js";
import { InputError } from "../../errors.js";
import type { Ledger } from "../../evidence/ledger.js";
import type { StartVertex } from "../../operations/kernel-plan.js";
import type { Renumbering } from "./renumbered.js";

/** `packed` drops the isolated vertices. `unpacked` keeps them, and makes one of every unused id, as many engines do. */
export type Ids = "packed" | "unpacked";

/** One numbering of a graph's vertices, as a dataset of its own. */
export interface GraphLayout extends Renumbering {
  readonly data: GraphData;
  /** Of the files that systems load, which are otherwise by source. No dataset's hash covers it. */
  readonly edgeOrder?: "hilbert";
  /** The first vertex that has no edge, if there is one. */
  readonly isolated?: StartVertex;
}

export interface LayoutOptions extends Watch {
  /** The first is run in every ordering, and a second in the first ordering only. */
  readonly ids?: readonly Ids[];
  /** `hilbert` is the default numbering, with the edges along that curve. */
  readonly orderings?: readonly (Ordering | "hilbert")[];
  readonly seed: string;
}

/** The SoK paper's three. */
const ORDERINGS: readonly Ordering[] = ["default", "degree", "reverse-degree"];

/** Ids that are spread more thinly are keys or hashes, which no engine could take for indexes. */
const MOST_IDS_PER_VERTEX = 16;

function hasUnusedIndexes({ ids, count }: Vertices): boolean {
  if (ids.kind !== "integer") return false;
  const [least = 0n, most = 0n] = [ids.values[0], ids.values.at(-1)];
  return least >= 0 && most < MOST_IDS_PER_VERTEX * count;
}

/** Derives the layouts of a graph, or finds them in the cache. Their cost is recorded step by step. */
export async function layoutsOf(ledger: Ledger, source: GraphData, options: LayoutOptions): Promise<GraphLayout[]> {
  const { ids = ["packed", "unpacked"], orderings = ORDERINGS, seed, signal, onProgress } = options;
  const { vertices } = source.graph;
  // A layout has its source's components, diameter and triangles, so they are not measured again.
  const derived = (parent: GraphData, changes: Changes): Promise<GraphData> =>
    derivedGraph(ledger, parent, changes, { signal, onProgress, skipProfile: PROFILE_PARTS });
  const inOrder = (parent: GraphData, order: Ordering): Promise<GraphData> | GraphData =>
    order === "default" && parent.graph.vertices.ids.kind === "range" ? parent : derived(parent, { order, seed });

  return working(ledger, options, async (work) => {
    const degrees = await degreesOf(source.graph, work);
    const hasIsolated = degrees.includes(0);
    const spread = hasUnusedIndexes(vertices);
    if (ids[0] === "unpacked" && !hasIsolated && !spread) {
      throw new InputError("the graph has no isolated vertices, and no gaps in its ids to fill", "leave --ids out");
    }

    async function packed(): Promise<GraphLayout> {
      let next = 0;
      const newIndexOf = Int32Array.from(degrees, (degree) => (degree > 0 ? next++ : -1));
      const data = hasIsolated || vertices.ids.kind !== "range" ? await derived(source, { pack: true }) : source;
      return { data, newIndexOf, vertices: next };
    }

    async function unpacked(): Promise<GraphLayout> {
      const data = spread ? await derived(source, { unpack: true }) : source;
      const newIndexOf = Int32Array.from(degrees, (_, at) => (spread ? Number(idOfVertex(vertices, at)) : at));
      const index = (await degreesOf(data.graph, work)).indexOf(0);
      const isolated = { id: idOfVertex(data.graph.vertices, index), index, outDegree: 0, verticesReached: 1 };
      return { data, newIndexOf, vertices: data.graph.vertices.count, isolated };
    }

    const layouts: GraphLayout[] = [];
    for (const kind of ids.filter((kind) => kind === "packed" || hasIsolated || spread)) {
      const base = await (kind === "packed" ? packed() : unpacked());
      for (const ordering of kind === ids[0] ? orderings : orderings.slice(0, 1)) {
        // A graph that comes in an ordering of ours stays in it for `default`.
        if (kind === ids[0] && layouts.some(({ data }) => data.ordering === ordering)) continue;
        const numbering = ordering === "hilbert" ? "default" : ordering;
        const places = await placesIn(base.data.graph, numbering, seed, work);
        const data = await inOrder(base.data, numbering);
        layouts.push({
          ...(ordering === "hilbert" ? { data: { ...data, ordering }, edgeOrder: ordering } : { data }),
          newIndexOf: base.newIndexOf.map((index) => places[index] ?? -1),
          vertices: base.vertices,
          isolated: base.isolated && { ...base.isolated, index: places[base.isolated.index] as number },
        });
      }
    }
    return layouts;
  });
}
