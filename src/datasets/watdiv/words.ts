/* A dictionary of our own, in place of the host's: computed, in the order of its bytes, and about as large. */
import { countWhile } from "../../grouped.js";
import { type Bytes, TextTable } from "../bytes.js";
import { WORDS } from "../model/lexicon.js";

const LOWER = [..."abcdefghijklmnopqrstuvwxyz"].flatMap((letter) =>
  ("aeiou".includes(letter) ? ["ld", "rn"] : ["an", "or"]).map((rest) => letter + rest),
);

/** All of one length, so that a head and a tail sort as the word that they make. */
const HEADS = [...LOWER.map((head) => head.charAt(0).toUpperCase() + head.slice(1)), ...LOWER];
const TAILS = WORDS.toSorted();
const [heads, tails] = [new TextTable(HEADS), new TextTable(TAILS)];

export const WORD_COUNT = HEADS.length * TAILS.length;

/** As many as the official generator's list of first names has, so that names repeat as often. */
const NAME_COUNT = 1780;

/** No word is longer. */
export const WORD_BYTES = 3 + Math.max(...TAILS.map((tail) => tail.length));

/** The names are spread evenly over the words that begin with a capital. */
export const wordOfName = (name: number): number => Math.floor((name * WORD_COUNT) / 2 / NAME_COUNT);

export function writeWord(out: Bytes, word: number): void {
  heads.write(out, word >> 10);
  tails.write(out, word & 1023);
}

/** The first and the last position of the words or names from one text to another. */
export function wordsBetween(kind: "string" | "name", from: string, to: string): [number, number] {
  const count = kind === "name" ? NAME_COUNT : WORD_COUNT;
  const wordAt = (place: number): string => {
    const word = kind === "name" ? wordOfName(place) : place;
    return `${HEADS[word >> 10]}${TAILS[word & 1023]}`;
  };
  return [countWhile(count, (at) => wordAt(at) < from), countWhile(count, (at) => wordAt(at) <= to) - 1];
}
