import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf } from "../../errors.js";
import { checkReply } from "../../operations/check.js";
import type { Request } from "../../operations/operation.js";
import { type Reply, SystemFailure } from "../../operations/reply.js";
import { publicUrl } from "../../secrets/urls.js";
import { type Child, runToEnd } from "../process/child.js";
import { allocatedBytes } from "../process/disk.js";
import type { Supervisor } from "../process/supervisor.js";
import { checkWithheld, NamedGraphs } from "../sparql/named-graphs.js";
import { type Ways, waysFor } from "../sparql/probes.js";
import { HttpFailure } from "../sparql/response.js";
import { scopeRequest } from "../sparql/scope.js";
import { onFreePorts, PortTaken } from "../starting.js";
import type { Footprint, PreparedRequest } from "../system.js";
import { diagnosed, isDiskFull } from "./diagnosis.js";
import type { CommandLine, Values } from "./placeholders.js";
import { DATA, type Recipe, SOME_PORTS, TEMPORARY } from "./recipe.js";
import { Server } from "./server.js";
import { within } from "./stop.js";

/** A connection breaks a moment before the death of its server can be seen. */
const DEATH_NOTICE_MILLISECONDS = 100;
/** The same for a process of ours with gigabytes to give back. */
const SLOW_DEATH_SECONDS = 2;

/** What is the same for every SPARQL server that we start with commands, the user's or our own. */
export abstract class ServerConnection {
  protected server: Server | undefined;
  protected loader: Child | undefined;
  protected ways: Ways | undefined;
  protected loaded = false;
  protected readonly graphs: NamedGraphs;

  constructor(
    protected recipe: Recipe,
    protected readonly supervisor: Supervisor,
    private readonly leftovers: string,
  ) {
    this.graphs = new NamedGraphs(recipe.entry.graph);
  }

  /** Called when a request finds no server. */
  protected abstract absent(): Promise<Server>;

  /** Called before each start. */
  protected async furnish(_values: Values): Promise<void> {}

  /** What to do if it runs out of memory. */
  protected get moreMemory(): string | undefined {
    return undefined;
  }

  /** Of this life of the server. */
  get queryUrl(): string {
    return this.recipe.endpoint(this.server?.values ?? SOME_PORTS).queryUrl;
  }

  prepare(request: Request): PreparedRequest {
    const { graph } = this.recipe.entry;
    checkWithheld(request, this.graphs.withheld);
    const follow = this.graphs.following(request);
    const sent = graph
      ? scopeRequest(request, graph, {
          ...this.waysFor(request),
          named: this.graphs.view,
          unites: this.recipe.builtin,
        })
      : { rewrites: [], ...request };
    let encodedFor = this.server;
    let post = encodedFor?.client.prepare(sent);
    const send = (timeoutSeconds: number): Promise<Reply> =>
      this.attend((server) => {
        if (!post || server !== encodedFor) post = server.client.prepare(sent);
        encodedFor = server;
        const posting = post;
        return follow(server.client, timeoutSeconds, () => posting(timeoutSeconds));
      });
    return { text: sent.text, rewrites: sent.rewrites, send };
  }

  noop(timeoutSeconds: number): Promise<number> {
    return this.attend(({ client }) => client.noop(timeoutSeconds));
  }

  /** Where the server's processes are not known, its load command's memory alone would mislead. */
  usage(): Promise<Footprint> {
    const loader = this.loader?.running && (this.recipe.offline || this.server?.measured) ? this.loader : undefined;
    return this.supervisor.usage([this.server?.measured, loader?.tree].filter((tree) => tree !== undefined));
  }

  processIds(): number[] {
    return this.server?.measured?.pids() ?? [];
  }

  /** Ends the server and leaves its folder. */
  async halt(): Promise<void> {
    await this.server?.halt("discarded");
  }

  stop(): Promise<void> {
    return this.supervisor.stop();
  }

  async keep(): Promise<string> {
    const { recipe, supervisor, server } = this;
    if (!server || server.obituary()) {
      await this.stop();
      return `${recipe.name} could not be kept running, as it was not up.`;
    }
    const directions = await this.directions(server);
    const pid = recipe.builtin && server.measured?.pids()[0];
    await server.keep();
    await supervisor.keep();
    return `${recipe.name} is still running${pid ? ` (pid ${pid})` : ""}: ${directions}. End it with \`assay cleanup\`.`;
  }

  /** How to reach a server that is kept. */
  protected async directions(_kept: Server): Promise<string> {
    return `query it at ${publicUrl(this.queryUrl)}`;
  }

  protected waysFor(request: Request): Ways {
    return waysFor(request, this.ways);
  }

  get dataFolder(): string | undefined {
    return this.recipe.usesDataDir ? join(this.supervisor.folder, DATA) : undefined;
  }

