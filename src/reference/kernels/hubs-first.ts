import { type Adjacency, degreeOf, offsetsOf } from "../csr.js";

/** Below this, each degree is a group of its own, so that a loop over a row runs as often as the one before. */
const EXACT_DEGREES = 64;
const GROUPS = EXACT_DEGREES + 32;

/** Rows, renumbered so that the vertices which they name most often are side by side. */
export interface HubsFirst {
  /** Each vertex's new number. */
  readonly places: Uint32Array;
  /** By new number, the length of each row, and how many rows name the vertex. */
  readonly lengths: Uint32Array;
  readonly mentions: Uint32Array;
  /** Each keeps its old order, so it does not ascend. */
  readonly rows: Adjacency;
}

/** Vertices keep their order within a few groups by degree, so the arcs are read and written in long runs. */
export function hubsFirst(rows: Adjacency, transposed: Adjacency): HubsFirst {
  const vertices = rows.offsets.length - 1;
  const sizes = new Uint32Array(GROUPS);
  for (let vertex = 0; vertex < vertices; vertex++) {
    const group = groupOf(degreeOf(transposed, vertex));
    sizes[group] = (sizes[group] as number) + 1;
  }
  const next = offsetsOf(sizes);
  const [places, mentions, lengths] = [new Uint32Array(vertices), new Uint32Array(vertices), new Uint32Array(vertices)];
  for (let vertex = 0; vertex < vertices; vertex++) {
    const degree = degreeOf(transposed, vertex);
    const place = next[groupOf(degree)] as number;
    next[groupOf(degree)] = place + 1;
    places[vertex] = place;
    mentions[place] = degree;
    lengths[place] = degreeOf(rows, vertex);
  }
  const offsets = offsetsOf(lengths);
  return { places, lengths, mentions, rows: { offsets, targets: moved(rows, places, offsets) } };
}

function groupOf(degree: number): number {
  return degree < EXACT_DEGREES ? GROUPS - 1 - degree : Math.clz32(degree);
}

function moved({ offsets, targets }: Adjacency, places: Uint32Array, starts: Uint32Array): Uint32Array {
  const renumbered = new Uint32Array(targets.length);
  for (let vertex = 0, arc = 0; vertex < places.length; vertex++) {
    const end = (offsets[vertex + 1] as number) | 0;
    let to = (starts[places[vertex] as number] as number) | 0;
    for (; arc < end; arc++) renumbered[to++] = places[(targets[arc] as number) | 0] as number;
  }
  return renumbered;
}
