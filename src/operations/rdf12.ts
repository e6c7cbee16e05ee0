/* Reads the terms that RDF 1.2 adds. */
import { tripleTerm } from "../rdf12-terms.js";
import { fromRdfJs, type RdfJsTerm, type Term } from "../terms.js";
import type { TermReaders } from "./answer.js";
import { isObject, jsonTerm } from "./results-json.js";
import type { NestingTerm } from "./results-xml.js";

const PLACES = ["subject", "predicate", "object"] as const;

/** @param spell spells the terms that RDF 1.1 has too */
export function fromRdfJs12(term: RdfJsTerm, spell = fromRdfJs): Term {
  const direction: unknown = Reflect.get(term, "direction");
  if (term.termType === "Quad") return tripleTerm(PLACES.map((place) => fromRdfJs12(Reflect.get(term, place), spell)));
  return direction ? `${spell(term)}--${direction}` : spell(term);
}

/** As SPARQL 1.2 Query Results JSON Format has it. */
function jsonTerm12(variable: string, term: unknown): Term {
  if (!isObject(term)) return jsonTerm(variable, term);
  const { type, value, "its:dir": direction } = term;
  if (type === "triple" && isObject(value))
    return tripleTerm(PLACES.map((place) => jsonTerm12(variable, value[place])));
  if (direction !== "ltr" && direction !== "rtl") return jsonTerm(variable, term);
  return `${jsonTerm(variable, { ...term, datatype: undefined })}--${direction}`;
}

/** The same in the XML format, where a triple has its subject, predicate and object in that order. */
const xmlTerm12: NestingTerm = (type, value, attributes, inner) => {
  if (type !== "triple") return jsonTerm12("", { ...attributes, type, value });
  if (inner.length < PLACES.length) throw new SyntaxError("a <triple> does not hold three terms");
  return tripleTerm(inner.splice(-PLACES.length));
};

export const RDF_12: TermReaders = { json: jsonTerm12, xml: xmlTerm12, rdfJs: (term) => fromRdfJs12(term) };
