import { setTimeout as sleep } from "node:timers/promises";
import type { Capability, Request } from "../../operations/operation.js";
import { SystemFailure } from "../../operations/reply.js";
import { iri } from "../../terms.js";
import { type NotedLeftover, noteLeftover, scratchGraph } from "../leftovers.js";
import type {
  Connection,
  Disclosure,
  Footprint,
  GraphFiles,
  PreparedRequest,
  RdfFile,
  Recovery,
  StartOptions,
} from "../system.js";
import { BATCH_TRIPLES } from "./batches.js";
import { SparqlClient } from "./client.js";
import { discloseEndpoint, type Endpoint, publicUpdateUrl } from "./endpoint.js";
import { probeGraphStore } from "./graph-store-probe.js";
import { loadOverHttp, rdfFileOf } from "./load.js";
import { dropGraph, isEmpty, leftBehind, removeGraph } from "./own-graph.js";
import { heedsProtocol, probeWrites, type Ways, WriteRefused, waysFor } from "./probes.js";
import { proxySetting } from "./proxy.js";
import { scopeRequest } from "./scope.js";

/** How long a write under way may take to end before the graph is dropped; a later end could bring it back. */
const WRITE_GRACE_SECONDS = 10;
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
  #note: NotedLeftover | undefined;
  #disclosure: Disclosure;
  #ways: Ways = {};
  #baselineSeconds = 0;
  #loaded = false;
  #busy = false;
  #stopped: Promise<void> | undefined;

  constructor(
    private readonly endpoint: Endpoint,
    private readonly options: StartOptions,
  ) {
    this.#own = options.preloaded ? undefined : scratchGraph();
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
  async open(): Promise<void> {
    const { signal, timeoutSeconds, leftovers } = this.options;
    const interrupt = (): void => void this.#client.close(this.#graceSeconds);
    signal.throwIfAborted();
    signal.addEventListener("abort", interrupt);
    try {
      await this.noop(timeoutSeconds);
      if (this.endpoint.cancelsOnDisconnect) this.#baselineSeconds = await this.#medianNoop(timeoutSeconds);
      if (this.#own) {
        const place = { system: this.endpoint.name, updateUrl: publicUpdateUrl(this.endpoint) };
        this.#note = await noteLeftover(leftovers, { kind: "graph", graph: this.#own, ...place });
        this.#ways = await probeWrites(this.#client, this.#own, timeoutSeconds);
        if (this.endpoint.graphStoreUrl) await probeGraphStore(this.#client, this.#own, timeoutSeconds);
      } else if (this.endpoint.graph) {
        this.#ways = { byProtocol: await heedsProtocol(this.#client, this.endpoint.graph, timeoutSeconds) };
      }
      signal.throwIfAborted();
      const settings = { ...this.#settings(), ...proxySetting(this.endpoint) };
      const { detours, server } = this.#client;
      this.#disclosure = discloseEndpoint({ ...this.endpoint, ...detours }, { server, settings });
    } catch (error) {
      if (error instanceof WriteRefused) {
        await this.#note?.clear();
        this.#note = undefined;
      }
      await this.stop();
      signal.throwIfAborted();
      throw error;
    } finally {
      signal.removeEventListener("abort", interrupt);
    }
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

  async footprint(): Promise<Footprint> {
    return {};
  }

  cpuSeconds(): undefined {
    return undefined;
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
    this.#stopped ??= this.#dropAndClose();
    return this.#stopped;
  }

  async keep(): Promise<string> {
    this.#stopped ??= this.#client.close(this.#graceSeconds).then(() => this.#note?.keep());
    await this.#stopped;
    if (!this.#own) return `nothing was written to ${this.endpoint.name}`;
    return `the data stays on ${this.endpoint.name} in the graph ${iri(this.#own)}; \`assay cleanup\` drops it`;
  }

  async #dropAndClose(): Promise<void> {
    const writesEnded = await this.#client.close(this.#graceSeconds);
    if (!this.#own || !this.#note) return;
    const { signal, timeoutSeconds } = this.options;
    const interrupted = signal.aborted && !(signal.reason instanceof SystemFailure);
    try {
      await removeGraph(this.endpoint, this.#own, timeoutSeconds, interrupted ? HURRIED_SECONDS : undefined);
      if (!writesEnded) throw new Error("it was dropped, but the store may yet apply a write that never ended");
    } catch (error) {
      // If the note cannot be rewritten, it still stands, and counts as let go once this process has ended.
      await this.#note.keep().catch(() => undefined);
      throw leftBehind(this.endpoint.name, this.#own, error);
    }
    await this.#note.clear();
  }

  get #graceSeconds(): number {
    return Math.min(this.options.timeoutSeconds, WRITE_GRACE_SECONDS);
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
