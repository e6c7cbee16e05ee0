/** Four children a node halve the depth of a binary heap, and their keys are side by side. */
const ARITY = 4;
const FIRST_ROOM = 1024;

/** Vertices by ascending key. A vertex can be in it several times. */
export class VertexHeap {
  size = 0;
  private keys: Float64Array = new Float64Array(FIRST_ROOM);
  private vertices: Float64Array = new Float64Array(FIRST_ROOM);

  /** Infinity if it is empty. */
  leastKey(): number {
    return this.size > 0 ? (this.keys[0] as number) : Infinity;
  }

  add(vertex: number, key: number): void {
    if (this.size === this.keys.length) [this.keys, this.vertices] = [doubled(this.keys), doubled(this.vertices)];
    const { keys, vertices } = this;
    let place = this.size++;
    while (place > 0) {
      const parent = ((place - 1) / ARITY) | 0;
      if ((keys[parent] as number) <= key) break;
      this.put(place, vertices[parent] as number, keys[parent] as number);
      place = parent;
    }
    this.put(place, vertex, key);
  }

  /** Removes the vertex of least key. */
  take(): number {
    const { keys, vertices } = this;
    const least = (vertices[0] as number) | 0;
    const size = --this.size;
    const key = keys[size] as number;
    let place = 0;
    for (let first = 1; first < size; first = place * ARITY + 1) {
      const end = Math.min(first + ARITY, size);
      let child = first;
      for (let other = first + 1; other < end; other++) {
        if ((keys[other] as number) < (keys[child] as number)) child = other;
      }
      if ((keys[child] as number) >= key) break;
      this.put(place, vertices[child] as number, keys[child] as number);
      place = child;
    }
    this.put(place, vertices[size] as number, key);
    return least;
  }

  private put(place: number, vertex: number, key: number): void {
    this.keys[place] = key;
    this.vertices[place] = vertex;
  }
}

export function doubled<T extends Float64Array | Int32Array>(values: T): T {
  const larger = new (values.constructor as new (length: number) => T)(2 * values.length);
  larger.set(values);
  return larger;
}
