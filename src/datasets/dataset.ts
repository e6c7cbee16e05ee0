import type { GraphFileFormat } from "./graph/read/formats.js";

export type RdfFormatName = "ntriples" | "nquads" | "turtle" | "trig" | "rdfxml" | "jsonld";

/** One file of a dataset. */
export interface DatasetFile {
  /** Absolute. */
  readonly path: string;
  readonly format: RdfFormatName | GraphFileFormat | "tuples";
  readonly compression?: "gzip";
  readonly bytes: number;
  /** Of the file as it lies on disk, in hexadecimal. */
  readonly sha256: string;
}

/** Everything needed to make a generated dataset again, byte for byte. */
export interface Recipe {
  /** As `assay generate` names it. */
  readonly generator: string;
  /** Changes whenever the same parameters would give other data. */
  readonly version: string;
  /** A decimal integer, kept as text so that 64-bit seeds survive. */
  readonly seed: string;
  readonly parameters: Readonly<Record<string, string>>;
  readonly model?: {
    readonly turtle: string;
    /** Of `turtle`, in hexadecimal. */
    readonly sha256: string;
    /** One sentence for each way in which the model differs from the default. */
    readonly departures: readonly string[];
  };
}

/** Data that has been written out and hashed. */
export interface Dataset {
  readonly title: string;
  /** Prefixed by its scheme, such as `rdf1:`. */
  readonly contentHash: string;
  readonly triples: number;
  readonly files: readonly DatasetFile[];
  readonly recipe: Recipe;
}
