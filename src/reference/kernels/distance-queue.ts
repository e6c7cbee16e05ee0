import { doubled, VertexHeap } from "./vertex-heap.js";

/** A power of two. */
export const BUCKETS = 4096;
const FIRST_ROOM = 16;
const NO_ROOM = new Int32Array(0);

/**
 * Vertices roughly in the order of their distances, a bucket at a time. Buckets form a ring, and whatever lies beyond it
 * waits in a heap. A vertex is in it once for each offer.
 */
export class DistanceQueue {
  /** What `take` gave last. */
  batch: Int32Array = new Int32Array(FIRST_ROOM);
  private readonly heap = new VertexHeap();
  private readonly buckets: Int32Array[] = new Array(BUCKETS).fill(NO_ROOM);
  private readonly sizes = new Int32Array(BUCKETS);
  /** A bit for each bucket that is not empty. */
  private readonly filled = new Int32Array(BUCKETS / 32);
  private waiting = 0;
  /** The ring begins with the bucket `current`, which begins at the distance `floor`. */
  private current = 0;
  private floor = 0;
  private perUnit: number;

  constructor(private readonly width: number) {
    this.perUnit = 1 / width;
  }

  /** From now on, new entries come out one by one and in their exact order. */
  beExact(): void {
    this.perUnit = Number.NaN;
  }

  offer(vertex: number, distance: number): void {
    const ahead = (distance - this.floor) * this.perUnit;
    if (!(ahead < BUCKETS)) {
      this.heap.add(vertex, distance);
      return;
    }
    const slot = (this.current + (ahead > 0 ? ahead | 0 : 0)) & (BUCKETS - 1);
    const size = this.sizes[slot] as number;
    let entries = this.buckets[slot] as Int32Array;
    if (size === entries.length) {
      entries = size === 0 ? new Int32Array(FIRST_ROOM) : doubled(entries);
      this.buckets[slot] = entries;
    }
    entries[size] = vertex;
    this.sizes[slot] = size + 1;
    this.filled[slot >> 5] = (this.filled[slot >> 5] as number) | (1 << slot);
    this.waiting++;
  }

  /** About the least distance of an entry, or Infinity if there is none. */
  nearest(): number {
    return Math.min(this.heap.leastKey(), this.waiting > 0 ? this.floor + this.emptyAhead() * this.width : Infinity);
  }

  /** Moves the nearest entries, of which there must be one, to `batch`. Returns how many they are. */
  take(): number {
    const ahead = this.waiting > 0 ? this.emptyAhead() : Infinity;
    const floor = this.floor + ahead * this.width;
    if (this.heap.leastKey() < floor) {
      if (this.waiting === 0) this.floor = this.heap.leastKey();
      this.batch[0] = this.heap.take();
      return 1;
    }
    const slot = (this.current + ahead) & (BUCKETS - 1);
    const size = this.sizes[slot] as number;
    const spare = this.batch;
    this.batch = this.buckets[slot] as Int32Array;
    this.buckets[slot] = spare;
    this.sizes[slot] = 0;
    this.filled[slot >> 5] = (this.filled[slot >> 5] as number) & ~(1 << slot);
    this.waiting -= size;
    this.current = slot;
    this.floor = floor;
    return size;
  }

  /** How many buckets come before the first that is filled. Shifts count modulo 32. */
  private emptyAhead(): number {
    for (let ahead = 0; ; ) {
      const slot = (this.current + ahead) & (BUCKETS - 1);
      const bits = (this.filled[slot >> 5] as number) >>> slot;
      if (bits !== 0) return ahead + 31 - Math.clz32(bits & -bits);
      ahead += 32 - (slot & 31);
    }
  }
}
