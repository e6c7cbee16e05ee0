import type { Catalogue } from "../src/evidence/catalogue.js";
import type { Ledger } from "../src/evidence/ledger.js";
import { StoreConnection } from "../src/reporting/store/connection.js";
import { ROUNDS_NUMBERS, roundsNumbers } from "../src/reporting/store/own-query.js";
import { synchronise } from "../src/reporting/store/sync.js";
import type { Endpoint } from "../src/systems/sparql/endpoint.js";

/** Keeps an outside store up to date for the service, one change after another. */
export class Mirror {
  private readonly store: StoreConnection;
  private latest?: { readonly catalogue: Catalogue; readonly done: Promise<void> };
  private probed = false;

  constructor(
    endpoint: Endpoint,
    ledger: Ledger,
    private readonly warn: (message: string) => void,
  ) {
    this.store = new StoreConnection(endpoint, ledger.directory);
  }

  /** Resolves when the store holds the catalogue. After a failure, the next call tries again. */
  async update(catalogue: Catalogue): Promise<void> {
    if (this.latest?.catalogue !== catalogue)
      this.latest = { catalogue, done: this.send(catalogue, this.latest?.done) };
    const { latest } = this;
    await latest.done.catch((error) => {
      if (this.latest === latest) this.latest = undefined;
      throw error;
    });
  }

  close(): Promise<void> {
    return this.store.close();
  }

  private async send(catalogue: Catalogue, earlier?: Promise<void>): Promise<void> {
    await earlier?.catch(() => {});
    await synchronise(this.store, catalogue);
    if (!this.probed && (await roundsNumbers(this.store))) this.warn(`warning: ${ROUNDS_NUMBERS}`);
    this.probed = true;
  }
}
