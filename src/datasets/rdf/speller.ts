import type { Quad } from "@rdfjs/types";
import { InputError } from "../../errors.js";
import { tripleTerm } from "../../rdf12-terms.js";
import { fromRdfJs, iri, type Term } from "../../terms.js";
import { TAG } from "./language-tags.js";

export const ABSOLUTE = /^[a-z][a-z\d+.-]*:/i;
const LANG_STRING = "http://www.w3.org/1999/02/22-rdf-syntax-ns#langString";

/** Spells one file's terms as N-Triples, and refuses those that it has no spelling for. */
export class Speller {
  /** The first IRI that held a character which N-Triples forbids. */
  encoded?: Term;

  /**
   * @param scope keeps the file's blank nodes apart from other files'
   * @param rdf12 whether triple terms and text directions are taken
   */
  constructor(
    private readonly name: string,
    private readonly scope: number,
    private readonly rdf12 = false,
  ) {}

  term(term: Quad["object" | "graph"], quad: Quad): Term {
    const { predicate } = quad;
    if (term.termType === "NamedNode") return this.#iri(term.value);
    if (term.termType === "BlankNode") return this.scoped(`_:${term.value}`);
    if (term.termType === "Quad" && this.rdf12)
      return tripleTerm(
        [term.subject, term.predicate, term.object].map((part) => this.term(part as Quad["object"], quad)),
      );
    if (term.termType !== "Literal" || (term.direction && !this.rdf12)) {
      const what = term.termType === "Literal" ? "a text direction" : "a triple term";
      this.#refuse(
        `${what} with <${predicate.value}>, which is RDF 1.2`,
        "convert the data to RDF 1.1, which every store can load",
      );
    }
    if (!term.language) this.#iri(term.datatype.value);
    if (term.language ? !TAG.test(term.language) : term.datatype.value === LANG_STRING) {
      this.#refuse(
        `"${term.language}" for a language tag, with <${predicate.value}>`,
        "write a tag such as en or en-US",
      );
    }
    return term.direction ? `${fromRdfJs(term)}--${term.direction}` : fromRdfJs(term);
  }

  /** For a term that is spelt already. */
  scoped(term: Term): Term {
    return term[0] === "_" ? `${term}.${this.scope}` : term;
  }

  #iri(value: string): Term {
    if (!ABSOLUTE.test(value))
      this.#refuse(`<${value}>, which is no absolute IRI`, "correct it, or give the file a base");
    const term = iri(value);
    if (term.length > value.length + 2) this.encoded ??= term;
    return term;
  }

  #refuse(what: string, fix: string): never {
    throw new InputError(`${this.name} has ${what}`, fix);
  }
}
