/* Cases that were found before: in the ledger, or in a finding's folder. */

import { readdir, readFile, stat } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { Parser } from "n3";
import { writeCopy } from "../../datasets/rdf/copy.js";
import { hashSources } from "../../datasets/rdf/files.js";
import { InputError, messageOf } from "../../errors.js";
import { Catalogue } from "../../evidence/catalogue.js";
import { findingsOf } from "../../evidence/findings.js";
import type { Ledger } from "../../evidence/ledger.js";
import { open } from "../../evidence/rdf.js";
import { isRdf12 } from "../../operations/quads.js";
import { fromRdfJs12 } from "../../operations/rdf12.js";
import { TRAIL_FILE, type Trail, trailSchema } from "../../operations/trail.js";
import type { Quad } from "../../reference/sparql/dataset.js";
import { byValue } from "../../reference/sparql/literals.js";
import { loadDataset } from "../../reference/sparql/load.js";
import { complaintAbout } from "../../reference/sparql/parser/parse.js";
import { type Case, casesOf, quadsOf, SMALL_QUADS } from "./case.js";
import { manifest } from "./manifest.js";

/** A file up to this size is read at once, and may be empty. */
const SMALL_BYTES = 2 ** 16;

function parsed(text: string): Quad[] {
  const quads = new Parser({ format: "N-Quads", blankNodePrefix: "" })
    .parse(text)
    .map(
      ({ subject, predicate, object, graph }): Quad => [
        fromRdfJs12(subject),
        fromRdfJs12(predicate),
        fromRdfJs12(object),
        graph.value ? fromRdfJs12(graph) : undefined,
      ],
    );
  return [...new Map(quads.map((quad) => [quad.join(" "), quad])).values()];
}

const needsSparql12 = (text: string): boolean => Boolean(complaintAbout(text)) && !complaintAbout(text, "1.2");

function trailIn(texts: Partial<Record<"trail" | "update" | "query", string>>): Trail {
  const { trail, update = [], query = [] } = texts;
  return trail ? trailSchema.parse(JSON.parse(trail)) : { requests: [update, query].flat() };
}

/** The small findings of all hunts that have not been retracted, on any system. */
export async function earlierFindings(ledger: Ledger): Promise<(Case & { readonly name: string })[]> {
  const catalogue = await Catalogue.open(ledger);
  const runs = catalogue.runs().flatMap((run) => (run.suite === manifest.name && catalogue.read(run)) || []);
  const findings = new Map(runs.flatMap((run) => findingsOf(open(run))).map(({ name, blobs }) => [name, blobs]));
  return [...findings].flatMap(([name, blobs]) => {
    const [data, trail, update, query] = [blobs.data, blobs.trail, blobs.update, blobs.query].map(
      (hash) => hash && ledger.readBlob(hash).toString(),
    );
    if (data === undefined) return [];
    const [one] = casesOf(parsed(data), trailIn({ trail, update, query }));
    return one && one.quads.length <= SMALL_QUADS ? { ...one, name } : [];
  });
}

async function quadsIn(path: string, out: string, signal: AbortSignal): Promise<Quad[]> {
  if ((await stat(path)).size <= SMALL_BYTES) return parsed(await readFile(path, "utf8"));
  const sources = await hashSources([path], { signal });
  const { unnamed, named } = await writeCopy(sources, { out, byValue, signal, rdf12: true });
  return quadsOf(loadDataset(unnamed.path, named?.path));
}

/** A folder's name, and the cases of which one may be its fault. */
export async function casesInFolder(
  folder: string,
  scratch: string,
  signal: AbortSignal,
): Promise<{ name: string; cases: Case[] }> {
  const fix = "give a folder that `assay findings` wrote";
  const [names, queries] = await Promise.all(
    [folder, join(folder, "queries")].map((path) => readdir(path).catch((): string[] => [])),
  );
  const data = names?.find((name) => /^data\.n[tq]$/.test(name));
  const [update, query] = [".ru", ".rq"].map((ending) => queries?.find((name) => name.endsWith(ending)));
  const hasTrail = names?.includes(TRAIL_FILE);
  if (!data || !(hasTrail || update || query))
    throw new InputError(`${folder} has no ${data ? "SPARQL request in queries/" : "data.nt or data.nq"}`, fix);
  const read = async (...path: string[]): Promise<string> => readFile(join(folder, ...path), "utf8");
  try {
    const trail = trailIn({
      trail: hasTrail ? await read(TRAIL_FILE) : undefined,
      update: update && (await read("queries", update)),
      query: query && (await read("queries", query)),
    });
    const quads = await quadsIn(join(folder, data), scratch, signal);
    // A folder of your own queries does not say its version.
    const is12 = !trail.malformed && (isRdf12(quads) || (!hasTrail && trail.requests.some(needsSparql12)));
    const cases = casesOf(quads, is12 ? { ...trail, version: "1.2" } : trail);
    return { name: basename(resolve(folder)), cases };
  } catch (error) {
    signal.throwIfAborted();
    throw error instanceof InputError ? error : new InputError(`cannot read ${folder}: ${messageOf(error)}`, fix);
  }
}
