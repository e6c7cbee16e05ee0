import type { Network } from "../../operations/inva/network.js";
import { LABEL } from "../database/cypher.js";
import { unsupported } from "../database/tasks.js";
import { scratchLabel } from "../leftovers.js";
import type { Connection, Disclosure, GraphFiles, RdfFile, Recovery, StartOptions } from "../system.js";
import { Tenancy } from "../tenancy.js";
import type { Ask, BoltClient, BoltResult, BoltServer, Statement } from "./client.js";
import { loadGraph, loadNetwork } from "./load.js";
import { clearOwnData, removeOwnData, requireEmpty } from "./own-data.js";
import type { Product } from "./product.js";
import { BoltQueries } from "./queries.js";

/** A run's use of a Bolt server that somebody else started. */
export class BoltConnection extends BoltQueries implements Connection {
  readonly capabilities = ["cypher"] as const;
  readonly #tenancy: Tenancy;

  constructor(
    private readonly server: BoltServer,
    private readonly client: BoltClient,
    private readonly product: Product,
    { leftovers }: StartOptions,
    readonly disclosure: Disclosure,
    private readonly own = scratchLabel(),
  ) {
    super({ name: server.name, product, own, labels: `${LABEL}:${own}`, loader: "bolt/load.ts" });
    const { name: system, boltUrl, database } = server;
    const data = { kind: "nodes", system, boltUrl, database, label: own } as const;
    this.#tenancy = new Tenancy(leftovers, data, client, () => removeOwnData(server, product, own));
  }

  async load(files: RdfFile | GraphFiles, timeoutSeconds: number): Promise<number> {
    if (files.format !== "pairs") unsupported(`${this.server.name} loads graphs as pairs, not ${files.format}`);
    this.holds(files.graph);
    return this.#fill(timeoutSeconds, (ask) => loadGraph(ask, this.own, files));
  }

  async clear(): Promise<void> {
    if (this.#tenancy.begun) await clearOwnData(this.client, this.product, this.own);
  }

  /** A request that was cut off may have left half of its changes, so the data goes. */
  async recover(timeoutSeconds: number): Promise<Recovery> {
    if (!(await this.client.settle(Math.max(timeoutSeconds, 1)))) return "busy";
    await this.clear();
    return "emptied";
  }

  stop(): Promise<void> {
    return this.#tenancy.stop();
  }

  keep(): Promise<string> {
    return this.#tenancy.keep();
  }

  protected send(statement: Statement, timeoutSeconds: number): Promise<BoltResult> {
    return this.client.send(statement, timeoutSeconds);
  }

  protected override refusalOf(): string {
    return `what an update makes on ${this.server.name} could not be removed afterwards`;
  }

  protected loadNetwork(network: Network, timeoutSeconds: number): Promise<number> {
    return this.#fill(timeoutSeconds, (ask) => loadNetwork(ask, this.own, network));
  }

  async #fill(timeoutSeconds: number, insert: (ask: Ask) => Promise<void>): Promise<number> {
    // Somebody may have written since the start.
    await requireEmpty(this.client.within(timeoutSeconds).ask, this.server, this.product);
    await this.#tenancy.begin();
    const { ask, spent } = this.client.within(timeoutSeconds);
    await this.product.index(ask, this.own);
    await insert(ask);
    return spent();
  }
}
