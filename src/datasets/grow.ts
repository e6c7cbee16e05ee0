type Numbers = Uint8Array | Int32Array | Uint32Array;

/** A copy with room for `length` elements. It at least doubles, so that growing takes linear time in all. */
export function grown<T extends Numbers>(array: T, length: number): T {
  const larger = new (array.constructor as new (length: number) => T)(Math.max(length, 2 * array.length));
  larger.set(array);
  return larger;
}
