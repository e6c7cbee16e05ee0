/* A dataset that is in memory, in the forms in which a store is given one. */

import { mkdir, mkdtemp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { grouped, valueIn } from "../grouped.js";
import { hasBlank, isOfRdf12, leavesOf } from "../rdf12-terms.js";
import type { Quad } from "../reference/sparql/dataset.js";
import { reached } from "../reference/sparql/paths.js";
import type { Term } from "../terms.js";
import type { RdfFile } from "./session.js";

const LINES_AT_ONCE = 10_000;

export const isRdf12 = (quads: readonly Quad[]): boolean => quads.some(([, , object]) => isOfRdf12(object));

/** N-Quads, which is N-Triples where no graph is named. */
export function nQuads(quads: readonly Quad[]): string {
  return quads.map((quad) => `${quad.filter(Boolean).join(" ")} .\n`).join("");
}

export function insertionOf(quads: readonly Quad[]): string {
  const blocks = [...grouped(quads, (quad) => quad[3] ?? "")].map(([graph, own]) => {
    const triples = nQuads(own.map(([subject, predicate, object]) => [subject, predicate, object]));
    return graph ? `GRAPH ${graph} {\n${triples}}\n` : triples;
  });
  return `INSERT DATA {\n${blocks.join("")}}`;
}

const blanksOf = (quad: Quad): Term[] =>
  quad.flatMap((term) => (term && hasBlank(term) ? leavesOf(term).filter(hasBlank) : []));

/** Lists of about this size, for one insertion each. Two requests cannot share a blank node, so no two lists do. */
export function portionsOf(quads: readonly Quad[], size: number): (readonly Quad[])[] {
  if (quads.length <= size) return quads.length > 0 ? [quads] : [];
  const unvisited = new Map<Term, Quad[]>();
  for (const quad of quads) for (const blank of blanksOf(quad)) valueIn(unvisited, blank, () => []).push(quad);
  const linkedTo = (quad: Quad): Quad[] =>
    blanksOf(quad).flatMap((blank) => {
      const sharing = unvisited.get(blank) ?? [];
      unvisited.delete(blank);
      return sharing;
    });
  const portions: Quad[][] = [];
  for (const quad of quads) {
    if (blanksOf(quad).some((blank) => !unvisited.has(blank))) continue;
    if ((portions.at(-1)?.length ?? size) >= size) portions.push([]);
    for (const linked of reached(quad, "zeroOrMore", linkedTo)) portions.at(-1)?.push(linked);
  }
  return portions;
}

function* pieces(quads: readonly Quad[]): Generator<string> {
  for (let at = 0; at < quads.length; at += LINES_AT_ONCE) yield nQuads(quads.slice(at, at + LINES_AT_ONCE));
}

/** Writes the files for a store's loader into a new folder, within this one. */
export async function writeQuads(quads: readonly Quad[], within: string): Promise<RdfFile> {
  await mkdir(within, { recursive: true });
  const folder = await mkdtemp(join(within, "data-"));
  const [unnamed, named] = [quads.filter((quad) => !quad[3]), quads.filter((quad) => quad[3])];
  const file = { path: join(folder, "default.nt"), format: "ntriples", triples: unnamed.length } as const;
  await writeFile(file.path, pieces(unnamed));
  if (named.length === 0) return file;
  const path = join(folder, "named.nq");
  await writeFile(path, pieces(named));
  return {
    ...file,
    named: { path, quads: named.length, graphs: [...new Set(named.flatMap((quad) => quad[3] ?? []))] },
  };
}
