import { statSync } from "node:fs";
import { InputError } from "../../errors.js";
import type { Query } from "../../reference/sparql/algebra.js";
import type { Catalogue, Entry } from "../catalogue.js";
import { blocking, stepping } from "../stepping.js";
import type { Column, Columns } from "./columns.js";
import type { Graphs } from "./graphs.js";
import { allRules, type Needs, needsOf, parsed, type Rule } from "./needs.js";

/** Oxigraph's WebAssembly build ends at 4 GB, near 14 million triples. */
const MAX_TRIPLES = 12.6e6;
/** Of a record's text. */
export const BYTES_PER_TRIPLE = 190;
/** Up to this much, loading every record is quicker than loading the parser that tells which are needed. */
const SMALL_BYTES = 4e6;
/** When more records than this come at once, the store begins again and takes only what is asked for. */
const MOST_ADDED = 200;

/** The part of a whole ledger that is in the embedded store. It grows by what each query needs. */
export class Excerpt {
  /** Those that the store has of every record. */
  private readonly columns = new Set<string>();
  private triples = 0;
  private complete = false;
  private small?: boolean;
  /** The query that it was last made ready for. */
  private covered?: string;

  /** @param smallBytes a ledger up to this size is loaded whole */
  constructor(
    private readonly graphs: Graphs,
    private catalogue: Catalogue,
    private readonly columnsOf: (catalogue: Catalogue) => Columns,
    private readonly smallBytes = SMALL_BYTES,
  ) {}

  /** Follows the ledger to another state. */
  update(catalogue: Catalogue): void {
    const before = this.catalogue;
    if (catalogue === before) return;
    [this.catalogue, this.small, this.covered] = [catalogue, undefined, undefined];
    const beyond = (one: Catalogue, other: Catalogue): Entry[] =>
      one.entries.filter(({ node, hash }) => other.entry(node)?.hash !== hash);
    this.graphs.drop(beyond(before, catalogue));
    const fresh = beyond(catalogue, before);
    if (!this.complete && this.columns.size === 0) return;
    if (fresh.length > MOST_ADDED) this.clear();
    else this.load({ columns: [], records: fresh });
  }

  /** Makes the store answer a query as the whole ledger would. */
  cover(text: string, base?: string): void {
    const key = `${base} ${text}`;
    if (key === this.covered || (this.complete && this.graphs.shows(allRules()))) return;
    this.covered = undefined;
    this.small ??= this.bytesOf(this.catalogue.entries, this.smallBytes) <= this.smallBytes;
    const query = this.small ? undefined : parsed(text, base);
    const { rules } = this.provide(query, Infinity);
    this.graphs.show(rules);
    this.covered = key;
  }

  private provide(query: Query | undefined, stages: number): Needs {
    const sources = {
      catalogue: this.catalogue,
      columns: () => this.columnsOf(this.catalogue),
      isLoaded: ({ name }: Column) => this.complete || this.columns.has(name),
      derived: (rules: readonly Rule[]) => this.derived(rules),
    };
    const some = query && needsOf(query, sources, stages);
    const needs = some ?? {
      columns: [],
      records: this.catalogue.entries,
      rules: allRules().filter(({ stage }) => stage < stages),
    };
    if (some) this.derived(needs.rules);
    this.load(needs);
    if (!some) {
      this.complete = true;
      this.derived(needs.rules);
    }
    return needs;
  }

  /** Each rule is evaluated on what it needs, once for each state of the ledger. */
  derived(rules: readonly Rule[]): string[] {
    return rules.map((rule) => this.graphs.derive(rule, () => this.prepareFor(rule)));
  }

  /** Gives the earlier rules that it reads. */
  private prepareFor(rule: Rule): readonly Rule[] {
    if (!this.complete) {
      rule.query ??= parsed(rule.text);
      return this.provide(rule.query, rule.stage).rules;
    }
    const earlier = allRules().filter(({ stage }) => stage < rule.stage);
    this.derived(earlier);
    return earlier;
  }

  private load(needs: Omit<Needs, "rules">): void {
    if (this.complete && needs.columns.length > 0) return;
    const columns = needs.columns.filter(({ name }) => !this.columns.has(name));
    const records = needs.records.filter(({ node }) => !this.graphs.holds(node));
    const loose = (needs.picked?.triples ?? 0) + this.bytesOf(records) / BYTES_PER_TRIPLE;
    const triples = columns.reduce((sum, column) => sum + column.triples, loose);
    if (this.triples + triples > MAX_TRIPLES) {
      if (this.triples === 0 || triples > MAX_TRIPLES) throw this.tooLarge(triples);
      this.clear();
      this.load(needs);
      return;
    }
    const { onProgress } = this.catalogue;
    const from = columns.length > 0 ? this.columnsOf(this.catalogue) : undefined;
    this.triples += triples;
    blocking("loading the index", onProgress, () => {
      this.graphs.reserve(triples);
      for (const quads of from?.quads(columns) ?? []) this.graphs.addQuads(quads);
      for (const quads of needs.picked?.quads ?? []) this.graphs.addQuads(quads);
    });
    for (const { name } of columns) this.columns.add(name);
    if (records.length > 0) this.graphs.add(this.catalogue.readEach(stepping(records, "loading records", onProgress)));
  }

  private clear(): void {
    this.graphs.clear();
    this.columns.clear();
    [this.triples, this.complete] = [0, false];
  }

  /** @param enough it stops counting beyond this */
  private bytesOf(entries: readonly Entry[], enough = Infinity): number {
    let bytes = 0;
    for (const { hash } of entries) {
      if (bytes > enough) break;
      bytes += statSync(this.catalogue.ledger.recordPath(hash), { throwIfNoEntry: false })?.size ?? 0;
    }
    return bytes;
  }

  private tooLarge(triples: number): InputError {
    const millions = (count: number): string => `${(count / 1e6).toFixed(1)} million`;
    return new InputError(
      `the query may match ${millions(triples)} triples of the ledger, and the embedded store holds ${millions(MAX_TRIPLES)}`,
      "name each pattern's predicate and leave out GRAPH, choose runs with --run, or answer from a store with --store oxigraph-server or --store URL",
    );
  }
}
