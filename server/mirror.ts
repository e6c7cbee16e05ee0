import type { Catalogue, OnProgress } from "../src/evidence/catalogue.js";
import type { Ledger } from "../src/evidence/ledger.js";
import type { Store } from "../src/reporting/store/connection.js";
import { StoreConnection } from "../src/reporting/store/connection.js";
import { ROUNDS_NUMBERS, roundsNumbers } from "../src/reporting/store/own-query.js";
import { synchronise } from "../src/reporting/store/sync.js";

/** Keeps an outside store up to date for the service, one change after another. */
export class Mirror {
  private readonly store: StoreConnection;
  private latest?: { readonly catalogue: Catalogue; readonly done: Promise<void> };
  private probed = false;

  constructor(
    endpoint: Store,
    ledger: Ledger,
    private readonly warn: (message: string) => void,
    private readonly onProgress: OnProgress,
  ) {
    this.store = new StoreConnection(endpoint, ledger.directory);
  }

  /** Resolves when the store holds the catalogue. After a failure, the next call tries again. */
  async update(catalogue: Catalogue): Promise<void> {
    if (this.latest?.catalogue !== catalogue) this.latest = { catalogue, done: this.send(catalogue, this.latest) };
    const { latest } = this;
    await latest.done.catch((error) => {
      if (this.latest === latest) this.latest = undefined;
      throw error;
    });
  }

  close(): Promise<void> {
    return this.store.close();
  }

  private async send(catalogue: Catalogue, earlier?: Mirror["latest"]): Promise<void> {
    await earlier?.done.catch(() => {});
    // Its stages tell no end of their own.
    await synchronise(this.store, catalogue, this.onProgress, earlier?.catalogue).finally(() =>
      this.onProgress("", 0, 0),
    );
    if (!this.probed && (await roundsNumbers(this.store))) this.warn(`warning: ${ROUNDS_NUMBERS}`);
    this.probed = true;
  }
}
