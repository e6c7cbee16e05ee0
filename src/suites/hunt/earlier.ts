/* Cases that were found before: in the ledger, or in a finding's folder. */
import { readdir, readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { Parser } from "n3";
import { writeCopy } from "../../datasets/rdf/copy.js";
import { hashSources } from "../../datasets/rdf/files.js";
import { InputError } from "../../errors.js";
import { Catalogue } from "../../evidence/catalogue.js";
import { findingsOf } from "../../evidence/findings.js";
import type { Ledger } from "../../evidence/ledger.js";
import { open } from "../../evidence/rdf.js";
import { DEFAULT, graphOf, type Quad } from "../../reference/sparql/dataset.js";
import { byValue } from "../../reference/sparql/literals.js";
import { loadDataset } from "../../reference/sparql/load.js";
import { fromRdfJs } from "../../terms.js";
import { type Case, SMALL_QUADS } from "./case.js";
import { manifest } from "./manifest.js";

type Named = Case & { readonly name: string };

/** The small findings of all hunts that have not been retracted, on any system. */
export async function earlierFindings(ledger: Ledger): Promise<Named[]> {
  const catalogue = await Catalogue.open(ledger);
  const runs = catalogue.runs().flatMap((run) => (run.suite === manifest.name && catalogue.read(run)) || []);
  const findings = new Map(runs.flatMap((run) => findingsOf(open(run))).map(({ name, blobs }) => [name, blobs]));
  return [...findings].flatMap(([name, { data, query, update = query }]) => {
    if (!data || !update) return [];
    const parsed = new Parser({ format: "N-Quads", blankNodePrefix: "" }).parse(ledger.readBlob(data).toString());
    const quads = parsed.map(
      ({ subject, predicate, object, graph }): Quad => [
        fromRdfJs(subject),
        fromRdfJs(predicate),
        fromRdfJs(object),
        graph.value ? fromRdfJs(graph) : undefined,
      ],
    );
    return quads.length <= SMALL_QUADS ? { name, quads, text: ledger.readBlob(update).toString() } : [];
  });
}

export async function caseInFolder(folder: string, scratch: string, signal: AbortSignal): Promise<Named> {
  const names = await readdir(folder, { recursive: true }).catch(() => []);
  const data = names.find((name) => /^data\.n[tq]$/.test(name));
  const request = [".ru", ".rq"].flatMap((ending) =>
    names.filter((name) => name.startsWith("queries") && name.endsWith(ending)),
  )[0];
  if (!data || !request) {
    throw new InputError(
      `${folder} has no ${data ? "SPARQL request in queries/" : "data.nt or data.nq"}`,
      "give a folder that `assay findings` wrote",
    );
  }
  const { unnamed, named } = await writeCopy(await hashSources([join(folder, data)], { signal }), {
    out: scratch,
    byValue,
    signal,
  });
  const dataset = loadDataset(unnamed.path, named?.path);
  const quads = [DEFAULT, ...dataset.named.keys()].flatMap((graph): Quad[] => {
    const triples = graphOf(dataset, graph).triples();
    return graph === DEFAULT ? triples : triples.map((triple) => [...triple, graph]);
  });
  return { name: basename(folder), quads, text: await readFile(join(folder, request), "utf8") };
}
