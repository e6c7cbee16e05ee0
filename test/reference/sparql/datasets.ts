import { Parser } from "n3";
import { fromRdfJs12 } from "../../../src/operations/rdf12.js";
import { changed, type Dataset, emptyDataset, type Quad } from "../../../src/reference/sparql/dataset.js";
import { fromRdfJs } from "../../../src/terms.js";

export const PROLOGUE = "PREFIX : <urn:> PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>\n";

export function datasetOf(trig: string): Dataset {
  const quads = new Parser({ blankNodePrefix: "" }).parse(trig).map(({ subject, predicate, object, graph }): Quad => {
    return [fromRdfJs(subject), fromRdfJs(predicate), fromRdfJs12(object), graph.value ? fromRdfJs(graph) : undefined];
  });
  return changed(emptyDataset(), "plus", quads);
}
