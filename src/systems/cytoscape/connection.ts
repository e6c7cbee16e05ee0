import { z } from "zod";
import { handle, operationsOf } from "../../operations/inva/model.js";
import type { NetworkFiles } from "../../operations/inva/network.js";
import { readNetwork } from "../../operations/inva/network-files.js";
import type { Handlers } from "../../operations/inva/requests.js";
import { unsupported } from "../database/tasks.js";
import type { Explorer } from "../explorer.js";
import { scratchLabel } from "../leftovers.js";
import type { Connection, Disclosure, Recovery } from "../system.js";
import { Tenancy } from "../tenancy.js";
import { CyRestClient, type Rest } from "./client.js";
import { Collection } from "./collection.js";
import { cytoscapeHandlers, UNDIRECTED_ONLY } from "./inva.js";
import { clearOwnNetworks, removeOwnNetworks, requireEmpty } from "./own-networks.js";

/** The least time to allow for a request that is not measured. */
const PATIENCE_SECONDS = 10;
const SOURCES = ["inva", "collection"].map((name) => `src/systems/cytoscape/${name}.ts`);
const ONLY_INVA = "Cytoscape takes part only in INVA";

const versionReply = z.object({ cytoscapeVersion: z.string() });

/** A run's use of a Cytoscape that somebody else started. */
export class CytoscapeConnection implements Connection {
  readonly capabilities = [];
  readonly explorer: Explorer;
  readonly #own = scratchLabel();
  readonly #client: CyRestClient;
  #collection: Collection | undefined;
  readonly #tenancy: Tenancy;

  constructor(
    private readonly name: string,
    restUrl: string,
    leftovers: string,
    public disclosure: Disclosure,
  ) {
    this.#client = new CyRestClient(restUrl);
    const data = { kind: "networks", system: name, restUrl, label: this.#own } as const;
    this.#tenancy = new Tenancy(leftovers, data, this.#client, () => removeOwnNetworks(restUrl, this.#own));
    const operations = operationsOf(this.#handlers(this.#client.within(0)));
    this.explorer = {
      offer: { format: "parquet", operations, undirectedOnly: UNDIRECTED_ONLY, sources: SOURCES },
      load: (files, timeoutSeconds) => this.#fill(files, timeoutSeconds),
      send: async (request, timeoutSeconds) => {
        const rest = this.#client.within(timeoutSeconds);
        const answer = await handle(this.#handlers(rest), request);
        return { answer, seconds: rest.seconds, text: rest.sent.join("\n") };
      },
    };
  }

  /** Reads the version, and refuses a session that is not ours to fill. It writes nothing. */
  async open(timeoutSeconds: number): Promise<this> {
    const rest = this.#client.within(Math.max(timeoutSeconds, PATIENCE_SECONDS));
    const { cytoscapeVersion } = await rest.call("GET", "/version", versionReply);
    await requireEmpty(rest, this.name);
    this.disclosure = { ...this.disclosure, version: cytoscapeVersion };
    return this;
  }

  async load(): Promise<number> {
    return unsupported(ONLY_INVA);
  }

  prepare({ text }: { readonly text: string }): ReturnType<Connection["prepare"]> {
    return { text, rewrites: [], send: async () => unsupported(ONLY_INVA) };
  }

  async clear(timeoutSeconds: number): Promise<void> {
    this.#collection = undefined;
    if (this.#tenancy.begun)
      await clearOwnNetworks(this.#client.within(Math.max(timeoutSeconds, PATIENCE_SECONDS)), this.#own);
  }

  async noop(timeoutSeconds: number): Promise<number> {
    const rest = this.#client.within(timeoutSeconds);
    await rest.call("GET", "/version", versionReply);
    return rest.seconds;
  }

  /** An operation that was cut off may have left half of its changes, so the networks go. */
  async recover(timeoutSeconds: number): Promise<Recovery> {
    if (!(await this.#client.settle(Math.max(timeoutSeconds, 1)))) return "busy";
    await this.clear(timeoutSeconds);
    return "emptied";
  }

  stop(): Promise<void> {
    return this.#tenancy.stop();
  }

  keep(): Promise<string> {
    return this.#tenancy.keep();
  }

  #handlers(rest: Rest): Handlers {
    return cytoscapeHandlers(rest, this.#own, () => {
      if (!this.#collection) throw new Error("no network has been loaded");
      return this.#collection;
    });
  }

  async #fill(files: NetworkFiles, timeoutSeconds: number): Promise<number> {
    const network = await readNetwork(files);
    // Somebody may have opened a network since the start.
    await requireEmpty(this.#client.within(timeoutSeconds), this.name);
    await this.#tenancy.begin();
    const rest = this.#client.within(timeoutSeconds);
    this.#collection = await Collection.load(rest, this.#own, network);
    return rest.seconds;
  }
}
