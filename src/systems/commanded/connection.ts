import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf } from "../../errors.js";
import { checkReply } from "../../operations/check.js";
import type { Capability, Request } from "../../operations/operation.js";
import { type Reply, SystemFailure } from "../../operations/reply.js";
import { publicUrl } from "../../secrets/urls.js";
import { scratchGraph } from "../leftovers.js";
import { type Child, runToEnd } from "../process/child.js";
import { allocatedBytes } from "../process/disk.js";
import { freePorts } from "../process/ports.js";
import type { Supervisor } from "../process/supervisor.js";
import { rdfFileOf } from "../sparql/load.js";
import { checkWithheld, NamedGraphs } from "../sparql/named-graphs.js";
import { probeWrites, type Ways, waysFor } from "../sparql/probes.js";
import { HttpFailure } from "../sparql/response.js";
import { scopeRequest } from "../sparql/scope.js";
import type { Connection, Disclosure, Footprint, GraphFiles, PreparedRequest, RdfFile, Recovery } from "../system.js";
import { discloseServer, type Findings } from "./disclosure.js";
import { loadThroughUrls } from "./load.js";
import type { CommandLine, Values } from "./placeholders.js";
import { DATA, type Recipe, TEMPORARY } from "./recipe.js";
import { Server } from "./server.js";

/** A connection breaks a moment before the death of its server can be seen. */
const DEATH_NOTICE_MILLISECONDS = 100;

/** A server that we start, load and stop with the user's own commands. */
export class CommandedConnection implements Connection {
  readonly capabilities: readonly Capability[];
  readonly reopen?: () => Promise<void>;
  #server: Server | undefined;
  #loader: Child | undefined;
  #findings: Findings | undefined;
  #ways: Ways | undefined;
  readonly #graphs: NamedGraphs;
  #loaded = false;

  constructor(
    private readonly recipe: Recipe,
    private readonly supervisor: Supervisor,
    private readonly leftovers: string,
  ) {
    this.#graphs = new NamedGraphs(recipe.entry.graph);
    const entails = recipe.entry.entailment || recipe.entry.entailmentUrl;
    this.capabilities = ["sparql", "sparql-update", ...(entails ? (["rdfs-entailment"] as const) : [])];
    if (recipe.persistent) this.reopen = () => this.#reopen();
  }

  get entails(): boolean {
    return this.recipe.entry.entailment === "rdfs";
  }

