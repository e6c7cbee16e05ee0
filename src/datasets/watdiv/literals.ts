import { Bytes } from "../bytes.js";
import type { Draws } from "./draws.js";
import { DAY_MILLISECONDS, type Literals } from "./language.js";
import { WORD_BYTES, WORD_COUNT, wordOfName, writeWord } from "./words.js";

const MAX_WORDS = 25;
const [SPACE, HYPHEN, ZERO] = [32, 45, 48];

/** No literal is longer. */
export const LITERAL_BYTES = MAX_WORDS * (WORD_BYTES + 1);

const date = new Date();

function writeTwoDigits(out: Bytes, value: number): void {
  if (value < 10) out.appendByte(ZERO);
  out.appendInteger(value);
}

function writeDate(out: Bytes, day: number): void {
  date.setTime(day * DAY_MILLISECONDS);
  writeTwoDigits(out, Math.floor(date.getUTCFullYear() / 100));
  writeTwoDigits(out, date.getUTCFullYear() % 100);
  out.appendByte(HYPHEN);
  writeTwoDigits(out, date.getUTCMonth() + 1);
  out.appendByte(HYPHEN);
  writeTwoDigits(out, date.getUTCDate());
}

/** Draws a literal's text, which needs no escapes. Only the first word of a string keeps to the range. */
export function writeLiteral(out: Bytes, { kind, least, most, spread }: Literals, draws: Draws): void {
  if (kind === "date") {
    // WatDiv draws a moment between two midnights, so the last day of a range is all but never drawn.
    const days = most - least;
    writeDate(
      out,
      least + (spread === "zipfian" ? draws.upTo(days, spread) : Math.floor(draws.fraction(spread) * days)),
    );
    return;
  }
  const value = least + draws.upTo(most - least, spread);
  if (kind === "integer") out.appendInteger(value);
  else writeWord(out, kind === "name" ? wordOfName(value) : value);
  for (let more = kind === "string" ? draws.below(MAX_WORDS) : 0; more > 0; more--) {
    out.appendByte(SPACE);
    writeWord(out, draws.below(WORD_COUNT));
  }
}

export function drawLiteral(literals: Literals, draws: Draws): string {
  const out = new Bytes(LITERAL_BYTES);
  writeLiteral(out, literals, draws);
  return out.contents().toString();
}
