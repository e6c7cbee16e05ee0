import { setTimeout as sleep } from "node:timers/promises";
import type { Capability, Request } from "../../operations/operation.js";
import { SystemFailure } from "../../operations/reply.js";
import { scratchGraph } from "../leftovers.js";
import { abortableStart } from "../process/abortable.js";
import type {
  Connection,
  Disclosure,
  GraphFiles,
  PreparedRequest,
  RdfFile,
  Recovery,
  StartOptions,
} from "../system.js";
import { Tenancy, WRITE_GRACE_SECONDS } from "../tenancy.js";
import { BATCH_TRIPLES } from "./batches.js";
import { SparqlClient } from "./client.js";
import { discloseEndpoint, type Endpoint, publicUpdateUrl } from "./endpoint.js";
import { probeGraphStore } from "./graph-store-probe.js";
import { loadOverHttp, rdfFileOf } from "./load.js";
import { dropGraph, isEmpty, removeGraph } from "./own-graph.js";
import { heedsProtocol, probeWrites, type Ways, WriteRefused, waysFor } from "./probes.js";
import { proxySetting } from "./proxy.js";
import { scopeRequest } from "./scope.js";

/** After Ctrl-C somebody is waiting, so a store has less time to show that it still answers. */
const HURRIED_SECONDS = 5;
/** No-ops count as back to their baseline within this factor, plus a millisecond for jitter. */
const IDLE_FACTOR = 2;
const IDLE_JITTER_SECONDS = 0.001;
const IDLE_ATTEMPTS = 10;

/** A run's use of an endpoint that somebody else started. */
export class EndpointConnection implements Connection {
  readonly capabilities: readonly Capability[];
  readonly #client: SparqlClient;
  /** The only graph that we write in; none on a preloaded store. */
  readonly #own: string | undefined;
  readonly #tenancy: Tenancy;
  #disclosure: Disclosure;
  #ways: Ways = {};
  #baselineSeconds = 0;
  #loaded = false;
  #busy = false;

