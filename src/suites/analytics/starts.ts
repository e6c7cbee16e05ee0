import { idOfVertex, type Vertices, vertexWithId } from "../../datasets/graph/graph.js";
import { permutation } from "../../datasets/random.js";
import { InputError } from "../../errors.js";
import type { StartVertex } from "../../operations/kernel-plan.js";
import { type Csr, degreeOf } from "../../reference/csr.js";
import { Reach } from "./reach.js";

/** The hubs that are searched for the widest reach. */
const HUBS = 8;
/** Drawing ends after so many searches' worth of the whole graph. Few vertices of an acyclic graph may reach far. */
const MOST_SWEEPS = 64;

function startAt(vertices: Vertices, reach: Reach, index: number): StartVertex {
  const outDegree = degreeOf(reach.csr.outgoing, index);
  return { id: idOfVertex(vertices, index), index, outDegree, verticesReached: reach.of(index) };
}

function hubsOf({ vertices, outgoing }: Csr): number[] {
  const hubs: number[] = [];
  const degree = (vertex = -1): number => (vertex < 0 ? 0 : degreeOf(outgoing, vertex));
  for (let vertex = 0; vertex < vertices; vertex++) {
    if (degree(vertex) <= degree(hubs[HUBS - 1])) continue;
    hubs.push(vertex);
    hubs.sort((a, b) => degree(b) - degree(a)).splice(HUBS);
  }
  return hubs;
}

/** Up to `count` different vertices, in seeded order, that each reach at least half as many as any that was tried. */
export function seededStarts(vertices: Vertices, csr: Csr, seed: string, count: number): StartVertex[] {
  const reach = new Reach(csr);
  const shuffled = permutation(seed, "start vertices", vertices.count);
  const hubs = hubsOf(csr);
  let widest = Math.max(...hubs.map((hub) => reach.of(hub)));
  const isWide = (vertex: number): boolean => degreeOf(csr.outgoing, vertex) > 0 && 2 * reach.of(vertex) >= widest;
  let drawn: number[] = [];
  for (let place = 0; place < vertices.count && drawn.length < count && reach.sweeps < MOST_SWEEPS; place++) {
    if (!isWide(shuffled(place))) continue;
    widest = Math.max(widest, reach.of(shuffled(place)));
    drawn = [...drawn.filter(isWide), shuffled(place)];
  }
  return [...new Set([...drawn, ...hubs.filter(isWide)])].slice(0, count).map((at) => startAt(vertices, reach, at));
}

export function chosenStarts(vertices: Vertices, csr: Csr, ids: readonly string[]): StartVertex[] {
  const fix = "give another vertex with --start, or leave --start out for seeded ones";
  const reach = new Reach(csr);
  return ids.map((id) => {
    const index = vertexWithId(vertices, id);
    if (index < 0) throw new InputError(`--start: the graph has no vertex "${id}"`, fix);
    const start = startAt(vertices, reach, index);
    if (start.outDegree > 0) return start;
    const trivial = "so a search from it would end at once";
    if (degreeOf(csr.incoming, index) === 0) throw new InputError(`--start: vertex ${id} is isolated, ${trivial}`, fix);
    throw new InputError(`--start: vertex ${id} has no outgoing edge, ${trivial}`, `add --symmetrise, ${fix}`);
  });
}
