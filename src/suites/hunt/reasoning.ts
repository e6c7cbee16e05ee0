/* The statements on which a store reasons, and the parts of a query that show what it has derived. */
import type { Node } from "../../reference/sparql/algebra.js";
import type { Quad } from "../../reference/sparql/dataset.js";
import { complaintAbout, parseSparql } from "../../reference/sparql/parser/parse.js";
import { SCHEMA, termOf } from "../../reference/sparql/rdfs.js";
import { within } from "../../reference/sparql/variables.js";
import type { Term } from "../../terms.js";

const terms = (names: string): Term[] => names.split(" ").map(termOf);
const [TYPE, SAME_AS, INVERSE, THING] = terms("rdf:type owl:sameAs owl:inverseOf owl:Thing");
const KINDS = terms("owl:TransitiveProperty owl:SymmetricProperty");
const SIGNATURES = terms("rdfs:domain rdfs:range");
const OWL = termOf("owl:").slice(0, -1);

const isOwlSchema = ([, predicate, object]: Quad): boolean =>
  predicate === INVERSE || (predicate === TYPE && KINDS.includes(object));

/** Whether one of the reference's rules of OWL starts from a statement. */
export const isOwlPremise = (quad: Quad): boolean => quad[1] === SAME_AS || isOwlSchema(quad);

export const isSchema = (quad: Quad): boolean => SCHEMA.includes(quad[1]) || isOwlSchema(quad);

/** False where stores that apply the hierarchies and those rules can still differ: on domains, ranges and the rest of OWL. */
export function isWithinRules(quad: Quad): boolean {
  const [, predicate, object] = quad;
  if (isOwlPremise(quad)) return true;
  return !SIGNATURES.includes(predicate) && !predicate.startsWith(OWL) && (object === THING || !object.startsWith(OWL));
}

/** A query for each of a query's triple patterns that names something. Whatever else a store entails, it must have their rows. */
export function patternsOf(text: string): string[] {
  const query = complaintAbout(text) ? undefined : parseSparql(text).query;
  if (!query) return [];
  const spelt = (node: Node, name: string): string => (typeof node === "number" ? name : node);
  const patterns = within(query.select).flatMap((part) => {
    if (typeof part !== "object" || part.type !== "triple") return [];
    const nodes = [spelt(part.subject, "?s"), spelt(part.predicate, "?p"), spelt(part.object, "?o")].join(" ");
    return nodes === "?s ?p ?o" ? [] : `SELECT * { ${nodes} }`;
  });
  return [...new Set(patterns)];
}
