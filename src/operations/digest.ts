import { hash } from "node:crypto";
import { TRIPLE_COLUMNS } from "../reference/sparql/allowed.js";
import { byValue } from "../reference/sparql/literals.js";
import type { Term } from "../terms.js";
import { isBlank } from "./isomorphism.js";
import type { Answer, Row } from "./request.js";
import { type Leeways, type Summary, settled } from "./standard.js";

/** The bound variables of one row. */
export type Solution = readonly (readonly [variable: string, term: Term])[];

/** Open addressing over 64-bit hashes, which takes a fraction of the memory of a Set of the texts. */
class SeenTexts {
  #slots = new BigUint64Array(1024);
  #count = 0;

  /** Whether the text is new. */
  add(text: string): boolean {
    if (!this.#insert(hash("sha1", text, "buffer").readBigUInt64LE() || 1n)) return false;
    if (++this.#count > this.#slots.length * 0.7) {
      const old = this.#slots;
      this.#slots = new BigUint64Array(old.length * 2);
      for (const key of old) if (key !== 0n) this.#insert(key);
    }
    return true;
  }

  #insert(key: bigint): boolean {
    const mask = this.#slots.length - 1;
    let slot = Number(BigInt.asUintN(31, key)) & mask;
    while (this.#slots[slot] !== 0n && this.#slots[slot] !== key) slot = (slot + 1) & mask;
    const fresh = this.#slots[slot] === 0n;
    this.#slots[slot] = key;
    return fresh;
  }
}

/** A digest of a multiset: the sum of its members' hashes. Literals count by value, and all blank nodes alike. */
export class RowDigest {
  size = 0;
  readonly #sums = new Uint32Array(4);
  readonly #seen: SeenTexts | undefined;

  constructor(
    private readonly leeways: Leeways,
    asSet: boolean,
  ) {
    this.#seen = asSet ? new SeenTexts() : undefined;
  }

  /** Whether the row counts. */
  add(solution: Solution): boolean {
    const valued = solution.map(([variable, term]) => [variable, byValue(term)] as const);
    if (this.#seen?.add(valued.map(String).sort().join("\n")) === false) return false;
    const cells: string[] = [];
    for (const [variable, term] of valued) {
      const leeway = this.leeways.get(variable);
      if (leeway !== "any") cells.push(`${variable} ${isBlank(term) ? "_:" : settled(term, leeway)}`);
    }
    const hex = hash("sha1", cells.sort().join("\n"));
    for (let lane = 0; lane < 4; lane++) {
      this.#sums[lane] = (this.#sums[lane] as number) + Number.parseInt(hex.slice(lane * 8, lane * 8 + 8), 16);
    }
    this.size++;
    return true;
  }

  summary(variables: readonly string[]): Summary {
    const digest = [...this.#sums].map((sum) => sum.toString(16).padStart(8, "0")).join("");
    return { form: "summary", variables, size: this.size, digest };
  }
}

function tableOf(answer: Answer): [readonly string[], readonly Row[]] {
  if (answer.form === "select") return [answer.variables, answer.rows];
  return answer.form === "graph" ? [TRIPLE_COLUMNS, answer.triples] : [["ask"], [[`"${answer.value}"`]]];
}

export function summaryOf(answer: Answer | Summary, leeways: Leeways, asSet = false): Summary {
  if (answer.form === "summary") return answer;
  const [variables, rows] = tableOf(answer);
  const digest = new RowDigest(leeways, asSet || answer.form === "graph");
  for (const row of rows) {
    digest.add(row.flatMap((term, column) => (term === null ? [] : [[variables[column] as string, term] as const])));
  }
  return digest.summary(variables);
}
