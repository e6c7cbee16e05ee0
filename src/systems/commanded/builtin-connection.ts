import { rm, stat, symlink, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { joined, pathsOf } from "../../datasets/rdf/joined.js";
import { exhaustionIn } from "../../operations/exhaustion.js";
import type { Capability, Request } from "../../operations/operation.js";
import { type Reply, SystemFailure } from "../../operations/reply.js";
import type { Child } from "../process/child.js";
import { settlesWithin } from "../process/deadline.js";
import type { Supervisor } from "../process/supervisor.js";
import { rdfFileOf } from "../sparql/load.js";
import { type Ways, waysFor } from "../sparql/probes.js";
import { PROTOCOL_GRAPH } from "../sparql/scope.js";
import type { Connection, Disclosure, Footprint, GraphFiles, PreparedRequest, RdfFile, Recovery } from "../system.js";
import { ServerConnection } from "./connection.js";
import {
  type Description,
  discloseStore,
  type Found,
  HOST,
  type Input,
  type Loader,
  recipeOf,
  type Site,
} from "./description.js";
import { isDiskFull } from "./diagnosis.js";
import type { Values } from "./placeholders.js";
import { SOME_PORTS, TEMPORARY } from "./recipe.js";
import type { Server } from "./server.js";

/** The pause between two looks at a loader. It grows, so that a long load is not slowed and still loses little unseen. */
const WATCH = { leastSeconds: 0.025, mostSeconds: 1, share: 0.01 };

/** A built-in store that is started, loaded and stopped as its description says. */
export class BuiltinConnection extends ServerConnection implements Connection {
  readonly capabilities: readonly Capability[] = ["sparql", "sparql-update"];
  #description: Description;
  #opening: Promise<Server> | undefined;
  #found: Found | undefined;
  /** Those whose end we have not seen: requests to this server, and writes to this data. */
  readonly #unended = { requests: new Set<unknown>(), writes: new Set<unknown>() };
  #loaderPeakBytes = 0;
  /** Of all loaders and servers so far, less the servers' starts; and the running server's own count when last read. */
  readonly #cpu: { total?: number; seen?: number } = {};

  /** @param describe for so many bytes of data */
  constructor(
    name: string,
    private readonly describe: (dataBytes: number) => Description,
    supervisor: Supervisor,
    leftovers: string,
  ) {
    const description = describe(0);
    super(recipeOf(name, description, supervisor.folder), supervisor, leftovers);
    this.#description = description;
  }

  get disclosure(): Disclosure {
    return { ...discloseStore(this.#description), ...(this.#found && { indexes: this.#found.indexes }) };
  }

  /** The first start, which shows what the store takes when it is empty. */
  async open(): Promise<void> {
    await this.clear();
    await this.attend(
      async ({ client }) => this.#description.graph && this.graphs.survey(client, this.recipe.startSeconds),
    );
  }

  async fitTo(data: RdfFile | GraphFiles): Promise<void> {
    const { path, named } = rdfFileOf(data);
    const fitted = this.describe((await stat(path)).size + (named ? (await stat(named.path)).size : 0));
    const changed = !isDeepStrictEqual(fitted.disclosure, this.#description.disclosure);
    this.#description = fitted;
    this.recipe = recipeOf(this.recipe.name, fitted, this.supervisor.folder);
    if (changed) await this.open();
  }

  /** The server's start is outside the clock, as it is for a store that is loaded while it runs. */
  async load(data: RdfFile | GraphFiles, timeoutSeconds: number): Promise<number> {
    const file = rdfFileOf(data);
    await this.fitTo(file);
    const { load, graph } = this.#description;
    if (typeof load !== "function") await this.clear();
    this.#unended.writes.add(file);
    // The named graphs are left out if requests could not be given a list of them.
    const input = await this.#inputOf(graph && !this.graphs.admit(file) ? { ...file, named: undefined } : file);
    const seconds =
      typeof load === "function"
        ? await this.attend(({ values }) => load(siteOf(values), input, timeoutSeconds))
        : await this.#runLoader(load, input, timeoutSeconds);
    await rm(input.path, { force: true });
    if (!this.server) await this.#start();
    this.#unended.writes.delete(file);
    this.loaded = file.triples > 0;
    return seconds;
  }

  /** A load is likely to follow, so the server stays down until it is needed. */
  async clear(): Promise<void> {
    this.#retire();
    await this.wipe();
    this.#opening = undefined;
    this.#unended.writes.clear();
  }

  override prepare(request: Request): PreparedRequest {
    const prepared = super.prepare(request);
    const rewrites = prepared.rewrites.filter((rewrite) => rewrite !== PROTOCOL_GRAPH || !this.#description.byProtocol);
    const write = (seconds: number): Promise<Reply> => tracked(this.#unended.writes, prepared.send(seconds));
    return { ...prepared, rewrites, send: request.form === "update" ? write : prepared.send };
  }

  /** The peak is the loader's, if that was higher. */
  async footprint(): Promise<Footprint> {
    // A checkpoint would wait for the requests under way.
    if (this.#unended.requests.size === 0 && !this.server?.hasExited) await this.#checkpoint();
    const footprint = await this.measure(this.#description.logs);
    const peakResidentBytes = Math.max(footprint.peakResidentBytes ?? 0, this.#loaderPeakBytes);
    return { ...footprint, ...(peakResidentBytes > 0 && { peakResidentBytes }) };
  }

  cpuSeconds(): number | undefined {
    const cpu = this.#cpu;
    const now = cpu.seen === undefined ? undefined : this.server?.measured?.cpuSeconds();
    if (now !== undefined) Object.assign(cpu, { total: (cpu.total ?? 0) + now - (cpu.seen ?? now), seen: now });
    return cpu.total;
  }

  async reopen(): Promise<void> {
    await this.#checkpoint();
    this.#retire();
    return this.restart(() => this.#start());
  }

  /** Only a restart is sure to end a runaway query. */
  async recover(): Promise<Recovery> {
    if (this.server && this.#description.survivesKill && this.#unended.writes.size === 0) {
      this.#retire();
      await this.halt();
      try {
        await this.#start();
        return "intact";
      } catch (error) {
        // A crash can leave a database that does not open.
        if (!(error instanceof SystemFailure)) throw error;
      }
    }
    await this.clear();
    return "emptied";
  }

  protected override get moreMemory(): string | undefined {
    return this.#description.moreMemory;
  }

  protected override async furnish(values: Values): Promise<void> {
    await this.#description.furnish?.(siteOf(values));
  }

  protected override waysFor(request: Request): Ways {
    const ways = { byProtocol: true, insertWhere: this.#found?.insertWhere };
    return this.#description.byProtocol ? ways : waysFor(request, ways);
  }

  protected override attend<T>(work: (server: Server) => Promise<T>): Promise<T> {
    return tracked(this.#unended.requests, super.attend(work));
  }

  protected override async directions({ values }: Server): Promise<string> {
    const { graph, login } = this.#description;
    const file = join(this.supervisor.folder, "access.txt");
    if (login) await writeFile(file, login(siteOf(values)), { mode: 0o600 });
    const url = this.queryUrl + (graph ? `?default-graph-uri=${graph}` : "");
    return `query it at ${url}${login ? ` (the update URL and the login are in ${file})` : ""}`;
  }

  protected absent(): Promise<Server> {
    this.#opening ??= this.#start(this.#description.create);
    return this.#opening;
  }

  async #start(create?: Description["create"]): Promise<Server> {
    await this.launch();
    const { recipe, supervisor } = this;
    if (create)
      this.#found = await this.attend(({ values }) => create(siteOf(values), recipe.startSeconds, supervisor));
    // Opens the connection, so that the first sample does not pay for it.
    await this.ask("ASK {}");
    const server = this.server as Server;
    this.#cpu.seen = server.measured?.cpuSeconds();
    return server;
  }

  /** Closes the accounts of a server that is about to end. */
  #retire(): void {
    this.cpuSeconds();
    this.#cpu.seen = undefined;
    this.#loaderPeakBytes = 0;
    this.#unended.requests.clear();
  }

  async #checkpoint(): Promise<void> {
    const { checkpoint } = this.#description;
    if (checkpoint && this.server)
      await this.attend(({ values }) => checkpoint(siteOf(values), this.recipe.startSeconds));
  }

  /** Under a name of ours, which tells the format. A loader would take a label in two files for two blank nodes. */
  async #inputOf(file: RdfFile): Promise<Input> {
    const path = join(this.supervisor.folder, TEMPORARY, file.named ? "load.nq" : "load.nt");
    await rm(path, { force: true });
    await (file.named ? writeFile(path, joined(pathsOf(file))) : symlink(resolve(file.path), path));
    return { path, mediaType: file.named ? "application/n-quads" : "application/n-triples", apart: file };
  }

  async #runLoader({ commands, failsOn }: Loader, { path }: Input, timeoutSeconds: number): Promise<number> {
    const values = this.recipe.values(this.supervisor.folder, Object.values(SOME_PORTS).map(Number));
    await this.furnish(values);
    let seconds = 0;
    for (const command of commands) {
      const watch = (loader: Child): Promise<void> => this.#watch(loader, failsOn);
      seconds += await this.runLoad(command, { ...values, file: path }, timeoutSeconds - seconds, watch);
    }
    return seconds;
  }

  /** A loader may hang on a full disk, or tidy up so that the disk no longer shows it. */
  async #watch(loader: Child, failsOn: RegExp | undefined): Promise<void> {
    let [cpuSeconds, full, failed] = [0, false, false];
    let ended = false;
    const begun = performance.now();
    while (!ended && !full && !failed) {
      cpuSeconds = loader.tree.cpuSeconds() ?? cpuSeconds;
      this.#loaderPeakBytes = Math.max(this.#loaderPeakBytes, loader.tree.memory().peakResidentBytes ?? 0);
      const pause = (WATCH.share * (performance.now() - begun)) / 1000;
      ended = await settlesWithin(Math.min(Math.max(pause, WATCH.leastSeconds), WATCH.mostSeconds), loader.ended);
      full = await isDiskFull(this.supervisor.folder);
      failed = failsOn?.test(loader.tail()) ?? false;
    }
    if (this.#cpu.total !== undefined) this.#cpu.total += cpuSeconds;
    if (!full && !failed) return;
    await loader.kill();
    const message = loader.explain(`the loader of ${this.recipe.name} failed`);
    throw new SystemFailure("error", message, "unsettled", full ? "disk" : exhaustionIn(loader.tail()));
  }
}

/** Keeps some work among the `unended` until the server is known to have done with it. */
async function tracked<T>(unended: Set<unknown>, work: Promise<T>): Promise<T> {
  unended.add(work);
  const result = await work.catch((error: unknown) => {
    if (error instanceof SystemFailure && error.state === "ready") unended.delete(work);
    throw error;
  });
  unended.delete(work);
  return result;
}

function siteOf({ port = "", port2 = "", dataDir = "", tempDir = "" }: Values): Site {
  return { origin: `${HOST}:${port}`, port, port2, dataDir, tempDir };
}
