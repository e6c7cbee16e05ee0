import { statSync } from "node:fs";
import { InputError } from "../errors.js";
import type { Catalogue } from "./catalogue.js";
import { derivations } from "./derive.js";
import { EmbeddedStore, namedNode } from "./embedded-store.js";
import { type LedgerRecord, niUri } from "./record.js";
import type { Select } from "./results.js";

/** The named graph of the shortcuts that are derived from annotations and activities. */
export const SHORTCUTS_GRAPH = "urn:graph-assay:shortcuts";

/** Oxigraph's WebAssembly build ends at 4 GB, near 14 million triples. A record's triple is about 190 bytes of text. */
const MAX_RECORD_BYTES = 2.4e9;

/** One allocation in 32-bit WebAssembly must stay under 2 GiB. */
const MAX_ALLOCATION = 2.1e9;

/** The graphs that a query sees. Left out, the default graph is the union of all graphs. */
export type QueryDataset =
  "from-query" | { readonly defaultGraphs: readonly string[]; readonly namedGraphs: readonly string[] };

export interface QueryOptions {
  /** The media type of the results. It must suit the query's form. */
  readonly format: string;
  readonly dataset?: QueryDataset;
  readonly baseIri?: string;
}

/** Each growth of WebAssembly memory costs a full garbage collection, so grow it once, by parsing a block of zeros. */
function reserve(bytes: number): void {
  try {
    new EmbeddedStore().load(new Uint8Array(Math.min(bytes, MAX_ALLOCATION)), { format: "nt" });
  } catch {
    // The zeros are not N-Triples. The memory stays grown all the same.
  }
}

/** The ledger's records in Oxigraph, each in its own named graph. The files stay the truth. */
export class LedgerIndex {
  private readonly store = new EmbeddedStore();
  /** The hash of the one record that is loaded for each node. */
  private readonly loaded = new Map<string, string>();

  /** An index of some records only, such as a catalogue's closure of a run. */
  static of(records: Iterable<LedgerRecord>): LedgerIndex {
    const index = new LedgerIndex();
    index.add(records);
    return index;
  }

  /** Loads the catalogue's records that are not loaded yet, drops those that it has lost, and says if there were any. */
  update(catalogue: Catalogue): boolean {
    const lost = [...this.loaded].filter(([node, hash]) => catalogue.entry(node)?.hash !== hash);
    for (const [node, hash] of lost) {
      this.store.update(`DROP SILENT GRAPH <${niUri(hash)}>`);
      this.loaded.delete(node);
    }
    const fresh = catalogue.entries.filter(({ node }) => !this.loaded.has(node));
    const size = (hash: string): number =>
      statSync(catalogue.ledger.recordPath(hash), { throwIfNoEntry: false })?.size ?? 0;
    const bytes = fresh.reduce((sum, { hash }) => sum + size(hash), 0);
    if (bytes > MAX_RECORD_BYTES) {
      throw new InputError(
        `the ledger ${catalogue.ledger.directory} is too large for the embedded store (over ${MAX_RECORD_BYTES / 1e9} GB of records)`,
        "give `assay report`, `query` or `serve` a SPARQL store with --store URL, or report on chosen runs with --run",
      );
    }
    if (this.loaded.size === 0 && bytes > 1e7) reserve(Math.ceil(bytes * 1.8));
    const before = this.loaded.size;
    this.add(catalogue.readEach(fresh));
    if (lost.length > 0 && this.loaded.size === before) this.deriveShortcuts();
    return lost.length > 0 || this.loaded.size > before;
  }

  /** Adds graphs that are not records, from N-Quads. */
  addQuads(quads: string): void {
    this.store.load(quads, { format: "nq" });
  }

  /** Gives the memory back now: the garbage collector does not see how large a store is. The index is then unusable. */
  free(): void {
    (this.store as EmbeddedStore & { free(): void }).free();
  }

  /** Runs a query, and returns its serialised results. */
  query(text: string, { format, dataset, baseIri }: QueryOptions): string {
    // The union option overrides FROM, so it is only for queries that name no dataset.
    const graphs =
      dataset === undefined
        ? { use_default_graph_as_union: true }
        : dataset !== "from-query" && {
            default_graph: [...new Set(dataset.defaultGraphs)].map((graph) => namedNode(graph)),
            named_graphs: [...new Set(dataset.namedGraphs)].map((graph) => namedNode(graph)),
          };
    return this.store.query(text, { results_format: format, base_iri: baseIri, ...graphs }) as string;
  }

  readonly select: Select = async (query) =>
    JSON.parse(this.query(query, { format: "application/sparql-results+json" }));

  private add(records: Iterable<LedgerRecord>): void {
    const { loaded } = this;
    const before = loaded.size;
    for (const { node, hash, text } of records) {
      if (loaded.has(node)) continue;
      // Bytes, a record at a time: a third quicker than one stream of N-Quads text.
      this.store.load(Buffer.from(text), { format: "nt", to_graph_name: namedNode(niUri(hash)), lenient: true });
      loaded.set(node, hash);
    }
    if (loaded.size > before) this.deriveShortcuts();
  }

  private deriveShortcuts(): void {
    this.store.update(`DROP SILENT GRAPH <${SHORTCUTS_GRAPH}>`);
    for (const stage of derivations()) {
      const triples = stage.map((query) => this.query(query, { format: "application/n-triples" }));
      this.store.load(triples, { format: "nt", to_graph_name: namedNode(SHORTCUTS_GRAPH), lenient: true });
    }
  }
}
