/**
 * An RDF term in N-Triples syntax: `<iri>`, `_:label`, `"text"`, `"text"@en` or `"1"^^<datatype>`.
 * Strings are cheap to compare and hash, and are valid as they stand in SPARQL and Turtle.
 */
export type Term = string;

export type Triple = readonly [subject: Term, predicate: Term, object: Term];

export const XSD = "http://www.w3.org/2001/XMLSchema#";

const ESCAPES: Readonly<Record<string, string>> = { '"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r" };

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters that IRIREF forbids
const FORBIDDEN_IN_IRI = /[\u0000- <>"{}|^`\\]/g;

/** An IRI. Characters that could end the term are percent-encoded. */
export function iri(value: string): Term {
  return `<${value.replace(FORBIDDEN_IN_IRI, encodeURIComponent)}>`;
}

/** A plain string, escaped as canonical N-Triples does: quote, backslash and line ends only. */
export function text(value: string): Term {
  return `"${value.replace(/["\\\n\r]/g, (character) => ESCAPES[character] ?? character)}"`;
}

/** A string with a language tag. Tags are case-insensitive, so they are kept in lower case. */
export function tagged(value: string, language: string): Term {
  return `${text(value)}@${language.toLowerCase().replace(/[^a-z0-9-]/g, encodeURIComponent)}`;
}

/** A literal of any datatype. In RDF 1.1 an `xsd:string` is the same term as a plain string. */
export function typed(value: string, datatype: string): Term {
  return datatype === `${XSD}string` ? text(value) : `${text(value)}^^${iri(datatype)}`;
}

export function integer(value: number | bigint): Term {
  return typed(String(value), `${XSD}integer`);
}

/** The parts of an RDF/JS term that decide its identity. */
export interface RdfJsTerm {
  readonly termType: string;
  readonly value: string;
  readonly language?: string;
  readonly datatype?: { readonly value: string };
}

export function fromRdfJs(term: RdfJsTerm): Term {
  if (term.termType === "NamedNode") return iri(term.value);
  if (term.termType === "BlankNode") return `_:${term.value}`;
  if (term.termType !== "Literal") throw new TypeError(`a ${term.termType} is not an RDF 1.1 term`);
  return term.language ? tagged(term.value, term.language) : typed(term.value, term.datatype?.value ?? `${XSD}string`);
}

const UNESCAPED: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f" };

/** A literal's text, without its quotes, escapes, language or datatype. */
export function lexicalForm(literal: Term): string {
  return literal
    .slice(1, literal.lastIndexOf('"'))
    .replace(/\\(u.{4}|U.{8}|.)/g, (_, one: string) =>
      one.length > 1 ? String.fromCodePoint(Number.parseInt(one.slice(1), 16)) : (UNESCAPED[one] ?? one),
    );
}
