import type { DatasetCore, Quad, Term } from "@rdfjs/types";
// rdf-ext's index would also load an HTTP client, and take longer than validating a run does.
import DataFactory from "rdf-ext/DataFactory.js";
import DatasetFactory from "rdf-ext/DatasetFactory.js";
import { expand, type Name } from "./vocabulary.js";

// Loading rdf-ext adds over 5% to a command that only reads the ledger, so those look triples up with `Statements`.
export const rdf = new DataFactory();

export function datasetOf(quads: readonly Quad[]): DatasetCore {
  return new DatasetFactory().dataset().addAll(quads);
}

export function objectsOf(dataset: DatasetCore, subject: Term, predicate: Name): Term[] {
  return [...dataset.match(subject, rdf.namedNode(expand(predicate)))].map(({ object }) => object);
}

/** With any object, if none is given. */
export function subjectsOf(dataset: DatasetCore, predicate: Name, object?: Term): Term[] {
  return [...dataset.match(null, rdf.namedNode(expand(predicate)), object)].map(({ subject }) => subject);
}
