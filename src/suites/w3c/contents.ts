import { asWritten } from "../../datasets/rdf/language-tags.js";
import { fromRdfJs12 } from "../../operations/rdf12.js";
import type { Quad } from "../../reference/sparql/dataset.js";
import { fromRdfJs, type RdfJsTerm, type Term } from "../../terms.js";
import type { Checkout } from "./checkout.js";
import type { Source } from "./tests.js";

/** What a store is to hold. */
export interface Contents {
  readonly quads: readonly Quad[];
  /** The same with language tags as they were written, in parts that share no blank node. */
  readonly parts: readonly (readonly Quad[])[];
  /** Named graphs without a triple. */
  readonly empty: readonly Term[];
}

export function contentsFrom(quads: readonly Quad[]): Contents {
  return { quads, parts: quads.length > 0 ? [quads] : [], empty: [] };
}

/** A file that is read twice has other blank nodes each time. */
export async function contentsOf(checkout: Checkout, sources: readonly Source[]): Promise<Contents> {
  const [quads, parts, empty] = [[] as Quad[], [] as Quad[][], [] as Term[]];
  for (const [at, source] of sources.entries()) {
    const labels = new Map<string, Term>();
    const label = (given: string): Term =>
      labels.get(given) ?? (labels.set(given, `_:f${at}b${labels.size}`).get(given) as Term);
    const read = await checkout.quadsOf(source.file);
    const spelt = (spell: (term: RdfJsTerm) => Term): Quad[] => {
      const of = (term: RdfJsTerm): Term =>
        fromRdfJs12(term, (one) => (one.termType === "BlankNode" ? label(one.value) : spell(one)));
      return read.map(({ subject, predicate, object, graph }) => [
        of(subject),
        of(predicate),
        of(object),
        graph.termType === "DefaultGraph" ? source.graph : of(graph),
      ]);
    };
    quads.push(...spelt(fromRdfJs));
    if (read.length > 0) parts.push(spelt(asWritten));
    else if (source.graph) empty.push(source.graph);
  }
  return { quads: [...new Map(quads.map((quad) => [quad.join(" "), quad])).values()], parts, empty };
}

export const namesGraphs = ({ quads, empty }: Contents): boolean => empty.length > 0 || quads.some((quad) => quad[3]);
