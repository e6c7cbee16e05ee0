import { EmbeddedStore, namedNode } from "../embedded-store.js";
import { type LedgerRecord, niUri } from "../record.js";
import { blocking, type OnProgress } from "../stepping.js";
import type { Rule } from "./needs.js";

/** The named graph of the shortcuts that are derived from annotations and activities. */
export const SHORTCUTS_GRAPH = "urn:graph-assay:shortcuts";

/** One allocation in 32-bit WebAssembly must stay under 2 GiB. */
const MAX_ALLOCATION = 2.1e9;
const MEMORY_PER_TRIPLE = 340;
const FEW_TRIPLES = 50_000;

/** The graphs that a query sees. Left out, the default graph is the union of all graphs. */
export type QueryDataset =
  "from-query" | { readonly defaultGraphs: readonly string[]; readonly namedGraphs: readonly string[] };

export interface QueryOptions {
  /** The media type of the results. It must suit the query's form. */
  readonly format: string;
  readonly dataset?: QueryDataset;
  readonly baseIri?: string;
}

/** An embedded store, with a named graph for each record and one for the shortcuts. */
export class Graphs {
  /** Told of each query. */
  onProgress?: OnProgress;
  private store = new EmbeddedStore();
  /** The nodes whose records are there whole. */
  private readonly whole = new Set<string>();
  /** What each rule gives, as N-Triples. */
  private readonly derived = new Map<Rule, string>();
  /** The rules whose triples are in the store. */
  private readonly shown = new Set<Rule>();

  holds(node: string): boolean {
    return this.whole.has(node);
  }

  add(records: Iterable<LedgerRecord>): void {
    for (const { node, hash, text } of records) {
      if (this.whole.has(node)) continue;
      // Bytes, a record at a time: a third quicker than one stream of N-Quads text.
      this.store.load(Buffer.from(text), { format: "nt", to_graph_name: namedNode(niUri(hash)), lenient: true });
      this.whole.add(node);
    }
  }

  addQuads(quads: string, lenient = true): void {
    this.store.load(Buffer.from(quads), { format: "nq", lenient });
  }

  /** Takes out some records, and all that was derived: call it after any change to the ledger. */
  drop(records: readonly Pick<LedgerRecord, "node" | "hash">[]): void {
    for (const { node, hash } of records) {
      this.store.update(`DROP SILENT GRAPH <${niUri(hash)}>`);
      this.whole.delete(node);
    }
    this.hide();
    this.derived.clear();
  }

  /**
   * What a rule gives. It sees the records and what earlier stages derived, and nothing of its own stage or a later one.
   * @param prepare adds what the rule needs, and gives the earlier rules that it reads
   */
  derive(rule: Rule, prepare: () => readonly Rule[]): string {
    const known = this.derived.get(rule);
    if (known !== undefined) return known;
    const earlier = prepare();
    if ([...this.shown].some(({ stage }) => stage >= rule.stage)) this.hide();
    this.show(earlier);
    const triples = this.query(rule.text, { format: "application/n-triples" });
    this.derived.set(rule, triples);
    return triples;
  }

  /** Puts in what some rules have given. */
  show(rules: readonly Rule[]): void {
    const hidden = rules.filter((rule) => !this.shown.has(rule));
    if (hidden.length === 0) return;
    const triples = hidden.map((rule) => this.derived.get(rule) ?? "");
    this.store.load(triples, { format: "nt", to_graph_name: namedNode(SHORTCUTS_GRAPH), lenient: true });
    for (const rule of hidden) this.shown.add(rule);
  }

  shows(rules: readonly Rule[]): boolean {
    return rules.every((rule) => this.shown.has(rule));
  }

  query(text: string, { format, dataset, baseIri }: QueryOptions): string {
    // The union option overrides FROM, so it is only for queries that name no dataset.
    const graphs =
      dataset === undefined
        ? { use_default_graph_as_union: true }
        : dataset !== "from-query" && {
            default_graph: [...new Set(dataset.defaultGraphs)].map((graph) => namedNode(graph)),
            named_graphs: [...new Set(dataset.namedGraphs)].map((graph) => namedNode(graph)),
          };
    const options = { results_format: format, base_iri: baseIri, ...graphs };
    return blocking("answering a query", this.onProgress, () => this.store.query(text, options) as string);
  }

  /** Each growth of WebAssembly memory costs a full garbage collection, so grow it once, by parsing a block of zeros. */
  reserve(triples: number): void {
    if (triples <= FEW_TRIPLES) return;
    try {
      const zeros = new Uint8Array(Math.min(Math.ceil(triples * MEMORY_PER_TRIPLE), MAX_ALLOCATION));
      new EmbeddedStore().load(zeros, { format: "nt" });
    } catch {
      // The zeros are not N-Triples. The memory stays grown all the same.
    }
  }

  /** Begins again with an empty store. What the rules gave is still known. */
  clear(): void {
    this.free();
    this.store = new EmbeddedStore();
    this.whole.clear();
    this.shown.clear();
  }

  free(): void {
    (this.store as EmbeddedStore & { free(): void }).free();
  }

  private hide(): void {
    if (this.shown.size > 0) this.store.update(`DROP SILENT GRAPH <${SHORTCUTS_GRAPH}>`);
    this.shown.clear();
  }
}
