import { grown } from "../../grow.js";

/** A set of whole numbers below 2^31, a bit for each. */
export class Bitmap {
  private words = new Int32Array(1024);

  has(member: number): boolean {
    return member >>> 5 < this.words.length && ((this.words[member >>> 5] as number) & (1 << member)) !== 0;
  }

  add(member: number): void {
    const word = member >>> 5;
    if (word >= this.words.length) this.words = grown(this.words, word + 1);
    this.words[word] = (this.words[word] as number) | (1 << member);
  }

  /** The set as it now is, in order. Its tables are 16 times smaller than an array of ranks, and stay in the cache. */
  ranked(): { readonly members: Int32Array; rankOf(member: number): number } {
    const { words } = this;
    const before = new Int32Array(words.length);
    let count = 0;
    for (let word = 0; word < words.length; word++) {
      if (words[word] === 0) continue;
      before[word] = count;
      count += ones(words[word] as number);
    }
    const members = new Int32Array(count);
    for (let word = 0, rank = 0; rank < count; word++) {
      for (let bits = words[word] as number; bits !== 0; bits &= bits - 1) {
        members[rank++] = 32 * word + 31 - Math.clz32(bits & -bits);
      }
    }
    const rankOf = (member: number): number =>
      (before[member >>> 5] as number) + ones((words[member >>> 5] as number) & ~(-1 << member));
    return { members, rankOf };
  }
}

function ones(bits: number): number {
  const pairs = (bits - ((bits >>> 1) & 0x55555555)) | 0;
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
