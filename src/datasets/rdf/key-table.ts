import { grown } from "../grow.js";

/** Numbers keys of three 32-bit words from 0, in order of arrival. It lives outside the JavaScript heap and its limits. */
export class KeyTable {
  size = 0;
  private keys = new Int32Array(3 * 512);
  /** Open addressing, at most half full. A slot holds a key's number plus one. */
  private slots = new Int32Array(1024);

  numberOf(a: number, b: number, c: number): number {
    const slot = this.slotOf(a, b, c);
    const found = this.slots[slot];
    if (found) return found - 1;
    const at = 3 * this.size;
    this.keys[at] = a;
    this.keys[at + 1] = b;
    this.keys[at + 2] = c;
    this.slots[slot] = ++this.size;
    if (3 * this.size === this.keys.length) this.grow();
    return this.size - 1;
  }

  /** Whether the key is new. */
  add(a: number, b: number, c: number): boolean {
    const before = this.size;
    return this.numberOf(a, b, c) === before;
  }

  private slotOf(a: number, b: number, c: number): number {
    const { keys, slots } = this;
    const mask = slots.length - 1;
    for (let slot = mix(mix(mix(a) ^ b) ^ c) & mask; ; slot = (slot + 1) & mask) {
      const at = 3 * ((slots[slot] ?? 0) - 1);
      if (at < 0 || (keys[at] === a && keys[at + 1] === b && keys[at + 2] === c)) return slot;
    }
  }

  private grow(): void {
    const keys = grown(this.keys, 0);
    this.keys = keys;
    this.slots = new Int32Array(2 * this.slots.length);
    for (let key = 0; key < this.size; key++) {
      this.slots[this.slotOf(keys[3 * key] ?? 0, keys[3 * key + 1] ?? 0, keys[3 * key + 2] ?? 0)] = key + 1;
    }
  }
}

/** The finaliser of MurmurHash3. */
function mix(word: number): number {
  const first = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return second ^ (second >>> 16);
}