  constructor(
    private readonly endpoint: Endpoint,
    private readonly options: StartOptions,
  ) {
    const graph = scratchGraph();
    this.#own = options.preloaded ? undefined : graph;
    const data = { kind: "graph", graph, system: endpoint.name, updateUrl: publicUpdateUrl(endpoint) } as const;
    const client = { close: (graceSeconds: number) => this.#close(graceSeconds) };
    this.#tenancy = new Tenancy(options.leftovers, data, client, () => this.#remove(graph));
    this.#client = new SparqlClient({ ...endpoint, defaultGraph: this.#own ?? endpoint.graph, proxied: true });
    this.#disclosure = discloseEndpoint(endpoint);
    this.capabilities = [
      "sparql",
      ...(options.preloaded ? [] : (["sparql-update"] as const)),
      ...(endpoint.entailment || endpoint.entailmentUrl ? (["rdfs-entailment"] as const) : []),
    ];
  }

  get entails(): boolean {
    return this.endpoint.entailment === "rdfs";
  }

  get disclosure(): Disclosure {
    return this.#disclosure;
  }

  /** Finds out what the store needs. If that fails or is interrupted, it removes what it wrote. */
  open(): Promise<void> {
    const interrupt = (): Promise<boolean> => this.#close(WRITE_GRACE_SECONDS);
    return abortableStart(
      this.options.signal,
      () => this.#probe(),
      () => this.stop(),
      interrupt,
    );
  }

  /** Named graphs are left out, and `prepare` refuses whatever could see them. */
  async load(data: RdfFile | GraphFiles, timeoutSeconds: number): Promise<number> {
    const file = rdfFileOf(data);
    const graph = this.#writableGraph();
    const how = { graph, graphStore: this.endpoint.graphStoreUrl !== undefined, insertWhere: this.#ways.insertWhere };
    const seconds = file.triples > 0 ? await loadOverHttp(this.#client, file.path, how, timeoutSeconds) : 0;
    this.#loaded = file.triples > 0;
    return seconds;
  }

  async clear(timeoutSeconds: number): Promise<void> {
    this.#loaded = false;
    await dropGraph(this.#client, this.#writableGraph(), timeoutSeconds);
  }

  prepare(request: Request): PreparedRequest {
    const guarded = request.form === "update" && request.user !== "unconfined";
    const graph = guarded ? this.#writableGraph() : (this.#own ?? this.endpoint.graph);
    const sent = graph ? scopeRequest(request, graph, waysFor(request, this.#ways)) : { ...request, rewrites: [] };
    return { text: sent.text, rewrites: sent.rewrites, send: this.#client.prepare(sent) };
  }

  noop(timeoutSeconds: number): Promise<number> {
    return this.#client.noop(timeoutSeconds);
  }

  async recover(timeoutSeconds: number): Promise<Recovery> {
    const settled = await this.#client.settle(timeoutSeconds);
    await this.noop(timeoutSeconds);
    // Nothing will ever tell us that an abandoned request has ended, so `busy` is for good.
    this.#busy ||= !settled && !(this.endpoint.cancelsOnDisconnect && (await this.#backToBaseline(timeoutSeconds)));
    if (this.#busy) return "busy";
    // A store that keeps its data in memory comes back from a crash without it.
    return this.#own && this.#loaded && (await isEmpty(this.#client, this.#own, timeoutSeconds)) ? "emptied" : "intact";
  }

  stop(): Promise<void> {
    return this.#tenancy.stop();
  }

  keep(): Promise<string> {
    return this.#tenancy.keep();
  }

  async #probe(): Promise<void> {
    const { timeoutSeconds } = this.options;
    await this.noop(timeoutSeconds);
    if (this.endpoint.cancelsOnDisconnect) this.#baselineSeconds = await this.#medianNoop(timeoutSeconds);
    if (this.#own) {
      await this.#tenancy.begin();
      this.#ways = await probeWrites(this.#client, this.#own, timeoutSeconds).catch(async (error: unknown) => {
        if (error instanceof WriteRefused) await this.#tenancy.withdraw();
        throw error;
      });
      if (this.endpoint.graphStoreUrl) await probeGraphStore(this.#client, this.#own, timeoutSeconds);
    } else if (this.endpoint.graph) {
      this.#ways = { byProtocol: await heedsProtocol(this.#client, this.endpoint.graph, timeoutSeconds) };
    }
    const settings = { ...this.#settings(), ...proxySetting(this.endpoint) };
    const { detours, server } = this.#client;
    this.#disclosure = discloseEndpoint({ ...this.endpoint, ...detours }, { server, settings });
  }

  #close(graceSeconds: number): Promise<boolean> {
    return this.#client.close(Math.min(this.options.timeoutSeconds, graceSeconds));
  }

  #remove(graph: string): Promise<void> {
    const { signal, timeoutSeconds } = this.options;
    const interrupted = signal.aborted && !(signal.reason instanceof SystemFailure);
    return removeGraph(this.endpoint, graph, timeoutSeconds, interrupted ? HURRIED_SECONDS : undefined);
  }

  #writableGraph(): string {
    if (!this.#own) throw new SystemFailure("unsupported", "nothing is written to a preloaded store");
    return this.#own;
  }

  #settings(): Record<string, string> {
    const { graph, graphStoreUrl } = this.endpoint;
    if (!this.#own) return { load: "preloaded", ...(graph && { graph }) };
    if (graphStoreUrl) return { load: "one Graph Store POST" };
    const form = this.#ways.insertWhere ? "INSERT DATA (INSERT WHERE for blank nodes)" : "INSERT DATA";
    return { load: `${form} in batches of about ${BATCH_TRIPLES} triples` };
  }

  async #medianNoop(timeoutSeconds: number): Promise<number> {
    const times: number[] = [];
    while (times.length < 5) times.push(await this.noop(timeoutSeconds));
    return times.sort((a, b) => a - b)[2] as number;
  }

  async #backToBaseline(timeoutSeconds: number): Promise<boolean> {
    const deadline = performance.now() + timeoutSeconds * 1000;
    const idle = this.#baselineSeconds * IDLE_FACTOR + IDLE_JITTER_SECONDS;
    do {
      if ((await this.#medianNoop(timeoutSeconds)) <= idle) return true;
      await sleep(Math.min(1000, (timeoutSeconds * 1000) / IDLE_ATTEMPTS));
    } while (performance.now() < deadline);
    return false;
  }
}
