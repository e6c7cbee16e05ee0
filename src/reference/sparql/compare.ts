// https://www.w3.org/TR/sparql11-query/#OperatorMapping
import { isTripleTerm, partsOf } from "../../rdf12-terms.js";
import type { Term } from "../../terms.js";
import { extension } from "./arithmetic.js";
import { compareDecimals } from "./decimal.js";
import { booleanTerm, FALSE, type Literal, literalOf, NUMERIC_TYPES, numericOf, TRUE, xsdTypeOf } from "./literals.js";
import { ANY_TRUTH, isOpen, openTruth, type Plain, type Value } from "./open.js";
import { compareMoments, instantOf } from "./time.js";

/** By code points, which differs from JavaScript's order where a surrogate meets a higher unit. */
export function compareText(a: string, b: string): number {
  if (a === b) return 0;
  let at = 0;
  while (a.charCodeAt(at) === b.charCodeAt(at)) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

/** The values that one can be compared with have the same scale. */
export function scaleOf(literal: Literal): string | undefined {
  if ("number" in literal) return "number";
  if (literal.kind === "string") return literal.language ? undefined : "string";
  if (literal.kind === "moment") return literal.type;
  if (literal.kind === "duration")
    return literal.months === 0n ? "seconds" : literal.seconds.digits === 0n ? "months" : undefined;
  return literal.kind === "boolean" ? "boolean" : undefined;
}

/** SPARQL's own operators know these. XML Schema orders the others, and so do most stores. */
export const STANDARD_SCALES = ["number", "string", "boolean", "dateTime"];

/** Of two values on one scale. NaN if either is. */
export function compareOnScale(a: Literal, b: Literal): number {
  if ("exact" in a && "exact" in b) return a.number - b.number || compareDecimals(a.exact, b.exact);
  if ("number" in a && "number" in b) {
    const asFloats = a.kind !== "double" && b.kind !== "double";
    const [x, y] = asFloats ? [Math.fround(a.number), Math.fround(b.number)] : [a.number, b.number];
    return x === y ? 0 : x - y;
  }
  if (a.kind === "string" && b.kind === "string") return compareText(a.text, b.text);
  if (a.kind === "moment" && b.kind === "moment") return compareMoments(a, b);
  if (a.kind === "duration" && b.kind === "duration")
    return Number(a.months - b.months) || compareDecimals(a.seconds, b.seconds);
  return Number(a.kind === "boolean" && a.truth) - Number(b.kind === "boolean" && b.truth);
}

const BY_XML_SCHEMA = "a store need not compare dates, times or durations";
const EXTENDED_EQUALITY = extension("=");

export const NO_ZONE = "a store chooses the zone of a time that has none";
const WIDEST_ZONE_SECONDS = 14 * 3600;

export function dependsOnZone(a: Literal, b: Literal): boolean {
  if (a.kind !== "moment" || b.kind !== "moment" || (a.zone === undefined) === (b.zone === undefined)) return false;
  return Math.abs(instantOf(a) - instantOf(b)) <= WIDEST_ZONE_SECONDS;
}

/** The result of a comparison, where the two are on one scale. */
function onOneScale(a: Literal | undefined, b: Literal | undefined, holds: (order: number) => boolean): Value {
  const scale = a && scaleOf(a);
  if (!a || !b || !scale || scale !== scaleOf(b)) return undefined;
  const result = booleanTerm(holds(compareOnScale(a, b)));
  if (dependsOnZone(a, b)) return openTruth(scale === "dateTime" ? result : undefined, NO_ZONE, ...ANY_TRUTH);
  return STANDARD_SCALES.includes(scale) ? result : openTruth(result, BY_XML_SCHEMA, undefined);
}

const TWO_EQUALITIES = "SPARQL 1.2 compares the parts of triple terms both by = and by sameValue";

/** Part by part. The two definitions differ on NaN, and on an error beside parts that differ. */
function equalTriples(left: Term, right: Term): Value {
  const [a, b] = [partsOf(left), partsOf(right)];
  const areNaN = [a, b].every(([, , object]) => Number.isNaN(numericOf(object)?.number));
  const objects = areNaN ? openTruth(FALSE, TWO_EQUALITIES, TRUE) : equal(a[2], b[2]);
  if (a[0] === b[0] && a[1] === b[1]) return objects;
  return isOpen(objects) && objects.samples?.includes(undefined) ? openTruth(FALSE, TWO_EQUALITIES, undefined) : FALSE;
}

export function equal(left: Term, right: Term): Value {
  const [a, b] = [literalOf(left), literalOf(right)];
  if (!a || !b)
    return isTripleTerm(left) && isTripleTerm(right) ? equalTriples(left, right) : booleanTerm(left === right);
  if (left === right && !("number" in a)) return TRUE;
  const byValue = onOneScale(a, b, (order) => order === 0);
  if (byValue) return byValue;
  // RDFterm-equal is a type error for two literals that differ. A store that knows their values may say that they do.
  const tagged = [a, b].some((one) => one.kind === "string" && one.language);
  const alike = a.kind === b.kind || a.kind === "other" || b.kind === "other";
  const known = tagged || (a.kind !== "other" && b.kind !== "other");
  return openTruth(known ? FALSE : undefined, EXTENDED_EQUALITY, FALSE, undefined, tagged || !alike ? FALSE : TRUE);
}

export function ordering(name: string, holds: (order: number) => boolean): (left: Term, right: Term) => Value {
  const why = extension(name);
  return (left, right) =>
    onOneScale(literalOf(left), literalOf(right), holds) ?? openTruth(undefined, why, ...ANY_TRUTH);
}

const NO_LONGER_TRUE = "a tagged string or an ill-typed literal has a truth value in SPARQL 1.1, but not in 1.2";

/** The effective boolean value: https://www.w3.org/TR/sparql11-query/#ebv */
export function truthOf(term: Plain): Value {
  if (term === TRUE || term === FALSE || term === undefined) return term;
  const literal = literalOf(term);
  if (!literal) return undefined;
  if (literal.kind === "boolean") return booleanTerm(literal.truth);
  if (literal.kind === "string") {
    const truth = booleanTerm(literal.text !== "");
    return literal.language ? openTruth(truth, NO_LONGER_TRUE, undefined) : truth;
  }
  if ("number" in literal)
    return booleanTerm("exact" in literal ? literal.exact.digits !== 0n : Boolean(literal.number));
  return ["boolean", ...NUMERIC_TYPES].includes(xsdTypeOf(term) ?? "")
    ? openTruth(FALSE, NO_LONGER_TRUE, undefined)
    : undefined;
}
