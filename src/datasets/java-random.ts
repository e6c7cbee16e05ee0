const TWO_TO_27 = 0x8000000;
const TWO_TO_53 = 0x20000000000000;

/** The multiplier, 0x5DEECE66D, whole and in the pieces that 32-bit arithmetic needs. */
const MULTIPLIER = 0x5deece66dn;
const LOW_16 = 0xe66d;
const ABOVE_16 = 0x5deec;
const LOW_32 = 0xdeece66d | 0;

/** `java.util.Random`, as the Java API specifies it, for the benchmarks whose data and requests are defined by it. */
export class JavaRandom {
  /** The 48 bits of state: the upper 32, signed, and the lower 16. */
  private high = 0;
  private low = 0;

  /** @param seed a Java `long`, of which the lower 48 bits count */
  constructor(seed: bigint | number) {
    const state = BigInt.asUintN(48, BigInt(seed) ^ MULTIPLIER);
    this.high = Number(BigInt.asIntN(32, state >> 16n)) | 0;
    this.low = Number(state & 0xffffn) | 0;
  }

  /** Java's `nextInt()`: 32 bits, signed. */
  nextBits(): number {
    const product = (Math.imul(this.low, LOW_16) + 11) | 0;
    this.high = (Math.imul(this.high, LOW_32) + Math.imul(this.low, ABOVE_16) + (product >>> 16)) | 0;
    this.low = product & 0xffff;
    return this.high;
  }

  /** Uniform in 0..bound-1, for a bound from 1 to 2^31 - 1. */
  nextInt(bound: number): number {
    if (!(bound > 0)) throw new RangeError(`the bound ${bound} is not positive`);
    if ((bound & -bound) === bound) return (this.nextBits() >>> 1) >>> Math.clz32(bound);
    for (;;) {
      const bits = this.nextBits() >>> 1;
      const value = bits % bound;
      // The last, incomplete run of values is drawn again.
      if (((bits - value + bound - 1) | 0) >= 0) return value;
    }
  }

  /** Uniform in least..most, both included. */
  between(least: number, most: number): number {
    return least + this.nextInt(most - least + 1);
  }

  /** Uniform in [0, 1), with 53 bits. */
  nextDouble(): number {
    return ((this.nextBits() >>> 6) * TWO_TO_27 + (this.nextBits() >>> 5)) / TWO_TO_53;
  }

  nextLong(): bigint {
    return BigInt.asIntN(64, (BigInt(this.nextBits()) << 32n) + BigInt(this.nextBits()));
  }

  /** A new generator, seeded with this one's next `long`. */
  split(): JavaRandom {
    return new JavaRandom(this.nextLong());
  }
}
