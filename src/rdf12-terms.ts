/* The terms that RDF 1.2 adds, spelt as in its N-Triples: `<<( s p o )>>` and `"text"@en--ltr`. */
import type { Term, Triple } from "./terms.js";

const ANGLE = 60;

/** Every cell of an answer is asked this, so it looks at two characters. An IRI has no second `<`. */
export const isTripleTerm = (term: Term | null | undefined): term is `<<(${string}` =>
  typeof term === "string" && term.charCodeAt(1) === ANGLE && term.charCodeAt(0) === ANGLE;

export const isIri = (term: Term): boolean => term.charCodeAt(0) === ANGLE && term.charCodeAt(1) !== ANGLE;

/** `ltr`, `rtl`, or empty for a term without a base direction. */
export const directionOf = (term: Term): string => /"@[\w-]+--(\w+)$/.exec(term)?.[1] ?? "";

export const isOfRdf12 = (term: Term | null): boolean => isTripleTerm(term) || directionOf(term ?? "") !== "";

/** Whether an RDF triple can begin with these. */
export const beginsTriple = (subject: Term, predicate: Term): boolean =>
  (isIri(subject) || subject.startsWith("_:")) && isIri(predicate);

export const tripleTerm = (parts: readonly Term[]): Term => `<<( ${parts.join(" ")} )>>`;

/** Only the object of a triple term can hold a space. */
export function partsOf(term: Term): Triple {
  const [subject = "", predicate = "", ...object] = term.slice("<<( ".length, -" )>>".length).split(" ");
  return [subject, predicate, object.join(" ")];
}

/** The IRIs, blank nodes and literals of a term, in their order. Only the last can be a literal. */
export const leavesOf = (term: Term): Term[] => (isTripleTerm(term) ? partsOf(term).flatMap(leavesOf) : [term]);

export const mapLeaves = (term: Term, map: (leaf: Term) => Term): Term =>
  isTripleTerm(term) ? tripleTerm(partsOf(term).map((part) => mapLeaves(part, map))) : map(term);

/** Whether a term is a blank node, or has one within it. */
export const hasBlank = (term: Term | null | undefined): boolean =>
  isTripleTerm(term) ? partsOf(term).some(hasBlank) : term?.startsWith("_:") === true;
