import { isTripleTerm, mapLeaves } from "../../rdf12-terms.js";
import { type Term, typed, XSD } from "../../terms.js";
import { type Decimal, readDecimal, spell } from "./decimal.js";
import {
  type Duration,
  MOMENT_TYPES,
  type Moment,
  readDuration,
  readMoment,
  spellDuration,
  spellMoment,
} from "./time.js";

export type Numeric =
  | { readonly kind: "integer" | "decimal"; readonly exact: Decimal; readonly number: number }
  | { readonly kind: "float" | "double"; readonly number: number };

/** What a literal stands for. `other` is one whose datatype is unknown, or whose text does not fit its datatype. */
export type Literal =
  | Numeric
  | Moment
  | Duration
  | { readonly kind: "string"; readonly text: string; readonly language: string }
  | { readonly kind: "boolean"; readonly truth: boolean }
  | { readonly kind: "binary"; readonly hex: string }
  | { readonly kind: "other" };

type Reader = (lexical: string) => Literal | undefined;

function exact(kind: "integer" | "decimal", lexical: string): Numeric | undefined {
  const value = readDecimal(lexical);
  return value && { kind, exact: value, number: Number(lexical) };
}

function integerBetween(least?: bigint, most?: bigint): Reader {
  return (lexical) => {
    if (!/^[+-]?\d+$/.test(lexical)) return undefined;
    const digits = BigInt(lexical);
    if (digits < (least ?? digits) || digits > (most ?? digits)) return undefined;
    return { kind: "integer", exact: { digits, scale: 0 }, number: Number(digits) };
  };
}

const signed = (bits: bigint): Reader => integerBetween(-(2n ** (bits - 1n)), 2n ** (bits - 1n) - 1n);
const unsigned = (bits: bigint): Reader => integerBetween(0n, 2n ** bits - 1n);

