import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import type { Quad } from "@rdfjs/types";
import { JsonLdSerializer } from "jsonld-streaming-serializer";
import { type Term, termToId } from "n3";
import { abbreviate, expand, PREFIXES } from "../../evidence/vocabulary.js";
import { grouped } from "../../grouped.js";

/** Each statement once. The serialiser needs each subject's together, and within them each predicate's. */
function* inOrder(quads: readonly Quad[]): Generator<Quad> {
  for (const own of grouped(quads, ({ subject }) => termToId(subject as Term)).values()) {
    for (const alike of grouped(own, ({ predicate }) => predicate.value).values())
      yield* new Map(alike.map((quad) => [termToId(quad.object as Term), quad])).values();
  }
}

/** Triples as flattened JSON-LD with an inline context. Numbers, dates and strings keep their exact text. */
export async function jsonLdOf(quads: readonly Quad[]): Promise<string> {
  const terms = quads.flatMap(({ subject, predicate, object }) => [
    subject,
    predicate,
    object.termType === "Literal" ? object.datatype : object,
  ]);
  const iris = [...new Set(terms.map(({ value }) => value))];
  // JSON-LD would read the IRI <unit:x> as a prefixed name, and the prefixed name unit://x as an IRI.
  const prefixes = Object.entries(PREFIXES).filter(
    ([prefix, namespace]) => !iris.some((iri) => iri.startsWith(`${prefix}:`) || iri.startsWith(`${namespace}//`)),
  );
  const useRdfType = quads.some(
    ({ predicate, object }) => object.termType === "Literal" && predicate.value === expand("rdf:type"),
  );
  const context = Object.fromEntries(prefixes);
  const written = await text(Readable.from(inOrder(quads)).compose(new JsonLdSerializer({ context, useRdfType })));
  // It leaves literals in their long form, and they are most of a report's file.
  return JSON.stringify(JSON.parse(written), (_, value) => {
    if (value?.["@value"] === undefined || value["@language"]) return value;
    if (!value["@type"]) return value["@value"];
    const name = abbreviate(value["@type"]);
    return Object.hasOwn(context, name.replace(/:.*/, "")) ? { ...value, "@type": name } : value;
  });
}
