// https://www.w3.org/TR/sparql11-query/#FunctionMapping
import { isTripleTerm } from "../../rdf12-terms.js";
import { type Term, text, typed, XSD } from "../../terms.js";
import { exactResult, extension, longDecimal } from "./arithmetic.js";
import { truthOf } from "./compare.js";
import { decimal, decimalOf, truncate } from "./decimal.js";
import {
  canonical,
  floatingTerm,
  isLiteral,
  type Literal,
  lexicalOf,
  literalOf,
  NUMERIC_TYPES,
  readAs,
  termOfValue,
  xsdTerm,
  xsdTypeOf,
} from "./literals.js";
import { oursOf, type Plain, unknown, type Value } from "./open.js";
import { MOMENT_TYPES, spellMoment } from "./time.js";

const STANDARD = ["string", "boolean", "integer", "decimal", "float", "double", "dateTime"];

export const isCast = (type: string): boolean => [...STANDARD, ...NUMERIC_TYPES, ...MOMENT_TYPES].includes(type);

/** How stores write a value that they keep without its spelling. */
function spellingsOf(literal: Literal, usual: string): string[] {
  if (literal.kind === "boolean") return [literal.truth ? "1" : "0"];
  if (literal.kind === "decimal") return [usual.includes(".") ? `${usual}0` : `${usual}.0`];
  if (literal.kind === "float" || literal.kind === "double") {
    if (!Number.isFinite(literal.number)) return [];
    const exponential = literal.number
      .toExponential()
      .replace(/^(-?\d)e/, "$1.0e")
      .replace("e+", "e");
    return [exponential, exponential.toUpperCase(), /[.e]/.test(usual) ? usual : `${usual}.0`];
  }
  if (literal.kind !== "moment") return [];
  return [usual.replace(/Z$/, "+00:00"), usual.replace(/(:\d\d:\d\d)(Z?)$/, "$1.000$2")];
}

export const MAY_RESPELL = "a store may keep a value without its spelling";

/** STR. Many stores keep the value of a literal and not its spelling, so the text of a value is open. */
export function stringOf(term: Term, spelling = isLiteral(term) ? lexicalOf(term) : term.slice(1, -1)): Value {
  if (term.startsWith("_:")) return undefined;
  if (isTripleTerm(term)) return unknown(undefined, extension("STR"));
  const literal = term.endsWith(">") ? literalOf(term) : undefined;
  const value = literal && termOfValue(literal);
  const ours = text(spelling);
  if (!value) return ours;
  const usual = lexicalOf(value);
  const samples = [...new Set([spelling, usual, ...spellingsOf(literal, usual)])].map(text);
  if (samples.length === 1 && literal.kind !== "duration") return ours;
  return { kind: "spelt", ours, types: [xsdTypeOf(value) as string], samples, why: MAY_RESPELL };
}

function castToString(term: Term, literal: Literal | undefined): Value {
  if (!literal || literal.kind === "moment") return stringOf(term);
  return stringOf(term, lexicalOf(canonical(term)));
}

function castNumber(literal: Literal, type: string): Value {
  const number = literal.kind === "boolean" ? Number(literal.truth) : "number" in literal ? literal.number : undefined;
  if (number === undefined) return undefined;
  if (type === "float" || type === "double") return floatingTerm(number, type);
  if (!("exact" in literal) && !Number.isFinite(number)) return undefined;
  const value =
    "exact" in literal ? literal.exact : Number.isInteger(number) ? decimal(BigInt(number)) : decimalOf(number);
  if (type === "integer") return exactResult(truncate(value), "integer");
  // Few fractions are the same in binary and in decimal, and a store keeps as many digits as it likes.
  if ("exact" in literal || Number.isInteger(number * 1024)) return exactResult(value, "decimal");
  const long = longDecimal(value, false);
  return literal.kind === "float" ? unknown(oursOf(long), "the precision of a decimal is open") : long;
}

function castStandard(term: Term, type: string): Value {
  const literal = literalOf(term);
  if (type === "string") return castToString(term, literal);
  if (!literal) return undefined;
  if (literal.kind === "string") {
    const lexical = literal.text.replace(/^[ \t\r\n]+|[ \t\r\n]+$/g, "");
    if (literal.language || !readAs(type, lexical)) return undefined;
    return type === "dateTime" ? xsdTerm(lexical, type) : canonical(xsdTerm(lexical, type));
  }
  if (type === "dateTime") return literal.kind === "moment" && literal.type === type ? term : undefined;
  if (type === "boolean") return literal.kind === "boolean" || "number" in literal ? truthOf(term) : undefined;
  return castNumber(literal, type);
}

/** As XPath has it, for the types that SPARQL's table leaves out. */
function castBeyond(term: Term, type: string): Plain {
  const literal = literalOf(term);
  if (literal?.kind === "moment") {
    const zone = /(Z|[+-]\d\d:\d\d)$/.exec(lexicalOf(term))?.[0] ?? "";
    const dated = literal.type === type || ["dateTime", "date"].includes(literal.type);
    return dated && MOMENT_TYPES.includes(type)
      ? xsdTerm(spellMoment({ ...literal, type, zone: undefined }) + zone, type)
      : undefined;
  }
  const integer = NUMERIC_TYPES.includes(type) ? oursOf(castStandard(term, "integer")) : undefined;
  const lexical = lexicalOf(integer ?? term);
  return literal && readAs(type, lexical) ? typed(lexical, XSD + type) : undefined;
}

export function cast(term: Term, type: string): Value {
  const literal = literalOf(term);
  const tabled =
    !literal ||
    "number" in literal ||
    literal.kind === "boolean" ||
    (literal.kind === "string" && !literal.language) ||
    (literal.kind === "moment" && literal.type === "dateTime");
  if (tabled && STANDARD.includes(type)) return castStandard(term, type);
  const ours = type === "string" ? text(lexicalOf(term)) : castBeyond(term, type);
  return unknown(ours, `a store may extend the cast to xsd:${type} to other datatypes`);
}