function floating(kind: "float" | "double"): Reader {
  return (lexical) => {
    if (!/^([+-]?((\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?|INF)|NaN)$/.test(lexical)) return undefined;
    const number = Number(lexical.replace("INF", "Infinity"));
    return { kind, number: kind === "float" ? Math.fround(number) : number };
  };
}

const NUMBER_READERS: readonly (readonly [string, Reader])[] = [
  ["decimal", (lexical) => exact("decimal", lexical)],
  ["integer", integerBetween()],
  ["long", signed(64n)],
  ["int", signed(32n)],
  ["short", signed(16n)],
  ["byte", signed(8n)],
  ["unsignedLong", unsigned(64n)],
  ["unsignedInt", unsigned(32n)],
  ["unsignedShort", unsigned(16n)],
  ["unsignedByte", unsigned(8n)],
  ["nonNegativeInteger", integerBetween(0n)],
  ["positiveInteger", integerBetween(1n)],
  ["nonPositiveInteger", integerBetween(undefined, 0n)],
  ["negativeInteger", integerBetween(undefined, -1n)],
  ["double", floating("double")],
  ["float", floating("float")],
];

export const NUMERIC_TYPES = NUMBER_READERS.map(([type]) => type);

const READERS = new Map<string, Reader>([
  ...NUMBER_READERS,
  ...MOMENT_TYPES.map((type): [string, Reader] => [type, (lexical) => readMoment(type, lexical)]),
  ["dateTimeStamp", (lexical) => (/(Z|[+-]\d\d:\d\d)$/.test(lexical) ? readMoment("dateTime", lexical) : undefined)],
  ["duration", readDuration],
  ["yearMonthDuration", (lexical) => (/[DT]/.test(lexical) ? undefined : readDuration(lexical))],
  ["dayTimeDuration", (lexical) => (/^[^T]*[YM]/.test(lexical) ? undefined : readDuration(lexical))],
  ["boolean", (text) => (/^(true|false|1|0)$/.test(text) ? { kind: "boolean", truth: /[t1]/.test(text) } : undefined)],
  ["hexBinary", (text) => (/^([\da-f]{2})*$/i.test(text) ? { kind: "binary", hex: text.toUpperCase() } : undefined)],
]);

const XSD_MARK = `"^^<${XSD}`;
const UNESCAPED: Readonly<Record<string, string>> = { n: "\n", r: "\r" };

export const isLiteral = (term: Term): boolean => term.startsWith('"');

/** The local name of a literal's XML Schema datatype; undefined for any other term. */
export function xsdTypeOf(term: Term): string | undefined {
  const mark = isLiteral(term) && term.endsWith(">") ? term.lastIndexOf(XSD_MARK) : -1;
  return mark > 0 && mark === term.lastIndexOf('"') ? term.slice(mark + XSD_MARK.length, -1) : undefined;
}

/** The text of a literal. */
export function lexicalOf(term: Term): string {
  const escaped = term.slice(1, term.lastIndexOf('"'));
  return escaped.includes("\\") ? escaped.replace(/\\(.)/g, (_, one) => UNESCAPED[one] ?? one) : escaped;
}

export function readAs(type: string, lexical: string): Literal | undefined {
  return READERS.get(type)?.(lexical);
}

const read = new Map<Term, Literal>();
const MOST_READ = 200_000;

/** Undefined for any other term. */
export function literalOf(term: Term): Literal | undefined {
  if (term[0] !== '"') return undefined;
  if (term.at(-1) !== ">") {
    return { kind: "string", text: lexicalOf(term), language: term.slice(term.lastIndexOf('"') + 2) };
  }
  let literal = read.get(term);
  if (!literal) {
    literal = readAs(xsdTypeOf(term) ?? "", lexicalOf(term)) ?? { kind: "other" };
    if (read.size >= MOST_READ) read.clear();
    read.set(term, literal);
  }
  return literal;
}

export function numericOf(term: Term | null | undefined): Numeric | undefined {
  const literal = term?.endsWith(">") ? literalOf(term) : undefined;
  return literal && "number" in literal ? literal : undefined;
}

export const TRUE = typed("true", `${XSD}boolean`);
export const FALSE = typed("false", `${XSD}boolean`);
export const booleanTerm = (truth: boolean): Term => (truth ? TRUE : FALSE);

export const xsdTerm = (lexical: string, type: string): Term => `"${lexical}${XSD_MARK}${type}>`;

export function floatingTerm(number: number, kind: "float" | "double"): Term {
  const rounded = kind === "float" ? Math.fround(number) : number;
  return xsdTerm(Object.is(rounded, -0) ? "-0" : String(rounded).replace("Infinity", "INF"), kind);
}

/** The one spelling of a value, in its primitive datatype, except that an integer stays one. */
export function termOfValue(literal: Literal): Term | undefined {
  if ("exact" in literal) return xsdTerm(spell(literal.exact), literal.kind);
  if ("number" in literal) return floatingTerm(literal.number, literal.kind);
  if (literal.kind === "boolean") return booleanTerm(literal.truth);
  if (literal.kind === "moment") return xsdTerm(spellMoment(literal), literal.type);
  if (literal.kind === "duration") return xsdTerm(spellDuration(literal), "duration");
  return literal.kind === "binary" ? xsdTerm(literal.hex, "hexBinary") : undefined;
}

/** The term as a store has it that keeps values and not their spellings. Ill-typed literals stay as they are. */
export function canonical(term: Term): Term {
  if (isTripleTerm(term)) return mapLeaves(term, canonical);
  const type = xsdTypeOf(term);
  const literal = type === undefined ? undefined : readAs(type, lexicalOf(term));
  return (literal && termOfValue(literal)) ?? term;
}

/** A term that is the same for all spellings of exactly the same value. In XML Schema, 5.0 is the integer 5. */
export function byValue(term: Term): Term {
  if (term[0] !== '"') return isTripleTerm(term) ? mapLeaves(term, byValue) : term;
  const spelt = canonical(term);
  const whole = spelt.endsWith("#decimal>") && xsdTypeOf(spelt) === "decimal" && /^"-?\d+"/.test(spelt);
  return whole ? xsdTerm(lexicalOf(spelt), "integer") : spelt;
}
