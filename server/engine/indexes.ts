import { LRUCache } from "lru-cache";
import type { Catalogue, OnProgress } from "../../src/evidence/catalogue.js";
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
  private readonly whole: LedgerIndex;
  private readonly closures = new LRUCache<string, LedgerIndex>({
    max: KEPT_CLOSURES,
    dispose: (index) => index.free(),
  });
  private closuresOf?: Catalogue;

  private readonly store?: Promise<StoreConnection>;

  constructor({ directory, extraQuads, store }: Setup, onDamaged: (file: Damage) => void, onProgress: OnProgress) {
    this.live = new LiveCatalogue(new Ledger(directory), ({ path, reason }) => onDamaged({ path, reason }), onProgress);
    // Only a query's needs among records can be told.
    this.whole = new LedgerIndex(extraQuads ? Infinity : undefined);
    if (extraQuads) this.whole.addQuads(extraQuads);
    this.store =
      store && import("../../src/reporting/store/connection.js").then((it) => new it.StoreConnection(store, directory));
  }

  async open(): Promise<void> {
    await this.live.current();
  }

  /** What answers a job from the records that are in the ledger now. */
  async answererFor(job: Job): Promise<Answerer> {
    const [scope, store] = [job.kind === "select" ? job.scope : undefined, await this.store];
    if (store && !scope) {
      const { answerReport } = await import("../../src/reporting/store/outside-store.js");
      const { answerOwnQuery } = await import("../../src/reporting/store/own-query.js");
      return {
        query: (text, options) => (job.kind === "select" ? answerReport : answerOwnQuery)(store, text, options),
      };
    }
    const catalogue = await this.live.current();
    const noteDamage = (): void => {
      for (const file of catalogue.damaged) this.live.note(file);
    };
    if (scope) {
      const index = await this.closure(catalogue, scope);
      noteDamage();
      return { query: (text, options) => index.query(text, options) };
    }
    this.whole.update(catalogue);
    return {
      query: (text, options) => this.whole.query(text, options),
      prepare: async (text, baseIri) => {
        this.whole.prepare(text, baseIri);
        noteDamage();
      },
    };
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
    if (!store) return LedgerIndex.of(catalogue.closure(nodes), catalogue.onProgress);
    return (await import("../../src/reporting/store/excerpt.js")).closureIn(store, catalogue, nodes);
  }
}
