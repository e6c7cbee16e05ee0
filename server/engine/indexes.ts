import { LRUCache } from "lru-cache";
import type { Catalogue } from "../../src/evidence/catalogue.js";
import { Ledger } from "../../src/evidence/ledger.js";
import { LedgerIndex } from "../../src/evidence/ledger-index.js";
import { scopeOf } from "../../src/reporting/local.js";
import type { StoreConnection } from "../../src/reporting/store/connection.js";
import { LiveCatalogue } from "../live-catalogue.js";
import type { Answerer, Damage, Job, Setup } from "./messages.js";

/** The reports of one page share a few scopes. */
const KEPT_CLOSURES = 8;

/** An engine's indexes: that of the whole ledger, and those of the closures that it was last asked about. */
export class Indexes {
  private readonly live: LiveCatalogue;
  private readonly whole = new LedgerIndex();
  private readonly closures = new LRUCache<string, LedgerIndex>({
    max: KEPT_CLOSURES,
    dispose: (index) => index.free(),
  });
  private wholeOf?: Catalogue;
  private closuresOf?: Catalogue;

  private readonly store?: Promise<StoreConnection>;

  constructor({ directory, extraQuads, store }: Setup, onDamaged: (file: Damage) => void) {
    this.live = new LiveCatalogue(new Ledger(directory), ({ path, reason }) => onDamaged({ path, reason }));
    if (extraQuads) this.whole.addQuads(extraQuads);
    this.store =
      store && import("../../src/reporting/store/connection.js").then((it) => new it.StoreConnection(store, directory));
  }

  async answererFor(job: Job): Promise<Answerer> {
    const [scope, store] = [job.kind === "select" ? job.scope : undefined, await this.store];
    if (scope || !store) return this.current(scope);
    const { answerReport } = await import("../../src/reporting/store/outside-store.js");
    const { answerOwnQuery } = await import("../../src/reporting/store/own-query.js");
    return { query: (text, options) => (job.kind === "select" ? answerReport : answerOwnQuery)(store, text, options) };
  }

  /** An index that holds the records that are in the ledger now. */
  async current(scope?: readonly string[]): Promise<LedgerIndex> {
    const catalogue = await this.live.current();
    const index = scope ? await this.closure(catalogue, scope) : this.everything(catalogue);
    for (const file of catalogue.damaged) this.live.note(file);
    return index;
  }

  private everything(catalogue: Catalogue): LedgerIndex {
    if (this.wholeOf !== catalogue) this.whole.update(catalogue);
    this.wholeOf = catalogue;
    return this.whole;
  }

  private async closure(catalogue: Catalogue, scope: readonly string[]): Promise<LedgerIndex> {
    if (this.closuresOf !== catalogue) this.closures.clear();
    this.closuresOf = catalogue;
    const nodes = [...new Set(scope)].sort();
    const index = this.closures.get(nodes.join(" ")) ?? (await this.load(catalogue, scopeOf(catalogue, nodes)));
    this.closures.set(nodes.join(" "), index);
    return index;
  }

  private async load(catalogue: Catalogue, nodes: readonly string[]): Promise<LedgerIndex> {
    const store = await this.store;
    if (!store) return LedgerIndex.of(catalogue.closure(nodes));
    return (await import("../../src/reporting/store/excerpt.js")).closureIn(store, catalogue, nodes);
  }
}
