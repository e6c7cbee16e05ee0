import type { Catalogue, OnProgress } from "./catalogue.js";
import { columnsOf } from "./index/columns.js";
import { BYTES_PER_TRIPLE, Excerpt } from "./index/excerpt.js";
import { Graphs, type QueryOptions } from "./index/graphs.js";
import { allRules } from "./index/needs.js";
import { Segments } from "./index/segments.js";
import type { LedgerRecord } from "./record.js";
import type { Select } from "./results.js";
import { stepping } from "./stepping.js";

export { type QueryDataset, type QueryOptions, SHORTCUTS_GRAPH } from "./index/graphs.js";

/** Answers SPARQL on some records or on a whole ledger, each record in its own named graph. The files stay the truth. */
export class LedgerIndex {
  private readonly graphs = new Graphs();
  private excerpt?: Excerpt;

  /** @param smallBytes a ledger up to this size is loaded whole; of a larger one, what each query needs */
  constructor(private readonly smallBytes?: number) {}

  /** An index of some records only, such as a catalogue's closure of a run. */
  static of(records: Iterable<LedgerRecord>, onProgress?: OnProgress): LedgerIndex {
    const index = new LedgerIndex();
    index.graphs.onProgress = onProgress;
    const all = [...records];
    index.graphs.reserve(all.reduce((bytes, { text }) => bytes + text.length, 0) / BYTES_PER_TRIPLE);
    for (const record of stepping(all, "loading records", onProgress)) index.graphs.add([record]);
    const rules = allRules();
    for (const rule of rules) index.graphs.derive(rule, () => rules.filter(({ stage }) => stage < rule.stage));
    index.graphs.show(rules);
    return index;
  }

  /** From now on it answers for the catalogue's records. */
  update(catalogue: Catalogue): void {
    this.graphs.onProgress = catalogue.onProgress;
    if (!this.excerpt) {
      const segments = new Segments(catalogue);
      this.excerpt = new Excerpt(this.graphs, catalogue, (now) => segments.of(now), this.smallBytes);
    }
    this.excerpt.update(catalogue);
  }

  /** Adds graphs that are not records, from N-Quads. */
  addQuads(quads: string): void {
    this.graphs.addQuads(quads, false);
  }

  /** Gives the memory back now: the garbage collector does not see how large a store is. The index is then unusable. */
  free(): void {
    this.graphs.free();
  }

  /** Loads what a query needs. `query` does so by itself: this is for a caller that times the two apart. */
  prepare(text: string, baseIri?: string): void {
    this.excerpt?.cover(text, baseIri);
  }

  /** Runs a query, and returns its serialised results. */
  query(text: string, options: QueryOptions): string {
    this.prepare(text, options.baseIri);
    return this.graphs.query(text, options);
  }

  readonly select: Select = async (query) =>
    JSON.parse(this.query(query, { format: "application/sparql-results+json" }));
}

/** What is derived from the closure of some nodes, as N-Triples. */
export function shortcutsAmong(catalogue: Catalogue, nodes: readonly string[]): string {
  const [records, graphs] = [catalogue.closure(nodes), new Graphs()];
  const columns = columnsOf(records);
  try {
    return new Excerpt(graphs, catalogue.only(nodes, records), () => columns).derived(allRules()).join("");
  } finally {
    graphs.free();
  }
}