  /** @param logs the names in the data folder that are not data */
  protected async measure(logs?: RegExp): Promise<Footprint> {
    const memory = this.server?.measured?.memory();
    if (!this.dataFolder) return { ...memory };
    const diskBytes = await allocatedBytes(this.dataFolder, logs).catch((error: unknown) => {
      // A container may have written its files as another user.
      if (codeOf(error) !== "EACCES") throw error;
    });
    return { ...memory, ...(diskBytes ? { diskBytes } : {}) };
  }

  /** Ends the server and empties its folders. */
  protected async wipe(): Promise<void> {
    await this.halt();
    this.#assertOpen();
    this.server = undefined;
    this.loaded = false;
    this.graphs.clear();
    await this.supervisor.emptyFolder(DATA);
    await this.supervisor.emptyFolder(TEMPORARY);
  }

  /** Starts the server, on other ports if one is taken, and resolves to the seconds until it was ready. */
  protected launch(): Promise<number> {
    const { recipe, supervisor } = this;
    return onFreePorts(recipe.name, 3, async (ports) => {
      await this.furnish(recipe.values(supervisor.folder, ports));
      this.#assertOpen();
      const server = new Server(recipe, supervisor, ports);
      this.server = server;
      return server.start(this.leftovers).catch(async (error: unknown) => {
        if (!(error instanceof PortTaken)) throw await this.diagnosed(error);
        await server.halt("discarded");
        throw error;
      });
    });
  }

  /** Stops the server as its makers would, and has `start` bring it up on the same data. */
  protected async restart(start: () => Promise<unknown>): Promise<void> {
    const { name, builtin } = this.recipe;
    const killed = await this.server?.halt("wanted");
    if (killed) throw new SystemFailure("error", killed, "unsettled");
    await start();
    if (this.loaded && (await this.says(false))) {
      const advice = builtin ? "" : "; if it keeps its data in memory, set persistent: false";
      throw new SystemFailure("error", `${name} came back empty${advice}`, "unsettled");
    }
  }

  /** Resolves to its seconds. @param watch runs beside it, until it has ended */
  protected async runLoad(
    load: CommandLine,
    values: Values,
    timeoutSeconds: number,
    watch?: (loader: Child) => Promise<void>,
  ): Promise<number> {
    const { recipe } = this;
    const what = `the ${recipe.builtin ? "loader" : "load command"} of ${recipe.name}`;
    const begun = performance.now();
    const child = await this.supervisor.spawn(recipe.command(load, values), (spawned) => spawned);
    this.loader = child;
    const ends = await Promise.allSettled([watch?.(child), runToEnd(child, what, timeoutSeconds)]);
    for (const end of ends) if (end.status === "rejected") throw await this.diagnosed(end.reason);
    return (child.exitedAt - begun) / 1000;
  }

  /** Whether the store says in so many words that it holds triples, or that it holds none. */
  protected async says(holdsTriples: boolean): Promise<boolean> {
    const reply = await this.ask("ASK { ?s ?p ?o }");
    return (
      reply !== undefined && checkReply(reply, "ask", { rule: "boolean", value: holdsTriples }).outcome === "correct"
    );
  }

  /** The query URL may refuse until the load command has made the database. */
  protected async ask(text: string): Promise<Reply | undefined> {
    try {
      return await this.attend(({ client }) => client.send({ form: "ask", text }, this.recipe.startSeconds));
    } catch (error) {
      if (error instanceof HttpFailure && this.recipe.entry.load && !this.recipe.offline) return undefined;
      throw error;
    }
  }

  /** Does some work on the server, and explains a failure by the server's death where it has died. */
  protected async attend<T>(work: (server: Server) => Promise<T>): Promise<T> {
    const server = this.server ?? (await this.absent());
    try {
      return await work(server);
    } catch (error) {
      if (!(error instanceof SystemFailure)) throw error;
      if (error.state === "ready") {
        const blamesItself = error instanceof HttpFailure && error.status >= 500;
        if (!error.exhausted && !(blamesItself && (await isDiskFull(this.supervisor.folder)))) throw error;
        throw await this.diagnosed(new SystemFailure("error", server.explain(error.message), "ready", error.exhausted));
      }
      await sleep(DEATH_NOTICE_MILLISECONDS);
      if (this.recipe.builtin && error.outcome === "error" && !this.supervisor.closed) {
        await within(SLOW_DEATH_SECONDS, async () => server.hasExited);
      }
      const obituary = server.obituary();
      if (!obituary) throw error;
      throw await this.diagnosed(new SystemFailure("error", obituary, "unsettled", server.exhaustion()));
    }
  }

  protected diagnosed(error: unknown): Promise<unknown> {
    return diagnosed(error, this.recipe, this.supervisor.folder, this.moreMemory);
  }

  #assertOpen(): void {
    if (this.supervisor.closed) throw new SystemFailure("error", `${this.recipe.name} has been stopped`, "unsettled");
  }
}
