import type { DatasetCore, DataFactory as Factory, NamedNode, Quad, Term } from "@rdfjs/types";
import { Parser } from "n3";
import Grapoi from "#bundled/grapoi/Grapoi.js";
import DataFactory from "#bundled/rdf-ext/DataFactory.js";
import type { LedgerRecord } from "./record.js";
import { Triples } from "./triples.js";
import { expand, type Name } from "./vocabulary.js";

const factory = new DataFactory();
factory.init();

/** Its type is RDF/JS's, since an install has no types for what is bundled. */
export const rdf: Factory = factory;

const NAMED = new Map<Name, NamedNode>();

export function named(name: Name): NamedNode {
  return NAMED.get(name) ?? (NAMED.set(name, rdf.namedNode(expand(name))).get(name) as NamedNode);
}

/** The term for an IRI, which may be unknown. */
export function link(iri: string): NamedNode;
export function link(iri: string | undefined): NamedNode | undefined;
export function link(iri: string | undefined): NamedNode | undefined {
  return iri === undefined ? undefined : rdf.namedNode(iri);
}

/** What we use of grapoi, rdf-ext's traverser. */
interface Traverser {
  readonly dataset: DatasetCore;
  readonly terms: Term[];
  readonly values: string[];
  node(term?: Term): this;
  out(predicate?: Term): this;
  in(predicate: Term): this;
  hasOut(predicate: Term): this;
  distinct(): this;
  addOut(predicate: Term, object: Term): this;
  deleteOut(predicate: Term): this;
  rebase(base: Term): this;
  map<Result>(callback: (one: this) => Result): Result[];
  /** Those that led here. */
  quads(): Iterable<Quad>;
}

/** Some nodes of a dataset, from which paths of prefixed names are followed. Literals stay as they were written. */
export class Pointer extends (Grapoi as new (options: object) => Traverser) {
  /** Where the path ends, each node by itself. */
  all(...path: Name[]): Pointer[] {
    return this.to(...path).map((one) => one);
  }

  to(...path: Name[]): Pointer {
    return path.reduce((from, name) => from.out(named(name)), this);
  }

  /** The IRI or text at the end of a path. */
  at(...path: Name[]): string | undefined {
    return this.to(...path).values[0];
  }

  texts(...path: Name[]): string[] {
    return this.to(...path).values.sort();
  }

  number(...path: Name[]): number | undefined {
    const value = this.at(...path);
    return value === undefined ? undefined : Number(value);
  }

  /** The parts that a property leads to, by their `assay:rank`. */
  ranked(name: Name): Pointer[] {
    const parts = this.all(name).map((part) => ({ part, rank: part.number("assay:rank") ?? 0 }));
    return parts.sort((a, b) => a.rank - b.rank).map(({ part }) => part);
  }

  /** The names and values that `settings` made parts of. */
  settings(...path: Name[]): Record<string, string> {
    return Object.fromEntries(this.all(...path).map((part) => [part.at("dcterms:identifier"), part.at("rdf:value")]));
  }

  get iri(): string {
    return this.values[0] ?? "";
  }

  /** The statements about it. */
  get statements(): Quad[] {
    // Grapoi looks through all its nodes to give their dataset.
    const { dataset } = this;
    return this.terms.flatMap((term) => [...dataset.match(term)]);
  }
}

/** @param node without one, it points at every node */
export function pointerIn(quads: Iterable<Quad>, node?: string): Pointer {
  return new Pointer({ dataset: Triples.of(quads), factory: rdf, term: link(node) });
}

/** @throws if the record is not N-Triples */
export function quadsOf(record: LedgerRecord): Quad[] {
  return new Parser({ format: "N-Triples" }).parse(record.text);
}

/** A record's node. */
export function open(record: LedgerRecord): Pointer {
  return openAmong(record.node, [record]);
}

/** A node, from which links lead on through some records. */
export function openAmong(node: string, records: readonly LedgerRecord[]): Pointer {
  return pointerIn(records.flatMap(quadsOf), node);
}
