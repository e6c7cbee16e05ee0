// Abbreviated triples written out: lists, `[ … ]`, and SPARQL 1.2's reified triples and annotations.
import type * as Syntax from "@traqula/rules-sparql-1-1";

// The trees of 1.2 are those of 1.1, with these additions.
export interface TripleTerm {
  readonly type: "term";
  readonly subType: "triple";
  readonly subject: Written;
  readonly predicate: Syntax.TermIri | Syntax.TermVariable;
  readonly object: Written;
}
type Annotation = Syntax.TripleCollection | { readonly val: Syntax.Term };

export type Written = Syntax.Term | TripleTerm;

type Flat = readonly [subject: Written, predicate: Syntax.TripleNesting["predicate"], object: Written];

const REIFIES = {
  type: "term",
  subType: "namedNode",
  value: "http://www.w3.org/1999/02/22-rdf-syntax-ns#reifies",
} as Syntax.TermIri;

/** The parser lets no path be reified. */
const reifying = (reifier: Written, [subject, predicate, object]: Flat): Flat => [
  reifier,
  REIFIES,
  { type: "term", subType: "triple", subject, predicate: predicate as TripleTerm["predicate"], object },
];

const termOf = (node: Syntax.GraphNode): Written => (node.type === "term" ? node : node.identifier);

/** A triple, and then those that its parts and its annotations stand for. */
function writtenOut(
  triple: Syntax.TripleNesting & { readonly annotations?: readonly Annotation[] },
): [Flat, ...Flat[]] {
  const own: Flat = [termOf(triple.subject), triple.predicate, termOf(triple.object)];
  const nested = [triple.subject, triple.object].filter((node) => node.type === "tripleCollection");
  const annotations = (triple.annotations ?? []).flatMap((one) =>
    "val" in one ? [reifying(one.val, own)] : [reifying(one.identifier, own), ...flatten(one.triples)],
  );
  return [own, ...flatten(nested), ...annotations];
}

export function flatten(triples: Syntax.BasicGraphPattern): Flat[] {
  return triples.flatMap((triple) => {
    if (triple.type !== "tripleCollection") return writtenOut(triple);
    if ((triple.subType as string) !== "reifiedTriple") return flatten(triple.triples);
    // `<< s p o >>` does not assert its triple.
    const [own, ...nested] = writtenOut(triple.triples[0] as Syntax.TripleNesting);
    return [reifying(triple.identifier, own), ...nested];
  });
}
