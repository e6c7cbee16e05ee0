import { expand } from "../../../evidence/vocabulary.js";
import type { Row } from "../../../operations/operation.js";
import { iri, type Term, type Triple } from "../../../terms.js";

export const TYPE = iri(expand("rdf:type"));
export const SUBCLASS = iri("http://www.w3.org/2000/01/rdf-schema#subClassOf");
const SUBPROPERTY = iri("http://www.w3.org/2000/01/rdf-schema#subPropertyOf");

export const HIERARCHY_QUERY = `SELECT ?lower ?link ?upper WHERE {
  VALUES ?link { ${SUBCLASS} ${SUBPROPERTY} } ?lower ?link ?upper FILTER (isIRI(?lower) && isIRI(?upper))
}`;

/** Subclasses and subproperties, and what follows from them: the rules rdfs7 and rdfs9 of RDF 1.1 Semantics. */
export class Hierarchy {
  private readonly parents = new Map<string, Term[]>();

  /** @param rows the answer to `HIERARCHY_QUERY` */
  constructor(rows: readonly Row[] = []) {
    for (const [lower, link, upper] of rows) {
      if (upper) this.parents.set(`${lower} ${link}`, [...(this.parents.get(`${lower} ${link}`) ?? []), upper]);
    }
  }

  /** The triple, and all that it entails. They share its subject. */
  entailed([subject, predicate, object]: Triple): Triple[] {
    return this.above(predicate, SUBPROPERTY).flatMap((property) =>
      (property === TYPE ? this.above(object, SUBCLASS) : [object]).map((value): Triple => [subject, property, value]),
    );
  }

  private above(term: Term, link: Term): Term[] {
    const reached = new Set([term]);
    for (const lower of reached) for (const upper of this.parents.get(`${lower} ${link}`) ?? []) reached.add(upper);
    return [...reached];
  }
}
