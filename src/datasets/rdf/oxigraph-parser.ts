import type { Quad, Term } from "@rdfjs/types";
import { DataFactory } from "n3";
import { XSD } from "../../terms.js";
import { caseKeeping } from "./language-tags.js";
import { RDF_BASE } from "./parsers.js";

const BATCH = 1000;
const STRING = DataFactory.namedNode(`${XSD}string`);

/** Oxigraph's terms live in its WebAssembly heap, and each getter makes another. */
function release(value: object): void {
  (value as { free(): void }).free();
}

/** The parser puts a language tag in lower case, and takes the empty one for a tag, so it is given their bytes. */
export const veiledTag = (tag: string): string => `x${Buffer.from(tag).toString("hex")}`;

function copied<Kind extends Term>(term: Kind): Kind {
  try {
    const { termType, value } = term;
    if (termType === "NamedNode") return DataFactory.namedNode(value) as Term as Kind;
    if (termType === "BlankNode") return DataFactory.blankNode(value) as Term as Kind;
    if (termType === "DefaultGraph") return DataFactory.defaultGraph() as Term as Kind;
    if (termType !== "Literal") return { termType } as Kind;
    const { language, direction, datatype } = term as Term & { termType: "Literal" };
    const tag = Buffer.from(language.slice(1), "hex").toString();
    const type = copied(datatype);
    return { termType, value, language: tag, direction, datatype: language && !tag ? STRING : type } as Kind;
  } finally {
    release(term);
  }
}

/**
 * Reads RDF/XML with Oxigraph's parser alone: its store would respell literals. Being lenient, it takes the IRIs that
 * N-Triples allows and RFC 3987 does not.
 * @param explain gives the error for a fault that the parser found; one that `text` throws is passed on
 */
export async function* parsedByOxigraph(
  text: AsyncIterable<string>,
  explain: (error: unknown) => Error,
  base = RDF_BASE,
): AsyncGenerator<Quad[]> {
  const { parse } = await import("oxigraph");
  const failures: unknown[] = [];
  async function* input(): AsyncGenerator<string> {
    try {
      for await (const piece of text) if (piece) yield piece;
    } catch (error) {
      failures.push(error);
    }
  }
  const [pieces, quads] = [input(), [] as Quad[]];
  try {
    for await (const quad of parse(pieces, { format: "application/rdf+xml", base_iri: base, lenient: true })) {
      const { subject, predicate, object, graph } = quad as Quad;
      quads.push(caseKeeping.quad(copied(subject), copied(predicate), copied(object), copied(graph)));
      release(quad);
      if (quads.length === BATCH) yield quads.splice(0);
    }
  } catch (error) {
    failures.push(explain(error));
  } finally {
    await pieces.return(undefined);
  }
  if (failures.length > 0) throw failures[0];
  yield quads;
}
