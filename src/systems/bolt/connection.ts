import { messageOf } from "../../errors.js";
import type { Network } from "../../operations/inva/network.js";
import { SystemFailure } from "../../operations/reply.js";
import { LABEL } from "../database/cypher.js";
import { unsupported } from "../database/tasks.js";
import { type NotedLeftover, noteLeftover, scratchLabel } from "../leftovers.js";
import type { Connection, Disclosure, Footprint, GraphFiles, RdfFile, Recovery, StartOptions } from "../system.js";
import type { Ask, BoltClient, BoltResult, BoltServer, Statement } from "./client.js";
import { loadGraph, loadNetwork } from "./load.js";
import { clearOwnData, removeOwnData, requireEmpty } from "./own-data.js";
import type { Product } from "./product.js";
import { BoltQueries } from "./queries.js";

/** How long a write under way may take to end before our data is removed; a later end could bring some back. */
const WRITE_GRACE_SECONDS = 10;

/** A run's use of a Bolt server that somebody else started. */
export class BoltConnection extends BoltQueries implements Connection {
  readonly capabilities = ["cypher"] as const;
  /** There from just before the first write. */
  #note: Promise<NotedLeftover> | undefined;
  #stopped: Promise<void> | undefined;

  constructor(
    private readonly server: BoltServer,
    private readonly client: BoltClient,
    private readonly product: Product,
    private readonly options: StartOptions,
    readonly disclosure: Disclosure,
    private readonly own = scratchLabel(),
  ) {
    super({ name: server.name, product, own, labels: `${LABEL}:${own}`, loader: "bolt/load.ts" });
  }

  async load(files: RdfFile | GraphFiles, timeoutSeconds: number): Promise<number> {
    if (files.format !== "pairs") unsupported(`${this.server.name} loads graphs as pairs, not ${files.format}`);
    this.holds(files.graph);
    return this.#fill(timeoutSeconds, (ask) => loadGraph(ask, this.own, files));
  }

  async clear(): Promise<void> {
    if (this.#note) await clearOwnData(this.client, this.product, this.own);
  }

  async footprint(): Promise<Footprint> {
    return {};
  }

  cpuSeconds(): undefined {
    return undefined;
  }

  /** A request that was cut off may have left half of its changes, so the data goes. */
  async recover(timeoutSeconds: number): Promise<Recovery> {
    if (!(await this.client.settle(Math.max(timeoutSeconds, 1)))) return "busy";
    await this.clear();
    return "emptied";
  }

  stop(): Promise<void> {
    this.#stopped ??= this.#removeAndClose();
    return this.#stopped;
  }

  async keep(): Promise<string> {
    this.#stopped ??= this.client.close(WRITE_GRACE_SECONDS).then(async () => (await this.#note)?.keep());
    await this.#stopped;
    if (!this.#note) return `nothing was written to ${this.server.name}`;
    return `the data stays on ${this.server.name} with the label ${this.own}; \`assay cleanup\` removes it`;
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
    const { name: system, boltUrl, database } = this.server;
    // Somebody may have written since the start.
    await requireEmpty(this.client.within(timeoutSeconds).ask, this.server, this.product);
    if (this.#stopped) throw new SystemFailure("error", `the connection to ${system} has been closed`, "unsettled");
    this.#note ??= noteLeftover(this.options.leftovers, { kind: "nodes", system, boltUrl, database, label: this.own });
    await this.#note;
    const { ask, spent } = this.client.within(timeoutSeconds);
    await this.product.index(ask, this.own);
    await insert(ask);
    return spent();
  }

  async #removeAndClose(): Promise<void> {
    const writesEnded = await this.client.close(this.#note ? WRITE_GRACE_SECONDS : 0);
    const note = await this.#note;
    if (!note) return;
    try {
      await removeOwnData(this.server, this.product, this.own);
      if (!writesEnded) throw new Error("they were removed, but the server may yet apply a write that never ended");
    } catch (error) {
      // If the note cannot be rewritten, it still stands, and counts as let go once this process has ended.
      await note.keep().catch(() => undefined);
      const left = `nodes labelled ${this.own} may be left on ${this.server.name}: ${messageOf(error)}`;
      throw new SystemFailure("error", `${left}; run \`assay cleanup\` to remove them`);
    }
    await note.clear();
  }
}
