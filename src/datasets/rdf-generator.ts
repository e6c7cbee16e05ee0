/* What a generator of RDF gives. Files, hashes, progress and records are made from that by shared code. */
import type { Table } from "apache-arrow";
import type { z } from "zod";
import type { Recipe } from "./dataset.js";

/** Whole lines of N-Triples. Its memory may be used again once the chunk after the next is asked for. */
export interface Chunk {
  readonly bytes: Uint8Array;
  readonly triples: number;
  /** The progress that it adds. */
  readonly steps: number;
}

/** One table of a property graph. */
export interface GraphTable {
  readonly name: string;
  readonly rowsPerGroup: number;
  /** A row group also ends at this size. */
  readonly groupBytes?: number;
  readonly steps: number;
  /** At least one, all with the same schema. */
  batches(advance: (steps: number) => void): Iterator<Table> | AsyncIterator<Table>;
}

export interface RdfGenerator {
  /** Other data never shares it, which the audit would take for one name with two contents. */
  readonly title: string;
  /** Of the files' names. Other data never shares it either. */
  readonly stem: string;
  readonly recipe: Recipe;
  /** Of the N-Triples, roughly. */
  readonly expectedBytes: number;
  /** Default: a third of that. */
  readonly expectedGzipBytes?: number;
  /** Of all chunks together. */
  readonly steps: number;
  /** Lines of `S P O .` with single spaces. No triple comes twice, since a store must count as many as these do. */
  chunks(): Iterable<Chunk>;
  /** Further files of N-Triples, asked for once `chunks` has ended. The content hash does not cover them. */
  readonly companions?: readonly { readonly suffix: string; chunks(): Iterable<Uint8Array> }[];
  /** The vertex table of an IRI, given without brackets. By default `…/Product12` is a Product, and all else a Resource. */
  labelOf?(iri: string): string;
  /** In place of the tables that are made from the triples. */
  tables?(): Promise<readonly GraphTable[]>;
}

/** A generator as the doors know it. It is light, so that `--help` loads no generator's body. */
export interface GeneratorManifest<Schema extends z.ZodObject = z.ZodObject> {
  readonly name: string;
  readonly description: string;
  readonly options: Schema;
  make(options: z.output<Schema>): Promise<RdfGenerator>;
}

export function defineGenerator<Schema extends z.ZodObject>(
  manifest: GeneratorManifest<Schema>,
): GeneratorManifest<Schema> {
  return manifest;
}
