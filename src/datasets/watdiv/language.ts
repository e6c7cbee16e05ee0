/* What WatDiv's models and templates share: small text files, whose lines are fields with blanks between them. */
import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { InputError } from "../../errors.js";
import { unreadable } from "../file-bytes.js";
import { SPREADS, type Spread } from "./draws.js";
import { wordsBetween } from "./words.js";

/** Some hundred times the size of WatDiv's own model. */
const MAX_BYTES = 4_000_000;

/** The official generator's dates end on the day of its run. Ours end here, so that the data stays the same. */
const LAST_DATE = "2026-01-01";

export const DAY_MILLISECONDS = 86_400_000;

/** A file's text, which encodes to the file's very bytes. */
export async function readSource(path: string): Promise<string> {
  const bytes = await buffer(createReadStream(path, { end: MAX_BYTES })).catch((error: unknown) =>
    Promise.reject(unreadable(path, error)),
  );
  if (bytes.length > MAX_BYTES) {
    throw new InputError(`${path} is larger than 4 MB`, "give a model or a template, not the data itself");
  }
  const text = bytes.toString();
  if (bytes.includes(0) || !bytes.equals(Buffer.from(text))) {
    throw new InputError(`${path} is not UTF-8 text`, "unpack it if it is packed, and save it as UTF-8");
  }
  return text;
}

/** What an attribute or a placeholder draws from: whole numbers, days since 1970, or positions among our words. */
export interface Literals {
  readonly kind: "integer" | "date" | "string" | "name";
  readonly least: number;
  readonly most: number;
  readonly spread: Spread;
}

const USUAL_RANGES: Readonly<Record<Literals["kind"], readonly [string, string]>> = {
  integer: ["0", "65535"],
  date: ["1970-01-01", LAST_DATE],
  string: ["A", "z"],
  name: ["A", "z"],
};

export const isLiteralKind = (field: string): boolean => Object.hasOwn(USUAL_RANGES, field.toLowerCase());

const quoted = (field: string): string => JSON.stringify(field.length > 60 ? `${field.slice(0, 60)}…` : field);

/** One line of a file. Each method reads a field, or throws an error that names the file, the line and the cause. */
export class Line {
  /** Up to a comment. */
  readonly fields: readonly string[];

  constructor(
    readonly source: string,
    readonly number: number,
    readonly text: string,
  ) {
    this.fields = text.replace(/(^|\s)\/\/.*/, "").match(/\S+/g) ?? [];
  }

  static all(text: string, source: string): Line[] {
    const lines = text.replace(/^\uFEFF/, "").split(/\r\n|\r|\n/);
    return lines.map((line, at) => new Line(source, at + 1, line));
  }

  error(cause: string, fix: string): InputError {
    return new InputError(`${this.source}, line ${this.number}: ${cause}`, fix);
  }

  isNot(field: string, what: string, fix: string): InputError {
    return this.error(`${quoted(field)} is not ${what}`, fix);
  }

  /** The fields after the first, whose number must be among `counts`. */
  operands(counts: readonly number[], form: string): string[] {
    const [keyword, ...operands] = this.fields;
    if (counts.includes(operands.length)) return operands;
    throw this.error(`${keyword} cannot have ${operands.length} fields after it`, `write ${form}`);
  }

  whole(field: string, what: string, least: number, most: number): number {
    if (/^[+-]?\d+$/.test(field) && Number(field) >= least && Number(field) <= most) return Number(field);
    throw this.isNot(field, what, `give a whole number from ${least} to ${most}`);
  }

  share(field = "1"): number {
    if (/^(\d+\.?\d*|\.\d+)(e-?\d+)?$/i.test(field) && Number(field) <= 1) return Number(field);
    throw this.isNot(field, "a probability", "give a number from 0 to 1, such as 0.25");
  }

  spread(field = "uniform"): Spread {
    const spread = SPREADS.find((name) => name === field.toLowerCase());
    if (spread) return spread;
    throw this.isNot(field, "a distribution", `choose among ${SPREADS.join(", ")}`);
  }

  literals(name: string, range: readonly string[], spread?: string): Literals {
    if (!isLiteralKind(name)) throw this.isNot(name, "a kind of literal", "choose among integer, date, string, name");
    const kind = name.toLowerCase() as Literals["kind"];
    const [from = USUAL_RANGES[kind][0], to = USUAL_RANGES[kind][1]] = range;
    const bound = (field: string): number =>
      kind === "date" ? this.#day(field) : this.whole(field, "an integer of 32 bits", -(2 ** 31), 2 ** 31 - 1);
    const [least, most] =
      kind === "string" || kind === "name" ? wordsBetween(kind, from, to) : [bound(from), bound(to)];
    if (least <= most) return { kind, least, most, spread: this.spread(spread) };
    throw this.error(`no ${kind} lies from ${quoted(from)} to ${quoted(to)}`, "give a wider range, the least first");
  }

  #day(field: string): number {
    const time = /^\d{4}-\d\d-\d\d$/.test(field) ? Date.parse(field) : Number.NaN;
    if (!Number.isNaN(time) && new Date(time).toISOString().startsWith(field)) return time / DAY_MILLISECONDS;
    throw this.isNot(field, "a date", "write it as 2014-10-19");
  }
}