  get disclosure(): Disclosure {
    return discloseServer(this.recipe, this.#findings);
  }

  async load(data: RdfFile | GraphFiles, timeoutSeconds: number): Promise<number> {
    const file = rdfFileOf(data);
    const { entry } = this.recipe;
    const { load } = entry;
    let seconds = 0;
    if (load && this.recipe.offline) {
      await this.#server?.halt("wanted");
      const values = this.recipe.values(this.supervisor.folder, await freePorts(3));
      seconds = (await this.#runLoad(load, values, file, timeoutSeconds)) + (await this.#start());
      await this.#probe();
    } else if (load) {
      seconds = await this.#attend(({ values }) => this.#runLoad(load, values, file, timeoutSeconds));
    }
    const how = { entry, graphs: this.#graphs, insertWhere: this.#ways?.insertWhere };
    seconds += await this.#attend(({ client }) => loadThroughUrls(client, file, how, timeoutSeconds));
    this.#loaded = file.triples > 0;
    return seconds;
  }

  /** Also the first start. A server that is loaded offline stays down until `load`. */
  async clear(): Promise<void> {
    const { name, offline, entry } = this.recipe;
    await this.halt();
    this.#assertOpen();
    this.#server = undefined;
    this.#loaded = false;
    this.#graphs.clear();
    await this.supervisor.emptyFolder(DATA);
    await this.supervisor.emptyFolder(TEMPORARY);
    if (offline) return;
    await this.#start();
    // A store that entails has axioms of its own.
    if (!entry.entailment && (await this.#says(true))) {
      throw new SystemFailure(
        "error",
        `${name} already holds triples when it starts, so nothing was written to it; have it keep its data in ` +
          "{dataDir} or, if its default graph is the union of all graphs, give the entry a graph",
      );
    }
    await this.#probe();
  }

  prepare(request: Request): PreparedRequest {
    const { graph } = this.recipe.entry;
    checkWithheld(request, this.#graphs.withheld);
    const follow = this.#graphs.following(request);
    const sent = graph
      ? scopeRequest(request, graph, { ...waysFor(request, this.#ways), named: this.#graphs.view })
      : { ...request, rewrites: [] };
    let encodedFor = this.#server;
    let post = encodedFor?.client.prepare(sent);
    const send = (timeoutSeconds: number): Promise<Reply> =>
      this.#attend((server) => {
        if (!post || server !== encodedFor) post = server.client.prepare(sent);
        encodedFor = server;
        const posting = post;
        return follow(server.client, timeoutSeconds, () => posting(timeoutSeconds));
      });
    return { text: sent.text, rewrites: sent.rewrites, send };
  }

  noop(timeoutSeconds: number): Promise<number> {
    return this.#attend(({ client }) => client.noop(timeoutSeconds));
  }

  async footprint(): Promise<Footprint> {
    const memory = this.#server?.measured?.memory();
    if (!this.recipe.usesDataDir) return { ...memory };
    const diskBytes = await allocatedBytes(join(this.supervisor.folder, DATA)).catch((error: unknown) => {
      // A container may have written its files as another user.
      if (codeOf(error) !== "EACCES") throw error;
    });
    return { ...memory, ...(diskBytes ? { diskBytes } : {}) };
  }

  /** Where the server's processes are not known, its load command's memory alone would mislead. */
  usage(): Promise<Footprint> {
    const loader = this.#loader?.running && (this.recipe.offline || this.#server?.measured) ? this.#loader : undefined;
    return this.supervisor.usage([this.#server?.measured, loader?.tree].filter((tree) => tree !== undefined));
  }

  processIds(): number[] {
    return this.#server?.measured?.pids() ?? [];
  }

  cpuSeconds(): number | undefined {
    return this.#server?.measured?.cpuSeconds();
  }

  /** We cannot know what a store keeps when it is killed, so even a persistent one starts empty. */
  async recover(): Promise<Recovery> {
    await this.clear();
    return "emptied";
  }

  /** Ends the server and leaves its folder. */
  async halt(): Promise<void> {
    await this.#server?.halt("discarded");
  }

  stop(): Promise<void> {
    return this.supervisor.stop();
  }

  async keep(): Promise<string> {
    const { recipe, supervisor } = this;
    const server = this.#server;
    if (!server || server.obituary()) {
      await this.stop();
      return `${recipe.name} could not be kept running, as it was not up.`;
    }
    await server.keep();
    await supervisor.keep();
    const url = publicUrl(recipe.endpoint(server.values).queryUrl);
    return `${recipe.name} is still running: query it at ${url}. End it with \`assay cleanup\`.`;
  }

  async #start(): Promise<number> {
    const ports = await freePorts(3);
    this.#assertOpen();
    const server = new Server(this.recipe, this.supervisor, ports);
    this.#server = server;
    const seconds = await server.start(this.leftovers);
    // Opens the connection, so that the first sample does not pay for it.
    await this.#ask("ASK {}");
    this.#findings = { server: server.client.server, measured: server.measured !== undefined };
    return seconds;
  }

  async #reopen(): Promise<void> {
    const killed = await this.#server?.halt("wanted");
    if (killed) throw new SystemFailure("error", killed, "unsettled");
    await this.#start();
    if (this.#loaded && (await this.#says(false))) {
      const message = `${this.recipe.name} came back empty; if it keeps its data in memory, set persistent: false`;
      throw new SystemFailure("error", message, "unsettled");
    }
  }

  async #runLoad(load: CommandLine, values: Values, file: RdfFile, timeoutSeconds: number): Promise<number> {
    const command = this.recipe.command(load, { ...values, file: resolve(file.path) });
    const begun = performance.now();
    const child = await this.supervisor.spawn(command, (spawned) => spawned);
    this.#loader = child;
    await runToEnd(child, `the load command of ${this.recipe.name}`, timeoutSeconds);
    return (child.exitedAt - begun) / 1000;
  }

  /** Whether the store says in so many words that it holds triples, or that it holds none. */
  async #says(holdsTriples: boolean): Promise<boolean> {
    const reply = await this.#ask("ASK { ?s ?p ?o }");
    return (
      reply !== undefined && checkReply(reply, "ask", { rule: "boolean", value: holdsTriples }).outcome === "correct"
    );
  }

  /** The query URL may refuse until the load command has made the database. */
  async #ask(text: string): Promise<Reply | undefined> {
    try {
      return await this.#attend(({ client }) => client.send({ form: "ask", text }, this.recipe.startSeconds));
    } catch (error) {
      if (error instanceof HttpFailure && this.recipe.entry.load && !this.recipe.offline) return undefined;
      throw error;
    }
  }

  async #probe(): Promise<void> {
    const { entry, startSeconds } = this.recipe;
    if (!entry.graph) return;
    this.#ways ??= await this.#attend(({ client }) => probeWrites(client, scratchGraph(), startSeconds));
  }

  async #attend<T>(work: (server: Server) => Promise<T>): Promise<T> {
    const server = this.#server;
    if (!server) throw new SystemFailure("error", `${this.recipe.name} is not started until its data is loaded`);
    try {
      return await work(server);
    } catch (error) {
      if (!(error instanceof SystemFailure) || error.state === "ready") throw error;
      await sleep(DEATH_NOTICE_MILLISECONDS);
      const obituary = server.obituary();
      throw obituary ? new SystemFailure("error", obituary, "unsettled", server.exhaustion()) : error;
    }
  }

  #assertOpen(): void {
    if (this.supervisor.closed) throw new SystemFailure("error", `${this.recipe.name} has been stopped`, "unsettled");
  }
}
