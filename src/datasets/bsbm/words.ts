import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { codeOf, InputError } from "../../errors.js";
import { mix } from "../random.js";

/** The lengths of the official lists. Lists of these lengths change nothing but the text. */
export const WORDS = 89_523;
export const NAMES = 88_799;

/** The official lists, in the folder of the BSBM tools 0.2, with their SHA-256. */
export const OFFICIAL_LISTS = {
  "titlewords.txt": "bdabe6171d5e00bd20dba06bfcaf725d3a791ec411bcb10df8dfce181c77f2c4",
  "givennames.txt": "bcd04237b5be4db757d1274804ed5a8ab8a6c713d999eb6ed2815e8ac53fe36c",
} as const;

export interface Words {
  readonly kind: "official" | "own";
  /** Each list is in ASCII, with a line feed after each entry. */
  readonly words: Buffer;
  readonly names: Buffer;
}

/** The official lists from the folder `tools`, or else our own. */
export async function loadWords(tools?: string): Promise<Words> {
  if (tools === undefined) return { kind: "own", words: madeUp(WORDS, false), names: madeUp(NAMES, true) };
  const words = await officialList(tools, "titlewords.txt");
  return { kind: "official", words, names: await officialList(tools, "givennames.txt") };
}

async function officialList(tools: string, name: keyof typeof OFFICIAL_LISTS): Promise<Buffer> {
  const path = join(tools, name);
  const fix = "give --tools the folder of the BSBM tools 0.2, or leave it out for words of our own";
  const list = await readFile(path).catch((error) => {
    const missing = ["ENOENT", "ENOTDIR"].includes(codeOf(error) ?? "");
    throw new InputError(missing ? `there is no ${name} in ${tools}` : `cannot read ${path} (${codeOf(error)})`, fix);
  });
  // Git may have changed the line ends on checking it out.
  const plain = list.includes("\r\n") ? Buffer.from(list.toString("latin1").replaceAll("\r\n", "\n"), "latin1") : list;
  const found = createHash("sha256").update(plain).digest("hex");
  if (found === OFFICIAL_LISTS[name]) return plain;
  throw new InputError(`${path} is not the official list: its SHA-256 is ${found}, not ${OFFICIAL_LISTS[name]}`, fix);
}

const CONSONANTS = Buffer.from("bcdfghjklmnprstvwz");
const VOWELS = Buffer.from("aeiou");

/** The ways to spell three syllables, and a step through them that meets none twice. */
const STEMS = (CONSONANTS.length * VOWELS.length) ** 3;
const STRIDE = 450_547;

/** Different words: each has a stem of its own. Like the official ones they average 9 letters, and names 13. */
function madeUp(count: number, names: boolean): Buffer {
  const list = Buffer.alloc(count * 17);
  let end = 0;
  for (let entry = 0; entry < count; entry++) {
    const letters = (names ? 10 : 6) + (entry % 7);
    let rest = ((entry * STRIDE) % STEMS) | 0;
    for (let at = 0; at < letters; at++) {
      if (at === 6) rest = mix(entry) >>> 1;
      const alphabet = at % 2 === 0 ? CONSONANTS : VOWELS;
      list[end++] = (alphabet[rest % alphabet.length] as number) - (names && at === 0 ? 32 : 0);
      rest = (rest / alphabet.length) | 0;
    }
    list[end++] = 10;
  }
  return list.subarray(0, end);
}
