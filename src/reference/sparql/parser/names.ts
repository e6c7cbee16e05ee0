import type * as Syntax from "@traqula/rules-sparql-1-1";
import { tripleTerm } from "../../../rdf12-terms.js";
import { iri, type Term, tagged, text, typed } from "../../../terms.js";
import { type DatasetClause, type Node, type Slot, Unanswerable } from "../algebra.js";
import { absolute } from "../iri.js";
import type { Written } from "./triples.js";

export interface ParseOptions {
  /** In place of 1.1. A run never asks for it, since `<< … >>` means something else to a store of RDF-star. */
  readonly version?: "1.2";
  readonly base?: string;
  /** Those that the text need not declare. */
  readonly prefixes?: Readonly<Record<string, string>>;
  /** Gives each literal of the text the spelling that it has in the store. */
  readonly spelling?: (term: Term) => Term;
}

/** Something whose meaning SPARQL 1.1 leaves to the store. */
export type Extension = { readonly kind: "service" } | { readonly kind: "function" | "predicate"; readonly iri: Term };

/** What the names in one request stand for: its base, its prefixes and its variables. */
export class Names {
  readonly variables: string[] = [];
  readonly extensions: Extension[] = [];
  readonly iris = new Set<string>();
  readonly version: ParseOptions["version"];
  base: string | undefined;
  /** Why a right store may read the text otherwise. */
  doubt: string | undefined;
  readonly #prefixes: Map<string, string>;
  readonly #slots = new Map<string, Slot>();
  readonly #spelling: (term: Term) => Term;

  constructor(options: ParseOptions) {
    this.#prefixes = new Map(Object.entries(options.prefixes ?? {}));
    this.version = options.version;
    this.base = options.base;
    this.#spelling = options.spelling ?? ((term): Term => term);
  }

  declare(prologue: readonly (Syntax.ContextDefinition | { readonly version: string })[]): void {
    for (const definition of prologue) {
      if ("version" in definition) {
        if (definition.version !== "1.2") this.doubt = "a store may refuse or heed a VERSION other than 1.2";
        continue;
      }
      const { value } = definition.value;
      if (definition.subType === "base") this.base = absolute(value, this.base);
      else this.#prefixes.set(definition.key, absolute(value, this.base) ?? value);
    }
  }

  slot(name: string): Slot {
    if (!this.#slots.has(name)) this.#slots.set(name, this.variables.push(name) - 1);
    return this.#slots.get(name) as Slot;
  }

  /** A variable that the text does not write. */
  hidden(): Slot {
    return this.slot(`.${this.variables.length}`);
  }

  isHidden(slot: Slot): boolean {
    return this.variables[slot]?.startsWith(".") === true;
  }

  iri(name: Syntax.TermIri): string {
    const written = "prefix" in name ? this.#prefixes.get(name.prefix) + name.value.replaceAll("\\", "") : name.value;
    const resolved = absolute(written, this.base);
    if (resolved === undefined) throw new Unanswerable(`the text has the relative IRI <${written}> and no BASE`);
    this.iris.add(resolved);
    return resolved;
  }

  /** Of a term that has no variable. */
  term(term: Written): Term {
    if (term.subType === "variable") throw new TypeError(`?${term.value} is no RDF term`);
    if (term.subType === "triple")
      return tripleTerm([term.subject, term.predicate, term.object].map((part) => this.term(part)));
    if (term.subType === "namedNode") return iri(this.iri(term));
    if (term.subType === "blankNode") return `_:${term.label}`;
    const { value, langOrIri: mark } = term;
    if (mark === undefined) return text(value);
    return typeof mark === "string" ? tagged(value, mark) : this.#spelling(typed(value, this.iri(mark)));
  }

  node(term: Written): Node {
    return term.subType === "variable" ? this.slot(term.value) : this.term(term);
  }

  dataset({ clauses }: Syntax.DatasetClauses): DatasetClause | undefined {
    const of = (type: string): Term[] =>
      clauses.flatMap((one) => (one.clauseType === type ? this.term(one.value) : []));
    return clauses.length > 0 ? { default: of("default"), named: of("named") } : undefined;
  }
}
