import { setImmediate } from "node:timers/promises";
import type { Csr } from "../../reference/csr.js";
import { tc } from "../../reference/kernels/tc.js";
import { countArcs, reversed } from "../../reference/rows.js";
import type { TriangleDefinition } from "../../reference/task.js";
import { neighboursOf } from "../../reference/undirected.js";
import type { Graph, Step, Vertices, Work } from "./graph.js";
import { density, gsi } from "./gsi.js";
import { Components } from "./profile/components.js";
import { type Degrees, describeDegrees } from "./profile/degrees.js";
import { diameterOf } from "./profile/diameter.js";
import type { Bounds } from "./profile/eccentricities.js";
import { requireRoom, toCsr } from "./to-csr.js";

/** What a graph is like. No figure but `unusedIds` depends on how its vertices are numbered. */
export interface Profile {
  readonly vertices: number;
  readonly edges: number;
  readonly isolatedVertices: number;
  /** Of integer ids: those between the least and the greatest that no vertex has. In decimal, as it can pass 2^53. */
  readonly unusedIds?: string;
  readonly density: number;
  readonly gsi: string;
  /** In a directed graph a degree counts both incoming and outgoing arcs. */
  readonly degrees: Degrees;
  /** Of a directed graph with arcs: the share of them whose reverse exists too. */
  readonly reciprocity?: number;
  /** With directions ignored. An isolated vertex is one. */
  readonly components?: number;
  /** In vertices. */
  readonly largestComponent?: number;
  /** Of the largest component, in hops with directions ignored; of several that are largest, the greatest. */
  readonly diameter?: Bounds;
  /** With directions ignored. */
  readonly triangles?: number;
  /** Of a directed graph: ordered triples with a→b, b→c and a→c. */
  readonly trustTriangles?: number;
  /** Of a directed graph: a→b→c→a, up to rotation. */
  readonly cycleTriangles?: number;
}

export const PROFILE_PARTS = ["components", "diameter", "triangles", "reciprocity"] as const;

export type ProfilePart = (typeof PROFILE_PARTS)[number];

/** The vertices plus edges above which a part is skipped by default. All but components hold the graph in memory. */
export const PROFILE_LIMITS: Readonly<Record<ProfilePart, number>> = {
  components: 2 ** 32,
  diameter: 20_000_000,
  triangles: 20_000_000,
  reciprocity: 50_000_000,
};

export function skippedByDefault({ vertices, edgeCount }: Graph): ProfilePart[] {
  return PROFILE_PARTS.filter((part) => vertices.count + edgeCount > PROFILE_LIMITS[part]);
}

export interface ProfileOptions {
  /** In place of the default, so an empty list asks for everything, whatever the size. */
  readonly skip?: readonly ProfilePart[];
}

export async function profile(
  graph: Graph,
  work: Work,
  { skip = skippedByDefault(graph) }: ProfileOptions = {},
): Promise<{ profile: Profile; steps: Step[] }> {
  const steps: Step[] = [];
  const timed = async <T>(name: string, compute: () => T | Promise<T>): Promise<T> => {
    // The kernels do not yield, so a signal is heard between them.
    await setImmediate();
    work.signal?.throwIfAborted();
    const start = performance.now();
    const value = await compute();
    steps.push({ name: `profile-${name}`, seconds: (performance.now() - start) / 1000 });
    return value;
  };
  const wants = (part: ProfilePart): boolean => !skip.includes(part);

  let figures = await timed(wants("components") ? "degrees-and-components" : "degrees", () =>
    streamedFigures(graph, work, wants("components")),
  );
  const inMemory = Object.entries(IN_MEMORY).filter(
    ([part]) => wants(part as ProfilePart) && (graph.directed || part !== "reciprocity"),
  );
  if (inMemory.length > 0) {
    const csr = await timed("load", () => toCsr(graph, { signal: work.signal }));
    for (const [done, [part, measure]] of inMemory.entries()) {
      work.onProgress?.("analysing", done, inMemory.length);
      figures = { ...figures, ...(await timed(part, () => measure(csr))) };
    }
    work.onProgress?.("analysing", inMemory.length, inMemory.length);
  }
  return { profile: figures, steps };
}

/** One pass over the edges, in 8 bytes a vertex. */
async function streamedFigures(graph: Graph, work: Work, withComponents: boolean): Promise<Profile> {
  const vertices = graph.vertices.count;
  requireRoom(graph, 0, 8 * vertices);
  const degrees = new Uint32Array(vertices);
  const components = withComponents ? new Components(vertices) : undefined;
  let edges = 0;
  for await (const batch of graph.edges()) {
    work.signal?.throwIfAborted();
    countArcs(degrees, batch);
    countArcs(degrees, reversed(batch));
    components?.add(batch);
    edges += batch.sources.length;
    work.onProgress?.("profiling", edges, graph.edgeCount);
  }
  const size = { directed: graph.directed, vertices, edges };
  const described = describeDegrees(degrees);
  return {
    vertices,
    edges,
    isolatedVertices: described.histogram.find(({ to }) => to === 0)?.vertices ?? 0,
    ...unusedIds(graph.vertices),
    density: density(size),
    gsi: gsi(size),
    degrees: described,
    ...(components && { components: components.count, largestComponent: components.largest }),
  };
}

function unusedIds({ count, ids }: Vertices): Pick<Profile, "unusedIds"> {
  if (ids.kind === "text") return {};
  if (ids.kind === "range" || count === 0) return { unusedIds: "0" };
  return { unusedIds: String((ids.values[count - 1] as bigint) - (ids.values[0] as bigint) + 1n - BigInt(count)) };
}

const IN_MEMORY: Readonly<Record<Exclude<ProfilePart, "components">, (csr: Csr) => Partial<Profile>>> = {
  reciprocity: (csr) => {
    const arcs = csr.outgoing.targets.length;
    // Two arcs that are each other's reverse make one pair of neighbours, and a pair has two entries.
    return arcs === 0 ? {} : { reciprocity: (2 * arcs - neighboursOf(csr).targets.length) / arcs };
  },
  diameter: (csr) => ({ diameter: diameterOf(csr) }),
  triangles: (csr) => {
    const count = (definition: TriangleDefinition): number =>
      tc(csr, { kernel: "tc", definition }).values?.[0] as number;
    const triangles = count("undirected");
    return csr.directed ? { triangles, trustTriangles: count("trust"), cycleTriangles: count("cycle") } : { triangles };
  },
};
