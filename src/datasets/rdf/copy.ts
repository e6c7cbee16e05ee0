import { createWriteStream } from "node:fs";
import { appendFile, rename, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Quad } from "@rdfjs/types";
import { InputError } from "../../errors.js";
import type { Term } from "../../terms.js";
import { withScratch } from "../staging.js";
import { Census, type VoidCounts } from "./census.js";
import type { Sources } from "./files.js";
import { asWritten, inLowerCase } from "./language-tags.js";
import { type Plain, readLines } from "./lines.js";
import { RDF_BASE } from "./parsers.js";
import { type Source, TOO_LARGE_FIX, textOf } from "./source.js";
import { Speller } from "./speller.js";

const MAX_TRIPLES = 50_000_000;
/** Parsing goes on while this much waits to be written. */
const WRITE_BYTES = 4 << 20;

/** Distinct statements of one kind, and the file that holds them. */
interface Part {
  readonly path: string;
  /** The same with language tags as the user wrote them, if any has a capital. */
  readonly writtenPath?: string;
  readonly all: number;
  /** What is left if literals of equal value are one term. */
  readonly fewest: number;
}

/** The canonical copy of some files, and how it differs from them. */
export interface Copy {
  /** The default graph, as N-Triples. */
  readonly unnamed: Part;
  /** The named graphs, as N-Quads, if there are any. */
  readonly named?: Part & { readonly graphs: readonly Term[] };
  /** Distinct, in whichever graph. */
  readonly triples: number;
  readonly fewestTriples: number;
  /** Statements that repeated a triple in the same graph. */
  readonly duplicates: number;
  /** Whether a relative IRI was resolved against `RDF_BASE`. */
  readonly usesBase: boolean;
  readonly counts: VoidCounts;
  /** About single files. */
  readonly warnings: readonly string[];
}

export interface CopyOptions {
  readonly out: string;
  /** Gives one term for all the spellings of a literal's value. */
  readonly byValue: (term: Term) => Term;
  readonly signal?: AbortSignal;
  /** In bytes of the uncompressed files. */
  readonly onProgress?: (done: number, total: number) => void;
  readonly maxTriples?: number;
  /** Whether the terms of RDF 1.2 are taken, which few loaders of stores read. */
  readonly rdf12?: boolean;
}

/** Gives a finished file its name in one step, so that a run which is reading an earlier copy is not disturbed. */
async function publish(
  draft: string,
  stem: string,
  extension: string,
  capitals: boolean,
): Promise<Pick<Part, "path" | "writtenPath">> {
  const [path, writtenPath] = [`${stem}.${extension}`, `${stem}.written.${extension}`];
  if (capitals) {
    await writeFile(`${draft}.lower`, inLowerCase(draft));
    await rename(draft, writtenPath);
  }
  await rename(capitals ? `${draft}.lower` : draft, path);
  return { path, ...(capitals && { writtenPath }) };
}

function statementsIn(
  { name, format, plainBytes }: Source,
  text: AsyncIterable<string>,
): AsyncIterable<(Quad | Plain)[]> {
  if (format.title === "N-Triples" || format.title === "N-Quads") return readLines(format.title, text, name);
  return format.read(text, { name, bytes: plainBytes });
}

/** Parses some files, and writes each of their statements once, in the order of first appearance. */
export async function writeCopy(sources: Sources, options: CopyOptions): Promise<Copy> {
  const { name, files } = sources;
  const plainBytes = files.reduce((sum, file) => sum + file.plainBytes, 0);
  const warnings: string[] = [];
  const { maxTriples = MAX_TRIPLES } = options;
  const census = new Census(options.byValue);
  let [statements, read, usesBase, capitals] = [0, 0, false, false];

  const kept = (): number => census.unnamed.all + census.named.all;
  const checkSize = (): void => {
    // A fiftieth of the limit is enough to see that a file is far beyond it.
    const projected = kept() > maxTriples / 50 ? (kept() * plainBytes) / read : 0;
    if (kept() <= maxTriples && projected <= 2 * maxTriples) return;
    const [about, most] = [Number(projected.toPrecision(2)), maxTriples].map((count) => count.toLocaleString("en"));
    throw new InputError(`${name} holds about ${about} triples, and the most is ${most}`, TOO_LARGE_FIX);
  };
  const onRead = (bytes: number): void => {
    read += bytes;
    options.onProgress?.(read, plainBytes);
  };

  /** Gives the default graph, and meanwhile puts the named graphs aside. */
  async function* chunks(aside: string): AsyncGenerator<Uint8Array> {
    let [triples, quads] = ["", ""];
    const flush = async (): Promise<Uint8Array> => {
      const chunk = Buffer.from(triples);
      usesBase ||= [triples, quads].some((lines) => lines.includes(`<${RDF_BASE}`));
      if (quads) await appendFile(aside, quads);
      [triples, quads] = ["", ""];
      return chunk;
    };
    const add = (subject: Term, predicate: Term, object: Term, graph: Term | undefined, written: Term): void => {
      const line = census.add(subject, predicate, object, graph, written);
      if (graph) quads += line;
      else triples += line;
    };
    const addPlain = (terms: Plain, speller: Speller): void => {
      const object = speller.scoped(terms[3]);
      add(speller.scoped(terms[1]), terms[2], object, terms[4] && speller.scoped(terms[4]), object);
    };
    const addQuad = (quad: Quad, speller: Speller): void => {
      const graph = quad.graph.termType === "DefaultGraph" ? undefined : speller.term(quad.graph, quad);
      const [subject, predicate] = [speller.term(quad.subject, quad), speller.term(quad.predicate, quad)];
      const object = speller.term(quad.object, quad);
      const tagged = "language" in quad.object && quad.object.language && !quad.object.direction;
      const written = tagged ? asWritten(quad.object) : object;
      capitals ||= written !== object;
      add(subject, predicate, object, graph, written);
    };
    for (const [index, source] of files.entries()) {
      const [speller, before] = [new Speller(source.name, index, options.rdf12), statements];
      const text = textOf(source, onRead, options.signal);
      for await (const batch of statementsIn(source, text)) {
        for (const statement of batch) {
          if ("subject" in statement) addQuad(statement, speller);
          else addPlain(statement, speller);
        }
        statements += batch.length;
        checkSize();
        if (triples.length + quads.length >= 65536) yield await flush();
      }
      if (statements === before) warnings.push(`${source.name} holds no triples`);
      const { encoded } = speller;
      if (encoded)
        warnings.push(
          `${source.name} has IRIs with characters that no IRI may hold, which were percent-encoded, as in ${encoded}`,
        );
    }
    if (statements === 0) {
      const fix = files[0]?.format.name === "jsonld" ? "give it a @context that defines its keys" : "name another file";
      throw new InputError(warnings.slice(0, 3).join("; "), fix);
    }
    yield await flush();
  }

  const [unnamed, named] = await withScratch(options.out, async (scratch) => {
    const [triples, quads] = [join(scratch, "triples"), join(scratch, "quads")];
    await pipeline(chunks(quads), createWriteStream(triples, { highWaterMark: WRITE_BYTES }));
    const stem = resolve(options.out, sources.sha256);
    return [
      await publish(triples, stem, "nt", capitals),
      census.named.all > 0 ? await publish(quads, stem, "nq", capitals) : undefined,
    ] as const;
  });
  return {
    unnamed: { ...census.unnamed, ...unnamed },
    named: named && { ...census.named, ...named, graphs: [...census.graphs] },
    triples: census.union.all,
    fewestTriples: census.union.fewest,
    duplicates: statements - kept(),
    usesBase,
    counts: census.counts(),
    warnings,
  };
}
