import { idOfVertex, type Vertices, vertexWithId } from "../../datasets/graph/graph.js";
import { permutation } from "../../datasets/random.js";
import { InputError } from "../../errors.js";
import type { StartVertex } from "../../operations/kernel-plan.js";
import { type Csr, degreeOf } from "../../reference/csr.js";

function startAt(vertices: Vertices, csr: Csr, index: number): StartVertex {
  return { id: idOfVertex(vertices, index), index, outDegree: degreeOf(csr.outgoing, index) };
}

/** Different vertices that each have an edge to leave by: `count` of them, if there are that many. */
export function seededStarts(vertices: Vertices, csr: Csr, seed: string, count: number): StartVertex[] {
  const shuffled = permutation(seed, "start vertices", vertices.count);
  const starts: StartVertex[] = [];
  for (let place = 0; place < vertices.count && starts.length < count; place++) {
    if (degreeOf(csr.outgoing, shuffled(place)) > 0) starts.push(startAt(vertices, csr, shuffled(place)));
  }
  return starts;
}

export function chosenStarts(vertices: Vertices, csr: Csr, ids: readonly string[]): StartVertex[] {
  const fix = "give another vertex with --start, or leave --start out for seeded ones";
  return ids.map((id) => {
    const index = vertexWithId(vertices, id);
    if (index < 0) throw new InputError(`--start: the graph has no vertex "${id}"`, fix);
    const start = startAt(vertices, csr, index);
    if (start.outDegree > 0) return start;
    const trivial = "so a search from it would end at once";
    if (degreeOf(csr.incoming, index) === 0) throw new InputError(`--start: vertex ${id} is isolated, ${trivial}`, fix);
    throw new InputError(`--start: vertex ${id} has no outgoing edge, ${trivial}`, `add --symmetrise, ${fix}`);
  });
}
